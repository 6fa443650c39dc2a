/* A body that serves one COMDAT function joins its group, so the linker drops
   the two together.  */
/* { dg-options "-Oz" } */
/* { dg-parts 2 } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-final { scan-assembler {\.text\._Z5twicei\.peepx\.outlined\.0\.\w+,"axG",%progbits,_Z5twicei,comdat} } } */

extern volatile int cell[4];
void tick ();
int other (int);

#define STIR cell[0] = cell[1] * 77 + cell[2]; cell[1] = cell[3] ^ 0x1234; cell[2] += cell[0]; cell[3] -= cell[1];

__attribute__ ((noinline)) inline int
twice (int x)
{
  tick (); STIR tick (); cell[0] = x; tick (); STIR tick (); cell[1] = x;
  tick (); STIR tick (); cell[2] = x; tick (); STIR tick ();
  return x + cell[2] - cell[2];
}

#if PART == 1
int main () { return twice (3) + other (4) != 7; }
#else
volatile int cell[4];
__attribute__ ((noipa)) void tick () { cell[1] &= 255; cell[2] &= 255; cell[3] &= 255; }
int other (int x) { return twice (x); }
#endif
