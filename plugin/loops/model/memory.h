/* Sorts the loads and stores of a region into arrays, and decides which of
   those the run-time check must find apart.  */

#pragma once

#include "loops/model/delinearize.h"
#include "loops/model/draft.h"

namespace peepx::loops::modelling
{

/* A load or store, or one part of it if it is complex.  */
struct memory_reference
{
  gassign *statement;
  tree reference;
  unsigned part;
  address location;
  cell place = {};

  bool is_store () const { return gimple_store_p (statement); }
};

class memory_model
{
public:
  memory_model (analysis &nest, draft_model &model)
      : m_nest (nest), m_model (model)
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
  const cell &cell_of (const gimple *stmt, unsigned part) const;
  /* Whether the region may read or write errno itself.  */
  bool may_touch_errno () const;
  /* Whether the cell that LOAD reads is touched whichever way branches on data
     go.  */
  bool is_always_touched (gimple *load) const;

private:
  /* The references that make up one array.  */
  struct group
  {
    symbol_id pointer;
    std::vector<unsigned> members;
    bool is_written = false;
    std::optional<unsigned> footprint = std::nullopt;
  };

  bool form_array (group &references);
  bool is_plausible (const group &references,
                     const std::vector<flat_access> &accesses,
                     const array_shape &shape);
  bool confirm_block_stores ();
  bool has_one_name_for_each_buffer ();
  bool form_lane_variable (const group &references);
  bool may_overlap (const group &a, const group &b) const;
  std::vector<std::pair<const memory_reference *, const group *>>
  possible_overwriters (const gassign *load) const;
  unsigned footprint_of (const hoisted_load &load);
  std::optional<symbol_id> pointer_in (const polynomial &bytes) const;

  analysis &m_nest;
  draft_model &m_model;
  std::vector<memory_reference> m_references;
  std::vector<group> m_groups;
};

} // namespace peepx::loops::modelling
