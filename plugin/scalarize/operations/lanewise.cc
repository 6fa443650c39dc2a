#include "scalarize/operations/lanewise.h"

#include "scalarize/policy.h"

#include <fnmatch.h>

namespace peepx::scalarize
{

namespace
{

std::string_view
name_of (tree decl)
{
  return DECL_NAME (decl) ? IDENTIFIER_POINTER (DECL_NAME (decl)) : "";
}

/* Whether the glob PATTERN matches the name of FUNCTION in the source or in
   the object file, so that a rule can name one C++ overload.  */
bool
is_called (tree function, std::string_view pattern)
{
  auto matches = [glob = std::string (pattern)] (std::string_view name) {
    return fnmatch (glob.c_str (), name.data (), 0) == 0;
  };
  return matches (name_of (function))
         || (DECL_ASSEMBLER_NAME_SET_P (function)
             && matches (targetm.strip_name_encoding (
                 IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (function)))));
}

/* The first rule that names the callee of OP, or null.  */
const lanewise_call *
rule_for (const operation &op)
{
  tree callee
      = is_gimple_call (op.stmt) ? gimple_call_fndecl (op.stmt) : NULL_TREE;
  if (callee)
    for (const lanewise_call &rule : lanewise_calls)
      if (is_called (callee, rule.name))
        return &rule;
  return nullptr;
}

/* Whether the operands of OP that are scalars are exactly those that RULE says
   so of.  */
bool
keeps_right_operands (const lanewise_call &rule, const operation &op)
{
  const std::vector<unsigned> &kept = rule.kept_arguments;
  for (unsigned i = 0; i < op.operands.size (); i++)
    if (bool is_kept
        = std::find (kept.begin (), kept.end (), i + 1) != kept.end ();
        is_kept == is_vector (op.operands[i])
        || !is_gimple_val (op.operands[i]))
      return false;
  return true;
}

tree
lane_type_of (tree operand)
{
  return is_vector (operand) ? layout_of_value (operand).lane
                             : TREE_TYPE (operand);
}

/* The builtin called NAME, or else the function of that name in this unit, or
   null.  */
tree
find_function (std::string_view name)
{
  for (int code = BUILT_IN_NONE + 1; code < END_BUILTINS; code++)
    if (tree builtin = builtin_decl_explicit (built_in_function (code));
        builtin && name_of (builtin) == name)
      return builtin;
  cgraph_node *node = cgraph_node::get_for_asmname (
      get_identifier_with_length (name.data (), name.size ()));
  return node ? node->decl : NULL_TREE;
}

/* The rule vouches that it takes the lanes as they are, and does nothing but
   compute.  */
tree
declare_function (std::string_view name, tree type, const pieces &operands)
{
  std::vector<tree> parameters;
  for (tree operand : operands)
    parameters.push_back (TREE_TYPE (operand));
  tree signature = build_function_type_array (type, parameters.size (),
                                              parameters.data ());
  tree function = build_fn_decl (std::string (name).c_str (), signature);
  TREE_READONLY (function) = true;
  cgraph_node::get_create (function);
  return function;
}

/* Whether a value of type FROM can be passed as a TO.  */
bool
converts (tree from, tree to)
{
  auto is_number = [] (tree type) {
    return INTEGRAL_TYPE_P (type) || SCALAR_FLOAT_TYPE_P (type);
  };
  return (is_number (from) && is_number (to))
         || (POINTER_TYPE_P (from) && POINTER_TYPE_P (to));
}

/* Whether the function NAME can stand for one lane of OP.  One that this
   unit does not declare is taken on trust.  */
bool
function_fits (std::string_view name, const operation &op)
{
  /* No function has such a name: it is a misspelt lane operation.  */
  if (name.find ('-') != name.npos)
    return false;
  tree function = find_function (name);
  if (!function)
    return !startswith (std::string (name).c_str (), "__builtin_");
  /* A scalar form that is written in terms of the vector one must not come to
     call itself.  */
  if (function == current_function_decl
      || !converts (TREE_TYPE (TREE_TYPE (function)), lane_type_of (op.result)))
    return false;
  tree parameter = TYPE_ARG_TYPES (TREE_TYPE (function));
  for (tree operand : op.operands)
    {
      if (!parameter
          || !converts (lane_type_of (operand), TREE_VALUE (parameter)))
        return false;
      parameter = TREE_CHAIN (parameter);
    }
  return parameter && VOID_TYPE_P (TREE_VALUE (parameter));
}

/* The same for one of the operations that are built in.  */
bool
operation_fits (const lane_operation &scalar, const operation &op)
{
  if (op.operands.size () != scalar.operand_count)
    return false;
  tree result = lane_type_of (op.result);
  tree first = lane_type_of (op.operands[0]);
  for (unsigned i = 0; i < op.operands.size (); i++)
    {
      tree type = lane_type_of (op.operands[i]);
      bool is_count = i == 1 && scalar.counts_by_second_operand ();
      if (!is_plain_scalar (type)
          || (is_count ? !INTEGRAL_TYPE_P (type)
                       : !scalar.accepts (type, result)
                             || bits_of (type) != bits_of (first)))
        return false;
    }
  return true;
}

} // namespace

tree
scalar_form::compute_lane (lane_builder &out, tree type,
                           const pieces &operands) const
{
  /* A lane operation is written out in place, and anything else is called.  */
  if (built_in)
    return built_in->compute (out, type, operands);
  tree function = find_function (name);
  return out.call_function (function ? function
                                     : declare_function (name, type, operands),
                            type, operands);
}

std::optional<scalar_form>
scalar_form_of (const operation &op)
{
  const lanewise_call *rule = rule_for (op);
  if (!rule || !is_vector (op.result) || !keeps_right_operands (*rule, op))
    return std::nullopt;
  for (tree vector : op.vectors ())
    if (layout shape = layout_of_value (vector);
        shape.is_mask ()
        || shape.lane_count != layout_of_value (op.result).lane_count)
      return std::nullopt;
  scalar_form found{ rule->scalar, find_lane_operation (rule->scalar) };
  bool fits = found.built_in ? operation_fits (*found.built_in, op)
                             : function_fits (found.name, op);
  return fits ? std::optional (found) : std::nullopt;
}

bool
has_lanewise_rule (const operation &op)
{
  return rule_for (op);
}

bool
is_gather_or_scatter_intrinsic (const operation &op)
{
  const lanewise_call *rule = rule_for (op);
  if (!rule || op.operands.size () != 5 || !is_vector (op.operands[2])
      || is_vector (op.operands[4]))
    return false;
  auto is_address
      = [] (tree value) { return POINTER_TYPE_P (TREE_TYPE (value)); };
  if (rule->scalar == "masked-gather")
    return is_vector (op.result) && is_vector (op.operands[0])
           && is_address (op.operands[1]);
  return rule->scalar == "masked-scatter" && !op.result
         && is_address (op.operands[0]) && is_vector (op.operands[3]);
}

void
keep_if_scalar_form (tree function)
{
  for (const lanewise_call &rule : lanewise_calls)
    if (rule.scalar == name_of (function) && !find_lane_operation (rule.scalar))
      DECL_PRESERVE_P (function) = true;
}

} // namespace peepx::scalarize
