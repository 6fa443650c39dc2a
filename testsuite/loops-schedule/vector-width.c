/* The user's vector width is obeyed, and that of the tuning is not.  */
/* { dg-do compile } */
/* { dg-require-backend i386 } */
/* { dg-each-options "-mprefer-vector-width=256" "-DBY_ATTRIBUTE" } */
/* { dg-options "-O3 -march=skylake-avx512" } */

#define PRODUCT(name, T) \
  void name (int n, T a[n][n], T b[n][n], T c[n][n]) \
  { \
    for (int i = 0; i < n; i++) \
      for (int j = 0; j < n; j++) \
        for (int k = 0; k < n; k++) \
          c[i][j] += a[i][k] * b[k][j]; \
  }

#ifdef BY_ATTRIBUTE
#define WIDTH(bits) __attribute__ ((target ("prefer-vector-width=" #bits)))
WIDTH (256) PRODUCT (narrow, float)
PRODUCT (wide, double)
#else
PRODUCT (narrow, float)
__attribute__ ((target ("prefer-vector-width=512"))) PRODUCT (wide, double)
#endif

/* { dg-final { scan-assembler {ps\t[^\n]*ymm} } } */
/* { dg-final { scan-assembler-not {fmadd[0-9]*ps\t[^\n]*zmm} } } */
/* { dg-final { scan-assembler {fmadd[0-9]*pd\t[^\n]*zmm} } } */
