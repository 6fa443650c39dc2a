#include "loops/extract/context/symbols.h"

#include "loops/scop/text.h"

namespace peepx::loops::modelling
{

namespace
{

/* Larger factors of an iterator or parameter could overflow in new code.  */
constexpr int64_t max_affine_factor = int64_t (1) << 24;
constexpr int64_t max_affine_constant = int64_t (1) << 40;

/* A name for parameter ID in dumps, after VALUE if that has a plain one.  */
std::string
parameter_name (tree value, symbol_id id, const std::vector<symbol> &others)
{
  tree identifier = value ? SSA_NAME_IDENTIFIER (value) : NULL_TREE;
  const std::string name = identifier ? IDENTIFIER_POINTER (identifier) : "";
  /* A name with a digit could be taken for an iterator or for p0.  */
  const bool is_plain = !name.empty () && !is_isl_keyword (name)
                        && std::all_of (name.begin (), name.end (),
                                        [] (char c) { return ISALPHA (c); });
  const bool is_taken
      = std::any_of (others.begin (), others.end (), [&] (const symbol &other) {
          return other.id && name == isl_id_get_name (other.id.get ());
        });
  return is_plain && !is_taken ? name : "p" + std::to_string (id);
}

} // namespace

int64_t
magnitude ()
{
  return int64_t (1) << (TYPE_PRECISION (sizetype) >= 64 ? 31 : 24);
}

/* The cut leaves room to step one past either end.  */
std::pair<int64_t, int64_t>
range_of (tree type)
{
  const bool is_unsigned = TYPE_UNSIGNED (type);
  const unsigned bits
      = std::min (TYPE_PRECISION (type) - (is_unsigned ? 0U : 1U), 62U);
  const int64_t limit = int64_t (1) << bits;
  return { is_unsigned ? 0 : -limit, limit - 1 };
}

isl::set
image (const isl::pw_aff &function, const isl::set &domain)
{
  return isl_set_apply (domain.copy (), isl_map_from_pw_aff (function.copy ()));
}

symbol_table::symbol_table (const region_graph &graph, isl_ctx *ctx,
                            preconditions &facts, refusal_log &refusals)
    : m_graph (graph), m_ctx (ctx), m_facts (facts), m_refusals (refusals)
{
  m_facts.ranges = isl_set_params (universe (0).release ());
}

isl::set
symbol_table::universe (unsigned dimensions) const
{
  return isl_set_universe (isl_space_set_alloc (ctx (), 0, dimensions));
}

bool
symbol_table::varies (const polynomial &value) const
{
  return value.mentions ([this] (symbol_id id) { return varies (id); });
}

/* The loops in which one value varies lie inside one another.  */
loop_p
symbol_table::innermost_loop (const polynomial &value) const
{
  loop_p result = nullptr;
  for (const auto &[symbols, factor] : value.terms ())
    for (const symbol_id id : symbols)
      if (varies (id)
          && (!result
              || m_graph.depth ((*this)[id].loop) > m_graph.depth (result)))
        result = (*this)[id].loop;
  return result;
}

bool
symbol_table::involves_row_table (const polynomial &value) const
{
  return value.mentions (
      [this] (symbol_id id) { return (*this)[id].table.has_value (); });
}

bool
symbol_table::involves_choice (const polynomial &value) const
{
  return value.mentions (
      [this] (symbol_id id) { return (*this)[id].taken != nullptr; });
}

symbol_id
symbol_table::add_symbol (symbol fresh)
{
  const symbol_id id = m_facts.symbols.size ();
  if (fresh.kind == symbol_kind::parameter)
    {
      const std::string name
          = parameter_name (fresh.value, id, m_facts.symbols);
      fresh.id = isl_id_alloc (ctx (), name.c_str (), nullptr);
      isl_set *range = isl_set_universe (isl_space_add_param_id (
          isl_space_params_alloc (ctx (), 0), fresh.id.copy ()));
      range = isl_set_lower_bound_val (
          range, isl_dim_param, 0, isl_val_int_from_si (ctx (), fresh.least));
      range = isl_set_upper_bound_val (
          range, isl_dim_param, 0,
          isl_val_int_from_si (ctx (), fresh.greatest));
      m_facts.ranges = isl_set_intersect (m_facts.ranges.release (), range);
    }
  m_facts.symbols.push_back (std::move (fresh));
  return id;
}

/* The range of a parameter is that of its type, so an unsigned char needs no
   test, and tells isl that it is small.  */
polynomial
symbol_table::symbol_for (tree value)
{
  for (symbol_id id = 0; id < m_facts.symbols.size (); id++)
    if ((*this)[id].value && operand_equal_p ((*this)[id].value, value))
      return polynomial::of (id);

  symbol fresh;
  fresh.value = value;
  if (POINTER_TYPE_P (TREE_TYPE (value)))
    fresh.kind = symbol_kind::pointer;
  else
    {
      const auto [least, greatest] = range_of (TREE_TYPE (value));
      fresh.least = std::max (least, -magnitude ());
      fresh.greatest = std::min (greatest, magnitude () - 1);
    }
  return polynomial::of (add_symbol (std::move (fresh)));
}

/* FRESH, which the check computes from other symbols; or an equal one.  */
polynomial
symbol_table::computed_parameter (symbol fresh)
{
  for (symbol_id id = 0; id < m_facts.symbols.size (); id++)
    if (const symbol &old = (*this)[id]; old.definition == fresh.definition
                                         && old.divisor == fresh.divisor
                                         && old.step == fresh.step)
      return polynomial::of (id);
  fresh.least = -magnitude ();
  fresh.greatest = magnitude () - 1;
  return polynomial::of (add_symbol (std::move (fresh)));
}

polynomial
symbol_table::derived_parameter (const polynomial &definition, int64_t divisor)
{
  symbol fresh;
  fresh.definition = definition;
  fresh.divisor = divisor;
  return computed_parameter (std::move (fresh));
}

polynomial
symbol_table::trip_count (const polynomial &distance, const polynomial &step)
{
  symbol fresh;
  fresh.definition = distance;
  fresh.step = step;
  return computed_parameter (std::move (fresh));
}

polynomial
symbol_table::piecewise_symbol (const isl::pw_aff &function, loop_p loop)
{
  symbol fresh;
  fresh.kind = symbol_kind::piecewise;
  fresh.function = isl_pw_aff_coalesce (function.copy ());
  /* It belongs to the outermost loop in which it does not change.  */
  for (fresh.loop = loop; m_graph.depth (fresh.loop) > 0;
       fresh.loop = loop_outer (fresh.loop))
    {
      const unsigned last = m_graph.depth (fresh.loop) - 1;
      if (isl_pw_aff_involves_dims (fresh.function.get (), isl_dim_in, last, 1)
          != isl_bool_false)
        break;
      fresh.function = isl_pw_aff_drop_dims (fresh.function.release (),
                                             isl_dim_in, last, 1);
    }
  /* What does not vary needs no statement for each piece.  */
  if (m_graph.depth (fresh.loop) == 0
      && isl_pw_aff_n_piece (fresh.function.get ()) > 1)
    {
      fresh.kind = symbol_kind::parameter;
      fresh.loop = nullptr;
      fresh.function
          = isl_pw_aff_project_domain_on_params (fresh.function.release ());
      fresh.least = -magnitude ();
      fresh.greatest = magnitude () - 1;
    }
  return polynomial::of (add_symbol (std::move (fresh)));
}

/* A product of parameters becomes a parameter of its own.  A product with an
   iterator is refused: only delinearization can take it apart.  */
std::optional<isl::pw_aff>
symbol_table::affine (const polynomial &value, unsigned dimensions,
                      gimple *user)
{
  if (value.is_too_large () || involves_row_table (value)
      || std::abs (value.constant_term ()) > max_affine_constant)
    return m_refusals.refuse (cause::not_affine, user);

  if (involves_choice (value))
    return m_refusals.refuse (cause::data_dependent, user);

  const isl::set all = universe (dimensions);
  isl::pw_aff sum = isl_pw_aff_val_on_domain (
      all.copy (), isl_val_int_from_si (ctx (), value.constant_term ()));
  for (const auto &[symbols, factor] : value.terms ())
    {
      if (symbols.empty ())
        continue;
      polynomial single (symbols, 1);
      const auto varying
          = std::count_if (symbols.begin (), symbols.end (),
                           [this] (symbol_id id) { return varies (id); });
      if (varying > 1)
        return m_refusals.refuse (cause::polynomial, user);
      if ((varying == 1 && symbols.size () > 1)
          || std::abs (factor) > max_affine_factor
          || single.mentions (
              [this] (symbol_id id) { return is_pointer (id); }))
        return m_refusals.refuse (cause::not_affine, user);
      if (symbols.size () > 1)
        single = derived_parameter (single, 1);

      const symbol_id id = single.terms ().begin ()->first[0];
      const symbol &one = (*this)[id];
      /* What is left is one symbol: a parameter of isl, a dimension, or a
         function of the outer dimensions.  */
      isl_pw_aff *term = nullptr;
      if (one.kind == symbol_kind::parameter)
        {
          m_facts.affine_parameters.insert (id);
          term = isl_pw_aff_param_on_domain_id (all.copy (), one.id.copy ());
        }
      else if (one.kind == symbol_kind::iterator)
        term = isl_pw_aff_var_on_domain (
            isl_local_space_from_space (isl_set_get_space (all.get ())),
            isl_dim_set, m_graph.depth (one.loop) - 1);
      else
        term = isl_pw_aff_add_dims (one.function.copy (), isl_dim_in,
                                    dimensions - m_graph.depth (one.loop));
      sum = isl_pw_aff_add (
          sum.release (),
          isl_pw_aff_scale_val (term, isl_val_int_from_si (ctx (), factor)));
    }
  return sum;
}

/* TEST.CODE is one of the six comparisons of integers.  */
std::optional<isl::set>
symbol_table::where (const comparison &test, gimple *user)
{
  const unsigned dimensions = m_graph.depth (m_graph.loop_of (user));
  auto left = affine (test.difference, dimensions, user);
  if (!left)
    return std::nullopt;
  auto *relation = test.code == LT_EXPR   ? isl_pw_aff_lt_set
                   : test.code == LE_EXPR ? isl_pw_aff_le_set
                   : test.code == GT_EXPR ? isl_pw_aff_gt_set
                   : test.code == GE_EXPR ? isl_pw_aff_ge_set
                   : test.code == EQ_EXPR ? isl_pw_aff_eq_set
                                          : isl_pw_aff_ne_set;
  return isl::set (isl_set_coalesce (
      relation (left->release (), affine (0, dimensions, user)->release ())));
}

} // namespace peepx::loops::modelling
