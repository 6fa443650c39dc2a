// What GCC's own macros and helpers mean, said in terms of the primitives in
// symbolic/primitives.cc.  Every register is a hard one, and no operand is a
// subreg of a register: peepholes run after allocation.

#include "audit/source/sources.h"

namespace peepx::audit
{

const std::string_view gcc_prelude = R"c++(
#define DONE return true
#define FAIL return false
#define gcc_assert(x) 0
#define gcc_checking_assert(x) 0
#define gcc_unreachable() __stop ()
#define ATTRIBUTE_UNUSED
#define true 1
#define false 0
#define TRUE 1
#define FALSE 0
#define NULL 0
#define nullptr 0
#define NULL_RTX 0
#define reload_completed 1
#define reload_in_progress 0
#define lra_in_progress 0
#define can_create_pseudo_p() 0
#define optimize_insn_for_size_p() (__insn_is_for_size != 0)
#define optimize_insn_for_speed_p() (__insn_is_for_size == 0)
#define optimize_function_for_size_p(f) (__function_is_for_size != 0)
#define optimize_function_for_speed_p(f) (__function_is_for_size == 0)
#define __detail(test) (__sees_detail () ? test : __guess ())

#define HOST_WIDE_INT long
#define HOST_BITS_PER_WIDE_INT 64
#define HOST_WIDE_INT_C(x) ((long) x)
#define HOST_WIDE_INT_UC(x) ((unsigned long) x)
#define HOST_WIDE_INT_0 0L
#define HOST_WIDE_INT_0U 0UL
#define HOST_WIDE_INT_1 1L
#define HOST_WIDE_INT_1U 1UL
#define HOST_WIDE_INT_M1 (-1L)
#define HOST_WIDE_INT_M1U (~0UL)
#define HOST_WIDE_INT_MIN ((long) (1UL << 63))
#define HOST_WIDE_INT_MAX (~HOST_WIDE_INT_MIN)
#define BITS_PER_UNIT 8
#define BITS_PER_WORD (8 * UNITS_PER_WORD)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEIL(a, b) __ceiling (a, b)
#define ROUND_UP(a, b) (((a) + (b) - 1) & -(b))
#define IN_RANGE(x, low, high) ((unsigned long) (x) - (unsigned long) (low) \
                                <= (unsigned long) (high) - (unsigned long) (low))
#define known_eq(a, b) ((a) == (b))
#define known_ne(a, b) ((a) != (b))
#define known_lt(a, b) ((a) < (b))
#define known_le(a, b) ((a) <= (b))
#define known_gt(a, b) ((a) > (b))
#define known_ge(a, b) ((a) >= (b))
#define maybe_eq known_eq
#define maybe_ne known_ne
#define maybe_lt known_lt
#define maybe_le known_le
#define maybe_gt known_gt
#define maybe_ge known_ge
#define constant_lower_bound(x) (x)
#define exact_div(a, b) ((a) / (b))
#define abs(x) ((x) < 0 ? -(x) : (x))
#define abs_hwi(x) abs ((long) (x))
#define floor_log2(x) (63 - clz_hwi (x))
#define exact_log2(x) (pow2p_hwi (x) ? ctz_hwi (x) : -1)

bool
pow2p_hwi (unsigned long x)
{
  return x != 0 && (x & (x - 1)) == 0;
}

long
sext_hwi (long x, unsigned bits)
{
  return bits >= 64 ? x : x << (64 - bits) >> (64 - bits);
}

unsigned long
zext_hwi (unsigned long x, unsigned bits)
{
  return bits >= 64 ? x : x & ((1UL << bits) - 1);
}

