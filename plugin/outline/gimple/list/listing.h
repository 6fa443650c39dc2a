/* Stage 3, list: the statements of many functions as one sequence.

   A suffix array finds repeats in a text, and a function is a graph.  So blocks
   are laid out by the structure of the control flow alone, each after all that
   leads to it.  Equal code is then listed alike wherever it stands, and a
   region with one entry is a stretch of the listing:

       if (x > 3) y = f (x);     branch  x > 3
       use (y);                  label
                                 call    f, x
                                 jump
                                 label
                                 phi     y, y'
                                 call    use, y''

   Each entry has a shape, which says what it does, and values, which it does
   that to; see operation.h.  What must not move is a barrier, which no repeat
   crosses. The listing also holds what later stages need to know of each
   function's options, so that they need not switch from one function to
   another.  */

#pragma once

#include "outline/sharing/time-shares.h"
#include "outline/gimple/legality/statements.h"
#include "outline/gimple/legality/tail-chains.h"
#include "outline/gimple/list/operation.h"
#include "outline/gimple/targets/addressing.h"

namespace peepx::outline
{

enum class entry_kind : std::uint8_t
{
  barrier, /* Cannot be outlined.  */
  label,   /* The start of a block.  */
  phi,
  plain,
  noreturn_call, /* A call that does not return.  */
  branch,        /* A condition or a switch.  */
  jump,
};

/* An edge of the control flow graph.  */
struct link
{
  edge arc;
  position from, to;
  /* Which of the links of FROM it is.  */
  unsigned choice;
  /* Equal for edges that reach one block with the same values.  */
  unsigned arrival;
};

/* Where an exception from a call goes.  */
struct handler
{
  int landing_pad = 0;
  unsigned arrival = 0;
  edge arc = nullptr;
  /* The values that the edge carries are defined before this.  */
  position needs_before = 0;

  bool operator!= (const handler &other) const
  {
    return landing_pad != other.landing_pad || arrival != other.arrival;
  }
};

/* The span of a block in a walk of the dominator tree.  */
struct dominance
{
  unsigned from = 0, to = 0;

  bool dominates (dominance other) const
  {
    return from <= other.from && other.to <= to;
  }
};

/* The end of a variable's life, just ahead of the entry at BEFORE.  */
struct lifetime_end
{
  tree variable;
  position before;
  dominance place;
};

/* A statement, or a place where control joins or jumps.  */
struct entry
{
  entry_kind kind = entry_kind::barrier;
  /* INVERTED says that a condition is listed as its opposite, so that `if (a)
     x; else y;' matches `if (!a) y; else x;'.  */
  bool inverted = false, is_call = false, may_throw = false;
  bool is_return = false, result_is_passable = false;
  call_position call = call_position::none;
  /* Whether a region may neither begin with it nor end just before it.  */
  bool is_glued = false;
  /* Whether its block is so long that arguments on the stack would make GCC's
     RTL passes quadratic.  */
  bool is_in_long_block = false;
  /* Equal for entries that can share code, whatever their values.  */
  unsigned shape = 0;
  /* Indices into the listing's tables.  A label or PHI has the incoming
     links.  */
  unsigned owner = 0;
  unsigned first_value = 0, value_count = 0;
  unsigned first_link = 0, link_count = 0;
  /* Null for a label and for a jump.  */
  gimple *stmt = nullptr;
  basic_block block = nullptr;
  /* The SSA name that it defines, if any, and its neutral type.  */
  tree result = NULL_TREE, result_type = NULL_TREE;
  /* Where that name is used.  In a loop, a use may come before the
     definition.  */
  position first_use = nowhere, last_use = 0;
  /* About how many earlier results are still to be used.  */
  unsigned live_names = 0;
  handler on_throw;
  dominance place;
  /* The cost without the values, and with them.  */
  cost bare_cost = 0, full_cost = 0;
};

/* A function: its entries are those from FIRST up to END, where a barrier
   stands.  */
struct listed_function
{
  cgraph_node *node;
  position first, end;
  unsigned calls;
  /* These depend on the function's own options.  */
  target_costs costs;
  addressing addresses;
  bool may_use_table;
  /* Whether a record of results would bring a stack protector with it.  */
  bool would_gain_canary;
  bool keeps_frame_pointer;
  /* Whether the machine outliner will work on it too.  */
  bool is_outlined_again;
  /* See survival.h.  */
  int survival_percent;
  sharing::block_shares time_shares;
};

/* Entries refer to the other tables by index, so a listing is freely moved.  */
struct listing
{
  std::vector<entry> entries;
  std::vector<value> values;
  std::vector<link> links;
  std::vector<lifetime_end> lifetime_ends;
  std::vector<listed_function> functions;

  const entry &operator[] (position at) const { return entries[at]; }

  array_slice<const value> values_of (position at) const
  {
    return { values.data () + entries[at].first_value,
             entries[at].value_count };
  }

  array_slice<const link> links_of (position at) const
  {
    return { links.data () + entries[at].first_link, entries[at].link_count };
  }

  const listed_function &owner (position at) const
  {
    return functions[entries[at].owner];
  }

  /* The CFG edges of those links, in their order.  */
  std::vector<edge> edges_of (position at) const;
};

/* Lists the bodies of NODES.  The listing holds pointers that the garbage
   collector does not see.  */
listing list_functions (const std::vector<cgraph_node *> &nodes, phase when,
                        const function_test &is_optimized);

} // namespace peepx::outline
