/* In a linked image, a site that lies near its body may have a form of two
   bytes.  Much shorter runs then pay, where their copies lie close together:

     mv  a1,s2              c.jal  body      body:  mv  a1,s2
     mv  a0,s0       =>                             mv  a0,s0
     li  a2,40                                      li  a2,40;  ret  */

#pragma once

#include <functional>

#include "outline/machine/search/copy.h"

namespace peepx::machine
{

struct nearness
{
  static constexpr int short_bytes = 2;

  /* Where each routine is expected, or nothing if no body can lie near it.  */
  std::vector<std::optional<int64_t>> addresses;
  /* The addresses at which a body can be put, ascending.  */
  std::vector<int64_t> gaps;
  int reach = 0;
  std::function<bool (const target &, const convention &,
                      const call_sequence &)>
      has_short_form;
};

/* The index of the one of GAPS that has the most of SITES within REACH.  Both
   ascend, and neither is empty.  */
size_t best_gap (const std::vector<int64_t> &gaps,
                 const std::vector<int64_t> &sites, int reach);

/* For each of COPIES, what its site would save by a short form, less what the
   calls in the copy save by theirs.  */
std::vector<int> short_form_savings (const nearness &, const stream &,
                                     const shape &,
                                     const std::vector<usable_copy> &copies);

} // namespace peepx::machine
