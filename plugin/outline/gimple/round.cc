#include "outline/gimple/round.h"

#include "outline/gimple/rewrite/body.h"
#include "outline/gimple/rewrite/call-site.h"
#include "outline/gimple/price/planner.h"
#include "support/new-function.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx::outline
{
namespace
{

const tuning early_min_saving ("outline-early-min-saving", 200, 0, 1000000,
                               "bytes that a body must save before inlining");
const tuning late_min_saving ("outline-late-min-saving", 8, 0, 1000000,
                              "bytes that a body must save after optimization");

/* A copy that is to become a call.  */
struct site
{
  const signature *interface;
  unsigned copy;
  tree body;

  position start () const { return interface->chosen.starts[copy]; }
};

/* The place of the first call, whose frame a debugger shows, or else of the
   first statement that has one, or of the function.  */
location_t
region_location (const listing &code, position start, position length)
{
  location_t found = UNKNOWN_LOCATION;
  for (position at = start; at < start + length; at++)
    if (code[at].stmt && code[at].kind != entry_kind::phi
        && gimple_has_location (code[at].stmt))
      {
        if (code[at].is_call)
          return gimple_location (code[at].stmt);
        if (found == UNKNOWN_LOCATION)
          found = gimple_location (code[at].stmt);
      }
  return found != UNKNOWN_LOCATION
             ? found
             : DECL_SOURCE_LOCATION (code.owner (start).node->decl);
}

std::string
count_of (size_t count, const char *noun)
{
  return std::to_string (count) + ' ' + noun + (count == 1 ? "" : "s");
}

void
report (const listing &code, const site &done, location_t where, phase when)
{
  const plan &chosen = done.interface->chosen;
  const unsigned statements = std::count_if (
      &code[done.start ()], &code[done.start () + chosen.length],
      [] (const entry &each) { return each.stmt != nullptr; });
  change_details details;
  details.body = IDENTIFIER_POINTER (DECL_NAME (done.body));
  const std::optional<table> &constants = done.interface->constants;
  details.bytes_saved
      = std::lround (double (chosen.forecasts[done.copy]) / one_byte)
        - (constants ? constants->row_bytes () : 0);
  remark_done (
      pass_of (when), code.owner (done.start ()).node->decl, where,
      "moved " + count_of (statements, "statement") + " to " + details.body
          + " (" + std::to_string (chosen.starts.size ()) + " copies, "
          + count_of (chosen.parameters.size (), "parameter") + ", "
          + count_of (chosen.outputs.size (), "output") + ", "
          + count_of (chosen.exits.size (), "exit")
          + (constants ? ", constants in a table" : "")
          + (chosen.continues_run[done.copy] ? ", called in a loop" : "") + ")",
      details);
}

/* Replaces the sites from FIRST to END, which are all those of one
   function.  */
void
rewrite_function (const listing &code, const site *first, const site *end,
                  phase when)
{
  const function_scope scope (code.owner (first->start ()).node->decl);
  for (const site *each = first; each != end; each++)
    {
      const location_t where = region_location (code, each->start (),
                                                each->interface->chosen.length);
      if (remarks_wanted ())
        report (code, *each, where, when);
      if (!each->interface->chosen.continues_run[each->copy])
        replace_copy (code, *each->interface, each->copy, each->body, where);
    }
  repair_function (when);
  cgraph_edge::rebuild_edges ();
}

} // namespace

std::vector<cgraph_node *>
outline_repeats (const std::vector<cgraph_node *> &nodes, phase when,
                 const function_test &is_optimized)
{
  const listing code = list_functions (nodes, when, is_optimized);
  const tuning &min_saving
      = when == phase::late ? late_min_saving : early_min_saving;
  const std::vector<plan> plans
      = find_plans (code, min_saving.get () * one_byte, when);

  sharing::local_namer names (sharing::gimple_body_kind);
  std::deque<signature> interfaces;
  std::vector<site> sites;
  std::vector<cgraph_node *> bodies;
  for (const plan &chosen : plans)
    {
      const position first = chosen.starts[0];
      if (!claim_change (pass_of (when), code.owner (first).node->decl,
                         region_location (code, first, chosen.length)))
        break;
      const signature &interface = interfaces.emplace_back (code, chosen);
      tree body = build_body (code, interface, when, names);
      bodies.push_back (cgraph_node::get (body));
      for (unsigned copy = 0; copy < chosen.starts.size (); copy++)
        sites.push_back ({ &interface, copy, body });
    }

  /* Last to first: replacing a copy splits blocks, and leaves the listing true
     only of what comes before.  */
  std::sort (sites.begin (), sites.end (), [] (const site &a, const site &b) {
    return a.start () > b.start ();
  });
  for (size_t first = 0, end = 0; first < sites.size (); first = end)
    {
      const position boundary = code.owner (sites[first].start ()).first;
      while (end < sites.size () && sites[end].start () >= boundary)
        end++;
      rewrite_function (code, &sites[first], sites.data () + end, when);
    }
  return bodies;
}

} // namespace peepx::outline
