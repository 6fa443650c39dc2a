#include "support/self-contained.h"

#include <fnmatch.h>

namespace peepx
{
namespace
{

/* The spaces keep these attributes from being written in source.  */
constexpr char copied_mark[] = "peepx copied";
constexpr char handler_mark[] = "peepx handler";
/* On a function that takes for data one that its unit does not define.  */
constexpr char copier_mark[] = "peepx copier";

bool
has_mark (tree decl, const char *mark)
{
  return lookup_attribute (mark, DECL_ATTRIBUTES (decl));
}

void
set_mark (tree decl, const char *mark)
{
  if (!has_mark (decl, mark))
    DECL_ATTRIBUTES (decl)
        = tree_cons (get_identifier (mark), NULL_TREE, DECL_ATTRIBUTES (decl));
}

void
mark_function (cgraph_node *node, const char *mark)
{
  set_mark (node->ultimate_alias_target ()->decl, mark);
}

/* Marks each function whose address USER holds.  */
void
mark_referred_functions (symtab_node *user, const char *mark)
{
  ipa_ref *ref;
  for (unsigned i = 0; user->iterate_reference (i, ref); i++)
    if (auto *callee = dyn_cast<cgraph_node *> (ref->referred))
      mark_function (callee, mark);
}

bool
is_code_pointer (tree type)
{
  return POINTER_TYPE_P (type) && FUNC_OR_METHOD_TYPE_P (TREE_TYPE (type));
}

/* Whether DECL is a body or a table of the outliner's.  Those hold a callee as
   a plain address, which says nothing of what the author does with it.  */
bool
is_generated (tree decl)
{
  return decl && DECL_ARTIFICIAL (decl) && DECL_NAME (decl)
         && startswith (IDENTIFIER_POINTER (DECL_NAME (decl)), "peepx");
}

/* Finds the functions whose bytes the program may read: their address is
   stored or passed as something other than a pointer to a function, is
   dereferenced, or takes part in arithmetic.  */
class copy_finder
{
public:
  void scan_function (cgraph_node *node);
  void scan_initializer (tree value, tree type);
  /* A pointer whose target is read may come from anywhere, so this marks every
     function of its type whose address is taken.  */
  void mark_by_type () const;

private:
  void scan_assignment (gassign *assign);
  void scan_call (gcall *call);
  void flows_into (tree value, tree type);
  void is_read (tree pointer);

