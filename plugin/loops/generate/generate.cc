#include "loops/generate/generate.h"

#include "loops/generate/buffers.h"
#include "loops/generate/threads.h"
#include "loops/generate/tile.h"
#include "loops/target.h"
#include "support/remarks.h"

namespace peepx::loops
{
namespace
{

class step_writer
{
public:
  explicit step_writer (frame &here) : m_here (here), m_out (here.out) {}

  void write (const code &steps);
  void operator() (const run_step &run);
  void operator() (const branch_step &branch);
  void operator() (const loop_step &loop);
  void operator() (const strips_step &strips);
  void operator() (const reserve_step &reserve);
  void operator() (const new_panel_step &which);
  void operator() (const register_tile_step &tile);

private:
  tree &value (symbol name) { return m_here.known.symbols[name]; }
  tree divide_up (tree dividend, tree divisor);
  void bind_coordinates (const run_step &run);
  tree steps_to_alignment (const cell &place, tree trips);
  void write_vector_loop (const loop_step &loop, const run_step &run, tree low,
                          tree high);
  void write_loop (const loop_step &loop, team_member member);
  void write_strips (const strips_step &strips, team_member member);
  void write_rest (const register_tile_step &tile, tree first, tree last);
  tree write_kernel (const register_tile_step &tile, unsigned number,
                     tree first, tree last);

