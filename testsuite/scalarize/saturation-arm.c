/* Arm clamps each lane with one instruction.  */
/* { dg-do compile } */
/* { dg-options "-O2 -mthumb -march=armv7e-m+fp -mfloat-abi=hard" } */
/* { dg-require-backend arm } */
/* { dg-require-hosted "" } */

#include "saturation.c"

/* { dg-final { scan-assembler {(?:ssat\t.*){4}} } } */
/* { dg-final { scan-assembler {(?:usat\t.*){4}} } } */
