#include "support/gcc.h"

#include "peepx-config.h"
#include "settings/inlining.h"
#include "settings/literals.h"
#include "support/environment.h"
#include "support/gate.h"
#include "support/options.h"

namespace peepx::settings
{
namespace
{

/* GCC's hook takes no argument that could carry these.  It keeps one copy of
   equal literals, so they go by their text.  */
decltype (targetm.constant_alignment) alignment_by_target;
std::set<std::string> padded_texts;

std::string
text_of (const_tree literal)
{
  return { TREE_STRING_POINTER (literal),
           size_t (TREE_STRING_LENGTH (literal)) };
}

HOST_WIDE_INT
alignment_of_constant (const_tree constant, HOST_WIDE_INT natural)
{
  /* A trial for the report turns the pass off late, and is never run.  */
  return TREE_CODE (constant) == STRING_CST
                 && !padded_texts.count (text_of (constant))
                 && !contains (options ().disabled, pass_id::settings)
             ? natural
             : alignment_by_target (constant, natural);
}

bool
is_text_pointer (tree type)
{
  return POINTER_TYPE_P (type)
         && TYPE_MAIN_VARIANT (TREE_TYPE (type)) == char_type_node;
}

/* Keeps the padding of each literal in OPERAND.  */
void
keep_padding (tree operand)
{
  walk_tree (
      &operand,
      [] (tree *part, int *, void *) {
        /* One that has its place already cannot get a better one.  */
        if (TREE_CODE (*part) == STRING_CST && !lookup_constant_def (*part))
          padded_texts.insert (text_of (*part));
        return NULL_TREE;
      },
      nullptr, nullptr);
}

void
review_call (const gcall *call)
{
  tree type = gimple_call_fntype (call);
  tree parameter = type ? TYPE_ARG_TYPES (type) : NULL_TREE;
  for (unsigned i = 0; parameter && i < gimple_call_num_args (call);
       i++, parameter = TREE_CHAIN (parameter))
    if (parameter != void_list_node
        && !is_text_pointer (TREE_VALUE (parameter)))
      keep_padding (gimple_call_arg (call, i));
}

/* VALUE initializes an object of TYPE.  */
void
review_initializer (tree value, tree type)
{
  unsigned i;
  tree index, element;
  if (TREE_CODE (value) == CONSTRUCTOR)
    {
      FOR_EACH_CONSTRUCTOR_ELT (CONSTRUCTOR_ELTS (value), i, index, element)
        review_initializer (element,
                            TREE_TYPE (index && TREE_CODE (index) == FIELD_DECL
                                           ? index
                                           : element));
    }
  else if (!is_text_pointer (type))
    keep_padding (value);
}

void
review_function (cgraph_node *node)
{
  const bool is_exempt
      = !pass_enabled (pass_id::settings, node->decl) || is_sealed (node->decl);
  basic_block block;
  FOR_EACH_BB_FN (block, node->get_fun ())
    for (auto at = gsi_start_nondebug_after_labels_bb (block); !gsi_end_p (at);
         gsi_next_nondebug (&at))
      if (gimple *stmt = gsi_stmt (at); is_gimple_call (stmt) && !is_exempt)
        review_call (as_a<gcall *> (stmt));
      else if (is_exempt || !is_gimple_assign (stmt)
               || !is_text_pointer (TREE_TYPE (gimple_assign_lhs (stmt))))
        for (unsigned i = 0; i < gimple_num_ops (stmt); i++)
          keep_padding (gimple_op (stmt, i));
}

} // namespace

void
pack_literals ()
{
  /* A link could mix in a unit that has relied on the padding.  */
  if (strcmp (PEEPX_BACKEND, "riscv") == 0 && optimize_size && !flag_lto
      && !in_lto_p && !was_given ("-malign-data=")
      && !contains (options ().disabled, pass_id::settings)
      && options ().limit != 0)
    alignment_by_target
        = std::exchange (targetm.constant_alignment, alignment_of_constant);
}

void
review_literals ()
{
  if (!alignment_by_target)
    return;
  varpool_node *variable;
  FOR_EACH_STATIC_INITIALIZER (variable)
  review_initializer (DECL_INITIAL (variable->decl),
                      TREE_TYPE (variable->decl));
  cgraph_node *node;
  FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
    if (node->get_fun () && node->get_fun ()->cfg)
      review_function (node);
}

} // namespace peepx::settings
