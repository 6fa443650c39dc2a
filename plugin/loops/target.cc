#include "loops/target.h"

#include "loops/masked-access.h"
#include "loops/narrow-integers.h"
#include "support/environment.h"
#include "support/options.h"

namespace peepx::loops
{
namespace
{

const tuning operations{ "loops-schedule-operations", 1000000, 1, LONG_MAX,
                         "isl operations for scheduling one nest" };

const tuning largest_tile{ "loops-largest-tile", 4096, 2, 1 << 20,
                           "iterations along any side of a cache tile" };

const tuning least_gain{
  "loops-least-gain", 140, 0, 100000,
  "predicted speed, in percent, from which new loops run"
};

/* A type whose values can lie side by side in a vector.  The 12 bytes of a
   32-bit x86's long double cannot.  */
bool
is_plain_number (tree type)
{
  return (SCALAR_FLOAT_TYPE_P (type)
          || (TREE_CODE (type) == INTEGER_TYPE
              && type_has_mode_precision_p (type)))
         && pow2p_hwi (int_size_in_bytes (type));
}

/* Whether the vector width that GCC prefers is the user's choice.  On x86 it is
   otherwise a guess of -mtune's, made for code with little arithmetic.  */
bool
user_chose_vector_width ()
{
#ifdef TARGET_PREFER_AVX128
  return global_options_set.x_prefer_vector_width_type != PVW_NONE;
#else
  return true;
#endif
}

/* Whether the user's options allow vectors of WIDTH lanes of ELEMENT.  */
bool
is_allowed_width (tree element, unsigned width)
{
  machine_mode preferred
      = targetm.vectorize.preferred_simd_mode (SCALAR_TYPE_MODE (element));
  return !user_chose_vector_width ()
         || maybe_ge (GET_MODE_NUNITS (preferred), width);
}

bool
fits_lanes_of (tree type, tree like)
{
  return is_plain_number (type)
         && tree_int_cst_equal (TYPE_SIZE (type), TYPE_SIZE (like));
}

/* Whether WIDTH values of TYPE fill a vector that is no longer than one of
   LIKE, as the float terms of a double sum do.  */
bool
fits_within_lanes_of (tree type, unsigned width, tree like)
{
  return is_plain_number (type)
         && tree_int_cst_le (TYPE_SIZE (type), TYPE_SIZE (like))
         && VECTOR_MODE_P (TYPE_MODE (lanes_type (type, width, like)));
}

bool
has_vector_conversion (tree to, tree from)
{
  if (tree_int_cst_equal (TYPE_SIZE (to), TYPE_SIZE (from)))
    return VECTOR_INTEGER_TYPE_P (to) && VECTOR_INTEGER_TYPE_P (from);
  return int_size_in_bytes (to) == 2 * int_size_in_bytes (from);
}

/* The operands of CODE are vectors of type FROM, or at least the first is.  */
bool
has_vector_operation (tree_code code, tree vector, tree from)
{
  switch (code)
    {
    CASE_CONVERT:
      return has_vector_conversion (vector, from);
    case PAREN_EXPR:
      return true;
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
      return target_supports_op_p (vector, code, optab_vector);
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MULT_EXPR:
    case RDIV_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case NEGATE_EXPR:
    case ABS_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case BIT_NOT_EXPR:
      return target_supports_op_p (vector, code, optab_default);
    default:
      return false;
    }
}

} // namespace

std::vector<unsigned>
vector_widths (tree element)
{
  std::vector<unsigned> widths;
  if (!is_plain_number (element) || !flag_tree_loop_vectorize)
    return widths;
  for (unsigned bytes : { 64, 32, 16 })
    if (unsigned width = bytes / int_size_in_bytes (element); width > 1)
      {
        tree vector = lanes_type (element, width, element);
        if (VECTOR_MODE_P (TYPE_MODE (vector))
            && is_allowed_width (element, width)
            && target_supports_op_p (vector, PLUS_EXPR, optab_default))
          widths.push_back (width);
      }
  return widths;
}

unsigned
lanes_beyond_preference (tree element)
{
  std::vector<unsigned> widths = vector_widths (element);
  if (widths.empty ())
    return 0;
  machine_mode preferred
      = targetm.vectorize.preferred_simd_mode (SCALAR_TYPE_MODE (element));
  return VECTOR_MODE_P (preferred)
                 && known_lt (GET_MODE_NUNITS (preferred), widths.front ())
             ? widths.front ()
             : 0;
}

tree
lanes_type (tree element, unsigned width, tree like)
{
  if (width == 1)
    return element;
  if (TREE_CODE (element) == BOOLEAN_TYPE)
    return truth_type_for (lanes_type (like, width, like));
  return build_vector_type (TYPE_MAIN_VARIANT (element), width);
}

unsigned
register_count (tree type)
{
  unsigned general = 0, other = 0;
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    if (!fixed_regs[regno]
        && targetm.hard_regno_mode_ok (regno, TYPE_MODE (type)))
      {
        if (TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS], regno))
          general++;
        else
          other++;
      }
  /* Addresses and counters take half of the general registers.  */
  return INTEGRAL_TYPE_P (type) || other == 0 ? general / 2 : other;
}

bool
has_divide_instruction ()
{
  /* x86 has only a pattern that gives the remainder too.  */
#ifdef HAVE_divmodsi4
  if (HAVE_divmodsi4)
    return true;
#endif
  return have_insn_for (DIV, TYPE_MODE (sizetype)) != 0;
}

internal_fn
internal_form (const scop_trees &trees, const node &what)
{
  const auto [decl, function] = trees.functions[what.index];
  if (what.sets_errno)
    return IFN_LAST;
  if (decl)
    return fndecl_built_in_p (decl, BUILT_IN_NORMAL)
               ? associated_internal_fn (decl)
               : IFN_LAST;
  return as_internal_fn (function);
}

