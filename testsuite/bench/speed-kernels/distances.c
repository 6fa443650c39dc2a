// N=700 TYPE=float ELEMENTS=490000
#include <math.h>
void kernel(int n, const float *points, const float *centres, float *distance) {
  for (int p = 0; p < n; p++)
    for (int c = 0; c < n; c++) {
      float sum = 0;
      for (int d = 0; d < n; d++) {
        float step = points[p * n + d] - centres[c * n + d];
        sum += step * step;
      }
      distance[p * n + c] = sqrtf(sum);
    }
}