#define MODE_RANDOM 0
#define MODE_CC 1
#define MODE_INT 2
#define MODE_PARTIAL_INT 3
#define MODE_FLOAT 5
#define MODE_DECIMAL_FLOAT 6
#define MODE_COMPLEX_INT 7
#define MODE_COMPLEX_FLOAT 8
#define MODE_VECTOR_INT 9
#define MODE_VECTOR_FLOAT 10
#define __is_class(m, classes) (((classes) >> GET_MODE_CLASS (m) & 1) != 0)
#define SCALAR_INT_MODE_P(m) __is_class (m, 0x00c)
#define ALL_SCALAR_FIXED_POINT_MODE_P(m) __is_class (m, 0x010)
#define SCALAR_FLOAT_MODE_P(m) __is_class (m, 0x060)
#define DECIMAL_FLOAT_MODE_P(m) __is_class (m, 0x040)
#define COMPLEX_MODE_P(m) __is_class (m, 0x180)
#define VECTOR_MODE_P(m) __is_class (m, 0x600)
#define FLOAT_MODE_P(m) __is_class (m, 0x560)
#define INTEGRAL_MODE_P(m) __is_class (m, 0x28c)
#define GET_MODE_BITSIZE(m) (8 * GET_MODE_SIZE (m))
#define GET_MODE_UNIT_SIZE(m) GET_MODE_SIZE (GET_MODE_INNER (m))
#define GET_MODE_UNIT_BITSIZE(m) (8 * GET_MODE_UNIT_SIZE (m))
#define GET_MODE_MASK(m) zext_hwi (~0UL, GET_MODE_PRECISION (m))
#define word_mode __word_mode ()
#define trunc_int_for_mode(x, m) sext_hwi (x, GET_MODE_PRECISION (m))
#define gen_int_mode(x, m) GEN_INT (trunc_int_for_mode (x, m))

#define REG_P(x) __has_code (x, REG)
#define MEM_P(x) __has_code (x, MEM)
#define SUBREG_P(x) __has_code (x, SUBREG)
#define SYMBOL_REF_P(x) __has_code (x, SYMBOL_REF)
#define LABEL_REF_P(x) __has_code (x, LABEL_REF)
#define CONST_INT_P(x) __has_code (x, CONST_INT)
#define CONST_DOUBLE_P(x) __has_code (x, CONST_DOUBLE)
#define CONST_FIXED_P(x) __has_code (x, CONST_FIXED)
#define CONST_WIDE_INT_P(x) __has_code (x, CONST_WIDE_INT)
#define CONST_SCALAR_INT_P(x) __has_code (x, CONST_INT, CONST_WIDE_INT)
#define CONSTANT_P(x) __has_code (x, "CONSTANT")
#define COMPARISON_P(x) __has_code (x, "COMPARISON")
#define COMMUTATIVE_ARITH_P(x) __has_code (x, "COMMUTATIVE")
#define UNARY_P(x) __has_code (x, "UNARY")
#define UINTVAL(x) ((unsigned long) INTVAL (x))
#define SET_DEST(x) XEXP (x, 0)
#define SET_SRC(x) XEXP (x, 1)
#define SUBREG_REG(x) XEXP (x, 0)
#define PATTERN(x) XEXP (x, 0)
#define END_REGNO(x) (REGNO (x) + REG_NREGS (x))
#define HARD_REGISTER_P(x) 1
#define HARD_REGISTER_NUM_P(n) 1
#define true_regnum(x) (REG_P (x) ? (int) REGNO (x) : -1)
#define reg_or_subregno REGNO
#define hard_regno_nregs(n, m) __register_count (n, m)
#define MEM_NOTRAP_P(x) (*__remark ())
#define RTX_FRAME_RELATED_P(x) (*__remark ())
#define REG_POINTER(x) (*__remark ())
#define INSN_UID(x) __guess (x)
#define const0_rtx GEN_INT (0)
#define const1_rtx GEN_INT (1)
#define const2_rtx GEN_INT (2)
#define constm1_rtx GEN_INT (-1)
#define pc_rtx gen_rtx_PC (VOIDmode)
#define stack_pointer_rtx gen_rtx_REG (Pmode, STACK_POINTER_REGNUM)
#define pic_offset_table_rtx gen_rtx_REG (Pmode, PIC_OFFSET_TABLE_REGNUM)
#define copy_rtx(x) (x)
#define operands_match_p(a, b) \
  (REG_P (a) && REG_P (b) && REG_NREGS (a) == 1 && REG_NREGS (b) == 1 \
   ? REGNO (a) == REGNO (b) : __matches (a, b))
