#include "loops/extract/arrays/delinearize.h"

namespace peepx::loops::modelling
{

namespace
{

/* A smaller factor of an iterator is taken for a step along a row.  */
constexpr int64_t least_guessed_row = 16;

/* The symbols of the term of highest degree, by which a stride is known.  */
const monomial &
leading (const polynomial &value)
{
  return value.terms ().begin ()->first;
}

int64_t
leading_factor (const polynomial &value)
{
  return value.terms ().begin ()->second;
}

/* SYMBOLS without those of DIVISOR, if it has them all.  */
std::optional<monomial>
quotient (const monomial &symbols, const monomial &divisor)
{
  if (!std::includes (symbols.begin (), symbols.end (), divisor.begin (),
                      divisor.end ()))
    return std::nullopt;
  monomial rest;
  std::set_difference (symbols.begin (), symbols.end (), divisor.begin (),
                       divisor.end (), std::back_inserter (rest));
  return rest;
}

/* VALUE if it is an integer of moderate size.  */
std::optional<int64_t>
finite (const isl::val &value)
{
  if (isl_val_is_int (value.get ()) != isl_bool_true
      || std::abs (isl_val_get_d (value.get ())) > 1e12)
    return std::nullopt;
  return isl_val_get_num_si (value.get ());
}

std::optional<int64_t>
least_of (const isl::set &values)
{
  return finite (isl_set_dim_min_val (values.copy (), 0));
}

std::optional<int64_t>
greatest_of (const isl::set &values)
{
  return finite (isl_set_dim_max_val (values.copy (), 0));
}

/* DIVISOR is positive.  */
int64_t
floor_quotient (int64_t dividend, int64_t divisor)
{
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

/* Works like long division.  It first settles on strides that suit all the
   accesses of one array.  Then it divides each offset by the largest, the
   remainder by the next, and so on; the quotients are the subscripts.  */
class delinearizer : analysis
{
public:
  delinearizer (context &shared, std::vector<flat_access> accesses)
      : analysis (shared), m_accesses (std::move (accesses))
  {
    remove_origin ();
  }

  bool find_variable_strides ();
  std::set<int64_t> guess_row_lengths () const;
  std::optional<array_shape> split (const std::set<int64_t> &row_lengths);

private:
  void remove_origin ();
  void add_stride (polynomial step);
  void refine (polynomial &stride) const;
  polynomial take_multiple (polynomial &rest, const polynomial &stride) const;
  polynomial take_rows (polynomial &rest, int64_t length, gimple *user);
  std::optional<isl::set> values_of (const polynomial &value, gimple *user);
  std::vector<polynomial> subscripts_of (const flat_access &access,
                                         const std::vector<polynomial> &);

  std::vector<flat_access> m_accesses;
  polynomial m_origin;
  std::vector<polynomial> m_variable_strides;
};

/* Takes out the parametric terms that all accesses share, such as the offset in
   a Fortran descriptor.  They become part of the base.  */
void
delinearizer::remove_origin ()
{
  for (const auto &[symbols, factor] : m_accesses[0].offset.terms ())
    {
      const polynomial term (symbols, factor);
      if (!symbols.empty () && !m_symbols.varies (term)
          && std::all_of (m_accesses.begin (), m_accesses.end (),
                          [&term] (const flat_access &access) {
                            return access.offset.coefficient (leading (term))
                                   == leading_factor (term);
                          }))
        m_origin += term;
    }
  for (flat_access &access : m_accesses)
    access.offset -= m_origin;
}

/* Makes a stride of what the known strides leave of STEP.  */
void
delinearizer::add_stride (polynomial step)
{
  for (size_t i = 0; i < m_variable_strides.size () && step.degree () > 0; i++)
    if (leading (m_variable_strides[i]) == leading (step))
      return;
  if (step.degree () > 0)
    m_variable_strides.push_back (*step.divided_by (
        leading_factor (step) < 0 ? -step.content () : step.content ()));
}

/* Scales STRIDE by what all its uses have in common, as the 3 of a[i][n][3].
   Otherwise the last subscript would run past a row of n.  */
void
delinearizer::refine (polynomial &stride) const
{
  int64_t common = 0;
  for (const flat_access &access : m_accesses)
    for (const auto &[symbols, factor] : access.offset.terms ())
      if (const auto rest = quotient (symbols, leading (stride));
          rest
          && (rest->empty ()
              || (rest->size () == 1 && m_symbols.varies (rest->front ()))))
        common = gcd (common, factor);
  if (common != 0 && common % leading_factor (stride) == 0)
    stride = stride * (common / leading_factor (stride));
}

/* The strides that hold parameters come from the steps of the iterators: in n *
   m * i + m * j + k, they are n * m and m.  Refuses a product of iterators.  */
bool
delinearizer::find_variable_strides ()
{
  std::vector<polynomial> steps;
  for (const flat_access &access : m_accesses)
    {
      std::map<symbol_id, polynomial> by_iterator;
      for (const auto &[symbols, factor] : access.offset.terms ())
        {
          monomial fixed;
          monomial varying;
          for (const symbol_id id : symbols)
            (m_symbols.varies (id) ? varying : fixed).push_back (id);
          if (varying.size () > 1)
            {
              refuse (cause::polynomial, access.statement);
              return false;
            }
          if (!varying.empty ())
            by_iterator[varying[0]] += polynomial (fixed, factor);
        }
      for (const auto &[iterator, step] : by_iterator)
        steps.push_back (step);
    }

  /* Of n and the n + 1 of a diagonal, n is the stride.  */
  auto plainness = [] (const polynomial &step) {
    return std::make_tuple (step.degree (), step.terms ().size (),
                            std::abs (step.constant_term ()));
  };
  std::stable_sort (steps.begin (), steps.end (),
                    [&] (const polynomial &a, const polynomial &b) {
                      return plainness (a) < plainness (b);
                    });
  for (const polynomial &step : steps)
    add_stride (step);
  for (polynomial &stride : m_variable_strides)
    refine (stride);

  /* Of unrelated strides, the outer one is most often computed later.  The
     distance between two buffers is no value of the source, and comes first. */
  auto rank = [this] (const polynomial &stride) {
    const symbol &last = m_symbols[leading (stride).back ()];
    return std::make_tuple (last.definition.degree () > 0, stride.degree (),
                            last.value ? SSA_NAME_VERSION (last.value) : 0);
  };
  std::stable_sort (m_variable_strides.begin (), m_variable_strides.end (),
                    [&] (const polynomial &a, const polynomial &b) {
                      return rank (a) > rank (b);
                    });
  return true;
}

/* The large constant steps of iterators, as the 1024 of a[i * 1024 + j].  */
std::set<int64_t>
delinearizer::guess_row_lengths () const
{
  /* What the variable strides explain is taken away first.  */
  std::set<int64_t> steps;
  for (flat_access access : m_accesses)
    {
      for (const polynomial &stride : m_variable_strides)
        take_multiple (access.offset, stride);
      for (const auto &[symbols, factor] : access.offset.terms ())
        if (symbols.size () == 1 && m_symbols.varies (symbols[0]))
          steps.insert (std::abs (factor));
    }

  /* A small multiple of a row, or a diagonal, is no dimension of its own.  */
  std::set<int64_t> lengths;
  for (const int64_t step : steps)
    if (step >= least_guessed_row
        && (lengths.empty () || step > 4 * *lengths.rbegin ())
        && (step % 2 == 0 || steps.count (step + 1) == 0))
      lengths.insert (step);
  return lengths;
}

/* Takes from REST the multiple of STRIDE that an affine subscript can give,
   and returns that subscript.  */
polynomial
delinearizer::take_multiple (polynomial &rest, const polynomial &stride) const
{
  polynomial subscript;
  const polynomial before = rest;
  for (const auto &[symbols, factor] : before.terms ())
    if (const auto part = quotient (symbols, leading (stride));
        part && (part->size () <= 1 || !m_symbols.varies ({ *part, 1 })))
      {
        const polynomial term (*part, rest.coefficient (symbols)
                                          / leading_factor (stride));
        subscript += term;
        rest -= term * stride;
      }
  return subscript;
}

/* All that VALUE is where USER runs, if it is affine.  */
std::optional<isl::set>
delinearizer::values_of (const polynomial &value, gimple *user)
{
  const site place = m_domains.site_of (user);
  const auto function
      = m_symbols.affine (value, m_graph.depth (place.loop), user);
  if (!function)
    return std::nullopt;
  return image (*function, place.runs.domain);
}

/* Like take_multiple, for rows of a constant LENGTH.  Constants leave a choice:
   100 * i + j - 1 is [i][j - 1] or [i - 1][j + 99].  The range of the rest
   decides, since all accesses must keep within one row's length of each
   other.  */
polynomial
delinearizer::take_rows (polynomial &rest, int64_t length, gimple *user)
{
  polynomial subscript;
  for (const auto &[symbols, factor] : rest.terms ())
    if (!symbols.empty ())
      {
        /* 99 * i in rows of 100 is [i][-i].  */
        const bool is_antidiagonal
            = length > 4 && std::abs (factor) == length - 1;
        subscript += polynomial (
            symbols, is_antidiagonal ? factor / (length - 1) : factor / length);
      }
  rest -= subscript * length;

  /* Let the rest start within its row or, failing that, near it.  */
  const auto values = values_of (rest, user);
  auto least = values ? least_of (*values) : std::nullopt;
  if (least && *least < 0 && *least > -length / 8)
    least = 0;
  const int64_t rows = floor_quotient (
      least.value_or (rest.constant_term () + length / 2), length);
  rest -= rows * length;
  return subscript + rows;
}

/* One subscript for each of STRIDES, which are outermost first and end with
   1.  */
std::vector<polynomial>
delinearizer::subscripts_of (const flat_access &access,
                             const std::vector<polynomial> &strides)
{
  std::vector<polynomial> subscripts;
  polynomial rest = access.offset;
  for (size_t i = 0; i + 1 < strides.size (); i++)
    {
      const auto length = strides[i].as_constant ();
      subscripts.push_back (length ? take_rows (rest, *length, access.statement)
                                   : take_multiple (rest, strides[i]));
      if (strides[i].degree () != 1 || strides[i + 1].degree () != 0)
        continue;
      /* The n of a[i * n + (n - 1 - j)] is no step to the next row.  */
      const auto values = values_of (rest, access.statement);
      if (values && greatest_of (*values).value_or (0) < 0)
        {
          subscripts.back () -= 1;
          rest += strides[i];
        }
    }
  subscripts.push_back (rest);
  return subscripts;
}

/* The shape with the variable strides and, inside them, ROW_LENGTHS.  Refuses
   if some subscript is then not affine.  */
std::optional<array_shape>
delinearizer::split (const std::set<int64_t> &row_lengths)
{
  std::vector<polynomial> strides = m_variable_strides;
  strides.insert (strides.end (), row_lengths.rbegin (), row_lengths.rend ());
  strides.emplace_back (1);

  std::vector<std::vector<polynomial>> all;
  for (const flat_access &access : m_accesses)
    all.push_back (subscripts_of (access, strides));

  array_shape shape{ m_origin, {}, {}, {} };
  shape.subscripts.resize (all.size ());
  for (size_t d = 0; d < strides.size (); d++)
    {
      /* A dimension in which nothing moves is part of the base.  */
      if (!m_symbols.varies (all[0][d])
          && std::all_of (all.begin (), all.end (), [&] (const auto &each) {
               return each[d] == all[0][d];
             }))
        {
          shape.origin += all[0][d] * strides[d];
          continue;
        }
      isl::set extent
          = isl_set_empty (isl_space_set_alloc (m_symbols.ctx (), 0, 1));
      for (size_t i = 0; i < all.size (); i++)
        {
          const site place = m_domains.site_of (m_accesses[i].statement);
          const auto function = m_symbols.affine (
              all[i][d], m_graph.depth (place.loop), m_accesses[i].statement);
          if (!function)
            return std::nullopt;
          shape.subscripts[i].push_back (*function);
          extent = isl_set_coalesce (
              isl_set_union (extent.release (),
                             image (*function, place.runs.domain).release ()));
        }
      shape.strides.push_back (strides[d]);
      shape.extents.push_back (extent);
    }
  return shape;
}

/* Whether the subscripts of SHAPE plainly run past a row of constant length. */
bool
overruns_a_row (const array_shape &shape)
{
  int64_t reach = 0;
  for (size_t d = shape.strides.size (); d-- > 0;)
    {
      const auto stride = shape.strides[d].as_constant ();
      if (!stride)
        break;
      if (reach >= *stride)
        return true;
      const auto least = least_of (shape.extents[d]);
      const auto greatest = greatest_of (shape.extents[d]);
      int64_t span = 0;
      if (least && greatest
          && (__builtin_mul_overflow (*greatest - *least, *stride, &span)
              || __builtin_add_overflow (reach, span, &reach)))
        return true;
    }
  return false;
}

} // namespace

/* Constant rows are only a guess.  If they plainly overlap, as those of a[16 *
   i + j] do for j < 20, the check could never pass; without them the subscript
   is still affine.  */
std::optional<array_shape>
delinearize (context &shared, std::vector<flat_access> accesses,
             std::set<int64_t> row_lengths)
{
  delinearizer splitter (shared, std::move (accesses));
  if (!splitter.find_variable_strides ())
    return std::nullopt;
  row_lengths.erase (1);
  if (row_lengths.empty ())
    row_lengths = splitter.guess_row_lengths ();
  auto shape = splitter.split (row_lengths);
  if (shape && overruns_a_row (*shape))
    return splitter.split ({});
  return shape;
}

} // namespace peepx::loops::modelling
