#include "outline/sharing/stack-usage.h"

#include "outline/sharing/held-output.h"
#include "outline/sharing/names.h"
#include "support/pass.h"

/* GCC defines these in toplev.cc, and declares them in no header.  */
extern FILE *stack_usage_file, *callgraph_info_file;

namespace peepx::sharing
{
namespace
{

/* A number of bytes, and whether there may be more.  */
struct usage
{
  HOST_WIDE_INT bytes = 0;
  bool is_unbounded = false;
};

/* What is known of one function that GCC has compiled.  */
struct account
{
  /* Where its part of each report begins.  */
  size_t usage_offset, graph_offset;
  /* Where a warning about it goes; unknown for a body.  */
  location_t location;
  /* The GIMPLE bodies that it calls, by DECL_UID.  */
  std::vector<unsigned> callees = {};
  /* For a GIMPLE body: its frame, and what GCC's figure leaves out of that.  */
  usage frame = {};
  HOST_WIDE_INT margin = 0;
  bool has_allowance = false;
  /* The most that one of its calls copies of records passed by value.  */
  HOST_WIDE_INT argument_bytes = 0;
  int machine_bytes = 0;
  std::optional<usage> in_callees = {};
};

/* A leaf may keep its locals below the stack pointer, uncounted, where the
   function that it came from had them in its frame.  */
HOST_WIDE_INT
red_zone_bytes ()
{
#ifdef RED_ZONE_SIZE
  if (crtl->is_leaf)
    return std::min<HOST_WIDE_INT> (estimated_poly_value (get_frame_size ()),
                                    RED_ZONE_SIZE);
#endif
  return 0;
}

/* What the current function would have to spill in a unit that cannot see which
   registers its callees leave alone.  */
HOST_WIDE_INT
bytes_saved_by_ipa_ra ()
{
  HARD_REG_SET spared;
  CLEAR_HARD_REG_SET (spared);
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (CALL_P (insn))
      {
        const function_abi callee = insn_callee_abi (insn);
        spared |= callee.base_abi ().full_reg_clobbers ()
                  & ~callee.full_reg_clobbers ();
      }
  HOST_WIDE_INT bytes = 0;
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    if (TEST_HARD_REG_BIT (spared, regno) && df_regs_ever_live_p (regno))
      bytes += estimated_poly_value (GET_MODE_SIZE (reg_raw_mode[regno]));
  return ROUND_UP (bytes, PREFERRED_STACK_BOUNDARY / BITS_PER_UNIT);
}

HOST_WIDE_INT
copied_argument_bytes (const gcall *call)
{
  HOST_WIDE_INT bytes = 0;
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    if (tree type = TREE_TYPE (gimple_call_arg (call, i));
        AGGREGATE_TYPE_P (type) && TYPE_MODE (type) == BLKmode)
      bytes += std::max<HOST_WIDE_INT> (int_size_in_bytes (type), 0);
  return bytes;
}

/* Adds EXTRA to the number that follows MARK in TEXT.  */
void
raise_figure (std::string &text, size_t mark, HOST_WIDE_INT extra)
{
  const size_t end = text.find_first_not_of ("0123456789", mark);
  HOST_WIDE_INT bytes = 0;
  std::from_chars (&text[mark], &text[end], bytes);
  text.replace (mark, end - mark, std::to_string (bytes + extra));
}

class ledger
{
public:
  ledger ();

  /* For the current function: while it is GIMPLE, and once it has a frame.  */
  void open_account ();
  void note_frame ();

  account *find (unsigned uid);
  void write_reports ();
  void warn_of_moved_arguments ();

private:
  usage usage_of_callees (account &);
  HOST_WIDE_INT arguments_in_callees (const account &,
                                      std::set<unsigned> &seen);
  void amend_usage_line (account &, std::string &line);
  void write_report (held_output &, size_t account::*offset,
                     const std::function<void (account &, std::string &)> &);

