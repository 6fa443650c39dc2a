#include "outline/gimple/placement.h"

#include <ipa-utils.h>

#include "outline/sharing/eligibility.h"
#include "outline/sharing/names.h"
#include "outline/sharing/range-checks.h"
#include "outline/sharing/sections.h"
#include "support/gate.h"
#include "support/new-function.h"

/* ipa-inline.h declares this, but needs headers that differ with GCC's
   version.  */
bool inline_call (cgraph_edge *, bool, vec<cgraph_edge *> *, int *, bool,
                  bool * = nullptr);

namespace peepx::outline
{
namespace
{

using namespace sharing;

/* Callers come before their callees.  */
std::vector<cgraph_node *>
reverse_postorder ()
{
  std::vector<cgraph_node *> order (symtab->cgraph_count);
  order.resize (ipa_reverse_postorder (order.data ()));
  return order;
}

bool
is_written_here (cgraph_node *node)
{
  return node->analyzed && node->has_gimple_body_p () && !node->inlined_to
         && !node->in_other_partition && !DECL_EXTERNAL (node->decl)
         && !TREE_ASM_WRITTEN (node->decl);
}

/* The function that CALL is in, once inlining has been carried out.  */
cgraph_node *
holder_of (const cgraph_edge *call)
{
  return call->caller->inlined_to ? call->caller->inlined_to : call->caller;
}

bool
may_call_bodies (const cgraph_edge *call)
{
  for (cgraph_node *node = call->caller;; node = node->callers->caller)
    if (exempted (pass_id::outline_early, node->decl))
      return false;
    else if (!node->inlined_to)
      return !refusal_to_share (node->decl);
}

/* A range check, and the name of a body's section, need all its users in one
   unit.  outline-late finds the repeats again in each partition.  */
bool
may_lose_sight_of_users ()
{
  return flag_wpa && flag_lto_partition != LTO_PARTITION_ONE
         && flag_function_sections && checks_ranges ();
}

/* Makes GCC's choice of a section for BODY that for MODEL.  */
void
join_family (cgraph_node *body, const cgraph_node *model)
{
  body->frequency = model->frequency;
  body->only_called_at_startup = model->only_called_at_startup;
  body->only_called_at_exit = model->only_called_at_exit;
}

void
undo_misplaced_calls_of (cgraph_node *body)
{
  /* The ordinary family has the most users, and so the most to lose.  */
  const cgraph_node *model = nullptr;
  for (cgraph_edge *call = body->callers; call; call = call->next_caller)
    if (const cgraph_node *user = holder_of (call);
        user != body && !chosen_section (user)
        && (!model || section_family (user) == ".text"))
      model = user;
  if (model)
    join_family (body, model);

  std::vector<cgraph_edge *> misplaced;
  for (cgraph_edge *call = body->callers; call; call = call->next_caller)
    if (holder_of (call) != body
        && (!may_call_bodies (call) || may_lose_sight_of_users ()
            || section_family (holder_of (call)) != section_family (body)))
      misplaced.push_back (call);
  /* GCC insists on an early debug entry for what it inlines, and those were
     made before any body.  This one then keeps only its first line.  */
  if (!misplaced.empty ())
    DECL_IGNORED_P (body->decl) = 1;
  for (cgraph_edge *call : misplaced)
    inline_call (call, true, nullptr, nullptr, true);
}

/* The functions that call BODY, if only through other bodies.  */
std::vector<cgraph_node *>
users_of (cgraph_node *body)
{
  std::vector<cgraph_node *> users, pending = { body };
  std::unordered_set<cgraph_node *> seen = { body };
  while (!pending.empty ())
    {
      cgraph_node *callee = pending.back ();
      pending.pop_back ();
      for (cgraph_edge *call = callee->callers; call; call = call->next_caller)
        if (cgraph_node *user = holder_of (call); seen.insert (user).second)
          (is_gimple_body (user->decl) ? pending : users).push_back (user);
    }
  return users;
}

void
assign_section (cgraph_node *body)
{
  const std::vector<cgraph_node *> users = users_of (body);
  if (chosen_section (body) || users.empty ())
    return;
  std::optional<std::string> section;
  if (!body->get_comdat_group () && !body->used_from_other_partition)
    section = section_among_users (users);
  if (!section && (has_own_section (body) || has_own_section (users.front ()))
      && !body->used_from_other_partition)
    section = separate_section (users, body->asm_name ());
  if (!section)
    return join_family (body, users.front ());
  /* GCC takes the name as it is only for a function of the ordinary family.  */
  body->frequency = NODE_FREQUENCY_NORMAL;
  body->only_called_at_startup = body->only_called_at_exit = false;
  if (*section == ".text")
    return;
  body->set_section (section->c_str ());
  body->implicit_section = true;
}

/* Numbers functions in the order in which they are to be written.  */
class orderer
{
public:
  void add_function (cgraph_node *node);
  void add_body (cgraph_node *body);

private:
  void add_bodies_of (cgraph_node *node, bool may_open_sections);
  bool stays_behind_others (cgraph_node *body) const;
  void append (cgraph_node *node);

