#include "loops/words/source-text.h"

namespace peepx::loops
{
namespace
{

/* Definitions are followed only so far, since a text can double at each.  */
constexpr int most_definitions = 6;

std::string text_of (tree value, int depth);

/* The name of DECL, unless a compiler made it up.  Those have a dot.  */
std::optional<std::string>
name_of (tree decl)
{
  if (!decl || !DECL_NAME (decl) || DECL_NAMELESS (decl))
    return std::nullopt;
  const std::string name = IDENTIFIER_POINTER (DECL_NAME (decl));
  if (name.find ('.') != std::string::npos)
    return std::nullopt;
  return name;
}

/* Whether the source speaks of *POINTER by the name of POINTER.  */
bool
is_reference (tree pointer)
{
  return TREE_CODE (TREE_TYPE (pointer)) == REFERENCE_TYPE
         || lang_GNU_Fortran ();
}

/* For DIMENSION, which is `array.dim[d]' of a Fortran descriptor.  */
std::string
bound_text (const std::string &field, tree dimension, int depth)
{
  tree array = TREE_OPERAND (TREE_OPERAND (dimension, 0), 0);
  return field + " (" + text_of (array, depth) + ", "
         + std::to_string (tree_to_shwi (TREE_OPERAND (dimension, 1)) + 1)
         + ")";
}

std::string
with_member (const std::string &whole, const std::string &field)
{
  /* Base classes, and the insides of the C++ library and of descriptors.  */
  if (field.empty ()
      || (startswith (field.c_str (), "_M_") && field != "_M_finish")
      || (field == "data" && lang_GNU_Fortran ()))
    return whole;
  const std::string member = field == "_M_finish" ? "end ()" : field;
  if (whole == "*this")
    return member;
  if (whole.front () == '*')
    return whole.substr (1) + "->" + member;
  return whole + (lang_GNU_Fortran () ? "%" : ".") + member;
}

std::string
member_text (tree reference, int depth)
{
  tree record = TREE_OPERAND (reference, 0);
  const std::string field = name_of (TREE_OPERAND (reference, 1)).value_or ("");
  if (TREE_CODE (record) == ARRAY_REF
      && TREE_CODE (TREE_OPERAND (record, 0)) == COMPONENT_REF
      && tree_fits_shwi_p (TREE_OPERAND (record, 1))
      && (field == "lbound" || field == "ubound"
          || (field == "stride" && lang_GNU_Fortran ())))
    return bound_text (field, record, depth);

  return with_member (text_of (record, depth), field);
}

/* GCC may have turned the choice of a member into an offset.  */
std::string
memory_text (tree reference, int depth)
{
  tree pointer = TREE_OPERAND (reference, 0),
       offset = TREE_OPERAND (reference, 1);
  const std::string place = text_of (pointer, depth);
  std::string whole = place.front () == '&'    ? place.substr (1)
                      : is_reference (pointer) ? place
                                               : "*" + as_operand (place);
  if (integer_zerop (offset))
    return whole;
  if (tree record = TREE_TYPE (TREE_TYPE (pointer));
      TREE_CODE (record) == RECORD_TYPE)
    for (tree field = TYPE_FIELDS (record); field; field = DECL_CHAIN (field))
      if (TREE_CODE (field) == FIELD_DECL
          && tree_int_cst_equal (byte_position (field), offset))
        return with_member (whole, name_of (field).value_or (""));
  return "a part of " + whole;
}

std::optional<std::string>
operation_text (const gassign *assignment, int depth)
{
  const tree_code code = gimple_assign_rhs_code (assignment);
  const std::string a = text_of (gimple_assign_rhs1 (assignment), depth);
  if (gimple_assign_single_p (assignment) || CONVERT_EXPR_CODE_P (code))
    return a;
  if (code == NEGATE_EXPR)
    return "-" + as_operand (a);
  if (code == ABS_EXPR || code == ABSU_EXPR)
    return "abs (" + a + ")";
  if (TREE_CODE_CLASS (code) != tcc_binary)
    return std::nullopt;
  const std::string b = text_of (gimple_assign_rhs2 (assignment), depth);
  if (const size_t end = a.find (" - lbound (");
      code == MAX_EXPR && b == "0" && startswith (a.c_str (), "ubound (")
      && end != std::string::npos)
    return "size" + a.substr (0, end).substr (strlen ("ubound"));
  if (code == MIN_EXPR || code == MAX_EXPR)
    return (code == MIN_EXPR ? "min (" : "max (") + a + ", " + b + ")";
  if (code == POINTER_DIFF_EXPR)
    return distance_text (a + " - " + b);
  /* The bytes of a vector, counted in elements.  */
  if (code == EXACT_DIV_EXPR && a.find ("size ()") != std::string::npos)
    return a;
  if (code == PLUS_EXPR && b.front () == '-' && ISDIGIT (b[1]))
    return a + " - " + b.substr (1);
  const bool is_sum = code == PLUS_EXPR || code == MINUS_EXPR;
  return (is_sum ? a : as_operand (a)) + " "
         + (code == EXACT_DIV_EXPR ? "/" : op_symbol_code (code)) + " "
         + as_operand (b);
}

std::string
name_text (tree name, int depth)
{
  if (auto own = name_of (SSA_NAME_VAR (name)))
    return *own;
  /* A member that GCC has made a variable of its own.  */
  if (tree variable = SSA_NAME_VAR (name); variable && VAR_P (variable)
                                           && DECL_HAS_DEBUG_EXPR_P (variable)
                                           && depth < most_definitions)
    return text_of (DECL_DEBUG_EXPR (variable), depth + 1);
  const gimple *definition = SSA_NAME_DEF_STMT (name);
  if (const auto *assignment = dyn_cast<const gassign *> (definition);
      assignment && depth < most_definitions)
    if (auto text = operation_text (assignment, depth + 1))
      return *text;
  /* Fortran takes a stride of 0 for 1.  */
  if (const auto *choice = dyn_cast<const gphi *> (definition);
      choice && lang_GNU_Fortran () && depth < most_definitions
      && gimple_phi_num_args (choice) == 2)
    for (const unsigned i : { 0, 1 })
      if (integer_onep (gimple_phi_arg_def (choice, i)))
        return text_of (gimple_phi_arg_def (choice, 1 - i), depth + 1);
  if (gimple_call_builtin_p (definition, BUILT_IN_ALLOCA_WITH_ALIGN))
    return "a local array";
  if (is_gimple_call (definition))
    if (auto callee = name_of (gimple_call_fndecl (definition)))
      return *callee + " (...)";
  /* A clone's parameter, or a Fortran temporary: ISRA.3, stride.7.  */
  if (tree identifier = SSA_NAME_IDENTIFIER (name))
    return IDENTIFIER_POINTER (identifier);
  return gimple_has_location (definition)
             ? "the value from line "
                   + std::to_string (gimple_lineno (definition))
             : "a value";
}

std::string
text_of (tree value, int depth)
{
  switch (TREE_CODE (value))
    {
    case SSA_NAME:
      return name_text (value, depth);
    case INTEGER_CST:
      /* GCC subtracts from an unsigned value by adding a huge one.  */
      return std::to_string (wi::to_wide (value).to_shwi ());
    case ADDR_EXPR:
      return "&" + text_of (TREE_OPERAND (value, 0), depth);
    case COMPONENT_REF:
      return member_text (value, depth);
    case MEM_REF:
      return memory_text (value, depth);
    case ARRAY_REF:
      return as_operand (text_of (TREE_OPERAND (value, 0), depth)) + "["
             + text_of (TREE_OPERAND (value, 1), depth) + "]";
    default:
      return DECL_P (value) ? name_of (value).value_or ("a temporary")
                            : "a value";
    }
}

/* Where the function stores POINTER, a new block, if it does.  */
tree
home_of (tree pointer)
{
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, uses, pointer)
    if (const gimple *user = USE_STMT (use);
        gimple_assign_single_p (user) && gimple_assign_rhs1 (user) == pointer)
      return gimple_assign_lhs (user);
  return NULL_TREE;
}

} // namespace

