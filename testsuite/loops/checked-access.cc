/* A nest may use vector::at.  An index that is out of range still throws after
   the same stores, and the destructors run.  */
/* { dg-options "-O3 -ffp-contract=off" } */
/* { dg-peepx stress } */
/* { dg-require-hosted "" } */

#include <stdexcept>
#include <vector>

static int destroyed;

struct guard
{
  ~guard () { destroyed++; }
};

__attribute__ ((noipa)) void
add (int n, std::vector<float> &c, const std::vector<float> &a)
{
  guard around;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      c.at (i * n + j) += a.at (i * n + j);
}

__attribute__ ((optimize ("O0"))) int
main ()
{
  std::vector<float> c (1600), a (1600, 1), shorter (1599, 1);
  add (40, c, a);
  try
    {
      add (40, c, shorter);
      return 1;
    }
  catch (const std::out_of_range &)
    {
    }
  for (int i = 0; i < 1600; i++)
    if (c[i] != (i < 1599 ? 2 : 1))
      return 1;
  return destroyed != 2;
}

/* { dg-final { scan-remark-times "nest rescheduled" 1 } } */
