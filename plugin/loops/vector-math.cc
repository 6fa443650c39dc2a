#include "loops/vector-math.h"

#include "loops/query/loop-tree.h"
#include "loops/query/statements.h"

namespace peepx::loops
{
namespace
{

/* Whether GCC may unroll the loop over DIMENSION of DOMAIN completely.  */
bool
is_short (const isl::set &domain, unsigned dimension)
{
  isl_map *pairs
      = isl_map_from_domain_and_range (domain.copy (), domain.copy ());
  for (unsigned d = 0; d < dimension; d++)
    pairs = isl_map_equate (pairs, isl_dim_in, d, isl_dim_out, d);
  const isl::val reach
      = isl_set_dim_max_val (isl_map_deltas (pairs), dimension);
  return isl_val_is_int (reach.get ()) == isl_bool_true
         && isl_val_cmp_si (reach.get (), param_max_completely_peel_times) <= 0;
}

/* GCC distributes and vectorizes nests of at most two levels, so a loop is out
   of its reach if two more stay inside.  */
bool
stays_a_nest (const statement &one)
{
  unsigned long_loops = 0;
  for (unsigned d = 0; d < one.loops.size (); d++)
    long_loops += !is_short (one.domain, d);
  return long_loops >= 2;
}

gimple *
call_in_own_body (loop_p loop)
{
  for (basic_block bb : blocks_of (loop))
    if (bb->loop_father == loop)
      for (auto at = gsi_start_bb (bb); !gsi_end_p (at); gsi_next (&at))
        if (must_keep_variant (gsi_stmt (at)))
          return gsi_stmt (at);
  return nullptr;
}

} // namespace

gimple *
vector_math_around (const region &candidate, const scop &model)
{
  for (loop_p loop = candidate.parent (); loop_outer (loop);
       loop = loop_outer (loop))
    if (gimple *call = call_in_own_body (loop))
      return std::any_of (model.statements.begin (), model.statements.end (),
                          stays_a_nest)
                 ? nullptr
                 : call;
  return nullptr;
}

} // namespace peepx::loops
