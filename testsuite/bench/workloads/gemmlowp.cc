/* usage: gemmlowp OUTPUTS INPUTS BATCH
   A layer of 8-bit inference, with zero points and requantization, by the
   library's portable kernel.  Prints a digest of the outputs.  */

#include "eight_bit_int_gemm/eight_bit_int_gemm.h"
#include "workload.h"

#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace gemmlowp::eight_bit_int_gemm;

static std::vector<std::uint8_t>
random_bytes (int count)
{
  std::vector<std::uint8_t> bytes (count);
  for (std::uint8_t &each : bytes)
    each = 256 * next_random ();
  return bytes;
}

int
main (int, char **argv)
{
  const int m = atoi (argv[1]), k = atoi (argv[2]), n = atoi (argv[3]);
  const auto weights = random_bytes (m * k), inputs = random_bytes (k * n);
  std::vector<std::uint8_t> outputs (m * n);
  SetMaxNumThreads (1);

  start_work ();
  EightBitIntGemm (true, false, false, m, n, k, weights.data (), -128, k,
                   inputs.data (), -128, k, outputs.data (), 128 << 12, 1, 12,
                   m, BitDepthSetting::A8B8);
  end_work ();

  unsigned digest = 0;
  for (const std::uint8_t each : outputs)
    digest = digest * 31 + each;
  printf ("%u\n", digest);
}
