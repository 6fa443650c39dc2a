/* The sizes of a nest, and the boxes in which new code is taken.  */

#include "loops/schedule/choice/boxes.h"
#include "support/check.h"
#include "support/scops.h"

#include <cmath>

using namespace peepx;
using namespace peepx::loops;
using namespace peepx::unit;

namespace
{

/* The axes of one statement with DOMAIN, and the parameters where all are 50.
 */
std::string
axes_of (const std::string &parameters, const std::string &domain)
{
  const isl::context isl;
  const std::string head = "[" + parameters + "] -> { ";
  const scop model = parsed (
      "SCoP at line 1\ncontext: " + head + " : }\n"
          + "type int: signed, size 4\nconstant C0: 0\n"
            "array A0: memory int a, rank 2, strides * 1\n"
            "loop L0: counts up\nloop L1: counts up\ndomain: "
          + head + "S0[i, j] : " + domain
          + " }\n  loops: L0 L1\n  write: " + head
          + "S0[i, j] -> A0[(i), (j)] }\n  value: v0 = int C0; store v0\n"
            "end of SCoP\n",
      isl);
  const axes found (model, statements_of (model));
  std::string text;
  for (unsigned a = 0; a < found.size (); a++)
    text += found.name (a) + " ";
  text += "at";
  for (const std::int64_t value :
       found.parameters_at (point (found.size (), 50)))
    text += value > 10000 ? " large" : " " + std::to_string (value);
  return text;
}

void
test_axes ()
{
  check_text (axes_of ("n", "0 <= j <= i < n"), "n at 50",
              "a triangle has one axis");
  check_text (axes_of ("lo, hi, n", "lo <= i < hi and 0 <= j < n"),
              "hi-lo n at 0 50 50", "two bounds make one axis");
  check_text (
      axes_of ("n, k, rows", "0 <= i < n and 0 <= j < k and i + j < rows"),
      "n k at 50 50 large", "a limit that is only tested is set high");
  check_text (axes_of ("n, k", "k <= i < n and 0 <= j < k"), "k n-k at 100 50",
              "no axis leaves another loop empty");
}

/* The boxes for a GAIN over two axes.  */
std::vector<box>
boxes_for (double (*gain) (double, double),
           const std::vector<unsigned> &often_one = {})
{
  return winning_boxes (
      [&] (const point &at) { return std::optional (gain (at[0], at[1])); },
      1.25, { { 256, 256 }, { 3, 256 }, { 256, 3 } }, often_one);
}

bool
takes (const std::vector<box> &boxes, const point &at)
{
  return std::any_of (boxes.begin (), boxes.end (),
                      [&] (const box &one) { return one.contains (at); });
}

void
test_boxes ()
{
  auto with_overhead
      = [] (double m, double n) { return m * n / (m * n / 4 + 200); };
  const std::vector<box> large = boxes_for (with_overhead);
  bool never_loses = true;
  for (std::int64_t m = 1; m < 400; m++)
    for (std::int64_t n = 1; n < 400; n++)
      never_loses &= !takes (large, { m, n }) || with_overhead (m, n) >= 1.25;
  check (never_loses, "no box holds a size that is too small");
  check (takes (large, { 24, 24 }) && takes (large, { 3, 300 })
             && takes (large, { 100000, 100000 }),
         "square, thin and huge sizes are taken");

  auto by_batch = [] (double batch, double n) {
    return batch * n / (batch * n / 4 + 20);
  };
  check (boxes_for (by_batch).front ().low[0] > 1
             && boxes_for (by_batch, { 0 }).front ().contains ({ 1, 64 }),
         "the first box takes a batch of one, if that is usual");

  auto in_tiles = [] (double m, double n) {
    return (n < 500 ? 4 : 1.5) * m / (32 * std::ceil (m / 32));
  };
  check (!takes (boxes_for (in_tiles), { 33, 1000 })
             && takes (boxes_for (in_tiles), { 256, 256 }),
         "a box leaves out a long shape with a tile that is nearly empty");

  const std::vector<box> thin
      = boxes_for ([] (double, double n) { return 20 / n; });
  check (takes (thin, { 1000, 4 }) && !takes (thin, { 1000, 32 }),
         "a gain that fades has an upper bound");
  check (!takes (boxes_for ([] (double m, double n) {
                   return m == 256 && n == 256 ? 0.8 : 2;
                 }),
                 { 256, 256 }),
         "a box does not grow over a seed that loses");
  check (boxes_for ([] (double, double) { return 1.2; }).empty (),
         "a gain within the margin gets no box");
}

} // namespace

int
main ()
{
  test_axes ();
  test_boxes ();
  return failures != 0;
}
