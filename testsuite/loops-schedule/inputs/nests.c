/* Nests over the type T, for the tests of loops-schedule.exp.  */

#ifndef T
#define T int
#endif
#ifndef ATTRIBUTES
#define ATTRIBUTES
#endif
#define FOR(v) for (int v = 0; v < n; v++)

ATTRIBUTES void
product (int n, T a[n][n], T b[n][n], T c[n][n])
{
  FOR (i)
    FOR (j)
      FOR (k)
        c[i][j] += a[i][k] * b[k][j];
}

ATTRIBUTES void
by_columns (int n, T a[n][n], T b[n][n])
{
  FOR (j)
    FOR (i)
      b[i][j] += a[i][j];
}
