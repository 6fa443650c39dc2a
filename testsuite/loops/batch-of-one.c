/* Inference mostly has one image to a batch, so the check must let that pass.  */
/* { dg-require-backend i386 } */
/* { dg-options "-O3 -ffp-contract=off" } */

#define FOR(v, count) for (int v = 0; v < (count); v++)
#define LAYER(name) \
  void name (int batches, int width, int outputs, int inputs, float in[][width + 2][inputs], \
             float weights[][3][inputs], float out[][width][outputs]) \
  { \
    FOR (b, batches) FOR (x, width) FOR (o, outputs) \
      { \
        float sum = 0; \
        FOR (d, 3) FOR (c, inputs) \
          sum += in[b][x + d][c] * weights[o][d][c]; \
        out[b][x][o] = sum; \
      } \
  }

__attribute__ ((noipa)) LAYER (layer)
__attribute__ ((noipa, peepx_off)) LAYER (plain)

enum { side = 40 };
float in[1][side + 2][side], weights[side][3][side], got[1][side][side], want[1][side][side];

int
main (void)
{
  FOR (x, side) FOR (c, side)
    in[0][x][c] = weights[c][x % 3][x] = 1.0f / (1 + x + 3 * c);
  layer (1, side, side, side, in, weights, got);
  plain (1, side, side, side, in, weights, want);
  return __builtin_memcmp (got, want, sizeof got) != 0;
}

/* { dg-final { scan-remark "register tiles.*runs when \\(*((inputs|outputs|width) >= \\d+( and )?)+\\)" } } */