#define gen_rtx_SET(to, from) gen_rtx_fmt_ee (SET, VOIDmode, to, from)
#define gen_move_insn gen_rtx_SET
#define emit_move_insn(to, from) emit_insn (gen_rtx_SET (to, from))
#define emit_jump_insn emit_insn
#define emit_clobber(x) emit_insn (gen_rtx_CLOBBER (VOIDmode, x))
#define gen_raw_REG gen_rtx_REG
#define simplify_gen_subreg(outer, x, inner, byte) __part (outer, x, inner, byte)
#define simplify_subreg simplify_gen_subreg
#define lowpart_subreg(outer, x, inner) \
  __part (outer, x, inner, subreg_lowpart_offset (outer, inner))
#define gen_lowpart_common gen_lowpart
#define adjust_address_nv adjust_address
#define widen_memory_access adjust_address
#define change_address(m, mode, address) \
  __same_memory (m, (mode) == VOIDmode ? GET_MODE (m) : (mode), \
                 (address) ? (address) : XEXP (m, 0))
#define replace_equiv_address(m, address) change_address (m, VOIDmode, address)
#define replace_equiv_address_nv replace_equiv_address
#define adjust_automodify_address(m, mode, address, offset) \
  change_address (m, mode, address)
#define peep2_reg_dead_p(n, x) __all_dead (n, x)
#define find_regno_note(insn, note, n) __has_note (insn, note, n)
#define TEST_HARD_REG_BIT(set, n) __is_member (set, n)

bool
__matches (rtx a, rtx b)
{
  if (REG_P (a) && REG_P (b))
    return WORDS_BIG_ENDIAN ? __guess () : REGNO (a) == REGNO (b);
  return rtx_equal_p (a, b) || __guess ();
}

int
default__register_count (unsigned regno, machine_mode mode)
{
  return CEIL (GET_MODE_SIZE (mode), UNITS_PER_WORD);
}

bool
default__may_hold (unsigned regno, machine_mode mode)
{
  return true;
}

int
subreg_lowpart_offset (machine_mode outer, machine_mode inner)
{
  int rest = GET_MODE_SIZE (inner) - GET_MODE_SIZE (outer);
  if (rest <= 0)
    return 0;
  return (WORDS_BIG_ENDIAN ? rest & -UNITS_PER_WORD : 0)
         + (BYTES_BIG_ENDIAN ? rest & (UNITS_PER_WORD - 1) : 0);
}

machine_mode
int_mode_for_mode (machine_mode mode)
{
  if (SCALAR_INT_MODE_P (mode))
    return mode;
  switch (GET_MODE_SIZE (mode))
    {
    case 1: return QImode;
    case 2: return HImode;
    case 4: return SImode;
    case 8: return DImode;
    case 16: return TImode;
    }
  return __guess ();
}

rtx
gen_lowpart (machine_mode mode, rtx x)
{
  if (CONST_INT_P (x) && SCALAR_INT_MODE_P (mode))
    return gen_int_mode (INTVAL (x), mode);
  return lowpart_subreg (mode, x, GET_MODE (x));
}

rtx
gen_highpart (machine_mode mode, rtx x)
{
  int rest = GET_MODE_SIZE (GET_MODE (x)) - GET_MODE_SIZE (mode);
  return __part (mode, x, GET_MODE (x),
                 rest - subreg_lowpart_offset (mode, GET_MODE (x)));
}

rtx
plus_constant (machine_mode mode, rtx x, long k)
{
  return gen_rtx_PLUS (mode, x, gen_int_mode (k, mode));
}

rtx
adjust_address (rtx m, machine_mode mode, long offset)
{
  rtx address = XEXP (m, 0);
  if (offset != 0)
    address = plus_constant (Pmode, address, offset);
  return change_address (m, mode, address);
}

rtx
simplify_const_binary_operation (rtx_code code, machine_mode mode, rtx a, rtx b)
{
  long x = INTVAL (a), y = INTVAL (b);
  switch (code)
    {
    case PLUS: return gen_int_mode (x + y, mode);
    case MINUS: return gen_int_mode (x - y, mode);
    case AND: return gen_int_mode (x & y, mode);
    case IOR: return gen_int_mode (x | y, mode);
    case XOR: return gen_int_mode (x ^ y, mode);
    }
  return __guess ();
}

