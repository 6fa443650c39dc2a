/* { dg-do compile } */
/* { dg-options "-Oz -Wno-attributes" } */
/* { dg-peepx effort=1 } */

#define ATTRIBUTES __attribute__ ((peepx_off))
#include "inputs/fill.h"

/* { dg-final { not-fired settings } } */
/* { dg-final { same-code-as-plain } } */
