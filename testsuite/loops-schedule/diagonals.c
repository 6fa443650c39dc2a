/* A register tile that a diagonal cuts keeps to its own side.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-each-options "-DT=float" "-DT=double" "-DT=int" } */
/* { dg-require-hosted "" } */
/* { dg-peepx stress } */

#include "touched-cells.h"

NEST (lower_product,
  FOR (i, 0, n) FOR (j, 0, i + 1) FOR (k, 0, l)
    C (i, j) += A (i, k) * B (k, j);)

NEST (upper_product,
  FOR (i, 0, n) FOR (j, i, n) FOR (k, 0, l)
    C (i, j) += A (i, k) * B (k, j);)

NEST (lower_syrk,
  FOR (i, 0, n)
    {
      FOR (j, 0, i + 1) C (i, j) *= 3;
      FOR (k, 0, l) FOR (j, 0, i + 1) C (i, j) += 2 * A (i, k) * A (j, k);
    })

NEST (upper_syr2k,
  FOR (i, 0, n) FOR (j, i + 1, n) FOR (k, 0, l)
    C (i, j) += A (i, k) * B (j, k) + B (i, k) * A (j, k);)

NEST (band,
  FOR (i, 0, n - 21) FOR (j, i, i + 22) FOR (k, 0, l)
    C (i, j) += A (i, k) * B (k, j);)

NEST (lower_trmm,
  FOR (i, 0, n) FOR (j, 0, n) FOR (k, i + 1, n)
    B (i, j) += A (k, i) * B (k, j);)

NEST (upper_trmm,
  FOR (i, 0, n) FOR (j, 0, n) FOR (k, i, n)
    C (i, j) += A (i, k) * B (k, j);)

int
main (void)
{
  COMPARE (lower_product), COMPARE (upper_product), COMPARE (lower_syrk);
  COMPARE (upper_syr2k), COMPARE (band), COMPARE (lower_trmm), COMPARE (upper_trmm);
}

/* { dg-final { scan-remark "register tiles" } } */
/* { dg-final { scan-remark-times "register tiles" 7 on i386 } } */
/* { dg-final { scan-dump loops "in ragged rows" on i386 aarch64 } } */
