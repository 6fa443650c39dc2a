/* A function as the choice of registers sees it: steps that read and write
   webs, and for each web the places that it may have.  A web is a set of
   writes together with all the reads that they reach.  A place is a general
   register or a spill slot.  Nothing here knows GCC or a target.  */

#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace peepx::registers
{

using std::size_t;
using place = uint8_t;
using place_set = uint64_t;

/* The place of a bridge that is not in use.  */
constexpr place nowhere = 63;

constexpr place_set
only (place where)
{
  return place_set (1) << where;
}

/* Calls VISIT with each member of PLACES.  */
template <typename Visitor>
void
for_each_place (place_set places, Visitor visit)
{
  for (; places; places &= places - 1)
    visit (place (__builtin_ctzll (places)));
}

/* Two webs that have the same value at some point hold the same bits there.
   Constants have positive numbers, and all else negative ones.  */
using value_id = int;

struct web
{
  /* Where GCC put it, and where it is now.  */
  place home, at;
  place_set allowed;
  /* The most bytes that any step reads or writes of it.  */
  uint8_t width = 0;
  /* It keeps a value from one step until a later one that would load or copy
     the value again.  */
  bool is_bridge = false;
  /* It stands in for another web in a single step.  */
  bool is_stand_in = false;

  bool is_pinned () const { return (allowed & (allowed - 1)) == 0; }
};

struct operand
{
  int web;
  bool is_read, is_written;
  /* It is written before the step has done with what it reads.  */
  bool is_early;
  uint8_t width;
  place_set allowed;
  /* What the step writes, or else what it reads.  */
  value_id value = 0;
};

enum class action : uint8_t
{
  /* Its length depends on the places of its operands.  */
  other,
  /* None of its operands can move.  */
  rigid,
  /* These write their first operand, and vanish if its place holds the value
     already.  */
  copy,
  constant,
  /* Copies that the function does not have yet: to or from a stand-in, and to
     a bridge.  The latter must vanish.  */
  new_copy,
  bridge_head
};

/* No step that has more operands can change.  */
constexpr unsigned max_operands = 5;

struct step
{
  action does = action::other;
  /* The number of its instruction, or of the one that it is next to.  */
  int site;
  /* Whether a copy may go just before it, and just after it.  */
  bool takes_stand_ins = false;
  std::vector<operand> operands;
  /* The places that lose their values, as in a call.  */
  place_set clobbers = 0;
  value_id constant = 0;
  /* The bridges that end here.  */
  std::vector<int> bridges;
  /* The webs that have, just before this step, the value that it writes.  */
  std::vector<int> holders;
  /* The prices that have been measured, for `price_list'.  */
  std::vector<std::pair<uint32_t, int>> prices;

  bool may_vanish () const { return does >= action::copy; }
};

struct live_web
{
  int web;
  value_id value = 0;
};

struct block
{
  /* Numbers of steps, in order.  */
  std::vector<int> steps;
  std::vector<int> successors;
  /* The last block that every path to this one goes through, if it is near, or
     else -1.  BETWEEN has the blocks that may run on the way from there.  */
  int parent = -1;
  std::vector<int> between;
  std::vector<live_web> live_in;
  /* Those that the function's caller reads.  */
  std::vector<int> results;
};

struct code
{
  std::vector<web> webs;
  std::vector<step> steps;
  /* A block comes after its parent.  */
  std::vector<block> blocks;

  /* Places of one kind give each instruction the same length.  */
  std::vector<uint8_t> kinds;
  place_set slots = 0;
  /* The registers that all short encodings can name.  */
  place_set short_registers = 0;

  /* Whether the place that THIS_STEP writes has the value already.  */
  bool vanishes (const step &this_step) const
  {
    if (!this_step.may_vanish ())
      return false;
    const place to = webs[this_step.operands[0].web].at;
    for (int holder : this_step.holders)
      if (webs[holder].at == to)
        return true;
    return to == nowhere;
  }
};

} // namespace peepx::registers
