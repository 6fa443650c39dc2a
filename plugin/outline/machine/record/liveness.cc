#include "outline/machine/record/liveness.h"

namespace peepx::machine
{
namespace
{

/* A function needs one sweep for each level of loops, and two more.  */
constexpr int max_sweeps = 30;

void
collect_labels (const_rtx x, std::unordered_set<const_rtx> &labels)
{
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, x, ALL)
    if (*part && GET_CODE (*part) == LABEL_REF)
      labels.insert (label_ref_label (*part));
}

/* The labels that control can reach other than by a plain branch: from a jump
   table, a computed goto or the unwinder.  */
std::unordered_set<const_rtx>
exposed_labels ()
{
  std::unordered_set<const_rtx> labels;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (LABEL_P (insn) && (LABEL_PRESERVE_P (insn) || LABEL_ALT_ENTRY_P (insn)))
      labels.insert (insn);
    else if (JUMP_TABLE_DATA_P (insn)
             || (NONDEBUG_INSN_P (insn) && !branch_target (insn)))
      collect_labels (PATTERN (insn), labels);
  for (unsigned i = 0; i < vec_safe_length (cfun->eh->lp_array); i++)
    if (const eh_landing_pad pad = (*cfun->eh->lp_array)[i])
      labels.insert (pad->landing_pad);
  for (unsigned i = 0; i < vec_safe_length (forced_labels); i++)
    labels.insert ((*forced_labels)[i]);
  return labels;
}

/* Finds where each jump of NODES goes.  */
void
connect (std::vector<flow_node> &nodes)
{
  const std::unordered_set<const_rtx> exposed = exposed_labels ();
  std::unordered_map<const rtx_insn *, size_t> places;
  for (size_t i = 0; i < nodes.size (); i++)
    if (LABEL_P (nodes[i].insn))
      {
        places[nodes[i].insn] = i;
        nodes[i].exposed = exposed.count (nodes[i].insn);
      }
  for (flow_node &node : nodes)
    if (const auto place = places.find (branch_target (node.insn));
        place != places.end ())
      node.target = place->second;
    else
      node.jumps_anywhere = JUMP_P (node.insn) && !returnjump_p (node.insn);
}

/* One backward pass over NODES.  An indirect jump may go to any exposed label,
   so all of those share one set.  Returns whether anything changed.  */
bool
sweep (std::vector<flow_node> &nodes, register_set &at_exposed_labels)
{
  bool changed = false;
  register_set live = 0;
  for (auto node = nodes.rbegin (); node != nodes.rend (); ++node)
    {
      if (!node->continues)
        live = 0;
      if (node->target)
        live |= nodes[*node->target].live;
      if (node->jumps_anywhere)
        live |= at_exposed_labels;
      live = (live & ~node->kills) | node->uses;
      if (node->exposed)
        at_exposed_labels |= live;
      changed |= live != std::exchange (node->live, live);
    }
  return changed;
}

} // namespace

void
compute_liveness (std::vector<flow_node> &nodes)
{
  connect (nodes);
  register_set at_exposed_labels = 0;
  for (int i = 0; i < max_sweeps; i++)
    if (!sweep (nodes, at_exposed_labels))
      return;
  /* Giving up costs only savings.  */
  for (flow_node &node : nodes)
    node.live = all_registers;
}

/* This is all registers that any function could return a value in, and so more
   than this one does.  */
register_set
result_registers (const back_end &machine)
{
  HARD_REG_SET results;
  CLEAR_HARD_REG_SET (results);
  diddle_return_value (
      [] (rtx reg, void *set) {
        add_to_hard_reg_set (static_cast<HARD_REG_SET *> (set), GET_MODE (reg),
                             REGNO (reg));
      },
      &results);
  /* __builtin_return gives back what the function's type does not tell.  */
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    if (targetm.calls.function_value_regno_p (regno))
      SET_HARD_REG_BIT (results, regno);
  return registers_in (results, machine);
}

/* Callers that were compiled after this function may keep values in any
   register that it did not touch, whatever the ABI says.  */
register_set
preserved_registers (const back_end &machine)
{
  HARD_REG_SET scratch = crtl->abi->full_reg_clobbers () & ~fixed_reg_set;
  /* A caller may reach even an interposable function through a local alias.  */
  if (decl_binds_to_current_def_p (current_function_decl)
      || cgraph_node::get (current_function_decl)->has_aliases_p ())
    scratch
        &= cgraph_node::rtl_info (current_function_decl)->function_used_regs;
  register_set available = registers_in (scratch, machine) | flags_register
                           | machine.veneer_clobbers;
  if (machine.link_register)
    available |= only (*machine.link_register);
  return ~available | high_registers | registers_in (global_reg_set, machine);
}

} // namespace peepx::machine
