/* What an overlay would save.  The weights of the target price its statements;
   this adds what a call brings with it.  */

#include "support/gcc.h"

#include "outline/gimple/overlay.h"
#include "outline/gimple/runs.h"
#include "support/options.h"

namespace peepx::outline
{
namespace
{

/* Estimates that look best are those that err most in a body's favour.  These
   margins, set by measuring the corpus, make up for that.  */
constexpr cost body_margin = 30;
constexpr cost site_margin = 10;

/* The percentage of a copy's bytes that the machine outliner would leave: of
   straight code, and of code with branches.  */
constexpr cost left_of_plain_copy = 72;
constexpr cost left_of_other_copy = 93;

/* The same for inlining, the optimizers and the late outliner together.  */
constexpr cost left_of_early_copy = 55;

constexpr unsigned min_run = 4;

} // namespace

bool
overlay::ends_in_tail_call () const
{
  return m_code[m_leader + length () - 1].is_call && m_plan.exits.size () == 1
         && (m_plan.outputs.empty () || m_plan.outputs[0] == length () - 1);
}

cost
overlay::frame_cost (const result_layout &results) const
{
  const bool has_record = results.types.size () > results.returned;
  const unsigned pointers = m_last_call ? has_record + (m_row_bytes > 0) : 0;
  /* The copies kept their results over calls too, and results share
     registers.  */
  const unsigned results_saved = std::min (m_saved_result_count, 4u);
  return (m_calls > ends_in_tail_call ()) * weight (item::frame)
         + (2 * (m_saved_parameter_count + pointers) + results_saved)
               * weight (item::saved_register) / 2;
}

cost
overlay::body_cost (const result_layout &results) const
{
  cost sum = m_body_size + frame_cost (results)
             + (results.types.size () - results.returned) * weight (item::store)
             + !ends_in_tail_call () * weight (item::function);
  if (results.has_selector)
    sum += 2 * weight (item::move_small) + weight (item::jump);
  if (results.returned == 2)
    sum += 2 * weight (item::move_name);
  if (m_costs.unwinds_always || m_plan.may_throw)
    sum += m_costs.unwind_entry * one_byte;
  return sum
         + m_listed_addresses.size () * one_byte
               * m_code.owner (m_leader).addresses.address_bytes;
}

/* What each call costs besides its arguments.  */
cost
overlay::call_cost (const result_layout &results) const
{
  cost sum = weight (item::call) + results.returned * weight (item::call_result)
             + results.has_selector * weight (item::branch);
  if (results.returned == 2)
    sum += weight (item::move_name);
  if (const cost in_record = results.types.size () - results.returned)
    sum += weight (item::move_local)
           + in_record * (weight (item::load) + weight (item::at_local));
  if (m_plan.deferred_call)
    sum += m_code[m_leader + *m_plan.deferred_call].full_cost;
  if (m_row_bytes)
    sum += weight (item::move_global)
           + (m_passed_count >= m_costs.argument_registers)
                 * weight (item::stack_argument);
  return sum;
}

/* What a call costs the code around it, where there was none: about a third of
   the values that are live there have to move to saved registers.  */
cost
overlay::site_penalty (position start) const
{
  if (m_calls > 0)
    return 0;
  const entry &after = m_code[start + length ()];
  const unsigned live = std::min (
      { m_code[start].live_names, after.live_names, m_costs.saved_registers });
  const bool was_leaf = m_code.owner (start).calls == 0 && !after.is_return;
  return live * weight (item::saved_register) / 3
         + was_leaf * weight (item::frame);
}

/* Whether COPY and the one before it jump to one place, so that GCC will keep
   only one of their common ends.  */
bool
overlay::shares_its_end (unsigned copy) const
{
  auto destination = [&] (position start) {
    for (position at : { start + length () - 1, start + length () })
      if (m_code[at].kind == entry_kind::jump)
        return m_code.links_of (at)[0].to;
    return nowhere;
  };
  const position own = destination (m_plan.starts[copy]);
  return copy > 0 && own != nowhere
         && own == destination (m_plan.starts[copy - 1]);
}

/* What COPY will take if it is left to GCC.  */
cost
overlay::own_size (unsigned copy) const
{
  const cost size
      = m_copies[copy].size - (shares_its_end (copy) ? m_common_end : 0);
  const listed_function &owner = m_code.owner (m_plan.starts[copy]);
  return m_plan.continues_run[copy] || owner.node->get_fun ()->after_inlining
             ? size
             : size * left_of_early_copy / 100;
}

/* The same if it is left to the machine outliner too.  */
cost
overlay::size_without_body (unsigned copy) const
{
  const listed_function &owner = m_code.owner (m_plan.starts[copy]);
  if (m_plan.continues_run[copy] || !owner.is_outlined_again
      || !owner.node->get_fun ()->after_inlining)
    return own_size (copy);
  return own_size (copy)
         * (m_has_branch ? left_of_other_copy : left_of_plain_copy) / 100;
}

/* What takes the place of COPY, given the costs of a CALL and of the body's
   FRAME.  */
cost
overlay::site_cost (unsigned copy, cost call, cost frame) const
{
  const position start = m_plan.starts[copy];
  /* A function that keeps only the call needs no frame of its own.  */
  const listed_function &owner = m_code.owner (start);
  const bool is_whole
      = start == owner.first && m_code[start + length ()].is_return
        && !(m_plan.has_inner_call && owner.keeps_frame_pointer);
  return m_copies[copy].arguments + call
         + (is_whole ? -frame : site_penalty (start));
}

/* The row of COPY and, if it is the first of its function, the padding that the
   function's table needs on average.  */
cost
overlay::table_cost (unsigned copy) const
{
  const std::vector<position> &starts = m_plan.starts;
  const bool begins_table
      = m_row_bytes % m_costs.code_alignment
        && (copy == 0
            || m_code[starts[copy]].owner != m_code[starts[copy - 1]].owner);
  return m_row_bytes * one_byte
         + begins_table * m_costs.code_alignment * one_byte / 2;
}

cost
overlay::loop_cost () const
{
  return weight (item::move_global) + weight (item::use_global)
         + weight (item::address) + weight (item::branch)
         + (m_passed_count + 1) * weight (item::saved_register);
}

void
overlay::price ()
{
  const bool stress = options ().stress;
  const result_layout results (m_code, m_leader, m_plan.outputs,
                               m_plan.exits.size ());
  const bool has_record = results.types.size () > results.returned;
  m_plan.savings.clear ();
  for (position start : m_plan.starts)
    m_plan.savings.push_back (
        leaves_alike (start)
                && !(has_record && m_code.owner (start).would_gain_canary)
            ? 0
            : unfit);
  const unsigned runs = find_runs (m_code, m_plan, stress ? 2 : min_run);

  const cost call = call_cost (results) + site_margin;
  const cost frame = frame_cost (results);
  m_plan.body_cost
      = stress ? length () * one_byte
               : body_cost (results) + body_margin + runs * loop_cost ();
  for (size_t i = 0; i < m_copies.size (); i++)
    {
      cost &saving = m_plan.savings[i];
      if (saving == unfit)
        continue;
      if (stress)
        {
          saving = length () * one_byte + m_row_bytes % 2
                   + m_plan.continues_run[i];
          continue;
        }
      saving = size_without_body (i) - table_cost (i);
      /* The copies of a run stand or fall together.  */
      const bool begins_run
          = i + 1 < m_copies.size () && m_plan.continues_run[i + 1];
      if (!m_plan.continues_run[i] && begins_run)
        m_plan.body_cost += site_cost (i, call, frame);
      else if (!m_plan.continues_run[i])
        saving -= site_cost (i, call, frame);
      saving = saving * m_code.owner (m_plan.starts[i]).survival_percent / 100;
    }
}

std::vector<cost>
overlay::forecasts () const
{
  const result_layout results (m_code, m_leader, m_plan.outputs,
                               m_plan.exits.size ());
  const cost call = call_cost (results), frame = frame_cost (results);
  const cost share = body_cost (results) / cost (m_copies.size ());
  std::vector<cost> savings;
  for (size_t i = 0; i < m_copies.size (); i++)
    {
      savings.push_back (own_size (i) - share);
      if (!m_plan.continues_run[i])
        savings.back () -= site_cost (i, call, frame);
      else if (!m_plan.continues_run[i - 1])
        savings.back () -= loop_cost ();
    }
  return savings;
}

} // namespace peepx::outline
