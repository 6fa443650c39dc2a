/* Emits the statements that replace a vector operation, simplifying them as
   it goes.

   Vector code has idioms that make poor scalar code if they are copied lane
   by lane.  It selects with masks, and its narrow lanes wrap at every step.
   The builder remembers how it made each value, and so can undo both:

     m = a < b ? -1 : 0;                    c = a < b;
     r = (x & m) | (y & ~m);       =>       r = c ? x : y;

     t = (u8) (a + b);                      t = a + b;
     r = (u8) (t * c);             =>       r = (u8) (t * c);

   selects.cc does the first and narrow.cc the second.  What turns out not
   to be needed, like m, is left for the rewriter to sweep away.  */

#pragma once

#include "scalarize/model/layout.h"
#include "support/gimple-builder.h"

namespace peepx::scalarize
{

/* Any result may be a constant or a name that exists already.  Statements
   wait for `take'.  A value that it returned may be an operand only in
   places that its statements dominate, as ever in SSA form.  */
class lane_builder : private gimple_builder
{
public:
  lane_builder ();

  using gimple_builder::add;
  using gimple_builder::assign;
  using gimple_builder::call;
  using gimple_builder::construct;
  using gimple_builder::extract;
  using gimple_builder::set_location;
  using gimple_builder::store;
  using gimple_builder::verbatim;

  /* Hands over what has been emitted since the last call, for the caller to
     insert.  */
  gimple_seq take ();

  /* The names that the statements handed over so far define.  */
  bitmap defined_names () { return m_defined; }

  /* CODE applied to A, giving a TYPE.  */
  tree unary (tree_code code, tree type, tree a);
  /* The result has the type of A.  */
  tree binary (tree_code code, tree a, tree b);
  tree binary (tree_code code, tree a, HOST_WIDE_INT b);
  /* As binary, with integer overflow wrapping round.  */
  tree wrapping (tree_code code, tree a, tree b);
  /* The result is a boolean.  */
  tree compare (tree_code code, tree a, tree b);
  tree compare (tree_code code, tree a, HOST_WIDE_INT b);
  /* CONDITION is a boolean, and both values have one type.  Both are
     computed whatever the condition, so neither may trap.  */
  tree select (tree condition, tree if_true, tree if_false);
  /* The value of the integer TYPE with all bits set if CONDITION holds, and
     none if not.  */
  tree all_ones_if (tree condition, tree type);

  /* Converts the value of A, as a cast between scalars does in C.  */
  tree convert (tree type, tree a);
  /* Keeps the bits of A, which has the size of TYPE.  */
  tree bit_cast (tree type, tree a);
  /* The bits of A as an integer of its size.  */
  tree as_unsigned (tree a)
  {
    return bit_cast (unsigned_type (bits_of (TREE_TYPE (a))), a);
  }
  tree as_signed (tree a)
  {
    return bit_cast (signed_type (bits_of (TREE_TYPE (a))), a);
  }

  /* Calls FNDECL, converting the arguments and the result as C would.  */
  tree call_function (tree fndecl, tree type, const pieces &arguments);

private:
  /* What is known of a value that came from select.  Vector code chooses by
     masks, as in (a & m) | (b & ~m), where scalar code does better with one
     condition.  */
  struct choice
  {
    tree condition;
    tree if_true;
    tree if_false;

    bool is_mask () const;
  };

  std::optional<choice> choice_of (tree value) const;
  tree combine_choices (tree_code code, tree a, tree b);
  tree select_floats (tree condition, tree if_true, tree if_false);
  tree select_extreme (tree condition, tree if_true, tree if_false);

  /* In narrow.cc.  The last two return null for what they leave alone.  */
  static bool is_narrow (tree type);
  tree with_any_upper_bits (tree narrow);
  tree extended (tree narrow);
  tree truncated (tree type, tree wide);
  tree narrow_binary (tree_code code, tree a, tree b);
  tree narrow_conversion (tree type, tree a);

  auto_bitmap m_defined;
  std::unordered_map<tree, choice> m_choices;
  /* For a narrow value, an unsigned int whose lower bits are the same.  */
  std::unordered_map<tree, tree> m_unextended;
};

} // namespace peepx::scalarize
