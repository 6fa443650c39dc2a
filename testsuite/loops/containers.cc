/* Containers and matrix classes: sizes and pointers are loaded ahead of the nest.  */
/* { dg-options "-O3 -ffp-contract=off -DTRACED -fsanitize-coverage=trace-pc" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <algorithm>
#include <complex>
#include <vector>
#include "twice.h"

template <typename T>
struct matrix
{
  std::size_t rows, cols;
  std::vector<T> cells;
  matrix (std::size_t r, std::size_t c) : rows (r), cols (c), cells (r * c)
  {
    for (T &each : cells)
      each = next () % 100;
  }
  T &operator() (std::size_t i, std::size_t j) { return cells[i * cols + j]; }
  const T &operator() (std::size_t i, std::size_t j) const { return cells[i * cols + j]; }
  T *operator[] (std::size_t i) { return cells.data () + i * cols; }
  const T *operator[] (std::size_t i) const { return cells.data () + i * cols; }
};

#define PRODUCT \
  for (std::size_t i = 0; i < a.rows; i++) \
    for (std::size_t j = 0; j < b.cols; j++) \
      { \
        c (i, j) = 0; \
        for (std::size_t k = 0; k < a.cols; k++) \
          c (i, j) += a (i, k) * b (k, j); \
      }
#define OPERANDS(T) (matrix<T> &c, const matrix<T> &a, const matrix<T> &b)

TWICE (of_doubles, OPERANDS (double), PRODUCT)
/* These stores may alias every size and pointer.  */
TWICE (of_bytes, OPERANDS (unsigned char), PRODUCT)
TWICE (of_complex, OPERANDS (std::complex<float>), PRODUCT)

TWICE (shortest, OPERANDS (int),
  for (std::size_t i = 0; i < a.rows; i++)
    for (std::size_t j = 0; j < b.cols; j++)
      for (std::size_t k = 0; k < a.cols; k++)
        c[i][j] = std::min (std::min (c[i][j], a[i][k] + b[k][j]), b[k][j] + 30);)

TWICE (outer, OPERANDS (float),
  const std::vector<float> &x = a.cells, &y = b.cells;
  for (std::size_t j = 0; j < y.size () / b.rows; j++)
    for (std::size_t i = 0; i < std::min (x.size (), c.rows); i++)
      c (i, j) += x[i] * y[j];)

TWICE (ranges, OPERANDS (float),
  for (float &sum : c.cells)
    for (float x : a.cells)
      sum += x * b.cells[0];)

template <typename T>
UNTRACED void
both (void (*f) OPERANDS (T), void (*reference) OPERANDS (T))
{
  for (std::size_t n : { 1, 16, 37 })
    {
      matrix<T> a (n, 21), b (21, n + 3), got (n, n + 3), want = got;
      f (got, a, b), reference (want, a, b);
      if (got.cells != want.cells)
        abort ();
      if (n == 37)
        NEW_CODE (f (got, a, b));
    }
}

UNTRACED int
main ()
{
  both (of_doubles, of_doubles_ref), both (of_bytes, of_bytes_ref);
  both (of_complex, of_complex_ref), both (shortest, shortest_ref);
  both (outer, outer_ref), both (ranges, ranges_ref);
}

/* { dg-final { scan-remark-times "optimized: peepx: loops" 6 } } */
/* { dg-final { same-code-with-debug } } */
