/* The operands of a statement, in the neutral form that operation.h explains.

   Each operand adds a term, which says how to build it again; the values that
   the term takes; and facts to the shape, which two statements must have in
   common.  For the `int' p->items[i].key:

       term     memory of type int, with the steps { 16 }
       values   p + 12, and i
       shape    memory, signed 32 bits, aligned to 32, not volatile, step 16

   The offset belongs to the value and not to the shape, so that copies may use
   different fields.  */

#pragma once

#include "outline/gimple/list/operation.h"

namespace peepx::outline
{

/* The plainest type that behaves as TYPE does: all pointers are one type, and
   so are all integers of one precision and sign.  */
tree neutral_type (tree type);

/* The alignment, in bits, that may decide whether the target copies or clears a
   block inline or calls the library.  A body must know as much of it as its
   copies did.  */
unsigned alignment_for_inline_moves ();

/* Appends operands to a description.  A member that returns false has met
   something that cannot move to another function.  */
class operand_reader
{
public:
  explicit operand_reader (description &result) : m_result (result) {}

  void add_shape (HOST_WIDE_INT fact) { m_result.shape.push_back (fact); }

  void add_identity (const_tree node);
  void add_type (tree type);

  /* Any operand: a register value, a part of one, or memory.  */
  bool add_operand (tree operand, role use);

  /* An aggregate in memory whose bytes are only copied or cleared.  */
  bool add_bytes (tree reference);

  /* The slot in memory where a call builds its result.  */
  bool add_return_slot (tree reference);

  /* The address of REFERENCE, or POINTER + OFFSET.  */
  bool add_address_of (tree reference);
  void add_pointer (tree pointer, HOST_WIDE_INT offset);

private:
  bool add_value (tree operand, role use);
  bool add_part (tree reference);
  bool add_memory (tree reference);
  bool add_access (tree reference, term access);
  bool add_location (tree reference, term where);

  description &m_result;
};

} // namespace peepx::outline
