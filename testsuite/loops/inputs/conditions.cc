// The remark of each nest must name what its source names.

#include <vector>

void
product (int n, const float *a, const float *b, float *c)
{
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}

struct matrix
{
  int rows, columns;
  double *cells;
};

void
members (matrix *m, double *sums)
{
  for (int j = 0; j < m->columns; j++)
    for (int i = 0; i < m->rows; i++)
      m->cells[i * m->columns + j] += sums[j];
}

void
sizes (std::vector<float> &v, const float (*a)[1024])
{
  for (std::size_t j = 0; j < v.size (); j++)
    for (std::size_t i = 0; i < v.size (); i++)
      v[j] += a[i][j];
}

void
narrow (int n, int m, unsigned char first, float *a)
{
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      a[i * n + (unsigned char) (first + j)] += 1;
}
