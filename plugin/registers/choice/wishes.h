/* What would make each step shorter.  This only guides the search, which
   prices every change exactly before it keeps it.  */

#pragma once

#include "registers/choice/prices.h"
#include "registers/choice/values.h"

namespace peepx::registers
{

/* A reason for a web to share its place with another.  */
struct tie
{
  int other;
  /* What it costs to part them, which may be `impossible'.  */
  int worth;
};

/* A way to lower the price of a step.  */
struct wish
{
  int step;
  /* The price if it comes true.  */
  int price;
  /* The webs that must have one place.  There may be none.  */
  std::vector<int> together;
  /* Whether the operands must be in short registers.  */
  bool needs_short;
};

struct preferences
{
  std::vector<wish> wishes;
  /* By web.  */
  std::vector<std::vector<tie>> ties;
  /* By web, what it costs to be in a register that is not short.  */
  std::vector<int> long_prices;
  /* The steps that a short register can shorten.  */
  std::vector<int> sensitive_steps;
};

preferences find_preferences (code &, const conflict_graph &, price_list &);

} // namespace peepx::registers
