#include "loops/schedule/analysis/dataflow.h"

namespace peepx::loops
{
namespace
{

/* The order of the statements from BEGIN to END, which share DEPTH loops: a
   sequence of statements and of loops, each a band of one member.

     for (i...) {                          band { S0[i] -> i; S1[i, j] -> i }
       S0;                                   sequence
       for (j...)                              S0
         S1;                                   band { S1[i, j] -> j }
     }

   The leaves hold whole spaces, since the accesses have the domains.  */
isl::schedule
source_order (const group &stmts, unsigned begin, unsigned end, unsigned depth)
{
  unsigned next = begin + 1;
  isl::schedule head;
  if (stmts[begin].depth () == depth)
    head = isl_schedule_from_domain (isl_union_set_from_set (isl_set_universe (
        isl_set_get_space (named_domain (stmts, begin).get ()))));
  else
    {
      while (next < end && common_loops (stmts[begin], stmts[next]) > depth)
        next++;
      head = source_order (stmts, begin, next, depth + 1);
      isl_union_pw_aff *time = isl_union_pw_aff_empty_ctx (
          isl_set_get_ctx (stmts[begin].domain.get ()));
      for (unsigned at = begin; at < next; at++)
        time = isl_union_pw_aff_add_pw_aff (
            time, isl_pw_aff_var_on_domain (
                      isl_local_space_from_space (
                          isl_set_get_space (named_domain (stmts, at).get ())),
                      isl_dim_set, depth));
      head = isl_schedule_insert_partial_schedule (
          head.release (), isl_multi_union_pw_aff_from_union_pw_aff (time));
    }
  if (next == end)
    return head;
  return isl_schedule_sequence (
      head.release (), source_order (stmts, next, end, depth).release ());
}

/* The accesses in the member LIST of each of STMTS.  */
isl::union_map
relation_of (const group &stmts, std::vector<reference> poly_stmt::*list)
{
  isl_union_map *all
      = isl_union_map_empty_ctx (isl_set_get_ctx (stmts[0].domain.get ()));
  for (unsigned at = 0; at < stmts.size (); at++)
    for (const reference &place : stmts[at].*list)
      all = isl_union_map_add_map (
          all, isl_map_set_tuple_id (isl_map_set_tuple_name (
                                         stmts[at].touches (place).release (),
                                         isl_dim_in, tuple_name (at).c_str ()),
                                     isl_dim_out, place.target->id.copy ()));
  return all;
}

} // namespace

std::string
tuple_name (unsigned position)
{
  return "S" + std::to_string (position);
}

unsigned
position_of (const char *name)
{
  return std::strtoul (name + 1, nullptr, 10);
}

isl::set
named_domain (const group &stmts, unsigned position)
{
  return isl_set_set_tuple_name (stmts[position].domain.copy (),
                                 tuple_name (position).c_str ());
}

access_relations
accesses_of (const group &stmts)
{
  return { relation_of (stmts, &poly_stmt::reads),
           relation_of (stmts, &poly_stmt::writes),
           relation_of (stmts, &poly_stmt::may_writes),
           source_order (stmts, 0, stmts.size (), 0) };
}

dataflow
compute_dataflow (const access_relations &accesses)
{
  isl_union_access_info *info
      = isl_union_access_info_from_sink (accesses.reads.copy ());
  info = isl_union_access_info_set_must_source (info, accesses.writes.copy ());
  info = isl_union_access_info_set_may_source (info,
                                               accesses.may_writes.copy ());
  info = isl_union_access_info_set_schedule (info, accesses.order.copy ());
  const isl::union_flow found = isl_union_access_info_compute_flow (info);
  return { isl_union_flow_get_may_dependence (found.get ()),
           isl_union_flow_get_may_no_source (found.get ()) };
}

} // namespace peepx::loops
