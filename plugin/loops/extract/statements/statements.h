/* Turns each store of a region into a statement that computes its own value.

   A value is computed afresh in every statement that needs it, wherever its
   loads would still read the same and its operations cannot trap.  Otherwise it
   is kept in a temporary, by a statement at the place of its definition.

     x = a[i];                   T0[i] = a[i]       a[i] is about to change
     a[i] = b[i] * 2;            a[i] = b[i] * 2
     b[i] = x;                   b[i] = T0[i]

   Statements without scalars between them can be moved apart freely, and GCC
   removes the repeats from those that stay together.  */

#pragma once

#include "loops/extract/statements/scalars.h"

namespace peepx::loops::modelling
{

/* What the statements of one region share while they are drafted.  */
class statement_drafter : analysis
{
public:
  statement_drafter (context &shared, const memory_model &memory,
                     const scalar_model &scalars, draft_model &model)
      : analysis (shared), memory (memory), scalars (scalars), m_model (model)
  {
  }

  /* Fills in the statements and live-outs of the model, unless that takes more
     than LIMIT statements.  */
  bool draft_all (size_t limit);

  /* Whether no write to PLACE can fall between FROM and TO.  The loops around
     FROM are around TO as well.  */
  bool is_unchanged (const cell &place, const site &from, const site &to) const;

  /* The temporary that keeps PART of NAME from WHERE on, if there is one.  Its
     values live for one iteration of the outermost RANK loops.  */
  const cell *find_kept (tree name, unsigned part, const site &where,
                         unsigned rank) const;
  /* Likewise, but makes one if need be.  */
  const cell &keep (tree name, unsigned part, const site &where, unsigned rank);
  /* Where to read USE, an alternative of a load: in its own cell if that always
     exists, and else in a temporary that is set wherever USE is chosen.  */
  const cell &source_of (const memory_reference &use);

  const memory_model &memory;
  const scalar_model &scalars;

private:
  /* TARGET = PART of VALUE, at WHERE.  */
  struct assignment
  {
    site where;
    cell target;
    tree value;
    unsigned part;
    location_t location;
    bool is_keeping = false;
    /* If set, its cell is stored in place of VALUE.  */
    const memory_reference *alternative = nullptr;
  };

  void list_assignments ();
  cell add_result (tree name);

  draft_model &m_model;
  std::deque<assignment> m_assignments;
  std::map<std::tuple<unsigned, unsigned, unsigned, unsigned>, cell> m_kept;
  std::map<const memory_reference *, cell> m_sources;
};

} // namespace peepx::loops::modelling
