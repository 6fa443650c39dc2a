#include "loops/generate/threads/team.h"

#include "loops/generate/function/intrinsics.h"
#include "loops/generate/memory/pool.h"
#include "loops/generate/threads/float-state.h"

namespace peepx::loops
{
namespace
{

/* Values that a function lays out on its stack, for the threads of a team.  */
class shared_data
{
public:
  /* Returns the number of the field that will hold VALUE.  */
  unsigned add (tree value)
  {
    tree type = TREE_TYPE (value);
    m_alignment = std::max (m_alignment, TYPE_ALIGN_UNIT (type));
    m_bytes = ROUND_UP (m_bytes, TYPE_ALIGN_UNIT (type));
    m_fields.emplace_back (value, m_bytes);
    m_bytes += int_size_in_bytes (type);
    return m_fields.size () - 1;
  }

  /* Returns the address of the first field.  */
  tree write (function_builder &out) const
  {
    tree start = out.stack_buffer (m_bytes, m_alignment);
    for (unsigned at = 0; at < m_fields.size (); at++)
      out.store (field (start, at), m_fields[at].first);
    return start;
  }

  /* A reference to field AT, and its address, in the data at START.  */
  tree field (tree start, unsigned at) const
  {
    return buffer_memory (start, TREE_TYPE (m_fields[at].first),
                          m_fields[at].second);
  }

  tree address (function_builder &out, tree start, unsigned at) const
  {
    return out.offset (start, size_int (m_fields[at].second));
  }

private:
  /* Each value, and its offset.  */
  std::vector<std::pair<tree, unsigned>> m_fields;
  unsigned m_bytes = 0, m_alignment = 1;
};

/* Has the threads that get a slot take shares from the counter at NEXT_SHARE
   until none is left.  The first has the caller's, CALLERS_SLOT, so all shares
   are done however few slots are free.  */
void
share_among_slots (function_builder &out, team_member place, tree callers_slot,
                   tree next_share,
                   const std::function<void (tree, team_member)> &work)
{
  tree is_first = out.compare (EQ_EXPR, place.number, index_constant (0));
  tree held = out.fold (COND_EXPR, ptr_type_node, is_first, callers_slot,
                        null_pointer_node);
  tree last = out.difference (place.team_size, index_constant (1));
  with_slot (out, held, [&] (tree slot) {
    out.repeat (loop_kind::brief, last, [&] {
      tree share = out.convert (
          index_type (), atomic (out, BUILT_IN_ATOMIC_FETCH_ADD_4, next_share,
                                 integer_one_node, MEMMODEL_RELAXED));
      out.branch (out.compare (LE_EXPR, share, last), [&] {
        work (slot, { share, place.team_size });
      });
      return share;
    });
  });
}

} // namespace

void
run_on_threads (
    function_context &context, tree is_worth_a_team, bool needs_buffers,
    const std::function<void (function_context &, team_member)> &body)
{
  /* The fields start with VALUES, and the floating-point state follows.  */
  bindings shared = context.snapshot ();
  const std::vector<tree *> values = shared.to_pass ();
  const float_state callers_state = read_float_state (context.out);
  shared_data sent;
  for (tree *value : values)
    sent.add (*value);
  for (tree value : callers_state)
    sent.add (value);
  tree zero = build_zero_cst (unsigned_type_node);
  const unsigned exceptions = sent.add (zero), next_share = sent.add (zero);
  const unsigned slot
      = sent.add (context.slot ? context.slot : null_pointer_node);
  tree start = sent.write (context.out);

  /* From here to `finish', statements go into the threads' function.  */
  function_builder out ("thread", void_type_node, { ptr_type_node },
                        context.trees.location);
  tree received = out.parameter (0);
  auto receive
      = [&] (unsigned at) { return out.assign (sent.field (received, at)); };
  const team_member place = identify_member (out);
  const float_state own_state = read_float_state (out);
  float_state wanted;
  for (unsigned at = 0; at < callers_state.size (); at++)
    wanted.push_back (receive (values.size () + at));
  write_float_state (out, wanted);
  for (unsigned at = 0; at < values.size (); at++)
    *values[at] = receive (at);

  auto work = [&] (tree own_slot, team_member member) {
    function_context worker (context.model, context.trees, context.schedule,
                             out, shared, own_slot, context.thread_functions);
    body (worker, member);
  };
  if (needs_buffers && context.slot)
    share_among_slots (out, place, receive (slot),
                       sent.address (out, received, next_share), work);
  else
    work (NULL_TREE, place);
  if (tree raised = raised_exceptions (out))
    atomic (out, BUILT_IN_ATOMIC_FETCH_OR_4,
            sent.address (out, received, exceptions), raised, MEMMODEL_RELAXED);
  /* libgomp may use the thread for the program's own regions next.  */
  write_float_state (out, own_state);
  context.thread_functions.push_back (out.finish ());

  start_team (context.out, context.trees.location,
              context.thread_functions.back (), start, is_worth_a_team);
  add_exceptions (context.out,
                  context.out.assign (sent.field (start, exceptions)));
}

} // namespace peepx::loops
