#include "loops/generate/threads.h"

#include "loops/generate/buffers.h"
#include "loops/generate/float-state.h"

namespace peepx::loops
{
namespace
{

/* Calls NAME, which the program may not have declared.  */
tree
call_library (function_builder &out, const char *name, tree result,
              const std::vector<tree> &arguments)
{
  std::vector<tree> types;
  auto_vec<tree> values;
  for (tree argument : arguments)
    {
      tree type = TREE_TYPE (argument);
      types.push_back (POINTER_TYPE_P (type) ? ptr_type_node : type);
      values.safe_push (argument);
    }
  tree type = build_function_type_array (result, types.size (), types.data ());
  cgraph_node *callee = cgraph_node::get_for_asmname (get_identifier (name));
  if (!callee)
    callee = cgraph_node::get_create (build_fn_decl (name, type));
  gcall *call = gimple_build_call_vec (callee->decl, values);
  gimple_call_set_fntype (call, type);
  return out.call (call, VOID_TYPE_P (result) ? NULL_TREE : result);
}

/* The address of errno, or null if the C library is not known.  */
tree
find_errno ([[maybe_unused]] function_builder &out)
{
#if defined OPTION_GLIBC && defined OPTION_MUSL
  if (OPTION_GLIBC || OPTION_MUSL)
    return call_library (out, "__errno_location", ptr_type_node, {});
#endif
  return NULL_TREE;
}

/* Programs built without -fopenmp often define omp_get_thread_num and its kin
   as stubs.  So a thread learns its place from its share of a long loop.  */
team_member
find_place (function_builder &out)
{
  constexpr int iterations = 1 << 30;
  tree type = long_integer_type_node;
  auto number = [&] (int value) { return build_int_cst (type, value); };
  tree start
      = out.stack_buffer (2 * int_size_in_bytes (type), TYPE_ALIGN_UNIT (type));
  tree end = out.offset (start, TYPE_SIZE_UNIT (type));
  call_library (
      out, "GOMP_loop_static_start", boolean_type_node,
      { number (0), number (iterations), number (1), number (0), start, end });
  call_library (out, "GOMP_loop_end_nowait", void_type_node, {});
  auto load = [&] (tree at) {
    return out.convert (index_type (), out.read (buffer_memory (at, type)));
  };
  auto compute = [&] (tree_code code, tree a, tree b) {
    return out.compute (code, index_type (), a, b);
  };
  tree first = load (start), share = compute (MINUS_EXPR, load (end), first);
  auto in_shares = [&] (tree count) {
    tree half = compute (RSHIFT_EXPR, share, index_constant (1));
    return compute (TRUNC_DIV_EXPR, compute (PLUS_EXPR, count, half), share);
  };
  return { in_shares (first), in_shares (index_constant (iterations)) };
}

tree
process_id (function_builder &out)
{
  return call_library (out, "getpid", integer_type_node, {});
}

/* A variable that holds the id of the process that loaded this unit.  Its
   constructor runs before any of the user's.  */
tree
first_process_id (location_t where)
{
  tree name = get_identifier ("peepx.first_process");
  if (varpool_node *known = varpool_node::get_for_asmname (name))
    return known->decl;
  tree decl = build_decl (BUILTINS_LOCATION, VAR_DECL, name, integer_type_node);
  SET_DECL_ASSEMBLER_NAME (decl, name);
  TREE_STATIC (decl) = DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  varpool_node::finalize_decl (decl);

  function_builder out ("start", void_type_node, {}, where);
  out.write (decl, process_id (out));
  tree constructor = out.finish ();
  DECL_STATIC_CONSTRUCTOR (constructor) = 1;
  decl_init_priority_insert (constructor, MAX_RESERVED_INIT_PRIORITY);
  add_function (constructor);
  return decl;
}

/* The size of team to ask for, where 0 means the default.  The child of a fork
   has none of the threads that libgomp keeps, whoever started them, and would
   wait for them for ever.  A team of one does not.  */
tree
team_size (frame &here, tree is_worth_a_team)
{
  function_builder &out = here.out;
  tree size = out.variable (unsigned_type_node);
  out.write (size, build_one_cst (unsigned_type_node));
  out.branch (is_worth_a_team, [&] {
    tree first = out.read (first_process_id (here.trees.location));
    tree is_child = here.compare (NE_EXPR, process_id (out), first);
    out.write (size, out.convert (unsigned_type_node, is_child));
  });
  return out.read (size);
}

/* Values that a function lays out on its stack, for the threads of a team.  */
class message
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

