/* A reserved register keeps its value, though nothing in the function reads it again.  Newer GCCs have a
   peephole of their own that loses it.  */
/* { dg-require-backend i386 } */
/* { dg-options "-Oz -ffixed-rbx -fno-peephole2" } */
/* { dg-final { scan-remark "c:9:.*applied move-by-exchange " } } */
/* { dg-final { scan-remark-not "c:10:.*applied move-by-exchange " } } */

#define OPAQUE __attribute__ ((noipa))
OPAQUE long second (long a, long b) { return b; }
OPAQUE long reserved (void) { register long b asm ("rbx"); asm ("" : "=r"(b)); return b; }

int
main (void)
{
  return second (1, 2) != 2 || reserved () != reserved ();
}