  frame &m_here;
  function_builder &m_out;
  tree m_panel_contents = NULL_TREE;
};

/* Whether RUN finds PLACE at one address for all values of COUNTER.  */
bool
stays_put (const cell &place, const run_step &run, symbol counter)
{
  for (symbol d = 0; d < run.coordinates.size (); d++)
    for (const index_expr &subscript : place.subscripts)
      if (subscript.mentions (d) && run.coordinates[d].mentions (counter))
        return false;
  return place.where != cell::place::variable;
}

/* Visits STEPS and all the steps inside them.  */
void
each_step (const code &steps, const std::function<void (const step &)> &visit)
{
  for (const step &one : steps)
    {
      visit (one);
      if (auto *branch = std::get_if<branch_step> (&one.action))
        {
          each_step (branch->then, visit);
          each_step (branch->otherwise, visit);
        }
      else if (auto *loop = std::get_if<loop_step> (&one.action))
        each_step (loop->body, visit);
      else if (auto *strips = std::get_if<strips_step> (&one.action))
        each_step (strips->body, visit);
    }
}

/* Whether STEPS pack operands or expand a temporary.  */
bool
needs_buffers (const code &steps)
{
  bool found = false;
  each_step (steps, [&] (const step &one) {
    found |= std::holds_alternative<reserve_step> (one.action)
             || std::holds_alternative<new_panel_step> (one.action);
  });
  return found;
}

/* The bytes of the vectors that GCC could keep all the operands of STEPS in. */
unsigned
operand_bytes (const scop_trees &trees, const code &steps)
{
  std::set<const assignment *> all;
  each_step (steps, [&] (const step &one) {
    if (auto *run = std::get_if<run_step> (&one.action))
      all.insert (run->what.get ());
    else if (auto *tile = std::get_if<register_tile_step> (&one.action))
      for (const kernel &each : tile->kernels)
        all.insert (each.what.get ());
  });
  unsigned bytes = 0;
  for (const assignment *what : all)
    for (const node &one : what->nodes)
      if (one.operands.empty ())
        {
          const std::vector<unsigned> widths
              = vector_widths (trees.type_of (one));
          bytes += int_size_in_bytes (trees.type_of (one))
                   * (widths.empty () ? 1 : widths.front ());
        }
  return bytes;
}

/* The lanes to which the vectorizer should keep in LOOP, or 0 for any number.
   Each operand that stays the same is spread over a vector before the loop, and
   the 49 weights of a filter would fill the stack with wide ones.  */
unsigned
most_lanes (const scop &scop, const scop_trees &trees, const loop_step &loop)
{
  long spread = 0;
  tree element = NULL_TREE;
  each_step (loop.body, [&] (const step &inner) {
    const auto *run = std::get_if<run_step> (&inner.action);
    if (!run)
      return;
    const assignment &what = *run->what;
    element = trees.element_of (scop.arrays[what.write.array]);
    for (const node &one : what.nodes)
      spread += one.kind == node_kind::read
                    ? stays_put (what.reads[one.index], *run, loop.counter)
                    : one.kind == node_kind::invariant;
  });
  if (!element || loop.kind != loop_kind::independent)
    return 0;
  const std::vector<unsigned> widths = vector_widths (element);
  for (unsigned width : widths)
    {
      tree vector = lanes_type (element, width, element);
      const long spilled = spread - register_count (vector) / 2;
      if (spilled * int_size_in_bytes (vector) <= stack_allowance () / 2
          || width == widths.back ())
        return width == widths.front () ? 0 : width;
    }
  return 0;
}

team_member
alone ()
{
  return { index_constant (0), index_constant (1) };
}

void
step_writer::write (const code &steps)
{
  /* What a block binds does not dominate the code after it.  */
  bindings outside = m_here.known;
  for (const step &one : steps)
    std::visit (*this, one.action);
  m_here.known = std::move (outside);
}

void
step_writer::bind_coordinates (const run_step &run)
{
  for (unsigned d = 0; d < run.coordinates.size (); d++)
    value (d) = m_here.index (run.coordinates[d]);
}

void
step_writer::operator() (const run_step &run)
{
  bind_coordinates (run);
  m_here.run (*run.what);
}

void
step_writer::operator() (const branch_step &branch)
{
  m_out.branch (
      m_here.condition (branch.condition), [&] { write (branch.then); },
      [&] { write (branch.otherwise); });
}

/* For a positive DIVISOR; at least 1.  */
tree
step_writer::divide_up (tree dividend, tree divisor)
{
  tree less = m_here.arithmetic (MAX_EXPR, m_here.add (dividend, -1),
                                 index_constant (0));
  return m_here.add (m_here.arithmetic (TRUNC_DIV_EXPR, less, divisor), 1);
}

/* How many scalar iterations bring PLACE to a vector's boundary, so that no
   store straddles two cache lines; 0 unless there are enough TRIPS to repay
   them.  */
tree
step_writer::steps_to_alignment (const cell &place, tree trips)
{
  tree element = m_here.trees.element_of (m_here.model.arrays[place.array]);
  std::vector<unsigned> widths = vector_widths (element);
  if (widths.empty ())
    return index_constant (0);
  tree cells = m_out.compute (TRUNC_DIV_EXPR, sizetype,
                              m_out.convert (sizetype, m_here.address (place)),
                              TYPE_SIZE_UNIT (element));
  tree gap = m_out.compute (BIT_AND_EXPR, sizetype,
                            m_out.compute (NEGATE_EXPR, sizetype, cells),
                            size_int (widths.front () - 1));
  return m_out.compute (
      COND_EXPR, index_type (),
      m_here.compare (GE_EXPR, trips,
                      index_constant (8 * widths.front () * widths.front ())),
      m_out.convert (index_type (), gap), index_constant (0));
}

/* Reads that the loop does not move are done before it: the vectorizer cannot
   always tell that it may do so.  */
void
step_writer::write_vector_loop (const loop_step &loop, const run_step &run,
                                tree low, tree high)
{
  const assignment &what = *run.what;
  std::vector<tree> given (what.reads.size ());
  auto hoist = [&] {
    value (loop.counter) = low;
    bind_coordinates (run);
    std::size_t safe = what.guard ? *what.guard + 1 : what.nodes.size ();
    for (std::size_t n = 0; n < safe; n++)
      if (const node &one = what.nodes[n];
          one.kind == node_kind::read
          && stays_put (what.reads[one.index], run, loop.counter))
        given[one.index] = m_here.load (what.reads[one.index]);
  };
  auto each = [&] (tree counter) {
    value (loop.counter) = counter;
    bind_coordinates (run);
    m_here.run (what, given);
  };
  tree element
      = m_here.trees.element_of (m_here.model.arrays[what.write.array]);
  /* Among many loads, one store is not worth scalar iterations.  */
  if (loop.has_adjacent_stores && what.reads.size () <= 12)
    {
      value (loop.counter) = low;
      bind_coordinates (run);
      tree aligned = m_here.add (
          low, steps_to_alignment (what.write, m_here.subtract (high, low)));
      m_out.count (low, m_here.add (aligned, -1), index_constant (1),
                   loop_kind::brief, each);
      low = aligned;
    }
  const unsigned lanes = most_lanes (m_here.model, m_here.trees, loop);
  m_out.count (low, high, index_constant (loop.stride), loop.kind, each, hoist,
               lanes ? lanes : lanes_beyond_preference (element));
}

/* Each thread takes one run of adjacent iterations.  */
void
step_writer::write_loop (const loop_step &loop, team_member member)
{
  tree low = m_here.index (loop.low), high = m_here.index (loop.high);
  if (loop.uses_threads)
    {
      tree share = divide_up (m_here.add (m_here.subtract (high, low), 1),
                              member.team_size);
      low = m_here.add (low,
                        m_here.arithmetic (MULT_EXPR, share, member.number));
      high = m_here.arithmetic (MIN_EXPR, high,
                                m_here.add (m_here.add (low, share), -1));
    }
  const run_step *only
      = loop.kind == loop_kind::independent && loop.body.size () == 1
            ? std::get_if<run_step> (&loop.body.front ().action)
            : nullptr;
  if (only)
    write_vector_loop (loop, *only, low, high);
  else
    m_out.count (
        low, high, index_constant (loop.stride), loop.kind,
        [&] (tree counter) {
          value (loop.counter) = counter;
          write (loop.body);
        },
        {}, most_lanes (m_here.model, m_here.trees, loop));
  value (loop.counter) = NULL_TREE;
}

void
step_writer::operator() (const loop_step &loop)
{
  if (!loop.uses_threads)
    return write_loop (loop, alone ());
  run_on_threads (m_here, m_here.condition (*loop.uses_threads),
                  needs_buffers (loop.body),
                  [&] (frame &worker, team_member member) {
                    step_writer (worker).write_loop (loop, member);
                  });
}

/* Threads take the strips in turn.  */
void
step_writer::write_strips (const strips_step &strips, team_member member)
{
  auto times
      = [&] (tree a, tree b) { return m_here.arithmetic (MULT_EXPR, a, b); };
  auto multiple_above
      = [&] (tree a, tree unit) { return times (divide_up (a, unit), unit); };
  tree low = m_here.index (strips.low), high = m_here.index (strips.high);
  tree size = m_here.arithmetic (TRUNC_DIV_EXPR, index_constant (strips.size),
                                 m_here.index (strips.weight));
  if (const auto &rows = strips.crowding)
    {
      tree skew
          = m_out.compute (BIT_AND_EXPR, sizetype,
                           m_here.known.strides[rows->array][rows->dimension],
                           size_int (crowded_pitch - 1));
      size = m_out.compute (COND_EXPR, index_type (),
                            m_here.compare (EQ_EXPR, skew, size_zero_node),
                            index_constant (rows->size), size);
    }
  if (strips.grain)
    {
      tree extent = m_here.add (m_here.subtract (high, low), 1);
      tree count = multiple_above (divide_up (extent, size), member.team_size);
      size = multiple_above (divide_up (extent, count),
                             index_constant (strips.grain));
    }
  m_out.count (m_here.add (low, times (size, member.number)), high,
               times (size, member.team_size), loop_kind::plain,
               [&] (tree first) {
                 value (strips.strip.first) = first;
                 value (strips.strip.last) = m_here.arithmetic (
                     MIN_EXPR, m_here.add (first, m_here.add (size, -1)), high);
                 write (strips.body);
               });
  value (strips.strip.first) = value (strips.strip.last) = NULL_TREE;
}

void
step_writer::operator() (const strips_step &strips)
{
  if (!strips.uses_threads)
    return write_strips (strips, alone ());
  run_on_threads (m_here, m_here.condition (*strips.uses_threads),
                  needs_buffers (strips.body),
                  [&] (frame &worker, team_member member) {
                    step_writer (worker).write_strips (strips, member);
                  });
}

void
step_writer::operator() (const reserve_step &reserve)
{
  m_here.known.bases[reserve.array]
      = m_out.offset (m_here.scratch (), size_int (reserve.offset));
}

void
step_writer::operator() (const new_panel_step &which)
{
  if (!m_panel_contents)
    m_panel_contents = new_panel_contents (m_out);
  forget_panels (m_out, m_panel_contents, which);
}

tree
step_writer::write_kernel (const register_tile_step &tile, unsigned number,
                           tree first, tree last)
{
  kernel_writer writer (m_here, tile, tile.kernels[number]);
  writer.refill (m_panel_contents, number, first, last);
  return writer.run (first, last);
}

void
step_writer::write_rest (const register_tile_step &tile, tree first, tree last)
{
  if (tile.rest.empty ())
    return;
  value (tile.rest_depths.first) = first;
  value (tile.rest_depths.last) = last;
  m_out.branch (
      m_here.compare (LE_EXPR, first, last), [&] { write (tile.rest); }, {},
      profile_probability::unlikely ());
}

void
step_writer::operator() (const register_tile_step &tile)
{
  tree begin = value (tile.depths.first), end = value (tile.depths.last);
  if (tile.rest.empty ())
    {
      write_kernel (tile, 0, begin, end);
      return;
    }

  /* The longest stretch, or an empty one past the end.  */
  tree chosen = index_constant (-1), first = m_here.add (end, 1), last = end;
  for (unsigned k = 0; k < tile.kernels.size (); k++)
    for (const kernel::stretch &stretch : tile.kernels[k].stretches)
      {
        tree from = m_here.index (stretch.first);
        tree to = m_here.index (stretch.last);
        tree is_longer = m_here.compare (GT_EXPR, m_here.subtract (to, from),
                                         m_here.subtract (last, first));
        tree wins
            = m_here.both (m_here.condition (stretch.condition), is_longer);
        auto pick = [&] (tree &best, tree other) {
          best = m_out.compute (COND_EXPR, index_type (), wins, other, best);
        };
        pick (chosen, index_constant (k));
        pick (first, from);
        pick (last, to);
      }
  write_rest (tile, begin, m_here.add (first, -1));
  tree next = m_out.variable (index_type ());
  m_out.write (next, first);
  for (unsigned k = 0; k < tile.kernels.size (); k++)
    m_out.branch (m_here.compare (EQ_EXPR, chosen, index_constant (k)), [&] {
      m_out.write (next, write_kernel (tile, k, first, last));
    });
  write_rest (tile, m_out.read (next), end);
}

bindings
bindings_of (const scop &scop, const scop_trees &trees, const plan &plan)
{
  bindings known;
  known.symbols.resize (plan.symbol_count);
  for (unsigned p = 0; p < scop.parameters.size (); p++)
    known.symbols[coordinate_symbols + p] = trees.parameters[p];
  known.temporaries.resize (scop.arrays.size ());
  for (const array_trees &array : trees.arrays)
    {
      known.bases.push_back (array.base);
      known.strides.push_back (array.strides);
    }
  known.invariants = trees.invariants;
  return known;
}

/* Writes the functions of RESULT, and returns a call that runs PLAN.  If the
   call has a value, that says whether it found buffers and ran.  */
gcall *
write_functions (const scop &scop, const scop_trees &trees, const plan &plan,
                 version &result)
{
  bindings known = bindings_of (scop, trees, plan);
  std::vector<tree *> inputs = known.to_pass ();
  auto_vec<tree> arguments;
  std::vector<tree> types;
  for (tree *input : inputs)
    {
      /* A pointer to an array of run-time size has a type that belongs to the
         caller.  */
      tree type = TYPE_MAIN_VARIANT (TREE_TYPE (*input));
      types.push_back (POINTER_TYPE_P (type) ? ptr_type_node : type);
      arguments.safe_push (unshare_expr (*input));
    }

  const bool needs_slot = plan.needs_buffers () && buffers_are_pooled ();
  function_builder out ("loops",
                        needs_slot ? boolean_type_node : void_type_node, types,
                        trees.location);
  for (unsigned at = 0; at < inputs.size (); at++)
    *inputs[at] = out.parameter (at);
  auto write_steps = [&] (tree slot) {
    frame here (scop, trees, plan, out, known, slot, result.thread_functions);
    step_writer (here).write (plan.steps);
  };
  tree has_run = NULL_TREE;
  if (needs_slot)
    has_run = with_slot (out, NULL_TREE, write_steps);
  else
    write_steps (NULL_TREE);
  result.function = out.finish (has_run);

  gcall *call = gimple_build_call_vec (result.function, arguments);
  if (needs_slot)
    gimple_call_set_lhs (call, make_ssa_name (boolean_type_node));
  return call;
}

} // namespace

std::vector<version>
generate (const scop &scop, const scop_trees &trees,
          const std::vector<plan> &plans, edge where, basic_block original)
{
  basic_block done = where->dest, bb = split_edge (where);
  remove_edge (single_succ_edge (bb));
  auto new_block = [&] (profile_count count) {
    basic_block fresh = create_empty_bb (done->prev_bb);
    add_bb_to_loop (fresh, done->loop_father);
    fresh->count = count;
    return fresh;
  };
  auto append = [&] (basic_block to, gimple *statement) {
    gimple_set_location (statement, trees.location);
    gimple_stmt_iterator end = gsi_last_bb (to);
    gsi_insert_after (&end, statement, GSI_NEW_STMT);
  };
  const auto usually = profile_probability::very_likely ();
  auto branch = [&] (basic_block from, tree condition, basic_block then,
                     basic_block otherwise) {
    gcond *test = gimple_build_cond (NE_EXPR, condition, boolean_false_node,
                                     NULL_TREE, NULL_TREE);
    append (from, test);
    make_edge (from, then, EDGE_TRUE_VALUE)->probability = usually;
    make_edge (from, otherwise, EDGE_FALSE_VALUE)->probability
        = usually.invert ();
    return test;
  };

  std::vector<version> versions;
  for (const plan &plan : plans)
    {
      version &one = versions.emplace_back ();
      one.summary = plan.summary;
      one.operand_bytes = operand_bytes (trees, plan.steps);
      if (remarks_wanted ())
        one.listing = describe (scop, plan.steps);
      gcall *call = write_functions (scop, trees, plan, one);
      basic_block calls = new_block (bb->count);
      basic_block next
          = new_block (bb->count.apply_probability (usually.invert ()));
      one.gate = branch (bb, boolean_true_node, calls, next);
      append (calls, call);
      if (tree has_run = gimple_call_lhs (call))
        branch (calls, has_run, done, next);
      else
        make_single_succ_edge (calls, done, EDGE_FALLTHRU);
      bb = next;
    }
  make_single_succ_edge (bb, original, EDGE_FALLTHRU);
  return versions;
}

} // namespace peepx::loops
