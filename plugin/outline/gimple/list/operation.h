/* A statement split into what it does and the values that it does it to.

   Two statements of one shape can share an instruction sequence whatever their
   values are.  The shape is semantic: operands are put in a standard order,
   every memory reference becomes base + offset + index * step, and types keep
   only what changes the result.  So these have one shape:

       x = p->next;     y = table[3];     z = MEM[(char **) q + 16];

   Whatever a description leaves out (alias sets, ranges, points-to sets,
   attributes of types), a shared body does not assume.  */

#pragma once

#include "support/gcc.h"

#include "outline/gimple/targets/costs.h"
#include "outline/repeats/suffix-array.h"

namespace peepx::outline
{

using repeats::position;
constexpr position nowhere = UINT32_MAX;

enum class value_kind : std::uint8_t
{
  name,     /* An SSA name.  */
  number,   /* Any constant but an address.  */
  local,    /* The address of an object in the function's frame.  */
  global,   /* The address of a symbol or a string.  */
  absolute, /* A constant address; the base is null.  */
};

/* What a value is used for.  That decides what it costs, and whether it may
   differ between copies.  */
enum class role : std::uint8_t
{
  operand,
  stored,
  argument,
  merged,
  address,
  callee,
  fixed, /* Part of the shape: never becomes a parameter.  */
};

/* BASE + OFFSET, where only an address has an offset.  */
struct value
{
  tree base;
  HOST_WIDE_INT offset;
  tree type;
  value_kind kind;
  role use;
  /* Filled in by the listing: equal bases have equal numbers.  */
  unsigned number = 0;
  position definition = nowhere;
  /* What it costs where it stands, and as an argument.  */
  item item_here = item::nothing, item_moved = item::nothing;
  bool is_passable = false;
  /* For a global, whether it may stand in a table.  */
  bool has_constant_address = false;

  bool is_constant () const
  {
    return kind != value_kind::name && kind != value_kind::local;
  }
};

/* How to build one operand of a statement from the next few values.  */
struct term
{
  enum
  {
    plain,   /* One value.  */
    part,    /* One value, under the same conversion or selection as MODEL.  */
    memory,  /* An address and an index for each of STEPS.  */
    pointer, /* As MEMORY, but the address itself.  */
    zeros,   /* No value: an empty constructor.  */
  } form;
  tree type;
  /* For PART, and for a bit-field in MEMORY, the reference to imitate.  */
  tree model = NULL_TREE;
  bool is_volatile = false;
  std::vector<HOST_WIDE_INT> steps = {};
  /* For a PLAIN pointer, the alignment in bytes that its user relies on.  */
  unsigned alignment = 1;
};

/* A statement in neutral form.  The search compares SHAPE; the rewrite builds a
   new statement from TERMS.  */
struct description
{
  /* The operation of an assignment, or the comparison of a condition.  */
  tree_code code = ERROR_MARK;
  /* The comparison in the first two terms of a conditional expression.  */
  tree_code comparison = ERROR_MARK;
  /* The type of the SSA name defined.  Otherwise, if WRITES_MEMORY, the first
     term is the destination.  */
  tree result_type = NULL_TREE;
  bool writes_memory = false;
  std::vector<term> terms;
  std::vector<value> values;
  std::vector<HOST_WIDE_INT> shape;
  /* Whether SHAPE means the same in every translation unit.  */
  bool is_portable = true;
  /* The cost, that of the values aside.  */
  tally items;
};

/* Describes STMT of the current function, or gives nothing if it must stay
   where it is.  A condition is described as its opposite if INVERTED.  ORDER
   ranks SSA names, to settle the order of commutative operands.  */
std::optional<description>
describe (gimple *stmt, bool inverted,
          const std::function<position (tree)> &order);

/* Describes PHI, with its arguments in the order of EDGES.  */
std::optional<description> describe (gphi *phi, const std::vector<edge> &edges);

/* Whether COND can be turned into its opposite.  */
bool is_invertible (gcond *cond);

/* What WHAT costs in the role USE.  */
item value_item (const value &what, role use);

} // namespace peepx::outline
