#include "../nor.h"

#ifndef AT
#define AT
#endif
typedef volatile unsigned *port;
AT int nor_erase (port r, unsigned a) { UNLOCK (r); r[5] = a; return r[7]; }
AT void nor_put (port r, unsigned *p) { UNLOCK (r); *p = r[1]; }
AT void nor_wipe (port r) { UNLOCK (r); r[6] = 9; }

#ifdef WITH_LOOP
AT void
nor_check (int n, const float *a, const float *b, float *c)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
#endif
