/* The tests that distinct subscripts, and distinct arrays, name distinct cells.

   The model takes c[i * m + j] for c[i][j], which is true only while j stays
   within a row, and it takes two pointers for two arrays.  Either could hide a
   dependence, so for

     for (i < n) for (j < p) c[i * m + j] += a[j];

   the check requires that |m| > p - 1, and that the bytes from the first to the
   last cell of c lie apart from those of a.  */

#include "loops/check/check-builder.h"

namespace peepx::loops::modelling
{

namespace
{

bool
is_matrix (const footprint &array)
{
  return array.dimensions.size () == 2
         && array.dimensions[0].factor.degree () > 0
         && array.dimensions[1].factor.degree () == 0;
}

} // namespace

/* How many elements lie between the ends of DIMENSION.  */
integer
check_builder::span (const scaled_range &dimension)
{
  const interval ends = bounds (dimension.values);
  const integer steps
      = m_tests.absolute (m_tests.difference (ends.greatest, ends.least));
  return m_tests.product (steps,
                          m_tests.absolute (evaluate (dimension.factor)));
}

/* Whether the stride of OUTER is that of INNER times a parameter, and INNER is
   known to have no more subscripts than that, as in c[i * n + j] for j < n.  */
bool
check_builder::fits_in_stride (const scaled_range &outer,
                               const scaled_range &inner)
{
  for (const symbol_id id : m_region.parameters)
    if (inner.factor * polynomial::of (id) == outer.factor)
      {
        const isl::set values = where_known (inner.values);
        const isl::space line = isl_space_add_param_id (
            isl_set_get_space (values.get ()), m_facts.symbols[id].id.copy ());
        const isl::aff length = isl_aff_param_on_domain_space_id (
            line.copy (), m_facts.symbols[id].id.copy ());
        const isl::set distances = isl_map_deltas (
            isl_map_from_domain_and_range (values.copy (), values.copy ()));
        const isl::set too_long = isl_aff_ge_set (
            isl_aff_var_on_domain (isl_local_space_from_space (line.copy ()),
                                   isl_dim_set, 0),
            length.copy ());
        return isl::is_empty (
            isl::set (isl_set_intersect (distances.copy (), too_long.copy ())));
      }
  return false;
}

/* Each stride must exceed the spans of all smaller ones together.  Which of
   two variable strides is the smaller is known only at run time.  */
void
check_builder::require_distinct_cells (unsigned index)
{
  const std::vector<scaled_range> &all = m_facts.footprints[index].dimensions;
  bool is_dense = all.size () > 1 && all.back ().factor == 1;
  for (size_t d = 1; d < all.size () && is_dense; d++)
    is_dense = fits_in_stride (all[d - 1], all[d]);
  if (is_dense)
    return;

  std::vector<integer> strides;
  std::vector<integer> spans;
  for (const scaled_range &each : all)
    {
      strides.push_back (m_tests.absolute (evaluate (each.factor)));
      spans.push_back (span (each));
    }

  for (size_t d = 0; d < all.size (); d++)
    {
      integer inside = m_tests.constant (0);
      for (size_t e = 0; e < all.size (); e++)
        if (e != d && all[e].factor.degree () > 0
            && all[d].factor.degree () > 0)
          inside = m_tests.sum (
              inside,
              m_tests.select (
                  m_tests.compare (LE_EXPR, strides[e].value, strides[d].value),
                  spans[e], m_tests.constant (0)));
        else if (e > d)
          inside = m_tests.sum (inside, spans[e]);
      m_tests.require (
          m_tests.compare (GT_EXPR, strides[d].value, inside.value),
          { requirement::kind::within_rows, {}, index });
    }
}

/* The bytes from the first to the last cell of the footprint INDEX.  That is
   more than is touched, but takes only a few operations to compare.  */
const byte_range &
check_builder::range_of (unsigned index)
{
  if (m_ranges.count (index) != 0)
    return m_ranges[index];
  const footprint &touched = m_facts.footprints[index];
  const integer size = m_tests.constant (touched.element_size);
  integer first = m_tests.constant (0);
  integer count = m_tests.constant (1);
  for (const scaled_range &each : touched.dimensions)
    {
      const integer stride = evaluate (each.factor);
      const interval ends = bounds (each.values);
      const integer a = m_tests.product (stride, ends.least);
      const integer b = m_tests.product (stride, ends.greatest);
      first = m_tests.sum (first, m_tests.bounded (MIN_EXPR, a, b));
      count = m_tests.sum (count, m_tests.absolute (m_tests.difference (a, b)));
    }

  /* As an integer, it is no more than half of all addresses, so none is counted
     twice.  */
  const integer length = m_tests.product (count, size);
  tree offset = m_tests.binary (MULT_EXPR, sizetype,
                                m_tests.convert (sizetype, first.value),
                                size_int (touched.element_size));
  tree start
      = m_tests.binary (PLUS_EXPR, sizetype, wrapped (touched.base), offset);
  return m_ranges[index] = { start, m_tests.convert (sizetype, length.value) };
}

/* Whether two matrices, whose ranges overlap and start DISTANCE apart, take
   turns along the same rows, as blocks side by side in a larger one do.  */
tree
check_builder::are_interleaved (const footprint &a, const footprint &b,
                                tree distance)
{
  auto in_bytes = [this] (const footprint &each, integer elements) {
    return m_tests.product (elements, m_tests.constant (each.element_size));
  };
  auto pitch_of = [&] (const footprint &each) {
    return in_bytes (each,
                     m_tests.absolute (evaluate (each.dimensions[0].factor)));
  };
  auto width_of = [&] (const footprint &each) {
    return in_bytes (
        each, m_tests.sum (span (each.dimensions[1]), m_tests.constant (1)));
  };

  /* With one pitch, all the rows of B start at the same column of A.  They are
     clear if that is past the width of A, and B ends before the next row.  */
  const integer pitch = pitch_of (a);
  const integer divisor
      = m_tests.bounded (MAX_EXPR, pitch, m_tests.constant (1));
  tree column_value
      = m_tests.divide (m_tests.convert (ssizetype, distance), divisor.value)
            .second;
  const integer column{ column_value, divisor.bound };
  tree same_pitch = m_tests.compare (EQ_EXPR, pitch.value, pitch_of (b).value);
  tree starts_after
      = m_tests.compare (GE_EXPR, column.value, width_of (a).value);
  tree ends_before = m_tests.compare (
      LE_EXPR, m_tests.sum (column, width_of (b)).value, pitch.value);
  return m_tests.both (same_pitch, m_tests.both (starts_after, ends_before));
}

/* Neither range starts within the other, counting round the address space.  */
void
check_builder::require_disjoint (unsigned a, unsigned b)
{
  const byte_range &one = range_of (a);
  const byte_range &other = range_of (b);
  /* Unsigned differences need no test of which range comes first.  */
  tree ahead = m_tests.binary (MINUS_EXPR, sizetype, other.start, one.start);
  tree behind = m_tests.binary (MINUS_EXPR, sizetype, one.start, other.start);
  tree starts_after = m_tests.compare (GE_EXPR, ahead, one.length);
  tree apart = m_tests.both (starts_after,
                             m_tests.compare (GE_EXPR, behind, other.length));
  const requirement why{ requirement::kind::disjoint, {}, a, b };
  const footprint &first = m_facts.footprints[a],
                  &second = m_facts.footprints[b];
  if (!is_matrix (first) || !is_matrix (second))
    return m_tests.require (apart, why);
  /* It divides, which is slow.  Its parameters and bounds are those of the
     ranges, so it computes none for the first time.  */
  m_tests.require_either (
      apart, [&] { return are_interleaved (first, second, ahead); }, why);
}

} // namespace peepx::loops::modelling
