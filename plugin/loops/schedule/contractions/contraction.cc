#include "loops/schedule/contractions/contraction.h"

#include "loops/schedule/registers/kernel.h"

namespace peepx::loops
{
namespace
{

std::vector<unsigned>
involved_among (const isl::aff &function, const std::vector<unsigned> &all)
{
  std::vector<unsigned> found;
  for (unsigned d : all)
    if (isl_aff_involves_dims (function.get (), isl_dim_in, d, 1)
        != isl_bool_false)
      found.push_back (d);
  return found;
}

/* Gives STMT, which has a loop for each free dimension of WHOLE, the
   coordinates of the update.  The loops that the two share must be free, so
   that for one cell they run in the order in which they are written.  */
std::optional<poly_stmt>
aligned (poly_stmt stmt, const contraction &whole)
{
  const poly_stmt &update = whole.update;
  if (stmt.depth () != whole.free.size ()
      || common_loops (stmt, update) > whole.terms.front ())
    return std::nullopt;
  isl::multi_aff old = isl_multi_aff_identity_on_domain_space (
      isl_set_get_space (update.domain.get ()));
  for (auto d = whole.terms.rbegin (); d != whole.terms.rend (); ++d)
    old = isl_multi_aff_drop_dims (old.release (), isl_dim_out, *d, 1);
  stmt.change_coordinates (old);
  stmt.loops = update.loops;
  return stmt;
}

/* Whether PLACE names another element for each cell of WHOLE, apart from those
   of the first SHARED dimensions that do not move it.  The last cell to use an
   element is then the same in any order of the loops.  */
bool
is_one_to_one (const contraction &whole, const reference &place,
               unsigned shared)
{
  isl::map elements = isl_map_intersect_domain (
      isl_map_from_multi_aff (place.subscripts.copy ()), whole.cells.copy ());
  for (unsigned d : whole.terms)
    elements = isl_map_fix_si (elements.release (), isl_dim_in, d, 0);
  for (unsigned d = 0; d < shared; d++)
    if (!place.moves_with (d))
      elements = isl_map_equate (
          isl_map_insert_dims (elements.release (), isl_dim_out, 0, 1),
          isl_dim_in, d, isl_dim_out, 0);
  return isl_map_is_injective (elements.get ()) == isl_bool_true;
}

bool
touches_array (const poly_stmt &stmt, const array *target)
{
  const auto places = stmt.references ();
  return std::any_of (places.begin (), places.end (),
                      [&] (auto *place) { return place->target == target; });
}

bool
touches_only (const group &stmts, const reference &stored)
{
  for (const poly_stmt &stmt : stmts)
    for (const reference *place : stmt.references ())
      if (place->target == stored.target && !place->is_same_cell (stored))
        return false;
  return true;
}

/* Whether the sum gets a value for every cell before anything reads it.  */
bool
starts_afresh (const contraction &whole)
{
  const poly_stmt &first = whole.before.front ();
  return !first.guard && isl::is_subset (whole.cells, first.domain)
         && std::none_of (first.reads.begin (), first.reads.end (),
                          [&] (const reference &read) {
                            return read.target == first.write ().target;
                          });
}

/* Whether each cell has its own element of all that is written, but for a sum
   that starts afresh in each iteration of the first SHARED loops.  A tile
   computes the first values without storing them, so they may go nowhere but
   to the sum.  It stores every sum, so the source must do so too.  */
bool
has_independent_cells (const contraction &whole, unsigned shared)
{
  const reference &sum = whole.update.write ();
  /* A variable gets no final value, so no other statement may read it.  */
  if (!sum.is_in_memory () && !sum.slot && !sum.is_unexpanded ())
    return false;
  group all = whole.before;
  all.push_back (whole.update);
  all.insert (all.end (), whole.after.begin (), whole.after.end ());
  for (const poly_stmt &stmt : whole.before)
    if (!stmt.write ().is_same_cell (sum))
      return false;
  if (!whole.before.empty () && !sum.is_unexpanded ()
      && (whole.before.front ().guard
          || !isl::is_subset (whole.cells, whole.before.front ().domain)))
    return false;
  for (const poly_stmt &stmt : whole.after)
    if (const reference &stored = stmt.write ();
        !touches_only (all, stored)
        || (stored.target != sum.target
            && (touches_array (whole.update, stored.target)
                || !is_one_to_one (whole, stored, 0))))
      return false;
  return touches_only (all, sum)
         && (!whole.shares_elements || starts_afresh (whole))
         && is_one_to_one (whole, sum, whole.shares_elements ? shared : 0);
}

/* Sets the cells of WHOLE to those of a statement that runs for all.  */
bool
find_cells (contraction &whole)
{
  if (whole.before.empty ())
    {
      whole.cells = whole.update.domain;
      for (unsigned d : whole.terms)
        whole.cells = isl_set_drop_constraints_involving_dims (
            whole.cells.release (), isl_dim_set, d, 1);
      return true;
    }
  group others = whole.before;
  others.insert (others.end (), whole.after.begin (), whole.after.end ());
  whole.cells = others.front ().domain;
  for (const poly_stmt &stmt : others)
    if (!isl::is_subset (stmt.domain, whole.cells))
      whole.cells = stmt.domain;
  return isl::is_subset (whole.update.domain, whole.cells)
         && std::all_of (others.begin (), others.end (),
                         [&] (const poly_stmt &stmt) {
                           return isl::is_subset (stmt.domain, whole.cells)
                                  && conditions_of (stmt, whole.cells);
                         });
}

bool
holds_in (const isl::set &points, const isl::aff &inequality)
{
  return isl::is_subset (
      points, isl_pw_aff_nonneg_set (isl_pw_aff_from_aff (inequality.copy ())));
}

bool
has_both_ends (const std::vector<limit> &limits)
{
  auto is_lower = [] (const limit &one) { return one.is_lower; };
  return std::any_of (limits.begin (), limits.end (), is_lower)
         && !std::all_of (limits.begin (), limits.end (), is_lower);
}

/* Fails unless the cells are a box, and each has a box of terms whose every
   side follows at most one free dimension.  */
bool
find_limits (contraction &whole)
{
  const auto of_cells = inequalities_of (whole.cells);
  const auto of_terms = conditions_of (whole.update, whole.cells);
  if (!of_cells || !of_terms)
    return false;
  whole.limits.resize (whole.update.depth ());
  auto add = [&] (unsigned d, const isl::aff &function,
                  std::optional<unsigned> mover) {
    whole.limits[d].push_back (
        { function, isl_val_sgn (coefficient (function, d).get ()) > 0,
          mover });
  };
  for (const isl::aff &function : *of_cells)
    if (auto bounded = involved_among (function, whole.free);
        bounded.size () > 1)
      return false;
    else if (!bounded.empty ())
      add (bounded.front (), function, std::nullopt);
  for (const isl::aff &function : *of_terms)
    {
      const auto bounded = involved_among (function, whole.terms);
      const auto movers = involved_among (function, whole.free);
      if (bounded.empty () && holds_in (whole.cells, function))
        continue;
      if (bounded.size () != 1 || movers.size () > 1)
        return false;
      std::optional<unsigned> mover, known = whole.mover_of (bounded.front ());
      if (!movers.empty ())
        mover = movers.front ();
      if (mover && known && mover != known)
        return false;
      add (bounded.front (), function, mover);
    }
  return std::all_of (whole.limits.begin (), whole.limits.end (),
                      has_both_ends);
}

/* Tiles step through memory by fixed distances, and know no counter.  */
bool
is_linear (const poly_stmt &update)
{
  const auto places = update.references ();
  return update.counters.empty ()
         && std::all_of (places.begin (), places.end (), [] (auto *place) {
              return isl_multi_aff_involves_locals (place->subscripts.get ())
                     == isl_bool_false;
            });
}

} // namespace

isl::val
coefficient (const isl::aff &function, unsigned dimension)
{
  return isl_aff_get_coefficient_val (function.get (), isl_dim_in, dimension);
}

std::optional<std::vector<isl::aff>>
inequalities_of (const isl::set &set)
{
  const std::vector<isl::basic_set> pieces
      = pieces_of (isl_set_compute_divs (set.copy ()));
  if (pieces.size () != 1)
    return std::nullopt;
  const isl::basic_set &piece = pieces.front ();
  for (int at = 0; at < isl_basic_set_dim (piece.get (), isl_dim_div); at++)
    if (const isl::aff quotient = isl_basic_set_get_div (piece.get (), at);
        isl_aff_is_nan (quotient.get ()) != isl_bool_false
        || isl_aff_involves_dims (quotient.get (), isl_dim_in, 0,
                                  isl_aff_dim (quotient.get (), isl_dim_in))
               != isl_bool_false)
      return std::nullopt;
  std::vector<isl::aff> all;
  for (const constraint &one : constraints_of (piece))
    {
      all.push_back (one.function);
      if (one.is_equality)
        all.emplace_back (isl_aff_neg (one.function.copy ()));
    }
  return all;
}

std::optional<std::vector<isl::aff>>
conditions_of (const poly_stmt &stmt, const isl::set &cells)
{
  return inequalities_of (isl_set_gist (stmt.domain.copy (), cells.copy ()));
}

std::optional<unsigned>
contraction::mover_of (unsigned term) const
{
  for (const limit &one : limits[term])
    if (one.moved_by)
      return one.moved_by;
  return std::nullopt;
}

bool
contraction::moves_window (unsigned dimension) const
{
  return std::any_of (terms.begin (), terms.end (), [&] (unsigned term) {
    return mover_of (term) == dimension;
  });
}

std::optional<contraction>
find_contraction (const group &stmts)
{
  const poly_stmt &main = dominant (stmts);
  const bool has_start = &main != &stmts.front ();
  const kernel_form form = form_for_kernel (main);
  /* A store under a condition is made for every cell, which is right only if
     the source has stored to it before.  */
  if (form.body.guard || form.gives_up_on_nan || !is_linear (form.body)
      || (!has_start && (form.stores_only_changes || stmts.size () > 1)))
    return std::nullopt;

  contraction whole;
  whole.update = form.body;
  const unsigned shared = has_start ? common_loops (stmts) : 0;
  for (unsigned d = 0; d < main.depth (); d++)
    {
      const bool is_summed = reduces_along (main, d);
      (is_summed && d >= shared ? whole.terms : whole.free).push_back (d);
      whole.shares_elements |= is_summed && d < shared;
    }
  if (whole.terms.empty () || whole.free.empty ())
    return std::nullopt;
  for (const poly_stmt &stmt : stmts)
    if (&stmt != &main)
      {
        std::optional<poly_stmt> moved = aligned (stmt, whole);
        if (!moved)
          return std::nullopt;
        (&stmt < &main ? whole.before : whole.after).push_back (*moved);
      }
  if (!find_cells (whole) || !find_limits (whole)
      || !has_independent_cells (whole, shared))
    return std::nullopt;
  return whole;
}

} // namespace peepx::loops
