// N=900 TYPE=double ELEMENTS=810000 BLAS=NN
#include <algorithm>
#include <cstddef>
#include <vector>
struct Matrix {
  std::size_t rows, cols;
  std::vector<double> cells;
  Matrix(std::size_t n, const double *p) : rows(n), cols(n), cells(p, p + n * n) {}
  double &operator()(std::size_t i, std::size_t j) { return cells[i * cols + j]; }
  double operator()(std::size_t i, std::size_t j) const { return cells[i * cols + j]; }
};
__attribute__((noinline)) void accumulate(const Matrix &a, const Matrix &b, Matrix &c) {
  for (std::size_t i = 0; i < a.rows; i++)
    for (std::size_t j = 0; j < b.cols; j++)
      for (std::size_t k = 0; k < a.cols; k++)
        c(i, j) += a(i, k) * b(k, j);
}
extern "C" void kernel(int n, double *a, double *b, double *c) {
  Matrix result(n, c);
  accumulate(Matrix(n, a), Matrix(n, b), result);
  std::copy(result.cells.begin(), result.cells.end(), c);
}
