#include "support/gcc.h"

#include "outline/gimple/price/price.h"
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

/* Millionths of their time, by function and loop.  */
using loop_times = std::map<std::pair<unsigned, unsigned>, uint64_t>;

class pricer
{
public:
  pricer (const listing &code, const measures &sizes, const plan &closed)
      : m_code (code), m_sizes (sizes), m_plan (closed),
        m_first (closed.starts[0]), m_costs (code.owner (m_first).costs),
        m_results (code, m_first, closed.outputs, closed.exits.size ())
  {
  }

  std::pair<std::vector<cost>, cost> savings_and_body () const;
  std::vector<cost> forecasts () const;

private:
  position length () const { return m_plan.length; }
  cost weight (item what) const { return m_costs.weights[unsigned (what)]; }
  bool ends_in_tail_call () const;
  cost frame_cost () const;
  cost body_cost () const;
  cost call_cost () const;
  cost site_penalty (position start) const;
  bool shares_its_end (unsigned copy) const;
  cost own_size (unsigned copy) const;
  cost size_without_body (unsigned copy) const;
  cost site_cost (unsigned copy, cost call, cost frame) const;
  cost table_cost (unsigned copy) const;
  cost loop_cost () const;
  cost stress_saving (unsigned copy) const;
  bool affords_call (unsigned copy, loop_times &spent) const;

  const listing &m_code;
  const measures &m_sizes;
  const plan &m_plan;
  const position m_first;
  const target_costs &m_costs;
  const result_layout m_results;
};

/* Such a body jumps to its last callee, and needs no return of its own.  */
bool
pricer::ends_in_tail_call () const
{
  return m_code[m_first + length () - 1].is_call && m_plan.exits.size () == 1
         && (m_plan.outputs.empty () || m_plan.outputs[0] == length () - 1);
}

/* A body that makes calls saves its return address, and a register for each
   value that it needs after one.  */
cost
pricer::frame_cost () const
{
  const unsigned pointers
      = m_sizes.last_call ? m_results.has_record () + (m_sizes.row_bytes > 0)
                          : 0;
  /* The copies kept their results over calls too, and results share
     registers.  */
  const unsigned results_saved = std::min (m_sizes.saved_results, 4u);
  return (m_sizes.calls > ends_in_tail_call ()) * weight (item::frame)
         + (2 * (m_sizes.saved_parameters + pointers) + results_saved)
               * weight (item::saved_register) / 2;
}

/* All that exists once: the statements, the frame, handing results back, unwind
   data, and the list of addresses.  */
cost
pricer::body_cost () const
{
  cost sum
      = m_sizes.body_size + frame_cost ()
        + (m_results.types.size () - m_results.returned) * weight (item::store)
        + !ends_in_tail_call () * weight (item::function);
  if (m_results.has_selector)
    sum += 2 * weight (item::move_small) + weight (item::jump);
  if (m_results.returned == 2)
    sum += 2 * weight (item::move_name);
  if (m_costs.unwinds_always || m_plan.may_throw)
    sum += m_costs.unwind_entry * one_byte;
  return sum
         + m_sizes.listed_addresses * one_byte
               * m_code.owner (m_first).addresses.address_bytes;
}

/* What each call costs besides its arguments.  */
cost
pricer::call_cost () const
{
  cost sum = weight (item::call)
             + m_results.returned * weight (item::call_result)
             + m_results.has_selector * weight (item::branch);
  if (m_results.returned == 2)
    sum += weight (item::move_name);
  if (const cost in_record = m_results.types.size () - m_results.returned)
    sum += weight (item::move_local)
           + in_record * (weight (item::load) + weight (item::at_local));
  if (m_plan.deferred_call)
    sum += m_code[m_first + *m_plan.deferred_call].full_cost;
  if (m_sizes.row_bytes)
    sum += weight (item::move_global)
           + (m_sizes.passed >= m_costs.argument_registers)
                 * weight (item::stack_argument);
  return sum;
}

/* What a call costs the code around it, where there was none: about a third of
   the values that are live there have to move to saved registers.  */