  std::unordered_set<cgraph_node *> m_visited;
  std::set<std::string> m_opened;
};

void
orderer::append (cgraph_node *node)
{
  m_opened.insert (section_of (node));
  /* Its number is still needed to find its body in an LTO file.  */
  if (!node->native_rtl_p ())
    node->get_untransformed_body ();
  node->no_reorder = true;
  node->order = symtab->order++;
}

/* Whether BODY, if written now, would come first neither in its section nor
   among those that a pattern such as .text.boot_* takes along with it.  */
bool
orderer::stays_behind_others (cgraph_node *body) const
{
  const std::string section = section_of (body);
  const size_t name = section.find (body->asm_name ());
  if (name == std::string::npos)
    return m_opened.count (section);
  const std::string prefix = section.substr (0, name);
  const auto next = m_opened.lower_bound (prefix);
  return next != m_opened.end ()
         && startswith (next->c_str (), prefix.c_str ());
}

void
orderer::add_bodies_of (cgraph_node *node, bool may_open_sections)
{
  for (cgraph_edge *call = node->callees; call; call = call->next_callee)
    if (cgraph_node *callee = call->callee; callee->inlined_to)
      add_bodies_of (callee, may_open_sections);
    else if (is_gimple_body (callee->decl) && is_written_here (callee)
             && (may_open_sections || stays_behind_others (callee))
             && m_visited.insert (callee).second)
      {
        add_bodies_of (callee, may_open_sections);
        append (callee);
      }
}

void
orderer::add_function (cgraph_node *node)
{
  /* GCC writes those that the user has pinned before all others.  */
  if (node->no_reorder)
    m_opened.insert (section_of (node));
  else
    {
      add_bodies_of (node, false);
      append (node);
    }
  add_bodies_of (node, true);
}

void
orderer::add_body (cgraph_node *body)
{
  if (m_visited.insert (body).second)
    {
      add_bodies_of (body, true);
      append (body);
    }
}

} // namespace

void
undo_misplaced_calls ()
{
  std::vector<cgraph_node *> bodies = reverse_postorder ();
  bodies.erase (std::remove_if (bodies.begin (), bodies.end (),
                                [] (cgraph_node *node) {
                                  return !is_gimple_body (node->decl)
                                         || !node->has_gimple_body_p ()
                                         || node->inlined_to;
                                }),
                bodies.end ());
  for (cgraph_node *body : bodies)
    undo_misplaced_calls_of (body);
}

std::vector<cgraph_node *>
output_order ()
{
  const std::vector<cgraph_node *> order = reverse_postorder ();
  std::vector<cgraph_node *> functions;
  std::copy_if (order.rbegin (), order.rend (), std::back_inserter (functions),
                [] (cgraph_node *node) {
                  return is_written_here (node) && !is_gimple_body (node->decl);
                });
  /* Those that a profile has timed come first, by when they first ran.  */
  auto rank = [] (const cgraph_node *node) {
    return node->tp_first_run
                   && opt_for_fn (node->decl, flag_profile_reorder_functions)
               ? node->tp_first_run
               : INT_MAX;
  };
  std::stable_sort (functions.begin (), functions.end (),
                    [&] (const cgraph_node *a, const cgraph_node *b) {
                      return rank (a) < rank (b);
                    });
  return functions;
}

void
place_bodies (const std::vector<cgraph_node *> &functions)
{
  std::vector<cgraph_node *> bodies;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (is_gimple_body (node->decl) && is_written_here (node))
      bodies.push_back (node);
  if (bodies.empty () && !optimize_size)
    return;
  for (cgraph_node *body : bodies)
    assign_section (body);

  /* The optimizers may have done away with some.  */
  std::unordered_set<cgraph_node *> left;
  FOR_EACH_DEFINED_FUNCTION (node)
    left.insert (node);
  orderer order;
  for (cgraph_node *function : functions)
    if (left.count (function) && is_written_here (function))
      order.add_function (function);
  for (cgraph_node *body : bodies)
    order.add_body (body);
}

} // namespace peepx::outline