  /* Returns the address of the message.  */
  tree write (function_builder &out) const
  {
    tree start = out.stack_buffer (m_bytes, m_alignment);
    for (unsigned at = 0; at < m_fields.size (); at++)
      out.write (field (start, at), m_fields[at].first);
    return start;
  }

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
  tree is_first = out.compute (EQ_EXPR, boolean_type_node, place.number,
                               index_constant (0));
  tree held = out.compute (COND_EXPR, ptr_type_node, is_first, callers_slot,
                           null_pointer_node);
  tree last = out.compute (MINUS_EXPR, index_type (), place.team_size,
                           index_constant (1));
  with_slot (out, held, [&] (tree slot) {
    out.repeat (loop_kind::brief, last, [&] {
      tree share = out.convert (
          index_type (), out.atomic (BUILT_IN_ATOMIC_FETCH_ADD_4, next_share,
                                     integer_one_node, MEMMODEL_RELAXED));
      out.branch (out.compute (LE_EXPR, boolean_type_node, share, last), [&] {
        work (slot, { share, place.team_size });
      });
      return share;
    });
  });
}

/* Runs ENTRY with the argument START on a team.  */
void
start_team (frame &here, tree entry, tree start, tree is_worth_a_team)
{
  function_builder &out = here.out;
  tree threads = team_size (here, is_worth_a_team);
  /* The system calls with which libgomp waits for the team may set errno.  */
  tree error = find_errno (out);
  tree saved
      = error ? out.read (buffer_memory (error, integer_type_node)) : NULL_TREE;
  call_library (out, "GOMP_parallel", void_type_node,
                { build_fold_addr_expr (entry), start, threads,
                  build_zero_cst (unsigned_type_node) });
  if (error)
    out.write (buffer_memory (error, integer_type_node), saved);
}

} // namespace

void
run_on_threads (frame &here, tree is_worth_a_team, bool needs_buffers,
                const std::function<void (frame &, team_member)> &body)
{
  bindings shared = here.snapshot ();
  const std::vector<tree *> values = shared.to_pass ();
  const float_state callers_state = read_float_state (here.out);
  message sent;
  for (tree *value : values)
    sent.add (*value);
  for (tree value : callers_state)
    sent.add (value);
  tree zero = build_zero_cst (unsigned_type_node);
  const unsigned exceptions = sent.add (zero), next_share = sent.add (zero);
  const unsigned slot = sent.add (here.slot ? here.slot : null_pointer_node);
  tree start = sent.write (here.out);

  function_builder out ("thread", void_type_node, { ptr_type_node },
                        here.trees.location);
  tree received = out.parameter (0);
  auto receive
      = [&] (unsigned at) { return out.read (sent.field (received, at)); };
  const team_member place = find_place (out);
  const float_state own_state = read_float_state (out);
  float_state wanted;
  for (unsigned at = 0; at < callers_state.size (); at++)
    wanted.push_back (receive (values.size () + at));
  write_float_state (out, wanted);
  for (unsigned at = 0; at < values.size (); at++)
    *values[at] = receive (at);

  auto work = [&] (tree own_slot, team_member member) {
    frame worker (here.model, here.trees, here.schedule, out, shared, own_slot,
                  here.thread_functions);
    body (worker, member);
  };
  if (needs_buffers && here.slot)
    share_among_slots (out, place, receive (slot),
                       sent.address (out, received, next_share), work);
  else
    work (NULL_TREE, place);
  if (tree raised = raised_exceptions (out))
    out.atomic (BUILT_IN_ATOMIC_FETCH_OR_4,
                sent.address (out, received, exceptions), raised,
                MEMMODEL_RELAXED);
  write_float_state (out, own_state);
  here.thread_functions.push_back (out.finish ());

  start_team (here, here.thread_functions.back (), start, is_worth_a_team);
  add_exceptions (here.out, here.out.read (sent.field (start, exceptions)));
}

} // namespace peepx::loops
