/* A team does all its work, however few of its threads find buffers.  */
/* { dg-options "-O3 -ffp-contract=off -lgomp" } */
/* { dg-require-hosted "" } */
/* { dg-peepx parallel } */

#include "interrupted-nest.c"

void omp_set_num_threads (int);

__attribute__ ((constructor)) static void
ask_for_threads (void)
{
  omp_set_num_threads (5);
}

/* { dg-final { scan-remark ", packing, threads" } } */
