/* { dg-do compile }
   { dg-options "-Oz" }
   { dg-peepx registers-rounds=0 } */

#include "crowded.h"

unsigned (*entry) (void) = exercise;

/* { dg-final { scan-remark-not "chose other registers" } } */
