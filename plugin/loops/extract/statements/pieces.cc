#include "loops/extract/statements/pieces.h"

namespace peepx::loops::modelling
{

namespace
{

/* Whether parameter P has a small upper bound in SET.  */
bool
is_tiny_in (const isl::set &set, unsigned p)
{
  constexpr int least_ordinary_size = 8;
  return isl::is_empty (isl_set_lower_bound_si (set.copy (), isl_dim_param, p,
                                                least_ordinary_size));
}

/* Appends to RESULT a copy of WHOLE for each part of its domain on which all
   subscripts from FIRST on are affine, as those of a clamped border are.  */
void
append_pieces (context &shared, draft whole, size_t first,
               std::vector<draft> &result)
{
  const std::vector<isl::pw_aff *> subscripts = subscripts_of (whole);
  if (first == subscripts.size ())
    {
      whole.merge_reads ();
      result.push_back (std::move (whole));
      return;
    }
  const std::vector<piece> pieces = pieces_of (*subscripts[first]);
  const isl::set domain = whole.where.runs.domain;
  isl::set &narrowed = whole.where.runs.domain;
  for (const auto &[part, value] : pieces)
    {
      if (pieces.size () > 1)
        narrowed = isl_set_coalesce (
            isl_set_intersect (domain.copy (), part.copy ()));
      *subscripts[first] = isl_pw_aff_from_aff (value.copy ());
      if (result.size () > max_pieces
          || (pieces.size () > 1 && isl::is_empty (narrowed)))
        continue;
      if (pieces.size () > 1 && needs_tiny_size (narrowed, domain))
        shared.assumptions.exclude (narrowed);
      else
        append_pieces (shared, whole, first + 1, result);
    }
}

} // namespace

std::vector<piece>
pieces_of (const isl::pw_aff &function)
{
  std::vector<piece> result;
  isl_pw_aff_foreach_piece (
      function.get (),
      [] (isl_set *domain, isl_aff *value, void *list) {
        static_cast<std::vector<piece> *> (list)->emplace_back (domain, value);
        return isl_stat_ok;
      },
      &result);
  return result;
}

std::vector<isl::pw_aff *>
subscripts_of (draft &each)
{
  std::vector<isl::pw_aff *> result;
  for (isl::pw_aff &subscript : each.write.subscripts)
    result.push_back (&subscript);
  for (cell &read : each.reads)
    for (isl::pw_aff &subscript : read.subscripts)
      result.push_back (&subscript);
  return result;
}

/* A size is a parameter that WHOLE itself depends on.  */
bool
needs_tiny_size (const isl::set &part, const isl::set &whole)
{
  const isl::set sizes = isl_set_drop_unused_params (whole.copy ());
  const isl::set aligned
      = isl_set_align_params (part.copy (), isl_set_get_space (sizes.get ()));
  for (int p = 0; p < isl_set_dim (sizes.get (), isl_dim_param); p++)
    if (is_tiny_in (aligned, p) && !is_tiny_in (sizes, p))
      return true;
  return false;
}

bool
split_by_pieces (context &shared, draft_model &model)
{
  for (draft &whole : std::exchange (model.statements, {}))
    {
      std::vector<draft> parts;
      append_pieces (shared, std::move (whole), 0, parts);
      if (parts.size () > max_pieces)
        return false;
      std::move (parts.begin (), parts.end (),
                 std::back_inserter (model.statements));
    }
  return true;
}

} // namespace peepx::loops::modelling