#define RTX_AUTOINC __auto_inc_class ()
#define RTX_COMM_COMPARE 2
#define RTX_COMPARE 3
#define RTX_COMM_ARITH 4
#define RTX_UNARY 5
#define RTX_BITFIELD_OPS 6
#define RTX_BIN_ARITH __guess ()
#define RTX_TERNARY __guess ()
#define RTX_OBJ __guess ()
#define RTX_CONST_OBJ __guess ()
#define RTX_EXTRA __guess ()

/* A function, so that its name shows in the code that asks for it.  */
int
__auto_inc_class ()
{
  return 1;
}

/* Any two codes of the other classes may share one, or not.  */
int
GET_RTX_CLASS (rtx_code code)
{
  switch (code)
    {
    case "AUTO_INC": return 1;
    case "eq ne unordered ordered uneq ltgt": return RTX_COMM_COMPARE;
    case "COMPARISON": return RTX_COMPARE;
    case "COMMUTATIVE": return RTX_COMM_ARITH;
    case "UNARY": return RTX_UNARY;
    case "EXTRACT": return RTX_BITFIELD_OPS;
    }
  return __perhaps () ? 7 : 8;
}

#define __pair(a, b) case a: return b; case b: return a;

rtx_code
reverse_condition (rtx_code code)
{
  switch (code)
    {
    __pair (EQ, NE) __pair (LT, GE) __pair (LE, GT) __pair (LTU, GEU)
    __pair (LEU, GTU) __pair (ORDERED, UNORDERED)
    }
  return __guess ();
}

rtx_code
reverse_condition_maybe_unordered (rtx_code code)
{
  switch (code)
    {
    __pair (EQ, NE) __pair (LT, UNGE) __pair (LE, UNGT) __pair (GT, UNLE)
    __pair (GE, UNLT) __pair (LTGT, UNEQ) __pair (ORDERED, UNORDERED)
    }
  return __guess ();
}

rtx_code
swap_condition (rtx_code code)
{
  switch (code)
    {
    __pair (LT, GT) __pair (LE, GE) __pair (LTU, GTU) __pair (LEU, GEU)
    __pair (UNLT, UNGT) __pair (UNLE, UNGE)
    }
  return code;
}

bool
__all_dead (int done, rtx x)
{
  for (int i = 0; i < REG_NREGS (x); i++)
    if (!peep2_regno_dead_p (done, REGNO (x) + i))
      return false;
  return true;
}

bool
dead_or_set_p (rtx_insn *insn, rtx x)
{
  for (int i = 0; i < REG_NREGS (x); i++)
    if (!dead_or_set_regno_p (insn, REGNO (x) + i))
      return false;
  return true;
}

#define REG_DEAD 1
#define REG_UNUSED 2

bool
__has_note (rtx_insn *insn, int note, unsigned regno)
{
  if (note == REG_UNUSED)
    return peep2_regno_dead_p (__position (insn) + 1, regno);
  return note == REG_DEAD ? dead_or_set_regno_p (insn, regno) : __guess ();
}

bool
__suits_mode (rtx op, machine_mode mode)
{
  return mode == VOIDmode || __has_mode (op, mode)
         || __has_code (op, CONST_INT, CONST_WIDE_INT);
}

#define general_operand(op, mode) __general (op, mode)
#define register_operand(op, mode) (REG_P (op) && __suits_mode (op, mode))
#define pmode_register_operand(op, mode) register_operand (op, Pmode)
#define scratch_operand(op, mode) \
  (__has_code (op, REG, SCRATCH) && __suits_mode (op, mode))
#define memory_operand(op, mode) (MEM_P (op) && __general (op, mode))
#define nonimmediate_operand(op, mode) (!CONSTANT_P (op) && __general (op, mode))
#define nonmemory_operand(op, mode) (!MEM_P (op) && __general (op, mode))
#define immediate_operand(op, mode) (CONSTANT_P (op) && __general (op, mode))
#define const_double_operand(op, mode) \
  (CONST_DOUBLE_P (op) && __suits_mode (op, mode))
#define comparison_operator(op, mode) \
  (COMPARISON_P (op) && __suits_mode (op, mode))
