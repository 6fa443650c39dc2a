/* A callee that returns by an indirect jump finds endbr64 behind its call.  */
/* { dg-options "-Os -fcf-protection" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend i386 } */
/* { dg-final { fired outline-machine } } */
/* { dg-final { scan-assembler-not {\tjmp\tswap|\tcall\tswap\n(?!\tendbr64)} } } */

static volatile int total;

__attribute__ ((noipa)) static int
add (int x)
{
  return total += x;
}

__attribute__ ((noipa, indirect_return)) static void
swap (int x)
{
  total -= x;
}

#define SWITCH(id) \
  __attribute__ ((noipa)) static int switch##id (int x) \
  { \
    total += id; \
    add (8888); \
    add (9999); \
    swap (18887); \
    return x * id; \
  }
SWITCH (1) SWITCH (2) SWITCH (3) SWITCH (4) SWITCH (5)

int
main (void)
{
  return switch1 (1) + switch2 (1) + switch3 (1) + switch4 (1) + switch5 (1) != total;
}
