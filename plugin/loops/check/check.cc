/* Values are computed as they are first needed, so a call with tiny sizes
   fails the first test having loaded and computed nothing but those sizes.  */

#include "loops/check/check.h"

#include "support/options.h"

namespace peepx::loops::modelling
{

namespace
{

const tuning max_operations{
  "loops-max-check-operations", 400000, 1, 1000000000,
  "isl operations allowed for the run-time check of a region"
};
const tuning max_overlap_tests{
  "loops-max-overlap-tests", 64, 0, 10000,
  "most pairs of arrays that one check compares"
};

struct interval
{
  integer least;
  integer greatest;
};

/* LENGTH bytes from START, both of type sizetype.  */
struct byte_range
{
  tree start;
  tree length;
};

class check_builder
{
public:
  check_builder (modelled_region &region, test_sequence &tests)
      : m_region (region), m_facts (region.facts), m_tests (tests),
        m_lookup ([this] (const isl::id &name) { return parameter (name); })
  {
  }

  void run (const isl::set &worthwhile);

private:
  tree available (tree value);
  tree value_of (symbol_id id);
  void walk (const row_table &table);
  tree replay (gassign *stmt);
  integer parameter (symbol_id id);
  integer parameter (const isl::id &name);
  integer evaluate (const polynomial &value);
  tree wrapped (const polynomial &value);
  tree as_pointer (const polynomial &address);

  isl::ast_build builder_for (isl_space *space) const;
  void require (const isl::set &allowed);
  interval bounds (const isl::set &values);
  void require (const assumption &assumed);
  void require_assumptions (size_t count);
  void require_distinct_cells (const footprint &array);
  integer span (const scaled_range &dimension);
  const byte_range &range_of (unsigned footprint);
  tree are_interleaved (const footprint &a, const footprint &b, tree distance);
  void require_disjoint (unsigned a, unsigned b);
  void describe (const footprint &touched, array &result);

