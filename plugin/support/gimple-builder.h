/* The one way in which passes write new GIMPLE.

   A builder gives each statement the current source location, so that no new
   instruction lacks a line, and turns its warnings off, because the code that
   it replaces has had them.  Statements go to the end of a block, or wait in a
   sequence until the caller knows where, or whether, it wants them:

     gimple_builder out (gimple_location (stmt));
     tree sum = out.fold (PLUS_EXPR, type, a, b);
     out.store (cell, out.convert (TREE_TYPE (cell), sum));
     gsi_insert_seq_before (&at, out.take (), GSI_SAME_STMT);

   Operands are GIMPLE values: SSA names and invariants.  So is each result.  */

#pragma once

#include "support/gcc.h"

namespace peepx
{

class gimple_builder
{
public:
  /* Says whether the simplifier may look at the definition of an SSA name, by
     returning the name, or null if it may not.  */
  using valueizer = tree (*) (tree);

  /* Without FOLLOW, folding sees only the definitions that are still waiting in
     a sequence, as in GCC's gimple_build.  */
  explicit gimple_builder (location_t where = UNKNOWN_LOCATION,
                           valueizer follow = nullptr)
      : m_location (where), m_follow (follow)
  {
  }

  /* Where statements go.  */

  location_t location () const { return m_location; }
  void set_location (location_t where) { m_location = where; }

  /* From now on statements go to the end of BLOCK, which must not end in a
     jump.  If it is null, as at first, they wait for `take'.  */
  void set_block (basic_block block) { m_block = block; }
  basic_block block () const { return m_block; }

  /* Hands over the waiting statements, for the caller to insert or discard.  */
  gimple_seq take () { return std::exchange (m_waiting, nullptr); }

  /* STATEMENTS, one or a sequence, must be in no block yet.  */
  void add (gimple_seq statements);

  /* Statements exactly as they are asked for.  */

  /* NAME = RHS, for a load, a copy, a constructor, or a part or view of a
     value.  Returns the new NAME.  */
  tree assign (tree rhs);
  void store (tree reference, tree value);

  /* CODE applied to as many operands as it takes.  */
  tree verbatim (tree_code code, tree type, tree a, tree b = NULL_TREE,
                 tree c = NULL_TREE);
  tree verbatim (tree_code code, tree type, const std::vector<tree> &operands);

  /* The integer or pointer VALUE as a TYPE.  That is at most one NOP_EXPR, and
     none for a constant.  */
  tree convert_verbatim (tree type, tree value);

  /* Each adds a call that cannot throw.  It returns the result, or null if TYPE
     is null.  The ARGUMENTS must have the types that the callee expects.  */
  tree call (gcall *statement, tree type = NULL_TREE);
  tree call (internal_fn function, tree type,
             const std::vector<tree> &arguments);
  tree call (tree fndecl, tree type, const std::vector<tree> &arguments);

  /* A vector of ELEMENTS, which are lanes or shorter vectors of the right type.
     It takes no statement if all are constants.  */
  tree construct (tree vector_type, const std::vector<tree> &elements);

  /* The part of VECTOR that has the size of TYPE and starts OFFSET bits into
     it.  It takes no statement if VECTOR is a constant.  */
  tree extract (tree type, tree vector, unsigned offset);

  /* The given LANES of the vectors A and B, counting through both.  */
  tree shuffle (tree a, tree b, const std::vector<unsigned> &lanes);

  /* Values that GCC's simplifier has seen.  The result may be a constant or a
     name that exists already, and may take any number of statements.  */

  tree fold (tree_code code, tree type, tree a, tree b = NULL_TREE,
             tree c = NULL_TREE);

  /* VALUE as a TYPE: a cast between integers and pointers, or between two kinds
     of float; for a vector, the same bits.  */
  tree convert (tree type, tree value);

  /* POINTER + BYTES, an integer of any type, as a `void *'.  */
  tree offset (tree pointer, tree bytes);

  /* A vector of LANES, or with VALUE in every lane.  Each is converted to the
     type of a lane.  */
  tree vector_from (tree vector_type, const std::vector<tree> &lanes);
  tree splat (tree vector_type, tree value);

private:
  tree simplify (tree_code code, tree type, tree a, tree b, tree c);

  location_t m_location;
  valueizer m_follow;
  basic_block m_block = nullptr;
  gimple_seq m_waiting = nullptr;
};

} // namespace peepx
