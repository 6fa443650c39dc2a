/* What operations cost on the target, for the scheduler's prices.

   GCC's costs of RTL are close to latencies, in units of a simple instruction.
   It has no table of throughputs, so an operation that it expands into several
   counts as that many.  */

#include "loops/target.h"

namespace peepx::loops
{
namespace
{

/* A function of the math library, and one of libgcc.  */
constexpr timing library_call = { 40, 70, 0 }, helper_call = { 25, 35, 0 };

/* The cycles of CODE on registers of MODE.  */
double
latency_of (rtx_code code, machine_mode mode)
{
  rtx operand = gen_raw_REG (mode, LAST_VIRTUAL_REGISTER + 1);
  rtx other = gen_raw_REG (mode, LAST_VIRTUAL_REGISTER + 2);
  rtx whole = GET_RTX_LENGTH (code) == 1
                  ? gen_rtx_fmt_e (code, mode, operand)
                  : gen_rtx_fmt_ee (code, mode, operand, other);
  return std::max (
      set_src_cost (whole, mode, true) / double (COSTS_N_INSNS (1)), 1.0);
}

/* The latency of a sum of reals, which a pipeline never makes shorter than 3.
 */
double
real_latency (rtx_code code, machine_mode mode)
{
  return std::clamp (
      latency_of (code, mode),
      targetm.sched.issue_rate && targetm.sched.issue_rate () > 1 ? 3.0 : 1.0,
      6.0);
}

/* A divider takes its next operands well before it has finished.  */
timing
division (rtx_code code, machine_mode mode)
{
  const double latency = std::clamp (latency_of (code, mode), 8.0, 30.0);
  return { latency, 1, latency / 3 };
}

bool
is_division (tree_code code)
{
  switch (code)
    {
    case EXACT_DIV_EXPR:
    case TRUNC_DIV_EXPR:
    case CEIL_DIV_EXPR:
    case FLOOR_DIV_EXPR:
    case ROUND_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case CEIL_MOD_EXPR:
    case FLOOR_MOD_EXPR:
    case ROUND_MOD_EXPR:
      return true;
    default:
      return false;
    }
}

/* Whether WHAT only renames the bits of its operand, or a part of them.  */
bool
is_free (const node &what, const std::vector<node> &nodes)
{
  const tree_code code = code_of (what);
  return code == PAREN_EXPR || code == VIEW_CONVERT_EXPR || code == COMPLEX_EXPR
         || code == REALPART_EXPR || code == IMAGPART_EXPR
         || (CONVERT_EXPR_CODE_P (code)
             && (!what.type->is_floating ()
                 || what.type->bytes == nodes[what.operands[0]].type->bytes));
}

/* The type whose unit does WHAT: that of its operands if it is a test.  */
const scalar_type &
working_type (const node &what, const std::vector<node> &nodes)
{
  const scalar_type &type = TREE_CODE_CLASS (code_of (what)) == tcc_comparison
                                    || what.code == opcode::fix_trunc
                                ? *nodes[what.operands[0]].type
                                : *what.type;
  return type.part ? *type.part : type;
}

/* COST is that of WHAT on real numbers.  */
timing
for_all_parts (timing cost, const node &what)
{
  if (!what.type->part)
    return cost;
  if (what.code == opcode::mult)
    return { 2 * cost.latency, 6 * cost.slots };
  if (what.code == opcode::rdiv)
    return library_call;
  return { cost.latency, 2 * cost.slots };
}

/* WHAT, which is no call, on reals in MODE.  */
timing
real_timing (const node &what, machine_mode mode)
{
  switch (code_of (what))
    {
    case RDIV_EXPR:
      return division (DIV, mode);
    case MULT_EXPR:
      return { real_latency (MULT, mode) };
    case NEGATE_EXPR:
    case ABS_EXPR:
    case COND_EXPR:
      return {};
    case PLUS_EXPR:
    case MINUS_EXPR:
      return { real_latency (PLUS, mode) };
    default:
      return { real_latency (PLUS, mode) / 2 };
    }
}

/* The type of VECTOR_BYTES of ELEMENT, if the target has such vectors.  */
tree
vector_of (tree element, unsigned vector_bytes)
{
  const HOST_WIDE_INT bytes = int_size_in_bytes (element);
  if (!pow2p_hwi (bytes) || vector_bytes < 2 * bytes)
    return NULL_TREE;
  tree vector = build_vector_type (element, vector_bytes / bytes);
  return VECTOR_MODE_P (TYPE_MODE (vector)) ? vector : NULL_TREE;
}

/* How many instructions multiply two VECTORs of integers, going by what GCC
   charges beside the product of 16-bit lanes, which all vector units have.  */
double
multiplication_slots (tree vector)
{
  tree simplest = vector_of (intHI_type_node, int_size_in_bytes (vector));
  if (!simplest || !target_supports_op_p (vector, MULT_EXPR, optab_default))
    return 8;
  return std::max (latency_of (MULT, TYPE_MODE (vector))
                       / latency_of (MULT, TYPE_MODE (simplest)),
                   1.0);
}

/* How many times slower VECTOR is than one of 16 bytes, as it is where the
   processor takes it in halves.  */
double
splits (tree vector)
{
  auto cost = [] (tree type) {
    return double (
        targetm.vectorize.builtin_vectorization_cost (vector_stmt, type, 0));
  };
  tree narrow = vector_of (TREE_TYPE (vector), 16);
  return narrow && cost (narrow) > 0
             ? std::max (cost (vector) / cost (narrow), 1.0)
             : 1;
}

} // namespace

unsigned
gcc_machine::vectorizer_bytes (const scalar_type &element) const
{
  tree type = m_trees.types[(element.part ? *element.part : element).number];
  const std::vector<unsigned> widths = loops::vector_widths (
      TREE_CODE (type) == INTEGER_TYPE || SCALAR_FLOAT_TYPE_P (type)
          ? type
          : build_nonstandard_integer_type (8 * element.bytes, true));
  if (widths.empty ())
    return 0;
  const machine_mode mode
      = targetm.vectorize.preferred_simd_mode (SCALAR_TYPE_MODE (type));
  return VECTOR_MODE_P (mode) ? estimated_poly_value (GET_MODE_SIZE (mode)) : 0;
}

timing
gcc_machine::scalar_timing (const node &what,
                            const std::vector<node> &nodes) const
{
  const scalar_type &type = working_type (what, nodes);
  const machine_mode mode = TYPE_MODE (m_trees.types[type.number]);
  if (what.kind == node_kind::call)
    {
      /* The library's square root is called only to set errno.  */
      const auto [decl, function] = m_trees.functions[what.index];
      if ((decl && fndecl_built_in_p (decl, BUILT_IN_NORMAL)
               ? associated_internal_fn (decl) == IFN_SQRT
               : function == CFN_SQRT)
          && direct_internal_fn_supported_p (
              IFN_SQRT, m_trees.types[type.number], OPTIMIZE_FOR_SPEED))
        return division (SQRT, mode);
      return is_library_call (what) ? library_call : timing{ 3 };
    }
  if (is_free (what, nodes))
    return { 0, 0 };
  if (type.is_floating ())
    return for_all_parts (have_insn_for (PLUS, mode) ? real_timing (what, mode)
                                                     : helper_call,
                          what);
  const double words = CEIL (type.bytes, UNITS_PER_WORD);
  const tree_code code = code_of (what);
  const double product = std::min (latency_of (MULT, word_mode), 4.0);
  if (code == MULT_EXPR || code == MULT_HIGHPART_EXPR
      || code == WIDEN_MULT_EXPR)
    return { product, words * words };
  if (is_division (code))
    return nodes[what.operands[1]].kind == node_kind::constant
               ? timing{ 2 * product + 2, 5 * words }
           : has_divide_instruction () && words == 1 ? division (DIV, word_mode)
                                                     : helper_call;
  const bool selects = code == MIN_EXPR || code == MAX_EXPR || code == ABS_EXPR
                       || code == ABSU_EXPR;
  return { selects ? 2.0 : 1.0, (selects ? 2 : 1) * words };
}

std::optional<timing>
gcc_machine::vector_timing (const node &what, const std::vector<node> &nodes,
                            unsigned vector_bytes, unsigned lane_bytes) const
{
  const scalar_type &type = working_type (what, nodes);
  if (what.kind == node_kind::operation && is_free (what, nodes))
    return timing{ 0, 0 };
  tree vector
      = vector_of (type.is_floating ()
                       ? TYPE_MAIN_VARIANT (m_trees.types[type.number])
                       : build_nonstandard_integer_type (8 * lane_bytes, false),
                   vector_bytes);
  if (!vector || what.sets_errno
      || (what.type->part && what.code == opcode::mult
          && flag_complex_method == 2))
    return std::nullopt;
  const tree_code code = code_of (what);
  timing cost;
  if (what.kind == node_kind::call && is_library_call (what))
    {
      tree decl = m_trees.functions[what.index].decl;
      if (!decl
          || !lookup_attribute ("omp declare simd", DECL_ATTRIBUTES (decl)))
        return std::nullopt;
      cost = library_call;
    }
  else if (what.kind == node_kind::call || type.is_floating ())
    {
      cost = scalar_timing (what, nodes);
      /* A vector holds half as many complex numbers.  */
      cost.slots /= what.type->part ? 2 : 1;
    }
  else if (code == MULT_EXPR || code == WIDEN_MULT_EXPR)
    cost = { 4, multiplication_slots (vector) };
  else if (is_division (code) || code == MULT_HIGHPART_EXPR)
    {
      if (nodes[what.operands[1]].kind != node_kind::constant)
        return std::nullopt;
      cost = { 12, lane_bytes == 2 ? 4.0 : 8.0 };
    }
  else if ((code == MIN_EXPR || code == MAX_EXPR || code == ABS_EXPR)
           && !target_supports_op_p (vector, code, optab_default))
    cost = { 3, 4 };
  const double halves = splits (vector);
  return timing{ cost.latency, cost.slots * halves, cost.divider * halves };
}

bool
gcc_machine::sums_narrow_terms (opcode term, unsigned lane_bytes) const
{
  const bool is_distance = term == opcode::abs;
  tree narrow = vector_of (
      build_nonstandard_integer_type (8 * lane_bytes, is_distance), 16);
  tree wide = vector_of (intSI_type_node, 16);
  return narrow && wide && lane_bytes <= 2
         && (is_distance
                 ? target_supports_op_p (narrow, SAD_EXPR, optab_default)
                 : peepx::has_dot_product (wide, narrow));
}

} // namespace peepx::loops