  modelled_region &m_region;
  const preconditions &m_facts;
  test_sequence &m_tests;
  const test_sequence::lookup m_lookup;
  /* By SSA version.  */
  std::map<unsigned, tree> m_replayed;
  std::map<symbol_id, tree> m_table_symbols;
  std::map<symbol_id, integer> m_parameters;
  std::map<unsigned, byte_range> m_ranges;
  std::vector<std::pair<isl::set, interval>> m_bounds;
  size_t m_assumptions_required = 0;
};

/* VALUE, or a copy that is computed ahead of the region.  */
tree
check_builder::available (tree value)
{
  if (TREE_CODE (value) != SSA_NAME)
    return value;
  const auto same = m_facts.representatives.find (SSA_NAME_VERSION (value));
  if (same == m_facts.representatives.end ())
    return value;

  const unsigned version = SSA_NAME_VERSION (same->second);
  if (m_replayed.count (version) == 0)
    {
      const hoist &plan = m_facts.hoists.at (version);
      if (plan.runs_when)
        {
          require_assumptions (plan.assumptions_needed);
          require (plan.runs_when);
        }
      if (plan.witness)
        available (plan.witness);
      tree copy = replay (plan.statement);
      m_replayed[version] = copy;
    }
  return m_replayed[version];
}

tree
check_builder::replay (gassign *stmt)
{
  const tree_code code = gimple_assign_rhs_code (stmt);
  tree type = TREE_TYPE (gimple_assign_lhs (stmt));
  /* The source might not have computed it, so it must not overflow.  */
  if (INTEGRAL_TYPE_P (type)
      && (code == PLUS_EXPR || code == MINUS_EXPR || code == MULT_EXPR))
    {
      tree modular = unsigned_type_for (type);
      tree a = m_tests.convert (modular, available (gimple_assign_rhs1 (stmt)));
      tree b = m_tests.convert (modular, available (gimple_assign_rhs2 (stmt)));
      return m_tests.convert (type, m_tests.binary (code, modular, a, b));
    }

  auto substitute = [] (tree *operand, int *, void *self) -> tree {
    if (TREE_CODE (*operand) == MEM_REF)
      MR_DEPENDENCE_CLIQUE (*operand) = MR_DEPENDENCE_BASE (*operand) = 0;
    *operand = static_cast<check_builder *> (self)->available (*operand);
    return NULL_TREE;
  };
  std::array<tree, 3> operands = {};
  for (unsigned i = 1; i < gimple_num_ops (stmt); i++)
    {
      operands[i - 1] = unshare_expr (gimple_op (stmt, i));
      walk_tree (&operands[i - 1], +substitute, this, nullptr);
    }
  tree result = make_ssa_name (type);
  gassign *copy = gimple_build_assign (result, code, operands[0], operands[1],
                                       operands[2]);
  gimple_set_location (copy, gimple_location (stmt));
  /* Any warning has been earned by the original.  */
  suppress_warning (copy);
  m_tests.add (copy);
  return result;
}

/* Requires the rows of TABLE to be evenly spaced, and finds where they lie.
   Entries between two that the source reads can be read too.  */
void
check_builder::walk (const row_table &table)
{
  require_assumptions (m_facts.assumptions.size ());
  require (isl::set (isl_set_params (table.rows.copy ())));
  const interval rows = bounds (table.rows);
  m_tests.require (
      m_tests.compare (LT_EXPR, rows.least.value, rows.greatest.value));

  tree start = as_pointer (table.start);
  auto times = [this] (tree row, tree size) {
    return m_tests.binary (MULT_EXPR, sizetype, m_tests.convert (sizetype, row),
                           size);
  };
  auto entry = [&] (tree row) {
    tree model = gimple_assign_rhs1 (table.loads.front ());
    tree place = m_tests.binary (POINTER_PLUS_EXPR, ptr_type_node, start,
                                 times (row, size_int (table.entry_size)));
    tree value = make_ssa_name (TYPE_MAIN_VARIANT (TREE_TYPE (model)));
    m_tests.add (gimple_build_assign (
        value, build2 (MEM_REF,
                       build_aligned_type (TREE_TYPE (value),
                                           get_object_alignment (model)),
                       place, build_int_cst (ptr_type_node, 0))));
    return value;
  };
  tree first = entry (rows.least.value);
  auto past_first = [&] (tree row) {
    return m_tests.binary (MINUS_EXPR, sizetype,
                           m_tests.convert (sizetype, entry (row)),
                           m_tests.convert (sizetype, first));
  };
  tree pitch = past_first (
      m_tests.sum (rows.least, test_sequence::constant (1)).value);
  tree skipped = times (rows.least.value, pitch);
  m_tests.require_each (rows.least, rows.greatest, [&] (tree row) {
    tree expected
        = m_tests.binary (MINUS_EXPR, sizetype, times (row, pitch), skipped);
    return m_tests.compare (EQ_EXPR, past_first (row), expected);
  });

  m_table_symbols[table.pitch]
      = m_tests.quotient (m_tests.convert (ssizetype, pitch), table.unit);
  m_table_symbols[table.origin] = m_tests.binary (
      POINTER_PLUS_EXPR, TREE_TYPE (first), first,
      m_tests.binary (MINUS_EXPR, sizetype, size_zero_node, skipped));
}

/* The value of a parameter or pointer, in a type of its own.  */
tree
check_builder::value_of (symbol_id id)
{
  const symbol &each = m_facts.symbols[id];
  if (each.table)
    {
      if (m_table_symbols.count (id) == 0)
        walk (m_facts.row_tables[*each.table]);
      return m_table_symbols[id];
    }
  if (each.value && TREE_CODE (each.value) == ADDR_EXPR)
    mark_addressable (TREE_OPERAND (each.value, 0));
  if (each.value)
    return unshare_expr (available (each.value));
  const bool is_distance = each.definition.mentions ([this] (symbol_id part) {
    return m_facts.symbols[part].kind == symbol_kind::pointer;
  });
  return m_tests.quotient (
      is_distance ? m_tests.convert (ssizetype, wrapped (each.definition))
                  : evaluate (each.definition).value,
      each.divisor);
}

integer
check_builder::parameter (symbol_id id)
{
  if (m_parameters.count (id) == 0)
    {
      const symbol &each = m_facts.symbols[id];
      const integer result
          = m_tests.within (value_of (id), each.least, each.greatest);
      m_parameters[id] = result;
    }
  return m_parameters[id];
}

integer
check_builder::parameter (const isl::id &name)
{
  const auto found = std::find_if (
      m_facts.symbols.begin (), m_facts.symbols.end (),
      [&name] (const symbol &each) { return each.id.get () == name.get (); });
  return parameter (found - m_facts.symbols.begin ());
}

integer
check_builder::evaluate (const polynomial &value)
{
  integer total = test_sequence::constant (0);
  for (const auto &[symbols, factor] : value.terms ())
    {
      integer term = test_sequence::constant (1);
      for (const symbol_id id : symbols)
        term = m_tests.product (term, parameter (id));
      total = m_tests.sum (
          total, m_tests.product (term, test_sequence::constant (factor)));
    }
  return total;
}

/* VALUE modulo the size of an address, which asks nothing of its symbols.  */
tree
check_builder::wrapped (const polynomial &value)
{
  tree total = size_zero_node;
  for (const auto &[symbols, factor] : value.terms ())
    {
      tree term = build_int_cst (sizetype, factor);
      for (const symbol_id id : symbols)
        {
          const bool is_derived = m_facts.symbols[id].definition.degree () > 0;
          tree one = is_derived ? parameter (id).value : value_of (id);
          term = m_tests.binary (MULT_EXPR, sizetype, term,
                                 m_tests.convert (sizetype, one));
        }
      total = m_tests.binary (PLUS_EXPR, sizetype, total, term);
    }
  return total;
}

/* ADDRESS as an offset from its pointer, so that GCC sees where it points.  */
tree
check_builder::as_pointer (const polynomial &address)
{
  for (const auto &[symbols, factor] : address.terms ())
    if (symbols.size () == 1
        && m_facts.symbols[symbols[0]].kind == symbol_kind::pointer)
      {
        tree pointer = value_of (symbols[0]);
        tree offset = wrapped (address - polynomial::of (symbols[0]));
        tree base = make_ssa_name (ptr_type_node);
        m_tests.add (
            gimple_build_assign (base, POINTER_PLUS_EXPR, pointer, offset));
        return base;
      }
  gcc_unreachable ();
}

isl::ast_build
check_builder::builder_for (isl_space *space) const
{
  return isl_ast_build_from_context (
      isl_set_universe (isl_space_params (space)));
}

void
check_builder::require (const isl::set &allowed)
{
  if (isl_set_plain_is_universe (allowed.get ()) == isl_bool_true)
    return;
  const isl::ast_build build = builder_for (isl_set_get_space (allowed.get ()));
  m_tests.require (m_tests.holds (
      isl_ast_build_expr_from_set (build.get (), allowed.copy ()), m_lookup));
}

/* The ends of VALUES.  They are arbitrary where it is empty.  */
interval
check_builder::bounds (const isl::set &values)
{
  for (const auto &[known, ends] : m_bounds)
    if (isl_set_plain_is_equal (known.get (), values.get ()) == isl_bool_true)
      return ends;
  auto end = [&] (isl_pw_aff *extreme) {
    const isl::pw_aff function = isl_pw_aff_coalesce (extreme);
    if (isl_pw_aff_is_empty (function.get ()) == isl_bool_true)
      return test_sequence::constant (0);
    const isl::ast_build build
        = builder_for (isl_set_get_space (values.get ()));
    return m_tests.evaluate (
        isl_ast_build_expr_from_pw_aff (build.get (), function.copy ()),
        m_lookup);
  };
  const interval ends{ end (isl_set_dim_min (values.copy (), 0)),
                       end (isl_set_dim_max (values.copy (), 0)) };
  m_bounds.emplace_back (values, ends);
  return ends;
}

void
check_builder::require (const assumption &assumed)
{
  if (assumed.excluded)
    {
      const isl::ast_build build
          = builder_for (isl_set_get_space (assumed.excluded.get ()));
      tree is_excluded = m_tests.holds (
          isl_ast_build_expr_from_set (build.get (), assumed.excluded.copy ()),
          m_lookup);
      m_tests.require (
          m_tests.compare (EQ_EXPR, is_excluded, boolean_false_node));
      return;
    }

  interval total{ test_sequence::constant (0), test_sequence::constant (0) };
  for (const scaled_range &term : assumed.terms)
    {
      const integer factor = evaluate (term.factor);
      const interval ends = bounds (term.values);
      const integer a = m_tests.product (factor, ends.least);
      const integer b = m_tests.product (factor, ends.greatest);
      total
          = { m_tests.sum (total.least, m_tests.bounded (MIN_EXPR, a, b)),
              m_tests.sum (total.greatest, m_tests.bounded (MAX_EXPR, a, b)) };
    }
  m_tests.within (total.least.value, assumed.least, INT64_MAX);
  m_tests.within (total.greatest.value, INT64_MIN, assumed.greatest);
}

/* Requires the first COUNT assumptions.  One may need a hoisted value, but
   that needs only earlier ones.  */
void
check_builder::require_assumptions (size_t count)
{
  while (m_assumptions_required < count)
    require (m_facts.assumptions[m_assumptions_required++]);
}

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

/* Each stride must exceed the spans of all smaller ones together.  Which of
   two variable strides is the smaller is known only at run time.  */
void
check_builder::require_distinct_cells (const footprint &array)
{
  const std::vector<scaled_range> &all = array.dimensions;
  std::vector<integer> strides;
  std::vector<integer> spans;
  for (const scaled_range &each : all)
    {
      strides.push_back (m_tests.absolute (evaluate (each.factor)));
      spans.push_back (span (each));
    }

  for (size_t d = 0; d < all.size (); d++)
    {
      integer inside = test_sequence::constant (0);
      for (size_t e = 0; e < all.size (); e++)
        if (e != d && all[e].factor.degree () > 0
            && all[d].factor.degree () > 0)
          inside = m_tests.sum (
              inside,
              m_tests.select (
                  m_tests.compare (LE_EXPR, strides[e].value, strides[d].value),
                  spans[e], test_sequence::constant (0)));
        else if (e > d)
          inside = m_tests.sum (inside, spans[e]);
      m_tests.require (
          m_tests.compare (GT_EXPR, strides[d].value, inside.value));
    }
}

const byte_range &
check_builder::range_of (unsigned index)
{
  if (m_ranges.count (index) != 0)
    return m_ranges[index];
  const footprint &touched = m_facts.footprints[index];
  const integer size = test_sequence::constant (touched.element_size);
  integer first = test_sequence::constant (0);
  integer count = test_sequence::constant (1);
  for (const scaled_range &each : touched.dimensions)
    {
      const integer stride = evaluate (each.factor);
      const interval ends = bounds (each.values);
      const integer a = m_tests.product (stride, ends.least);
      const integer b = m_tests.product (stride, ends.greatest);
      first = m_tests.sum (first, m_tests.bounded (MIN_EXPR, a, b));
      count = m_tests.sum (count, m_tests.absolute (m_tests.difference (a, b)));
    }

  /* No more than half of all addresses, so none is counted twice.  */
  const integer length = m_tests.product (count, size);
  m_tests.within (length.value, INT64_MIN,
                  tree_to_shwi (TYPE_MAX_VALUE (ssizetype)));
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
  auto is_matrix = [] (const footprint &each) {
    return each.dimensions.size () == 2
           && each.dimensions[0].factor.degree () > 0
           && each.dimensions[1].factor.degree () == 0;
  };
  if (!is_matrix (a) || !is_matrix (b))
    return boolean_false_node;
  auto in_bytes = [this] (const footprint &each, integer elements) {
    return m_tests.product (elements,
                            test_sequence::constant (each.element_size));
  };
  auto pitch_of = [&] (const footprint &each) {
    return in_bytes (each,
                     m_tests.absolute (evaluate (each.dimensions[0].factor)));
  };
  auto width_of = [&] (const footprint &each) {
    return in_bytes (each, m_tests.sum (span (each.dimensions[1]),
                                        test_sequence::constant (1)));
  };

  const integer pitch = pitch_of (a);
  const integer divisor
      = m_tests.bounded (MAX_EXPR, pitch, test_sequence::constant (1));
  tree wide = m_tests.convert (test_sequence::integer_type (),
                               m_tests.convert (ssizetype, distance));
  const integer column{ m_tests.binary (FLOOR_MOD_EXPR, TREE_TYPE (wide), wide,
                                        divisor.value),
                        divisor.bound };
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
  tree ahead = m_tests.binary (MINUS_EXPR, sizetype, other.start, one.start);
  tree behind = m_tests.binary (MINUS_EXPR, sizetype, one.start, other.start);
  tree starts_after = m_tests.compare (GE_EXPR, ahead, one.length);
  tree apart = m_tests.both (starts_after,
                             m_tests.compare (GE_EXPR, behind, other.length));
  m_tests.require (
      m_tests.either (apart, are_interleaved (m_facts.footprints[a],
                                              m_facts.footprints[b], ahead)));
}

void
check_builder::describe (const footprint &touched, array &result)
{
  result.base = as_pointer (touched.base);
  for (unsigned d = 0; d < result.rank; d++)
    result.strides[d].bytes
        = wrapped (touched.dimensions[d].factor * touched.element_size);
}

void
check_builder::run (const isl::set &worthwhile)
{
  scop &model = m_region.model;
  require (worthwhile);
  require_assumptions (m_facts.assumptions.size ());
  /* Their ranges have settled assumptions and emptied domains.  */
  for (const symbol_id id : m_facts.affine_parameters)
    parameter (id);
  for (size_t i = 0; i < model.parameters.size (); i++)
    model.parameters[i].value
        = m_tests.convert (ssizetype, parameter (m_region.parameters[i]).value);

  for (unsigned i = 0; i < m_facts.footprints.size (); i++)
    if (const footprint &each = m_facts.footprints[i];
        each.needs_distinct_cells && !each.dimensions.empty ())
      {
        require_distinct_cells (each);
        range_of (i);
      }
  for (const auto &[a, b] : m_facts.disjoint)
    require_disjoint (a, b);
  for (const footprint &each : m_facts.footprints)
    if (each.array)
      describe (each, model.arrays[*each.array]);
}

} // namespace

std::optional<refusal>
build_check (modelled_region &region, const isl::set &worthwhile,
             test_sequence &tests)
{
  if (long (region.facts.disjoint.size ()) > max_overlap_tests.get ())
    return over_budget (cause::too_many_arrays, max_overlap_tests);
  const isl::context &isl = *region.model.isl;
  isl.set_budget (max_operations.get ());
  check_builder (region, tests).run (worthwhile);
  if (isl.failed ())
    return over_budget (cause::too_many_operations, max_operations);
  if (tests.cannot_pass ())
    return refusal{ cause::never_valid };
  return std::nullopt;
}

void
dump_preconditions (FILE *file, const modelled_region &region)
{
  const preconditions &facts = region.facts;
  auto name = [&] (unsigned index) {
    const auto array = facts.footprints[index].array;
    return array ? region.model.arrays[*array].id.str () : "a hoisted load";
  };
  for (const auto &[version, plan] : facts.hoists)
    {
      fputs ("hoisted: ", file);
      print_gimple_stmt (file, plan.statement, 0, TDF_SLIM);
    }
  for (const row_table &each : facts.row_tables)
    fprintf (file, "assumed: rows %s of a table are evenly spaced\n",
             each.rows.str ().c_str ());
  for (const assumption &each : facts.assumptions)
    if (each.excluded)
      fprintf (file, "assumed: not %s\n", each.excluded.str ().c_str ());
    else
      fputs ("assumed: a product does not wrap\n", file);
  for (unsigned i = 0; i < facts.footprints.size (); i++)
    if (facts.footprints[i].needs_distinct_cells
        && facts.footprints[i].dimensions.size () > 1)
      fprintf (file, "assumed: %s stays within its rows\n", name (i).c_str ());
  for (const auto &[a, b] : facts.disjoint)
    fprintf (file, "assumed: %s and %s do not overlap\n", name (a).c_str (),
             name (b).c_str ());
}

} // namespace peepx::loops::modelling