std::string
source_text (tree value)
{
  return text_of (value, 0);
}

std::string
array_text (tree pointer)
{
  while (TREE_CODE (pointer) == SSA_NAME && !name_of (SSA_NAME_VAR (pointer)))
    {
      const auto *sum = dyn_cast<const gassign *> (SSA_NAME_DEF_STMT (pointer));
      if (!sum || gimple_assign_rhs_code (sum) != POINTER_PLUS_EXPR)
        break;
      pointer = gimple_assign_rhs1 (sum);
    }
  if (TREE_CODE (pointer) == SSA_NAME && !name_of (SSA_NAME_VAR (pointer))
      && !is_gimple_assign (SSA_NAME_DEF_STMT (pointer)))
    if (tree home = home_of (pointer))
      pointer = home;
  const std::string text = source_text (pointer);
  if (text == "a value" || startswith (text.c_str (), "the value from")
      || text.find ("alloc (...)") != std::string::npos)
    return "an unnamed array";
  return text.front () == '&' ? text.substr (1) : text;
}

std::string
distance_text (const std::string &difference)
{
  const size_t end = difference.find ("end () - ");
  return end == std::string::npos ? difference
                                  : difference.substr (0, end) + "size ()";
}

std::string
as_operand (const std::string &text)
{
  int open = 0;
  for (size_t i = 0; i + 1 < text.size (); i++)
    {
      open += int (text[i] == '(' || text[i] == '[')
              - int (text[i] == ')' || text[i] == ']');
      if (open == 0 && text[i] == ' ' && text[i + 1] != '(')
        return "(" + text + ")";
    }
  return text;
}

} // namespace peepx::loops
