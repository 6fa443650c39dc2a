/* Emits the statements that replace a vector operation, simplifying them as it
   goes.  */

#pragma once

#include "scalarize/layout.h"

#include <unordered_map>

namespace peepx::scalarize
{

class builder
{
public:
  /* Gives the statements that follow the source location LOCATION.  */
  void set_location (location_t location) { m_location = location; }

  /* Hands over what has been emitted since the last call, for the caller to
     insert.  */
  gimple_seq take ();

  /* The names that the statements handed over so far define.  */
  bitmap defined_names () { return m_defined; }

  void emit (gimple *stmt);

  /* Emits NAME = RHS as it stands, and returns the new NAME.  */
  tree assign (tree rhs);
  void store (tree reference, tree value);

  tree unary (tree_code code, tree type, tree a);
  /* The result has the type of A.  */
  tree binary (tree_code code, tree a, tree b);
  tree binary (tree_code code, tree a, HOST_WIDE_INT b);
  /* As binary, with integer overflow wrapping round.  */
  tree wrapping (tree_code code, tree a, tree b);
  tree compare (tree_code code, tree a, tree b);
  tree compare (tree_code code, tree a, HOST_WIDE_INT b);
  tree select (tree condition, tree if_true, tree if_false);
  /* The value of the integer TYPE with all bits set if CONDITION holds, and
     none if not.  */
  tree all_ones_if (tree condition, tree type);

  /* Converts the value of A, as a cast between scalars does in C.  */
  tree convert (tree type, tree a);
  /* Keeps the bits of A, which has the size of TYPE.  */
  tree bit_cast (tree type, tree a);
  tree as_unsigned (tree a)
  {
    return bit_cast (unsigned_type (bits_of (TREE_TYPE (a))), a);
  }
  tree as_signed (tree a)
  {
    return bit_cast (signed_type (bits_of (TREE_TYPE (a))), a);
  }

  /* Applies CODE to OPERANDS without simplifying, so that vector operations
     stay as they are.  */
  tree verbatim (tree_code code, tree type, const pieces &operands);
  tree call (internal_fn function, tree type, const pieces &arguments);
  tree call (tree function, tree type, const pieces &arguments);
  tree construct (tree vector_type, const pieces &elements);
  /* The part of VECTOR that has the size of TYPE and starts OFFSET bits into
     it.  */
  tree extract (tree type, tree vector, unsigned offset);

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
  tree simplified (tree_code code, tree type, tree a, tree b);
  tree select_floats (tree condition, tree if_true, tree if_false);
  tree select_extreme (tree condition, tree if_true, tree if_false);
  tree finish_call (gcall *call, tree type);

  /* In narrow.cc.  The last two return null for what they leave alone.  */
  static bool is_narrow (tree type);
  tree with_any_upper_bits (tree narrow);
  tree extended (tree narrow);
  tree truncated (tree type, tree wide);
  tree narrow_binary (tree_code code, tree a, tree b);
  tree narrow_conversion (tree type, tree a);

  gimple_seq m_pending = nullptr;
  location_t m_location = UNKNOWN_LOCATION;
  auto_bitmap m_defined;
  std::unordered_map<tree, choice> m_choices;
  /* For a narrow value, an unsigned int whose lower bits are the same.  */
  std::unordered_map<tree, tree> m_unextended;
};

} // namespace peepx::scalarize
