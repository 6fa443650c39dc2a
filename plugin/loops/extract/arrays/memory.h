/* Sorts the loads and stores of a region into arrays, and decides which of
   those the run-time check must find apart.

     p[i * n + j], p[i * n + j + 1]      A0[i][j], A0[i][j + 1]
     s->a[i], s->b[i]                    A1[i], A2[i]

   References form one array if they have the same pointer, type and member.
   Within an array isl finds the dependences exactly; between arrays there are
   assumed to be none.  */

#pragma once

#include "loops/extract/arrays/delinearize.h"
#include "loops/extract/arrays/draft.h"
#include "loops/extract/evolution/integers.h"

namespace peepx::loops::modelling
{

/* A load or store, or one part of it if it is complex.  */
struct memory_reference
{
  gassign *statement;
  tree reference;
  unsigned part;
  address location;
  /* If branches on data choose the address of a load, it has a reference for
     each, and this says when that is the one.  */
  data_guard chosen_if = {};
  cell place = {};

  bool is_store () const { return gimple_store_p (statement); }
};

class memory_model : analysis
{
public:
  memory_model (context &shared, integer_analysis &values, draft_model &model)
      : analysis (shared), m_values (values), m_model (model)
  {
  }

  /* Takes in STMT, a load or a store.  */
  bool add (gassign *stmt);
  /* Adds arrays to the model for all that was taken in.  */
  bool form_arrays ();
  /* Records what must not overlap.  Call it when no more will be hoisted.  */
  bool find_conflicts ();

  const std::vector<memory_reference> &references () const
  {
    return m_references;
  }
  /* The same in plain terms, once the arrays have been formed.  */
  std::vector<array_use> uses () const;
  /* The cell of PART of STMT, which was taken in.  Needs the arrays.  */
  const cell &cell_of (const gimple *stmt, unsigned part) const;
  /* Whether the region may read or write errno itself.  */
  bool may_touch_errno () const;

  /* alternatives.cc.  */

  /* The references of LOAD if data chooses among them; otherwise none.  */
  std::vector<const memory_reference *> alternatives (const gimple *load) const;
  /* Whether the cell that LOAD reads is touched whichever way branches on data
     go.  Then it exists, and may be read whether or not the source does.  */
  bool is_always_touched (gimple *load) const;
  /* The points of the domain of USE at which its cell is one that the region
     touches, at some time, whichever way branches on data go.  */
  isl::set where_cell_exists (const memory_reference &use) const;

private:
  /* The references that make up one array.  */
  struct group
  {
    symbol_id pointer;
    std::vector<unsigned> members;
    bool is_written = false;
    std::optional<unsigned> footprint = std::nullopt;
  };

  bool add_alternatives (const memory_reference &use);
  bool is_certain (const memory_reference &use) const;
  bool share_an_array (const memory_reference &a,
                       const memory_reference &b) const;
  bool form_array (group &references);
  bool is_plausible (const group &references,
                     const std::vector<flat_access> &accesses,
                     const array_shape &shape);
  bool form_lane_variable (const group &references);
  bool may_overlap (const group &a, const group &b) const;
  std::vector<std::pair<const memory_reference *, const group *>>
  possible_overwriters (const gassign *load) const;
  unsigned footprint_of (const hoisted_load &load);
  std::optional<symbol_id> pointer_in (const polynomial &bytes) const;

  integer_analysis &m_values;
  draft_model &m_model;
  std::vector<memory_reference> m_references;
  std::vector<group> m_groups;
};

} // namespace peepx::loops::modelling
