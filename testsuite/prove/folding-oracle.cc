// A plugin that prints what GCC's constant folders make of each operator, for
// compare-folding. A line reads: LANGUAGE CODE WIDTH RESULT OVERFLOW WIDTH
// OPERAND [WIDTH OPERAND]... Numbers are unsigned.  OVERFLOW is 1 or 0 for a
// signed tree, and otherwise "-".

#include "support/gcc.h"

__attribute__ ((visibility ("default"))) int plugin_is_GPL_compatible;

namespace
{

using number = unsigned HOST_WIDE_INT;

struct sized
{
  unsigned width;
  number value;
};

// The ends of the signed and unsigned ranges, the ends of the range of shift
// counts, and a few numbers with no pattern.
std::set<number>
samples (unsigned width)
{
  number top = number (1) << (width - 1);
  std::set<number> all;
  for (number n : std::initializer_list<number>{
           0, 1, 2, 3, 6, width - 1, width, top - 1, top, top + 1, number (-1),
           number (-2), number (-6), 0x9e3779b97f4a7c15, 0x2545f4914f6cdd90 })
    all.insert (zext_hwi (n, width));
  return all;
}

void
print (const char *language, const std::string &code, sized result,
       const char *overflow, const std::vector<sized> &operands)
{
  printf ("%s %s %u " HOST_WIDE_INT_PRINT_UNSIGNED " %s", language,
          code.c_str (), result.width, zext_hwi (result.value, result.width),
          overflow);
  for (const sized &operand : operands)
    printf (" %u " HOST_WIDE_INT_PRINT_UNSIGNED, operand.width, operand.value);
  printf ("\n");
}

scalar_int_mode
mode_of (unsigned width)
{
  return int_mode_for_size (width, 0).require ();
}

void
fold_rtl (rtx_code code, unsigned width, const std::vector<sized> &operands)
{
  std::vector<rtx> in;
  for (const sized &operand : operands)
    in.push_back (gen_int_mode (operand.value, mode_of (operand.width)));
  machine_mode mode = mode_of (width), inner = mode_of (operands[0].width);
  auto kind = GET_RTX_CLASS (code);
  rtx result
      = in.size () == 1
            ? simplify_const_unary_operation (code, mode, in[0], inner)
        : in.size () == 3 ? simplify_ternary_operation (code, mode, inner,
                                                        in[0], in[1], in[2])
        : kind == RTX_COMPARE || kind == RTX_COMM_COMPARE
            ? simplify_const_relational_operation (code, inner, in[0], in[1])
            : simplify_const_binary_operation (code, mode, in[0], in[1]);
  if (result && CONST_INT_P (result))
    print ("rtl", GET_RTX_NAME (code), { width, UINTVAL (result) }, "-",
           operands);
}

void
fold_tree (tree_code code, const std::string &name, bool is_signed,
           const std::vector<sized> &operands)
{
  unsigned width = operands[0].width;
  tree type = build_nonstandard_integer_type (width, !is_signed);
  tree a = build_int_cst (type, operands[0].value);
  tree result
      = operands.size () == 1
            ? const_unop (
                code, code == ABSU_EXPR ? unsigned_type_for (type) : type, a)
            : const_binop (code, type, a,
                           build_int_cst (type, operands[1].value));
  if (result)
    print ("gimple", name, { width, TREE_INT_CST_LOW (result) },
           TYPE_UNSIGNED (TREE_TYPE (result)) ? "-"
           : TREE_OVERFLOW (result)           ? "1"
                                              : "0",
           operands);
}

void
try_unary (sized a)
{
  for (rtx_code code : { NEG, NOT, ABS, SS_NEG, SS_ABS, FFS, CLZ, CTZ, CLRSB,
                         POPCOUNT, PARITY, BSWAP })
    fold_rtl (code, a.width, { a });
  for (unsigned width = 8; width <= 64; width *= 2)
    if (width > a.width)
      for (rtx_code code : { SIGN_EXTEND, ZERO_EXTEND })
        fold_rtl (code, width, { a });
    else if (width < a.width)
      fold_rtl (TRUNCATE, width, { a });
  for (rtx_code code : { SIGN_EXTRACT, ZERO_EXTRACT })
    for (number size : { 1u, 5u, a.width - 1 })
      for (number position : { 0, 1, 3 })
        fold_rtl (code, a.width, { a, { 32, size }, { 32, position } });
  fold_tree (NEGATE_EXPR, "neg", true, { a });
  fold_tree (BIT_NOT_EXPR, "not", true, { a });
  fold_tree (ABS_EXPR, "abs", true, { a });
  fold_tree (ABSU_EXPR, "absu", true, { a });
}

void
try_binary (sized a, sized b)
{
  for (rtx_code code : { PLUS,
                         MINUS,
                         MULT,
                         DIV,
                         MOD,
                         UDIV,
                         UMOD,
                         AND,
                         IOR,
                         XOR,
                         SMIN,
                         SMAX,
                         UMIN,
                         UMAX,
                         ASHIFT,
                         ASHIFTRT,
                         LSHIFTRT,
                         ROTATE,
                         ROTATERT,
                         SS_PLUS,
                         US_PLUS,
                         SS_MINUS,
                         US_MINUS,
                         SS_MULT,
                         US_MULT,
                         SS_ASHIFT,
                         US_ASHIFT,
                         SMUL_HIGHPART,
                         UMUL_HIGHPART,
                         EQ,
                         NE,
                         LT,
                         LE,
                         GT,
                         GE,
                         LTU,
                         LEU,
                         GTU,
                         GEU })
    fold_rtl (code, a.width, { a, b });
  fold_rtl (IF_THEN_ELSE, a.width, { a, b, a });

  struct named_code
  {
    tree_code code;
    const char *if_signed, *if_unsigned;
  };
  static const named_code codes[] = {
    { PLUS_EXPR, "plus", "plus" },
    { MINUS_EXPR, "minus", "minus" },
    { MULT_EXPR, "mult", "mult" },
    { MULT_HIGHPART_EXPR, "smul_highpart", "umul_highpart" },
    { TRUNC_DIV_EXPR, "div", "udiv" },
    { TRUNC_MOD_EXPR, "mod", "umod" },
    { FLOOR_DIV_EXPR, "floor_div", "ufloor_div" },
    { FLOOR_MOD_EXPR, "floor_mod", "ufloor_mod" },
    { CEIL_DIV_EXPR, "ceil_div", "uceil_div" },
    { CEIL_MOD_EXPR, "ceil_mod", "uceil_mod" },
    { ROUND_DIV_EXPR, "round_div", "uround_div" },
    { ROUND_MOD_EXPR, "round_mod", "uround_mod" },
    { EXACT_DIV_EXPR, "exact_div", "uexact_div" },
    { BIT_AND_EXPR, "and", "and" },
    { BIT_IOR_EXPR, "ior", "ior" },
    { BIT_XOR_EXPR, "xor", "xor" },
    { MIN_EXPR, "smin", "umin" },
    { MAX_EXPR, "smax", "umax" },
    { LSHIFT_EXPR, "ashift", "ashift" },
    { RSHIFT_EXPR, "ashiftrt", "lshiftrt" },
    { LROTATE_EXPR, "rotate", "rotate" },
    { RROTATE_EXPR, "rotatert", "rotatert" },
  };
  for (const named_code &c : codes)
    {
      fold_tree (c.code, c.if_signed, true, { a, b });
      fold_tree (c.code, c.if_unsigned, false, { a, b });
    }
}

void
fold_all (void *, void *)
{
  for (unsigned width : { 8, 32, 64 })
    for (number a : samples (width))
      {
        try_unary ({ width, a });
        for (number b : samples (width))
          try_binary ({ width, a }, { width, b });
      }
}

} // namespace

__attribute__ ((visibility ("default"))) int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *)
{
  register_callback (plugin->base_name, PLUGIN_FINISH_UNIT, fold_all, nullptr);
  return 0;
}
