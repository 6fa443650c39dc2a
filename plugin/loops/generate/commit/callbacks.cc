#include "loops/generate/commit/callbacks.h"

#include "loops/generate/function/declaration.h"
#include "support/pass.h"

#include <diagnostic.h>

namespace peepx::loops
{
namespace
{

/* Its first argument is the callees' stack, and the others are the callees.  */
constexpr char callees_attribute[] = "peepx loops callees";

/* The member has had two names.  */
template <typename Context>
auto
inhibit_flag (Context *context) -> decltype ((context->dc_inhibit_warnings))
{
  return context->dc_inhibit_warnings;
}

template <typename Context>
auto
inhibit_flag (Context *context) -> decltype ((context->m_inhibit_warnings))
{
  return context->m_inhibit_warnings;
}

/* A linker script may send the caller's section to RAM, or drop it, by any of
   its names.  Only what lies in the very same section is sure to go along.  */
void
share_section (tree callees)
{
  const section *own = function_section (cfun->decl);
  if (SECTION_STYLE (own) != SECTION_NAMED)
    return;
  cgraph_node *caller = cgraph_node::get (cfun->decl);
  for (tree each = callees; each; each = TREE_CHAIN (each))
    {
      cgraph_node *callee = cgraph_node::get (TREE_VALUE (each));
      callee->set_section (own->named.name);
      if (caller->get_comdat_group ())
        {
          callee->add_to_same_comdat_group (caller);
          /* GCC's verifier allows no other kind of section in a group.  */
          callee->implicit_section = true;
        }
    }
}

void
before_pass (void *pass, void *)
{
  tree note = cfun ? lookup_attribute (callees_attribute,
                                       DECL_ATTRIBUTES (cfun->decl))
                   : NULL_TREE;
  if (!note)
    return;
  tree arguments = TREE_VALUE (note);
  /* That pass lays out the frame, and reports it.  */
  if (is_named (pass, "pro_and_epilogue") && cfun->su)
    current_function_pushed_stack_size += tree_to_shwi (TREE_VALUE (arguments));
  else if (is_named (pass, "final"))
    share_section (TREE_CHAIN (arguments));
}

/* Whatever is worth a warning has had it in the original nest.  DATA keeps the
   user's setting meanwhile.  */
void
silence_warnings (void *, void *data)
{
  if (is_generated (cfun->decl))
    *static_cast<std::optional<bool> *> (data)
        = std::exchange (inhibits_warnings (), true);
}

void
restore_warnings (void *, void *data)
{
  if (auto saved = std::exchange (*static_cast<std::optional<bool> *> (data),
                                  std::nullopt))
    inhibits_warnings () = *saved;
}

} // namespace

bool
is_named (void *pass, std::string_view name)
{
  return static_cast<opt_pass *> (pass)->name == name;
}

bool &
inhibits_warnings ()
{
  return inhibit_flag (global_dc);
}

void
note_generated_callees (const std::vector<tree> &functions, HOST_WIDE_INT bytes)
{
  tree arguments = NULL_TREE;
  for (tree function : functions)
    arguments = tree_cons (NULL_TREE, function, arguments);
  DECL_ATTRIBUTES (cfun->decl)
      = tree_cons (get_identifier (callees_attribute),
                   tree_cons (NULL_TREE, size_int (bytes), arguments),
                   DECL_ATTRIBUTES (cfun->decl));
}

void
register_generator_callbacks ()
{
  /* The callbacks share it, and are never removed.  */
  auto *users_setting = new std::optional<bool>;
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
  register_callback (plugin_name, PLUGIN_ALL_PASSES_START, silence_warnings,
                     users_setting);
  register_callback (plugin_name, PLUGIN_ALL_PASSES_END, restore_warnings,
                     users_setting);
}

} // namespace peepx::loops
