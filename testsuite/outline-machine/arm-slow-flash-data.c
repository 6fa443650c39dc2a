/* With this flag GCC leaves clobbers of constants among the instructions.  */
/* { dg-do assemble } */
/* { dg-options "-Oz -mcpu=cortex-m4 -mthumb -mfloat-abi=soft -mslow-flash-data -fno-pie" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend arm } */

extern int table[];
#define FUNCTION(k) \
  int *entry##k(volatile int *v) { v[0] = v[1] + v[2]; v[3] = v[4] ^ v[5]; v[6] = v[7] * v[0]; return &table[k]; }
FUNCTION(5) FUNCTION(6) FUNCTION(7) FUNCTION(8)

/* { dg-final { fired outline-machine } } */