#define ordered_comparison_operator(op, mode) \
  (__has_code (op, "ORDERED") && __suits_mode (op, mode))
#define memory_address_p(mode, x) __is_legitimate (x)
#define memory_address_addr_space_p(mode, x, space) __is_legitimate (x)
#define address_operand(op, mode) __perhaps ()
#define offsettable_memref_p(op) \
  (MEM_P (op) && !__steps (op) && __perhaps ())
#define side_effects_p(x) (__steps (x) || volatile_refs_p (x))

bool
const_int_operand (rtx op, machine_mode mode)
{
  return CONST_INT_P (op)
         && (mode == VOIDmode
             || trunc_int_for_mode (INTVAL (op), mode) == INTVAL (op));
}

/* Whether an address or a constant is legitimate is left open.  */
bool
__general (rtx op, machine_mode mode)
{
  if (!__has_code (op, REG, MEM, "CONSTANT") || !__suits_mode (op, mode))
    return false;
  if (MEM_P (op))
    return __is_legitimate (XEXP (op, 0));
  if (REG_P (op))
    return true;
  return (!__is_known_number (op) || const_int_operand (op, mode)) && __perhaps ();
}

bool
__moves_stack (rtx op, machine_mode mode, rtx_code code, int bytes)
{
  rtx address = XEXP (op, 0);
  if (bytes == GET_MODE_SIZE (mode))
    return GET_CODE (address) == code && XEXP (address, 0) == stack_pointer_rtx;
  rtx step = plus_constant (Pmode, stack_pointer_rtx,
                            STACK_GROWS_DOWNWARD ? -bytes : bytes);
  return GET_CODE (address) == PRE_MODIFY
         && XEXP (address, 0) == stack_pointer_rtx
         && rtx_equal_p (XEXP (address, 1), step);
}

#define push_operand(op, mode) \
  (MEM_P (op) && __suits_mode (op, mode) \
   && __moves_stack (op, mode, STACK_PUSH_CODE, \
                     PUSH_ROUNDING (GET_MODE_SIZE (mode))))
#define pop_operand(op, mode) \
  (MEM_P (op) && __suits_mode (op, mode) \
   && __moves_stack (op, mode, STACK_POP_CODE, GET_MODE_SIZE (mode)))

int
__leading_zeros_of_zero (machine_mode mode)
{
  int count;
  return CLZ_DEFINED_VALUE_AT_ZERO (mode, count) ? count : -2;
}

int
__trailing_zeros_of_zero (machine_mode mode)
{
  int count;
  return CTZ_DEFINED_VALUE_AT_ZERO (mode, count) ? count : -2;
}

/* 0 if the rest of the word is undefined, 1 for zeros and 2 for the sign.  */
int
__load_extension (machine_mode mode)
{
  if (GET_MODE_SIZE (mode) >= UNITS_PER_WORD)
    return 0;
  return LOAD_EXTEND_OP (mode) == ZERO_EXTEND ? 1
         : LOAD_EXTEND_OP (mode) == SIGN_EXTEND ? 2 : 0;
}
)c++";

const std::string_view gcc_defaults = R"c++(
#define HARD_FRAME_POINTER_REGNUM FRAME_POINTER_REGNUM
#define STACK_GROWS_DOWNWARD 0
#define STACK_PUSH_CODE (STACK_GROWS_DOWNWARD ? PRE_DEC : PRE_INC)
#define STACK_POP_CODE (STACK_GROWS_DOWNWARD ? POST_INC : POST_DEC)
#define PUSH_ROUNDING(bytes) (bytes)
#define STORE_FLAG_VALUE 1
#define LOAD_EXTEND_OP(mode) UNKNOWN
#define REG_WORDS_BIG_ENDIAN WORDS_BIG_ENDIAN
#define BITS_BIG_ENDIAN BYTES_BIG_ENDIAN
#define CLZ_DEFINED_VALUE_AT_ZERO(mode, value) 0
#define CTZ_DEFINED_VALUE_AT_ZERO(mode, value) 0
#define REVERSE_CONDITION(code, mode) reverse_condition (code)
#define REVERSIBLE_CC_MODE(mode) 0
)c++";

} // namespace peepx::audit