cost
pricer::site_penalty (position start) const
{
  if (m_sizes.calls > 0)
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
pricer::shares_its_end (unsigned copy) const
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
pricer::own_size (unsigned copy) const
{
  const cost size = m_sizes.copies[copy].size
                    - (shares_its_end (copy) ? m_sizes.common_end : 0);
  const listed_function &owner = m_code.owner (m_plan.starts[copy]);
  return m_plan.continues_run[copy] || owner.node->get_fun ()->after_inlining
             ? size
             : size * left_of_early_copy / 100;
}

/* The same if it is left to the machine outliner too.  */
cost
pricer::size_without_body (unsigned copy) const
{
  const listed_function &owner = m_code.owner (m_plan.starts[copy]);
  if (m_plan.continues_run[copy] || !owner.is_outlined_again
      || !owner.node->get_fun ()->after_inlining)
    return own_size (copy);
  return own_size (copy)
         * (m_sizes.has_branch ? left_of_other_copy : left_of_plain_copy) / 100;
}

/* What takes the place of COPY, given the costs of a CALL and of the body's
   FRAME.  */
cost
pricer::site_cost (unsigned copy, cost call, cost frame) const
{
  const position start = m_plan.starts[copy];
  /* A function that keeps only the call needs no frame of its own.  */
  const listed_function &owner = m_code.owner (start);
  const bool is_whole
      = start == owner.first && m_code[start + length ()].is_return
        && !(m_plan.has_inner_call && owner.keeps_frame_pointer);
  return m_sizes.copies[copy].arguments + call
         + (is_whole ? -frame : site_penalty (start));
}

/* The row of COPY and, if it is the first of its function, the padding that the
   function's table needs on average.  */
cost
pricer::table_cost (unsigned copy) const
{
  const std::vector<position> &starts = m_plan.starts;
  const bool begins_table
      = m_sizes.row_bytes % m_costs.code_alignment
        && (copy == 0
            || m_code[starts[copy]].owner != m_code[starts[copy - 1]].owner);
  return m_sizes.row_bytes * one_byte
         + begins_table * m_costs.code_alignment * one_byte / 2;
}

/* The first and the last row, a step and a branch; the cursor and the arguments
   then live over the call.  */
cost
pricer::loop_cost () const
{
  return weight (item::move_global) + weight (item::use_global)
         + weight (item::address) + weight (item::branch)
         + (m_sizes.passed + 1) * weight (item::saved_register);
}

/* Under `stress' every copy pays, so that tests reach every kind of plan.  The
   odd terms make tables and runs win now and then.  */
cost
pricer::stress_saving (unsigned copy) const
{
  return length () * one_byte + m_sizes.row_bytes % 2
         + m_plan.continues_run[copy];
}

/* Whether the loop round COPY has time for a call, on top of what is SPENT.  */
bool
pricer::affords_call (unsigned copy, loop_times &spent) const
{
  const entry &first = m_code[m_plan.starts[copy]];
  const sharing::block_shares &shares
      = m_code.functions[first.owner].time_shares;
  const auto share = shares.find (first.block);
  if (share == shares.end ())
    return true;
  /* The call and the return, a frame, and a move for each value.  */
  const unsigned instructions = 2 + (m_sizes.calls > 0 ? 4 : 0)
                                + m_plan.parameters.size ()
                                + 2 * m_results.types.size ();
  uint64_t &sum = spent[{ first.owner, share->second.loop }];
  const uint64_t more = uint64_t (instructions) * share->second.millionths;
  if (sum + more > sharing::time_allowed ())
    return false;
  sum += more;
  return true;
}

std::pair<std::vector<cost>, cost>
pricer::savings_and_body () const
{
  const bool stress = options ().stress;
  const cost call = call_cost () + site_margin, frame = frame_cost ();
  cost body = stress ? length () * one_byte
                     : body_cost () + body_margin + m_sizes.runs * loop_cost ();
  std::vector<cost> savings (m_sizes.copies.size ());
  loop_times spent;
  for (size_t i = 0; i < savings.size (); i++)
    {
      if (!m_plan.fits[i] || !affords_call (i, spent))
        continue;
      if (stress)
        {
          savings[i] = stress_saving (i);
          continue;
        }
      cost saving = size_without_body (i) - table_cost (i);
      /* The copies of a run stand or fall together, so their one call counts as
         part of the body.  */
      const bool begins_run
          = i + 1 < savings.size () && m_plan.continues_run[i + 1];
      if (!m_plan.continues_run[i] && begins_run)
        body += site_cost (i, call, frame);
      else if (!m_plan.continues_run[i])
        saving -= site_cost (i, call, frame);
      savings[i]
          = saving * m_code.owner (m_plan.starts[i]).survival_percent / 100;
    }
  return { std::move (savings), body };
}

std::vector<cost>
pricer::forecasts () const
{
  const cost call = call_cost (), frame = frame_cost ();
  const cost share = body_cost () / cost (m_sizes.copies.size ());
  std::vector<cost> savings;
  for (size_t i = 0; i < m_sizes.copies.size (); i++)
    {
      savings.push_back (own_size (i) - share);
      if (!m_plan.continues_run[i])
        savings.back () -= site_cost (i, call, frame);
      else if (!m_plan.continues_run[i - 1])
        savings.back () -= loop_cost ();
    }
  return savings;
}

} // namespace

void
set_price (const listing &code, const measures &sizes, plan &closed)
{
  std::tie (closed.savings, closed.body_cost)
      = pricer (code, sizes, closed).savings_and_body ();
}

std::vector<cost>
forecast (const listing &code, const measures &sizes, const plan &closed)
{
  return pricer (code, sizes, closed).forecasts ();
}

} // namespace peepx::outline