  std::optional<held_output> m_usage, m_graph;
  std::deque<account> m_accounts;
  std::unordered_map<unsigned, account *> m_by_uid;
};

ledger::ledger ()
{
  if (stack_usage_file)
    m_usage.emplace (stack_usage_file);
  if (callgraph_info_file)
    m_graph.emplace (callgraph_info_file);
}

void
ledger::open_account ()
{
  account &own = m_accounts.emplace_back (
      account{ m_usage ? m_usage->size () : 0, m_graph ? m_graph->size () : 0,
               is_gimple_body (current_function_decl)
                   ? UNKNOWN_LOCATION
                   : DECL_SOURCE_LOCATION (current_function_decl) });
  m_by_uid[DECL_UID (current_function_decl)] = &own;
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    for (auto at = gsi_start_bb (block); !gsi_end_p (at); gsi_next (&at))
      if (const auto *call = dyn_cast<gcall *> (gsi_stmt (at)))
        {
          own.argument_bytes
              = std::max (own.argument_bytes, copied_argument_bytes (call));
          tree callee = gimple_call_fndecl (call);
          if (!callee || !is_gimple_body (callee))
            continue;
          /* GCC may have folded it into another function.  */
          if (cgraph_node *node = cgraph_node::get (callee))
            callee = node->function_symbol ()->decl;
          own.callees.push_back (DECL_UID (callee));
        }
}

void
ledger::note_frame ()
{
  account *own = find (DECL_UID (current_function_decl));
  if (!own || !cfun->su)
    return;
  own->frame = { current_function_static_stack_size
                     + estimated_poly_value (current_function_pushed_stack_size)
                     + current_function_dynamic_stack_size,
                 bool (current_function_has_unbounded_dynamic_stack_size) };
  own->has_allowance = has_stack_allowance (current_function_decl);
  own->margin
      = red_zone_bytes () + (own->has_allowance ? bytes_saved_by_ipa_ra () : 0);
}

account *
ledger::find (unsigned uid)
{
  const auto found = m_by_uid.find (uid);
  return found == m_by_uid.end () ? nullptr : found->second;
}

/* The deepest of the chains of GIMPLE bodies below CALLER.  */
usage
ledger::usage_of_callees (account &caller)
{
  if (caller.in_callees)
    return *caller.in_callees;
  /* As for any recursion, the figure is that of one level.  */
  caller.in_callees.emplace ();
  usage deepest;
  for (unsigned uid : caller.callees)
    if (account *body = find (uid))
      {
        const usage below = usage_of_callees (*body);
        deepest.bytes = std::max (
            deepest.bytes, body->frame.bytes + body->margin + below.bytes
                               + (body->has_allowance ? comdat_body_allowance
                                                      : body->machine_bytes));
        deepest.is_unbounded |= body->frame.is_unbounded || below.is_unbounded;
      }
    else
      /* Link-time optimization has put it into another partition.  */
      deepest.is_unbounded = true;
  return *(caller.in_callees = deepest);
}

HOST_WIDE_INT
ledger::arguments_in_callees (const account &caller, std::set<unsigned> &seen)
{
  HOST_WIDE_INT most = 0;
  for (unsigned uid : caller.callees)
    if (const account *body = find (uid); body && seen.insert (uid).second)
      most = std::max (
          { most, body->argument_bytes, arguments_in_callees (*body, seen) });
  return most;
}

/* Copies of arguments are the one large thing that moves from a function's
   frame to a body's.  GCC would have warned of them, so that warning stays.  */
void
ledger::warn_of_moved_arguments ()
{
  for (const account &own : m_accounts)
    {
      std::set<unsigned> seen;
      const HOST_WIDE_INT bytes
          = own.frame.bytes
            + std::max<HOST_WIDE_INT> (
                arguments_in_callees (own, seen) - own.argument_bytes, 0);
      if (own.location != UNKNOWN_LOCATION && !own.frame.is_unbounded
          && own.frame.bytes <= warn_stack_usage && bytes > warn_stack_usage)
        warning_at (own.location, OPT_Wstack_usage_,
                    "stack usage might be %ld bytes", long (bytes));
    }
}

/* LINE reads NAME, BYTES and KIND, with tabs between.  */
void
ledger::amend_usage_line (account &own, std::string &line)
{
  if (line.empty ())
    return;
  const usage below = usage_of_callees (own);
  const size_t kind = line.rfind ('\t');
  if (below.is_unbounded)
    line.replace (kind, line.npos, "\tdynamic\n");
  raise_figure (line, line.rfind ('\t', kind - 1) + 1,
                own.machine_bytes + below.bytes);
}

/* A node's label has a line "N bytes (KIND)", with "\n" spelled out.  */
void
amend_graph_node (account &own, std::string &node)
{
  if (const size_t unit = node.find (" bytes ("); unit != node.npos)
    raise_figure (node, node.rfind ("\\n", unit) + 2, own.machine_bytes);
}

/* Gives AMEND each function's part of REPORT, which begins at its OFFSET.  */
void
ledger::write_report (
    held_output &report, size_t account::*offset,
    const std::function<void (account &, std::string &)> &amend)
{
  FILE *const out = report.release ();
  const std::string_view text = report.text ();
  const auto start_of = [&] (size_t i) {
    return i < m_accounts.size () ? m_accounts[i].*offset : text.size ();
  };
  fwrite (text.data (), 1, start_of (0), out);
  for (size_t i = 0; i < m_accounts.size (); i++)
    {
      std::string part (
          text.substr (start_of (i), start_of (i + 1) - start_of (i)));
      amend (m_accounts[i], part);
      fwrite (part.data (), 1, part.size (), out);
    }
}

void
ledger::write_reports ()
{
  if (m_usage)
    write_report (*m_usage, &account::usage_offset,
                  [&] (account &own, std::string &line) {
                    amend_usage_line (own, line);
                  });
  if (m_graph)
    write_report (*m_graph, &account::graph_offset, amend_graph_node);
}

/* GCC's callbacks reach the ledger only so.  It exists while there are figures
   to amend.  It is left alone after an error: GCC then closes the streams.  */
ledger *unit_ledger;

/* The user's limits, while a body is compiled without them.  */
std::optional<HOST_WIDE_INT> lifted_usage_limit, lifted_frame_limit;

/* Lifts LIMIT for the pass that checks it, if IS_CHECKED, and otherwise puts it
   back from KEPT.  A body may save more registers than any of its users did,
   and its author could do nothing about a warning.  */
void
spare_body (HOST_WIDE_INT &limit, std::optional<HOST_WIDE_INT> &kept,
            bool is_checked)
{
  if (kept)
    limit = *std::exchange (kept, std::nullopt);
  if (is_checked && is_gimple_body (current_function_decl))
    kept = std::exchange (limit, HOST_WIDE_INT_MAX);
}

void
before_pass (void *event, void *)
{
  const std::string_view name = static_cast<opt_pass *> (event)->name;
  spare_body (warn_stack_usage, lifted_usage_limit, name == "pro_and_epilogue");
  spare_body (warn_frame_larger_than_size, lifted_frame_limit, name == "final");
  if (!flag_stack_usage_info && !callgraph_info_file)
    return;
  if (name == "expand")
    {
      if (!unit_ledger)
        unit_ledger = new ledger;
      unit_ledger->open_account ();
    }
  else if (name == "alignments" && unit_ledger)
    unit_ledger->note_frame ();
}

void
finish_unit (void *, void *)
{
  if (!unit_ledger)
    return;
  unit_ledger->write_reports ();
  if (warn_stack_usage < HOST_WIDE_INT_MAX)
    unit_ledger->warn_of_moved_arguments ();
  delete std::exchange (unit_ledger, nullptr);
}

} // namespace

bool
has_stack_allowance (tree fndecl)
{
  return is_gimple_body (fndecl) && DECL_ONE_ONLY (fndecl);
}

void
add_stack_usage (tree fndecl, int bytes)
{
  if (account *own
      = unit_ledger ? unit_ledger->find (DECL_UID (fndecl)) : nullptr)
    own->machine_bytes += bytes;
}

void
register_stack_usage_callbacks ()
{
  register_callback (plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
  register_callback (plugin_name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
}

} // namespace peepx::sharing
