/* Prints the bytes of stack that one call of a kernel takes.  The size is
   large enough for the rescheduled loops to run.  */

#include <stdio.h>

enum
{
  side = 160,
  painted_bytes = 96 * 1024,
  paint = 0xa5
};

void kernel (int n, TYPE *a, TYPE *b, TYPE *c);

/* Complex kernels have two numbers to a cell.  */
static TYPE a[2 * side * side], b[2 * side * side], c[2 * side * side];

/* Paints the stack below the caller's frame, and returns the lowest address.  */
__attribute__ ((noipa)) static unsigned long
paint_stack (void)
{
  volatile unsigned char area[painted_bytes];
  for (int i = 0; i < painted_bytes; i++)
    area[i] = paint;
  return (unsigned long) area;
}

int
main (void)
{
  for (int i = 0; i < 2 * side * side; i++)
    a[i] = b[i] = c[i] = 1 + i % 7;
  volatile unsigned char *area = (volatile unsigned char *) paint_stack ();
  kernel (side, a, b, c);
  int untouched = 0;
  while (untouched < painted_bytes && area[untouched] == paint)
    untouched++;
  printf ("%d\n", painted_bytes - untouched);
  return 0;
}
