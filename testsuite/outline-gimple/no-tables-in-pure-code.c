/* Execute-only memory cannot be read.  */
/* { dg-do compile } */
/* { dg-require-backend arm } */
/* { dg-options "-Os -mthumb -march=armv7e-m+fp -mfloat-abi=hard -fno-pie" } */
/* { dg-each-options "-mpure-code" "-mslow-flash-data" } */
/* { dg-peepx stress } */

#include "no-tables-on-request.c"

/* { dg-final { fired outline } } */
/* { dg-final { scan-remark-not {in a table} } } */
