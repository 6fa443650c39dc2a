#include "loops/words/conditions.h"

#include "loops/words/source-text.h"

namespace peepx::loops
{
namespace
{

using namespace modelling;
using phrases = std::vector<std::string>;

/* An assumption that holds for all parameters up to this is about overflow.  */
constexpr int ordinary_size = 1 << 14;

void
add_once (phrases &all, const std::string &phrase)
{
  if (!phrase.empty ()
      && std::find (all.begin (), all.end (), phrase) == all.end ())
    all.push_back (phrase);
}

/* "a, b" LAST "c".  */
std::string
listed (const phrases &all, const char *last)
{
  std::string text;
  for (size_t i = 0; i < all.size (); i++)
    text += (i == 0 ? "" : i + 1 < all.size () ? ", " : last) + all[i];
  return text;
}

std::string symbol_text (const preconditions &facts, symbol_id id);

std::string
polynomial_text (const preconditions &facts, const polynomial &value)
{
  std::string added, subtracted;
  for (const auto &[symbols, factor] : value.terms ())
    {
      std::string term = absu_hwi (factor) != 1 || symbols.empty ()
                             ? std::to_string (absu_hwi (factor))
                             : "";
      for (const symbol_id id : symbols)
        term += (term.empty () ? "" : " * ")
                + as_operand (symbol_text (facts, id));
      if (factor < 0)
        subtracted += " - " + term;
      else
        added += (added.empty () ? "" : " + ") + term;
    }
  return (added.empty () ? "0" : added) + subtracted;
}

/* The array into which ADDRESS points.  */
std::string
address_text (const preconditions &facts, const polynomial &address)
{
  for (const auto &[symbols, factor] : address.terms ())
    if (symbols.size () == 1
        && facts.symbols[symbols[0]].kind == symbol_kind::pointer)
      return symbol_text (facts, symbols[0]);
  return "an array";
}

std::string
symbol_text (const preconditions &facts, symbol_id id)
{
  const symbol &each = facts.symbols[id];
  const bool is_pointer = each.kind == symbol_kind::pointer;
  if (each.table)
    return (is_pointer ? "" : "the distance between the rows of ")
           + address_text (facts, facts.row_tables[*each.table].start);
  if (each.value)
    return is_pointer ? array_text (each.value) : source_text (each.value);
  const std::string text = polynomial_text (facts, each.definition);
  /* The source counts the distance between two pointers in elements.  */
  if (each.function)
    return "an index that a test picks";
  if (each.step)
    return "the number of steps of " + polynomial_text (facts, *each.step);
  const bool is_distance = each.definition.mentions ([&] (symbol_id part) {
    return facts.symbols[part].kind == symbol_kind::pointer;
  });
  if (is_distance)
    return distance_text (text);
  return each.divisor == 1
             ? text
             : as_operand (text) + " / " + std::to_string (each.divisor);
}

void
replace_all (std::string &text, std::string_view old, std::string_view fresh)
{
  for (size_t at = text.find (old); at != std::string::npos;
       at = text.find (old, at + fresh.size ()))
    text.replace (at, old.size (), fresh);
}

/* Empty if SET holds all values.  */
std::string
set_text (const preconditions &facts, isl::set set)
{
  set = isl_set_coalesce (isl_set_gist (set.release (), facts.ranges.copy ()));
  if (isl_set_plain_is_universe (set.get ()) != isl_bool_false)
    return "";
  for (symbol_id id = 0; id < facts.symbols.size (); id++)
    if (const symbol &each = facts.symbols[id]; each.id)
      if (const int at
          = isl_set_find_dim_by_id (set.get (), isl_dim_param, each.id.get ());
          at >= 0)
        /* Its user pointer keeps two parameters apart that read alike.  */
        set = isl_set_set_dim_id (
            set.release (), isl_dim_param, at,
            isl_id_alloc (isl_id_get_ctx (each.id.get ()),
                          as_operand (symbol_text (facts, id)).c_str (),
                          each.id.get ()));
  const isl::ast_build build = isl_ast_build_from_context (
      isl_set_universe (isl_set_get_space (set.get ())));
  const isl::ast_expr test
      = isl_ast_build_expr_from_set (build.get (), set.copy ());
  char *printed = isl_ast_expr_to_C_str (test.get ());
  std::string text = printed ? printed : "";
  std::free (printed);
  replace_all (text, "&&", "and");
  replace_all (text, "||", "or");
  return text;
}

/* What EXCLUDED leaves of the parameters in CONTEXT, but for overflow.  */
std::string
assumption_text (const preconditions &facts, const isl::set &excluded,
                 const isl::set &context)
{
  isl::set ordinary = isl_set_universe (isl_set_get_space (excluded.get ()));
  for (int p = 0; p < isl_set_dim (excluded.get (), isl_dim_param); p++)
    ordinary = isl_set_upper_bound_si (
        isl_set_lower_bound_si (ordinary.release (), isl_dim_param, p,
                                -ordinary_size),
        isl_dim_param, p, ordinary_size);
  if (context)
    ordinary = isl_set_intersect (ordinary.release (), context.copy ());
  if (isl_set_is_disjoint (ordinary.get (), excluded.get ()) == isl_bool_true)
    return "";
  /* To simplify by a union would repeat each of its pieces in the result.  */
  const isl::basic_set hull = isl_set_simple_hull (ordinary.copy ());
  return set_text (
      facts, isl_set_complement (isl_set_gist (
                 excluded.copy (), isl_set_from_basic_set (hull.copy ()))));
}

std::string
footprint_text (const preconditions &facts, unsigned index)
{
  const footprint &touched = facts.footprints[index];
  return address_text (facts, touched.base);
}

/* That distinct subscripts of the footprint INDEX name distinct cells.  */
std::string
rows_text (const preconditions &facts, unsigned index)
{
  const std::vector<scaled_range> &all = facts.footprints[index].dimensions;
  if (all.size () == 1)
    return polynomial_text (facts, all[0].factor) + " != 0";
  return footprint_text (facts, index) + " stays within its "
         + (lang_GNU_Fortran () ? "columns" : "rows");
}

/* For the array WRITTEN and the OTHERS that are compared with it.  */
std::string
overlap_text (const std::string &written, phrases others)
{
  for (std::string &other : others)
    if (other == written)
      other = "another part of itself";
  return others.size () == 1
             ? written + " does not overlap " + others[0]
             : written + " overlaps neither " + listed (others, " nor ");
}

/* The names of the two footprints of WHY, with one that is written first.  */
std::pair<std::string, std::string>
pair_of (const preconditions &facts, const requirement &why)
{
  const bool is_turned = !facts.footprints[why.first].needs_distinct_cells
                         && facts.footprints[why.second].needs_distinct_cells;
  return { footprint_text (facts, is_turned ? why.second : why.first),
           footprint_text (facts, is_turned ? why.first : why.second) };
}

phrases
overlap_phrases (const preconditions &facts,
                 const std::vector<requirement> &all)
{
  phrases written;
  std::map<std::string, phrases> others;
  for (const requirement &each : all)
    if (each.what == requirement::kind::disjoint)
      {
        const auto [one, other] = pair_of (facts, each);
        add_once (written, one);
        add_once (others[one], other);
      }
  for (std::string &each : written)
    each = overlap_text (each, others[each]);
  return written;
}

} // namespace

std::string
requirement_text (const modelled_region &region, const requirement &why)
{
  const preconditions &facts = region.facts;
  std::string text;
  switch (why.what)
    {
    case requirement::kind::sizes:
    case requirement::kind::safe_load:
      text = set_text (facts, why.set);
      break;
    case requirement::kind::assumption:
      text = assumption_text (facts, why.set, {});
      break;
    case requirement::kind::no_overflow:
      break;
    case requirement::kind::whole_elements:
      return "addresses and lengths are whole numbers of elements";
    case requirement::kind::allocated:
      return "the arrays are allocated";
    case requirement::kind::even_rows:
      return "the rows of "
             + address_text (facts, facts.row_tables[why.first].start)
             + " are evenly spaced";
    case requirement::kind::within_rows:
      return rows_text (facts, why.first);
    case requirement::kind::disjoint:
      {
        const auto [one, other] = pair_of (facts, why);
        return overlap_text (one, { other });
      }
    }
  return text.empty () ? "no size or subscript overflows" : text;
}

std::string
condition_text (const modelled_region &region,
                const std::vector<requirement> &all)
{
  using kind = requirement::kind;
  const preconditions &facts = region.facts;
  phrases parts;
  isl::set sizes;
  for (const requirement &each : all)
    if (each.what == kind::sizes)
      sizes = each.set;
  if (sizes)
    add_once (parts, set_text (facts, sizes));
  for (const requirement &each : all)
    if (each.what == kind::assumption)
      add_once (parts, assumption_text (facts, each.set, sizes));
    else if (each.what == kind::safe_load)
      add_once (parts,
                assumption_text (facts, isl_set_complement (each.set.copy ()),
                                 sizes));
    else if (each.what == kind::allocated || each.what == kind::even_rows
             || each.what == kind::within_rows)
      add_once (parts, requirement_text (region, each));
  for (const std::string &each : overlap_phrases (facts, all))
    add_once (parts, each);

  for (std::string &each : parts)
    if (parts.size () > 1 && each.find (" or ") != std::string::npos)
      each = "(" + each + ")";
  return listed (parts, " and ");
}

} // namespace peepx::loops