  cgraph_node *m_user = nullptr;
  std::vector<tree> m_read_types;
};

/* The function that VALUE is the address of, through casts and offsets.  */
tree
function_in (tree value)
{
  while (CONVERT_EXPR_P (value) || TREE_CODE (value) == POINTER_PLUS_EXPR
         || TREE_CODE (value) == PLUS_EXPR)
    value = TREE_OPERAND (value, 0);
  if (TREE_CODE (value) != ADDR_EXPR)
    return NULL_TREE;
  tree base = TREE_OPERAND (value, 0);
  if (TREE_CODE (base) == MEM_REF)
    return function_in (TREE_OPERAND (base, 0));
  return TREE_CODE (base) == FUNCTION_DECL ? base : NULL_TREE;
}

void
copy_finder::flows_into (tree value, tree type)
{
  tree fndecl = function_in (value);
  cgraph_node *node = fndecl ? cgraph_node::get (fndecl) : nullptr;
  if (!node || is_code_pointer (type))
    return;
  mark_function (node, copied_mark);
  if (m_user && !node->definition)
    set_mark (m_user->decl, copier_mark);
}

void
copy_finder::is_read (tree pointer)
{
  flows_into (pointer, ptr_type_node);
  /* GIMPLE keeps no cast to a pointer to data, only a copy.  */
  while (TREE_CODE (pointer) == SSA_NAME
         && !is_code_pointer (TREE_TYPE (pointer)))
    {
      auto *copy = dyn_cast<gassign *> (SSA_NAME_DEF_STMT (pointer));
      if (!copy
          || !(gimple_assign_single_p (copy) || gimple_assign_cast_p (copy)
               || gimple_assign_rhs_code (copy) == POINTER_PLUS_EXPR
               || gimple_assign_rhs_code (copy) == PLUS_EXPR
               || gimple_assign_rhs_code (copy) == BIT_AND_EXPR))
        return;
      pointer = gimple_assign_rhs1 (copy);
    }
  if (is_code_pointer (TREE_TYPE (pointer)) && !function_in (pointer))
    m_read_types.push_back (TREE_TYPE (TREE_TYPE (pointer)));
}

void
copy_finder::scan_assignment (gassign *assign)
{
  const tree_code code = gimple_assign_rhs_code (assign);
  if (code == EQ_EXPR || code == NE_EXPR)
    return;
  for (unsigned i = 1; i < gimple_num_ops (assign); i++)
    flows_into (gimple_op (assign, i), TREE_TYPE (gimple_assign_lhs (assign)));
  /* A pointer to a virtual member holds an offset in place of an address, and
     what is read through that is a pointer to a function.  */
  if (gimple_assign_load_p (assign)
      && !POINTER_TYPE_P (TREE_TYPE (gimple_assign_lhs (assign))))
    if (tree base = get_base_address (gimple_assign_rhs1 (assign));
        base && TREE_CODE (base) == MEM_REF)
      is_read (TREE_OPERAND (base, 0));
}

void
copy_finder::scan_call (gcall *call)
{
  if (gimple_call_internal_p (call) || is_generated (gimple_call_fndecl (call)))
    return;
  tree parameter = TYPE_ARG_TYPES (gimple_call_fntype (call));
  for (unsigned i = 0; parameter && i < gimple_call_num_args (call);
       i++, parameter = TREE_CHAIN (parameter))
    {
      tree type = TREE_VALUE (parameter);
      /* That is how memcpy and its kin take their source.  */
      if (POINTER_TYPE_P (type) && !is_code_pointer (type)
          && TYPE_READONLY (TREE_TYPE (type)))
        is_read (gimple_call_arg (call, i));
      else
        flows_into (gimple_call_arg (call, i), type);
    }
}

void
copy_finder::scan_function (cgraph_node *node)
{
  m_user = node;
  basic_block block;
  FOR_EACH_BB_FN (block, node->get_fun ())
    {
      for (gphi_iterator at = gsi_start_phis (block); !gsi_end_p (at);
           gsi_next (&at))
        for (unsigned i = 0; i < gimple_phi_num_args (at.phi ()); i++)
          flows_into (gimple_phi_arg_def (at.phi (), i),
                      TREE_TYPE (gimple_phi_result (at.phi ())));
      for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
        if (auto *assign = dyn_cast<gassign *> (gsi_stmt (at)))
          scan_assignment (assign);
        else if (auto *call = dyn_cast<gcall *> (gsi_stmt (at)))
          scan_call (call);
        else if (auto *assembly = dyn_cast<gasm *> (gsi_stmt (at)))
          for (unsigned i = 0; i < gimple_asm_ninputs (assembly); i++)
            flows_into (TREE_VALUE (gimple_asm_input_op (assembly, i)),
                        ptr_type_node);
    }
  m_user = nullptr;
}

void
copy_finder::scan_initializer (tree value, tree type)
{
  if (TREE_CODE (value) != CONSTRUCTOR)
    return flows_into (value, type);
  unsigned i;
  tree element;
  FOR_EACH_CONSTRUCTOR_VALUE (CONSTRUCTOR_ELTS (value), i, element)
    scan_initializer (element, TREE_TYPE (element));
}

void
copy_finder::mark_by_type () const
{
  const std::set<tree> types (m_read_types.begin (), m_read_types.end ());
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    for (tree type : types)
      if (node->address_taken
          && (types_compatible_p (type, TREE_TYPE (node->decl))
              /* The type that C programs cast any function to.  */
              || !prototype_p (type)
              || TYPE_ARG_TYPES (type) == void_list_node))
        mark_function (node, copied_mark);
}

/* Only there is an interrupt handler a function like any other.  */
bool
is_cortex_m ()
{
#ifdef TARGET_ARM_ARCH_PROFILE
  return TARGET_ARM_ARCH_PROFILE == 'M';
#else
  return false;
#endif
}

bool
matches_any (const char *name, std::initializer_list<const char *> globs)
{
  return name && std::any_of (globs.begin (), globs.end (), [=] (auto glob) {
           return fnmatch (glob, name, FNM_CASEFOLD) == 0;
         });
}

/* The names that start-up files give to the entries of the vector table: those
   of CMSIS, FreeRTOS, TI, libopencm3, RIOT, the Pico SDK and ChibiOS.  */
bool
is_named_as_handler (const cgraph_node *node)
{
  tree type = TREE_TYPE (node->decl);
  return TREE_PUBLIC (node->decl) && VOID_TYPE_P (TREE_TYPE (type))
         && type_num_arguments (type) == 0
         && matches_any (node->asm_name (),
                         { "*handler", "*isr", "isr*", "*_irq", "*_vect",
                           "vector[0-9a-f]*" });
}

bool
is_vector_table (const varpool_node *node)
{
  const std::initializer_list<const char *> globs
      = { "*vec*", "*isr*", "*irq*", "*intr*", "*interrupt*", "*exception*" };
  /* A C++ class with such a name has no handlers in its virtual table.  */
  return !DECL_ARTIFICIAL (node->decl)
         && (matches_any (node->get_section (), globs)
             || matches_any (node->asm_name (), globs));
}

void
mark_handlers ()
{
  if (!is_cortex_m ())
    return;
  cgraph_node *function;
  FOR_EACH_DEFINED_FUNCTION (function)
    if (is_named_as_handler (function))
      mark_function (function, handler_mark);
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE (variable)
  if (is_vector_table (variable))
    mark_referred_functions (variable, handler_mark);
}

} // namespace

void
mark_self_contained_functions ()
{
  copy_finder finder;
  cgraph_node *function;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (function)
    if (function->get_fun () && gimple_in_ssa_p (function->get_fun ()))
      finder.scan_function (function);
  varpool_node *variable;
  FOR_EACH_STATIC_INITIALIZER (variable)
  if (!is_generated (variable->decl))
    finder.scan_initializer (DECL_INITIAL (variable->decl),
                             TREE_TYPE (DECL_INITIAL (variable->decl)));
  finder.mark_by_type ();
  mark_handlers ();
}

void
mark_self_contained_across_units ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (has_mark (node->decl, copier_mark))
      mark_referred_functions (node, copied_mark);
  mark_handlers ();
}

bool
may_be_copied (tree fndecl)
{
  return has_mark (fndecl, copied_mark);
}

const char *
why_self_contained (tree fndecl)
{
  if (has_mark (fndecl, handler_mark))
    return "it handles an interrupt, and must gain no call";
  if (may_be_copied (fndecl))
    return "its address is used as that of data, so it may be copied";
  return nullptr;
}

} // namespace peepx
