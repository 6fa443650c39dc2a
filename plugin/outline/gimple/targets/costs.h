/* Estimates of the bytes that GIMPLE will take.

   An estimate is a weighted count of the items in costs.def.  The call

       x = f (p, 1000, "name");

   counts a call, its result, and the moves of a name, a large number and a
   global.  A weight is an average and not the size of one instruction: the move
   of a name often vanishes in register allocation.
   testsuite/bench/calibrate-outliner fits the weights to the sizes of compiled
   functions.  */

#pragma once

#include <array>
#include <cstdint>
#include <cstdio>

namespace peepx::outline
{

/* Tenths of a byte.  */
using cost = std::int64_t;
constexpr cost one_byte = 10;

enum class item : std::uint8_t
{
#define COST_ITEM(name) name,
#include "outline/gimple/targets/costs.def"
#undef COST_ITEM
  nothing
};

constexpr unsigned item_count = unsigned (item::nothing);

/* A row of a target's .def file.
   NOMINAL is a guess from the instruction set, FITTED what calibration made of
   it.  */
struct item_weight
{
  item what;
  short nominal, fitted;
};

/* What the outliner needs to know of the target and of a function's
   options.  */
struct target_costs
{
  void set_weights (std::initializer_list<item_weight> rows)
  {
    for (const item_weight &row : rows)
      weights[unsigned (row.what)] = row.fitted;
  }

  std::array<short, item_count + 1> weights;
  unsigned argument_registers;
  unsigned saved_registers;
  /* Bytes of unwind tables for one more function.  */
  unsigned unwind_entry;
  /* Whether even functions that cannot throw get one.  */
  bool unwinds_always;
  /* Whether an integer of two words is returned in registers.  */
  bool can_return_pair;
  /* False if the ABI wants registers for them that the options forbid.  */
  bool can_pass_reals;
  /* Whether it picks one of two words without a branch, and whether it makes a
     truth value of any two words without one.  */
  bool selects_words, compares_words;
  /* Whether it has a division for which GCC knows no plain pattern.  */
  bool divides_words;
  /* Whether alignment has no say in how a block is copied.  */
  bool moves_blocks_unaligned;
  /* The alignment of code, to which a table is padded.  */
  unsigned code_alignment;
  /* Whether GCC may fail to save the return address of a function that only
     makes a call which does not return.  */
  bool cannot_unwind_bare_call;
};

/* The costs for the options of the current function.  */
target_costs current_target_costs ();

/* Fills in what depends on the back end; each has its own file in targets/.  */
void describe_target (target_costs &costs);

/* Counts of items.  */
class tally
{
public:
  void add (item what, unsigned count = 1)
  {
    m_counts[unsigned (what)] += count;
  }

  void add (const tally &other);
  cost total (const target_costs &target) const;
  void dump (FILE *file) const;

private:
  std::array<unsigned, item_count + 1> m_counts = {};
};

} // namespace peepx::outline
