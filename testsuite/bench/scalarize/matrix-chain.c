/* Multiplies a chain of 4x4 matrices, and stores each product transposed.  */

#include "vectors.h"

typedef struct
{
  f32x4 column[4];
} matrix;

static inline matrix
multiply (const matrix *a, const matrix *b)
{
  matrix product;
  for (int i = 0; i < 4; i++)
    {
      f32x4 c = b->column[i];
      product.column[i] = a->column[0] * SHUFFLE (c, c, 0, 0, 0, 0)
                          + a->column[1] * SHUFFLE (c, c, 1, 1, 1, 1)
                          + a->column[2] * SHUFFLE (c, c, 2, 2, 2, 2)
                          + a->column[3] * SHUFFLE (c, c, 3, 3, 3, 3);
    }
  return product;
}

void
kernel (matrix *out, const matrix *local, const matrix *root, size_t count)
{
  matrix world = *root;
  for (size_t i = 0; i < count; i++)
    {
      world = multiply (&world, &local[i]);
      f32x4 a = SHUFFLE (world.column[0], world.column[1], 0, 4, 1, 5);
      f32x4 b = SHUFFLE (world.column[2], world.column[3], 0, 4, 1, 5);
      f32x4 c = SHUFFLE (world.column[0], world.column[1], 2, 6, 3, 7);
      f32x4 d = SHUFFLE (world.column[2], world.column[3], 2, 6, 3, 7);
      out[i].column[0] = SHUFFLE (a, b, 0, 1, 4, 5);
      out[i].column[1] = SHUFFLE (a, b, 2, 3, 6, 7);
      out[i].column[2] = SHUFFLE (c, d, 0, 1, 4, 5);
      out[i].column[3] = SHUFFLE (c, d, 2, 3, 6, 7);
    }
}
