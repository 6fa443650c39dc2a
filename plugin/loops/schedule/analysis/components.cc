#include "loops/schedule/analysis/components.h"

#include <algorithm>
#include <numeric>

namespace peepx::loops
{
namespace
{

/* isl's question about an edge, with vertices as values.  */
isl_bool
follows (isl_val *later, isl_val *earlier, void *leads_to)
{
  return isl_bool_ok ((*static_cast<const adjacency *> (
      leads_to))[isl_val_get_num_si (earlier)][isl_val_get_num_si (later)]);
}

isl_stat
add_component (isl_val_list *vertices, void *found)
{
  std::vector<unsigned> members;
  for (int i = 0; i < isl_val_list_size (vertices); i++)
    members.push_back (isl_val_get_num_si (
        isl::val (isl_val_list_get_at (vertices, i)).get ()));
  isl_val_list_free (vertices);
  /* isl ran out of steps while it built the list.  */
  if (members.empty ())
    return isl_stat_error;
  std::sort (members.begin (), members.end ());
  static_cast<partition *> (found)->push_back (std::move (members));
  return isl_stat_ok;
}

/* Whether some vertex of FROM leads to one of TO.  */
bool
has_edge (const adjacency &leads_to, const std::vector<unsigned> &from,
          const std::vector<unsigned> &to)
{
  for (const unsigned a : from)
    for (const unsigned b : to)
      if (leads_to[a][b])
        return true;
  return false;
}

} // namespace

partition
ordered_components (isl_ctx *ctx, const adjacency &leads_to)
{
  std::vector<unsigned> all (leads_to.size ());
  std::iota (all.begin (), all.end (), 0);
  if (all.size () == 1 || !ctx)
    return { all };

  isl_val_list *vertices = isl_val_list_alloc (ctx, all.size ());
  for (const unsigned vertex : all)
    vertices = isl_val_list_add (vertices, isl_val_int_from_ui (ctx, vertex));
  partition found;
  const isl_stat status = isl_val_list_foreach_scc (
      vertices, follows, const_cast<adjacency *> (&leads_to), add_component,
      &found);
  isl_val_list_free (vertices);
  if (status != isl_stat_ok)
    return { all };

  /* isl promises some topological order, but not this one.  */
  std::sort (found.begin (), found.end ());
  for (auto next = found.begin (); next != found.end (); ++next)
    {
      const auto ready = std::find_if (next, found.end (), [&] (auto &one) {
        return std::none_of (next, found.end (), [&] (auto &other) {
          return &other != &one && has_edge (leads_to, other, one);
        });
      });
      std::rotate (next, ready, ready + 1);
    }
  return found;
}

} // namespace peepx::loops