gcc_machine::gcc_machine (const scop_trees &trees) : m_trees (trees)
{
  l1_cache_bytes = std::clamp (param_l1_cache_size, 16, 128) * 1024;
  l2_cache_bytes = std::clamp (param_l2_cache_size, 256, 2048) * 1024;
  /* GCC does not say how large the last cache is.  */
  last_cache_bytes
      = is_firmware () && POINTER_SIZE <= 32 ? 0 : 32 * l2_cache_bytes;
  issue_rate = targetm.sched.issue_rate ? targetm.sched.issue_rate () : 1;
  /* Nor whether the processor runs out of order.  One that has caches and
     issues several instructions is taken to, and to issue at least three.  */
  if (last_cache_bytes && issue_rate > 1)
    {
      issue_rate = std::clamp (issue_rate, 3u, 5u);
      waiting_instructions = 25 * issue_rate;
    }
  fuses_products = flag_fp_contract_mode == FP_CONTRACT_FAST
                   && direct_internal_fn_supported_p (IFN_FMA, float_type_node,
                                                      OPTIMIZE_FOR_SPEED);
  const machine_mode doubles = targetm.vectorize.preferred_simd_mode (
      SCALAR_TYPE_MODE (double_type_node));
  masks_arithmetic = VECTOR_MODE_P (doubles)
                     && direct_internal_fn_supported_p (
                         IFN_COND_ADD,
                         build_vector_type_for_mode (double_type_node, doubles),
                         OPTIMIZE_FOR_SPEED);
  most_alias_checks = param_vect_max_version_for_alias_checks;
  word_bytes = UNITS_PER_WORD;
  index_bits = TYPE_PRECISION (sizetype);
  unrolled_insns = param_max_completely_peeled_insns;
}

std::vector<unsigned>
gcc_machine::vector_widths (const scalar_type &element) const
{
  return loops::vector_widths (m_trees.types[element.number]);
}

unsigned
gcc_machine::register_count (const scalar_type &element, unsigned width) const
{
  tree scalar = m_trees.types[element.number];
  return loops::register_count (lanes_type (scalar, width, scalar));
}

bool
gcc_machine::has_vector_form (const node &what, const std::vector<node> &nodes,
                              unsigned width, const scalar_type &widest) const
{
  if (width == 1)
    return true;
  tree like = m_trees.types[widest.number], result = m_trees.type_of (what);
  auto first_operand = [&] (const node &user) {
    return lanes_type (m_trees.type_of (nodes[user.operands[0]]), width, like);
  };
  const tree_code code = code_of (what);
  bool is_select = code == COND_EXPR;
  bool is_test = TREE_CODE_CLASS (code) == tcc_comparison;
  /* All masks are those of LIKE.  */
  auto fits = [&] (tree type) {
    return is_select || is_test ? fits_lanes_of (type, like)
                                : fits_within_lanes_of (type, width, like);
  };
  auto operand_fits = [&] (unsigned operand) {
    tree type = m_trees.type_of (nodes[operand]);
    return fits (type)
           && (is_test || CONVERT_EXPR_CODE_P (code)
               || fits_lanes_of (type, result));
  };
  if (!std::all_of (what.operands.begin () + is_select, what.operands.end (),
                    operand_fits))
    return false;
  /* A comparison is judged with the selection that uses it.  */
  if (is_test)
    return TREE_CODE (result) == BOOLEAN_TYPE;
  if (!fits (result))
    return false;

  tree vector = lanes_type (result, width, like);
  if (what.kind == node_kind::call)
    {
      internal_fn function = internal_form (m_trees, what);
      return function != IFN_LAST && vectorizable_internal_fn_p (function)
             && direct_internal_fn_supported_p (function, vector,
                                                OPTIMIZE_FOR_SPEED);
    }
  if (!is_select)
    return has_vector_operation (code, vector, first_operand (what));
  const node &test = nodes[what.operands[0]];
  return TREE_CODE_CLASS (code_of (test)) == tcc_comparison
         && operand_fits (test.operands[0])
         && expand_vec_cond_expr_p (vector, first_operand (test),
                                    code_of (test));
}

bool
gcc_machine::has_dot_product (const dot_product &form, unsigned width) const
{
  return is_instruction (form, width);
}

bool
gcc_machine::has_widening_load (const scalar_type &wide,
                                const scalar_type &narrow, unsigned width) const
{
  tree element = m_trees.types[wide.number];
  tree vector = lanes_type (element, width, element);
  return VECTOR_MODE_P (TYPE_MODE (vector))
         && widening_for (vector, m_trees.types[narrow.number])
                != widening::none;
}

bool
gcc_machine::has_masked_access (const scalar_type &element,
                                unsigned width) const
{
  tree type = m_trees.types[element.number];
  return width > 1 && is_plain_number (type)
         && loops::has_masked_access (lanes_type (type, width, type));
}

bool
gcc_machine::is_library_call (const node &one) const
{
  if (one.kind != node_kind::call)
    return false;
  internal_fn function = internal_form (m_trees, one);
  return function == IFN_LAST || !vectorizable_internal_fn_p (function)
         || !direct_internal_fn_supported_p (function, m_trees.type_of (one),
                                             OPTIMIZE_FOR_SPEED);
}

environment
environment_for (const machine &target, unsigned buffer_bytes)
{
  environment env{ target };
  env.max_operations = operations.get ();
  env.largest_tile = largest_tile.get ();
  env.buffer_bytes = buffer_bytes;
  env.allows_threads = options ().parallel;
  env.ignores_sizes = options ().stress;
  env.least_gain = least_gain.get () / 100.0;
  env.dump = dump_file;
  return env;
}

} // namespace peepx::loops
