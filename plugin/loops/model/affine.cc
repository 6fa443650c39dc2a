/* Symbols, their passage into isl, and assumptions about their values.  */

#include "loops/model/analysis.h"

#include "loops/scop/text.h"

namespace peepx::loops::modelling
{

namespace
{

/* Larger factors of an iterator or parameter could overflow in new code.  */
constexpr int64_t max_affine_factor = int64_t (1) << 24;
constexpr int64_t max_affine_constant = int64_t (1) << 40;

/* The values of TYPE, cut to what 63 bits hold.  */
std::pair<int64_t, int64_t>
range_of (tree type)
{
  const bool is_unsigned = TYPE_UNSIGNED (type);
  const unsigned bits
      = std::min (TYPE_PRECISION (type) - (is_unsigned ? 0U : 1U), 62U);
  const int64_t limit = int64_t (1) << bits;
  return { is_unsigned ? 0 : -limit, limit - 1 };
}

/* A name for parameter ID in dumps, after VALUE if that has a plain one.  */
std::string
parameter_name (tree value, symbol_id id, const std::vector<symbol> &others)
{
  tree identifier = value ? SSA_NAME_IDENTIFIER (value) : NULL_TREE;
  const std::string name = identifier ? IDENTIFIER_POINTER (identifier) : "";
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
analysis::magnitude ()
{
  return int64_t (1) << (TYPE_PRECISION (sizetype) >= 64 ? 31 : 24);
}

std::nullopt_t
analysis::fail (cause why, gimple *stmt)
{
  m_failure = { why, stmt };
  return std::nullopt;
}

isl::set
analysis::universe (unsigned dimensions) const
{
  return isl_set_universe (isl_space_set_alloc (ctx (), 0, dimensions));
}

bool
analysis::varies (const polynomial &value) const
{
  return value.mentions ([this] (symbol_id id) { return varies (id); });
}

/* The innermost loop in which VALUE varies, or null.  */
loop_p
analysis::innermost_loop (const polynomial &value) const
{
  loop_p result = nullptr;
  for (const auto &[symbols, factor] : value.terms ())
    for (const symbol_id id : symbols)
      if (varies (id) && (!result || depth ((*this)[id].loop) > depth (result)))
        result = (*this)[id].loop;
  return result;
}

symbol_id
analysis::add_symbol (symbol fresh)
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

/* The symbol for VALUE, an invariant SSA name or the address of an object.  */
polynomial
analysis::symbol_for (tree value)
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

polynomial
analysis::derived_parameter (const polynomial &definition, int64_t divisor)
{
  for (symbol_id id = 0; id < m_facts.symbols.size (); id++)
    if ((*this)[id].definition == definition && (*this)[id].divisor == divisor)
      return polynomial::of (id);

  symbol fresh;
  fresh.definition = definition;
  fresh.divisor = divisor;
  fresh.least = -magnitude ();
  fresh.greatest = magnitude () - 1;
  return polynomial::of (add_symbol (std::move (fresh)));
}

polynomial
analysis::piecewise_symbol (const isl::pw_aff &function, loop_p loop)
{
  symbol fresh;
  fresh.kind = symbol_kind::piecewise;
  fresh.function = isl_pw_aff_coalesce (function.copy ());
  /* It belongs to the outermost loop in which it does not change.  */
  for (fresh.loop = loop; depth (fresh.loop) > 0;
       fresh.loop = loop_outer (fresh.loop))
    {
      const unsigned last = depth (fresh.loop) - 1;
      if (isl_pw_aff_involves_dims (fresh.function.get (), isl_dim_in, last, 1)
          != isl_bool_false)
        break;
      fresh.function = isl_pw_aff_drop_dims (fresh.function.release (),
                                             isl_dim_in, last, 1);
    }
  return polynomial::of (add_symbol (std::move (fresh)));
}

std::optional<isl::pw_aff>
analysis::affine (const polynomial &value, unsigned dimensions, gimple *user)
{
  if (value.is_too_large () || involves_row_table (value)
      || std::abs (value.constant_term ()) > max_affine_constant)
    return fail (cause::not_affine, user);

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
        return fail (cause::polynomial, user);
      if ((varying == 1 && symbols.size () > 1)
          || std::abs (factor) > max_affine_factor
          || single.mentions ([this] (symbol_id id) {
               return (*this)[id].kind == symbol_kind::pointer;
             }))
        return fail (cause::not_affine, user);
      if (symbols.size () > 1)
        single = derived_parameter (single, 1);

      const symbol_id id = single.terms ().begin ()->first[0];
      const symbol &one = (*this)[id];
      isl_pw_aff *term = nullptr;
      if (one.kind == symbol_kind::parameter)
        {
          m_facts.affine_parameters.insert (id);
          term = isl_pw_aff_param_on_domain_id (all.copy (), one.id.copy ());
        }
      else if (one.kind == symbol_kind::iterator)
        term = isl_pw_aff_var_on_domain (
            isl_local_space_from_space (isl_set_get_space (all.get ())),
            isl_dim_set, depth (one.loop) - 1);
      else
        term = isl_pw_aff_add_dims (one.function.copy (), isl_dim_in,
                                    dimensions - depth (one.loop));
      sum = isl_pw_aff_add (
          sum.release (),
          isl_pw_aff_scale_val (term, isl_val_int_from_si (ctx (), factor)));
    }
  return sum;
}

isl::set
analysis::image (const isl::pw_aff &function, const isl::set &domain)
{
  return isl_set_apply (domain.copy (), isl_map_from_pw_aff (function.copy ()));
}

void
analysis::exclude (const isl::set &points)
{
  const isl::set excluded = isl_set_params (points.copy ());
  if (!isl::is_empty (
          isl_set_intersect (excluded.copy (), m_facts.ranges.copy ())))
    m_facts.assumptions.push_back ({ isl_set_coalesce (excluded.copy ()) });
}

/* Assumes that VALUE is in the range of TYPE throughout DOMAIN, which is null
   while the loop around USER is being modelled.  */
bool
analysis::assume_fits (const polynomial &value, tree type,
                       const isl::set &domain, gimple *user)
{
  if (!domain)
    {
      m_pending.push_back ({ value, type, user });
      return true;
    }
  const isl_size dimensions = isl_set_dim (domain.get (), isl_dim_set);
  const auto function = affine (value, dimensions, user);
  if (!function)
    return assume_product_fits (value, type, domain, user);

  const auto [least, greatest] = range_of (type);
  const isl::set values = image (*function, domain);
  exclude (isl_set_upper_bound_val (values.copy (), isl_dim_set, 0,
                                    isl_val_int_from_si (ctx (), least - 1)));
  /* No affine function of values within the magnitude reaches 2^62.  */
  if (TYPE_PRECISION (type) < 64)
    exclude (
        isl_set_lower_bound_val (values.copy (), isl_dim_set, 0,
                                 isl_val_int_from_si (ctx (), greatest + 1)));
  return true;
}

/* Likewise for a value such as i * n + j, by bounding i and j apart.  */
bool
analysis::assume_product_fits (const polynomial &value, tree type,
                               const isl::set &domain, gimple *user)
{
  if (value.is_too_large ())
    return false;
  std::map<monomial, polynomial> by_factor;
  for (const auto &[symbols, factor] : value.terms ())
    {
      monomial fixed;
      monomial varying;
      for (const symbol_id id : symbols)
        (varies (id) || symbols.size () == 1 ? varying : fixed).push_back (id);
      by_factor[fixed] += polynomial (varying, factor);
    }

  assumption fits;
  std::tie (fits.least, fits.greatest) = range_of (type);
  const isl_size dimensions = isl_set_dim (domain.get (), isl_dim_set);
  for (const auto &[fixed, varying] : by_factor)
    {
      const auto function = affine (varying, dimensions, user);
      if (!function)
        return false;
      fits.terms.push_back ({ { fixed, 1 }, image (*function, domain) });
    }
  if (!isl::is_empty (domain))
    m_facts.assumptions.push_back (std::move (fits));
  return true;
}

} // namespace peepx::loops::modelling
