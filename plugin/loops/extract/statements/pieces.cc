#include "loops/extract/statements/pieces.h"

namespace peepx::loops::modelling
{

namespace
{

/* Appends to RESULT a copy of WHOLE for each part of its domain on which all
   subscripts from FIRST on are affine, as those of a clamped border are.  */
void
append_pieces (draft whole, size_t first, size_t limit,
               std::vector<draft> &result)
{
  const std::vector<isl::pw_aff *> subscripts = subscripts_of (whole);
  if (first == subscripts.size ())
    {
      result.push_back (std::move (whole));
      return;
    }
  const std::vector<piece> pieces = pieces_of (*subscripts[first]);
  const isl::set domain = whole.where.runs.domain;
  for (const auto &[part, value] : pieces)
    {
      if (pieces.size () > 1)
        whole.where.runs.domain = isl_set_coalesce (
            isl_set_intersect (domain.copy (), part.copy ()));
      *subscripts[first] = isl_pw_aff_from_aff (value.copy ());
      if (result.size () <= limit
          && (pieces.size () == 1 || !isl::is_empty (whole.where.runs.domain)))
        append_pieces (whole, first + 1, limit, result);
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

void
split_by_pieces (draft_model &model, size_t limit)
{
  for (draft &whole : std::exchange (model.statements, {}))
    append_pieces (std::move (whole), 0, limit, model.statements);
}

} // namespace peepx::loops::modelling
