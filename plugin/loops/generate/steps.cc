#include "loops/generate/steps.h"

#include "loops/generate/contractions/contraction.h"
#include "loops/generate/lanes/strips.h"
#include "loops/generate/memory/spills.h"
#include "loops/generate/threads/team.h"
#include "loops/generate/tiles/kernel.h"
#include "loops/generate/walk.h"
#include "loops/target.h"

namespace peepx::loops
{
namespace
{

/* Has one call operator for each kind of step.  */
class step_writer
{
public:
  explicit step_writer (function_context &context)
      : m_context (context), m_out (context.out)
  {
  }

  void write (const code &steps);
  void operator() (const run_step &run);
  void operator() (const branch_step &branch);
  void operator() (const loop_step &loop);
  void operator() (const strips_step &strips);
  void operator() (const reserve_step &reserve);
  void operator() (const new_panel_step &which);
  void operator() (const register_tile_step &tile);
  void operator() (const contraction_step &step)
  {
    write_contraction (m_context, *step.tile);
  }
  /* These were tested before the first step.  */
  void operator() (const requirement_step &) {}
  void operator() (const lanes_step &strips)
  {
    write_lanes (m_context, strips, [&] { write (strips.rest); });
  }

private:
  tree &value (symbol name) { return m_context.known.symbols[name]; }
  void bind_coordinates (const run_step &run);
  bool may_reach (const loop_step &loop, std::int64_t trips) const;
  tree steps_to_alignment (const cell &place, unsigned width, tree trips);
  void write_vector_loop (const loop_step &loop, const run_step &run, tree low,
                          tree high);
  void write_loop (const loop_step &loop, team_member member);
  void write_strips (const strips_step &strips, team_member member);
  void write_rest (const register_tile_step &tile, tree first, tree last);
  tree write_kernel (const register_tile_step &tile, unsigned number,
                     tree first, tree last);

  function_context &m_context;
  function_builder &m_out;
  /* What each panel holds; made by the first step that empties them.  */
  tree m_panel_records = NULL_TREE;
  /* The strips around the step in hand.  */
  std::vector<const strips_step *> m_strips;
};

/* Whether STEPS pack operands or expand a temporary.  */
bool
needs_buffers (const code &steps)
{
  bool found = false;
  each_step (steps, [&] (const step &one) {
    if (const auto *strips = std::get_if<lanes_step> (&one.action))
      found |= strips->has_buffers;
    found |= std::holds_alternative<reserve_step> (one.action)
             || std::holds_alternative<new_panel_step> (one.action);
    if (auto *sums = std::get_if<contraction_step> (&one.action))
      found |= sums->tile->source != operand_source::in_place;
  });
  return found;
}

/* The trips from which a loop gains by aligning its vectors of WIDTH.  The gap
   is less than a vector, and each of its iterations costs about as much as a
   whole vector does.  */
std::int64_t
trips_to_align (unsigned width)
{
  return 8 * width * width;
}

/* A thread that has all the iterations to itself.  */
team_member
alone ()
{
  return { index_constant (0), index_constant (1) };
}

void
step_writer::write (const code &steps)
{
  /* What a block binds does not dominate the code after it.  */
  bindings outside = m_context.known;
  for (const step &one : steps)
    std::visit (*this, one.action);
  m_context.known = std::move (outside);
}

/* Says which instance of its assignment RUN is.  */
void
step_writer::bind_coordinates (const run_step &run)
{
  for (unsigned d = 0; d < run.coordinates.size (); d++)
    value (d) = m_context.index (run.coordinates[d]);
}

void
step_writer::operator() (const run_step &run)
{
  bind_coordinates (run);
  m_context.run (*run.what);
}

void
step_writer::operator() (const branch_step &branch)
{
  m_out.branch (
      m_context.condition (branch.condition), [&] { write (branch.then); },
      [&] { write (branch.otherwise); });
}

/* Whether LOOP seems able to have so many TRIPS.  */
bool
step_writer::may_reach (const loop_step &loop, std::int64_t trips) const
{
  return std::none_of (
      m_strips.begin (), m_strips.end (), [&] (const strips_step *around) {
        return around->size < trips && loop.low.mentions (around->strip.first)
               && loop.high.mentions (around->strip.last);
      });
}

/* How many scalar iterations bring PLACE to the boundary of a vector of WIDTH,
   so that no store straddles two cache lines; 0 unless there are enough TRIPS
   to repay them.  */
tree
step_writer::steps_to_alignment (const cell &place, unsigned width, tree trips)
{
  tree element = m_context.element_of (place);
  tree cells = m_out.fold (TRUNC_DIV_EXPR, sizetype,
                           m_out.convert (sizetype, m_context.address (place)),
                           TYPE_SIZE_UNIT (element));
  tree gap = m_out.fold (BIT_AND_EXPR, sizetype,
                         m_out.fold (NEGATE_EXPR, sizetype, cells),
                         size_int (width - 1));
  return m_out.select (
      m_out.compare (GE_EXPR, trips, index_constant (trips_to_align (width))),
      m_out.convert (index_type (), gap), index_constant (0));
}

/* A loop of one assignment and no dependence, which GCC will vectorize.  This
   does two things for it that GCC often will not, and never with a call that
   may set errno:

     for (j = low; j <= high; j++)      for (j = low; c + j is unaligned; j++)
       c[j] += a[k] * b[j];               c[j] += a[k] * b[j];
                                        if (j <= high) t = a[k];
                                        for (; j <= high; j++)
                                          c[j] += t * b[j];  */
void
step_writer::write_vector_loop (const loop_step &loop, const run_step &run,
                                tree low, tree high)
{
  const assignment &what = *run.what;
  std::vector<tree> given (what.nodes.size ());
  auto hoist = [&] {
    value (loop.counter) = low;
    bind_coordinates (run);
    /* A read under the guard may be of a cell that does not exist.  */
    std::size_t safe = what.guard ? *what.guard + 1 : what.nodes.size ();
    for (std::size_t n = 0; n < safe; n++)
      {
        const node &one = what.nodes[n];
        std::vector<tree> operands;
        for (unsigned operand : one.operands)
          operands.push_back (given[operand]);
        if (one.kind == node_kind::read
                ? is_invariant_in (what.reads[one.index], run, loop.counter)
                : one.kind != node_kind::iterator
                      && !std::count (operands.begin (), operands.end (),
                                      NULL_TREE))
          given[n] = m_context.evaluate (what, one, operands);
      }
  };
  auto each = [&] (tree counter) {
    value (loop.counter) = counter;
    bind_coordinates (run);
    m_context.run (what, given);
  };
  tree element = m_context.element_of (what.write);
  /* Among many loads, one store is not worth scalar iterations.  */
  if (const std::vector<unsigned> widths = vector_widths (element);
      loop.has_adjacent_stores && what.reads.size () <= 12 && !widths.empty ()
      && may_reach (loop, trips_to_align (widths.front ())))
    {
      value (loop.counter) = low;
      bind_coordinates (run);
      tree aligned
          = m_out.sum (low, steps_to_alignment (what.write, widths.front (),
                                                m_out.difference (high, low)));
      m_out.count (low, m_out.sum (aligned, -1), index_constant (1),
                   loop_kind::brief, each);
      low = aligned;
    }
  const unsigned lanes = most_lanes (m_context.model, m_context.trees, loop);
  m_out.count (low, high, index_constant (loop.stride), loop.kind, each, hoist,
               lanes ? lanes : lanes_beyond_preference (element));
}

/* MEMBER's share of LOOP.  Each thread takes one run of adjacent iterations, so
   that two seldom write to one cache line.  */
void
step_writer::write_loop (const loop_step &loop, team_member member)
{
  tree low = m_context.index (loop.low), high = m_context.index (loop.high);
  if (loop.uses_threads)
    {
      tree share = m_out.divide_up (m_out.sum (m_out.difference (high, low), 1),
                                    member.team_size);
      low = m_out.sum (low, m_out.arithmetic (MULT_EXPR, share, member.number));
      high = m_out.arithmetic (MIN_EXPR, high,
                               m_out.sum (m_out.sum (low, share), -1));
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
        {}, most_lanes (m_context.model, m_context.trees, loop));
  /* A later team would otherwise be sent a value that is out of scope.  */
  value (loop.counter) = NULL_TREE;
}

void
step_writer::operator() (const loop_step &loop)
{
  if (!loop.uses_threads)
    return write_loop (loop, alone ());
  run_on_threads (m_context, m_context.condition (*loop.uses_threads),
                  needs_buffers (loop.body),
                  [&] (function_context &worker, team_member member) {
                    step_writer (worker).write_loop (loop, member);
                  });
}

/* Threads take the strips in turn, which balances a triangular domain.  */
void
step_writer::write_strips (const strips_step &strips, team_member member)
{
  auto times
      = [&] (tree a, tree b) { return m_out.arithmetic (MULT_EXPR, a, b); };
  auto multiple_above = [&] (tree a, tree unit) {
    return times (m_out.divide_up (a, unit), unit);
  };
  tree low = m_context.index (strips.low), high = m_context.index (strips.high);
  tree size = index_constant (strips.size);
  /* Whether rows compete for sets of the cache is known only at run time.  */
  if (const auto &rows = strips.crowding)
    {
      tree skew
          = m_out.fold (BIT_AND_EXPR, sizetype,
                        m_context.known.strides[rows->array][rows->dimension],
                        size_int (crowded_pitch - 1));
      size = m_out.select (m_out.compare (EQ_EXPR, skew, size_zero_node),
                           index_constant (rows->size), size);
    }
  /* With a grain of 6, 100 iterations in strips of at most 96 run as 54 and 46,
     not as 96 and 4.  Each thread gets the same number of strips.  */
  if (strips.grain)
    {
      tree extent = m_out.sum (m_out.difference (high, low), 1);
      tree count
          = multiple_above (m_out.divide_up (extent, size), member.team_size);
      size = multiple_above (m_out.divide_up (extent, count),
                             index_constant (strips.grain));
    }
  m_strips.push_back (&strips);
  m_out.count (m_out.sum (low, times (size, member.number)), high,
               times (size, member.team_size), loop_kind::plain,
               [&] (tree first) {
                 value (strips.strip.first) = first;
                 value (strips.strip.last) = m_out.arithmetic (
                     MIN_EXPR, m_out.sum (first, m_out.sum (size, -1)), high);
                 write (strips.body);
               });
  m_strips.pop_back ();
  value (strips.strip.first) = value (strips.strip.last) = NULL_TREE;
}

void
step_writer::operator() (const strips_step &strips)
{
  if (!strips.uses_threads)
    return write_strips (strips, alone ());
  run_on_threads (m_context, m_context.condition (*strips.uses_threads),
                  needs_buffers (strips.body),
                  [&] (function_context &worker, team_member member) {
                    step_writer (worker).write_strips (strips, member);
                  });
}

/* An expanded temporary is an array like any other, once it has a base.  */
void
step_writer::operator() (const reserve_step &reserve)
{
  m_context.known.bases[reserve.array]
      = m_out.offset (m_context.scratch (), size_int (reserve.offset));
}

void
step_writer::operator() (const new_panel_step &which)
{
  if (!m_panel_records)
    m_panel_records = new_panel_records (m_out, m_context.schedule.steps);
  forget_panels (m_out, m_panel_records, which);
}

/* Runs kernel NUMBER over the depths from FIRST to LAST.  Returns the first
   depth that is still to do.  */
tree
step_writer::write_kernel (const register_tile_step &tile, unsigned number,
                           tree first, tree last)
{
  kernel_writer writer (m_context, tile, tile.kernels[number]);
  writer.refill (m_panel_records, number, first, last);
  return writer.run (first, last);
}

/* Runs those depths one instance at a time.  */
void
step_writer::write_rest (const register_tile_step &tile, tree first, tree last)
{
  if (tile.rest.empty ())
    return;
  value (tile.rest_depths.first) = first;
  value (tile.rest_depths.last) = last;
  m_out.branch (
      m_out.compare (LE_EXPR, first, last), [&] { write (tile.rest); }, {},
      profile_probability::unlikely ());
}

/* A tile on the diagonal of a solver is full of instances for only some depths.
   Which those are depends on the counters, so the choice is made at run time:

     depths:   begin ..... first ............... last ..... end
               plain loops      one kernel            plain loops  */
void
step_writer::operator() (const register_tile_step &tile)
{
  tree begin = value (tile.depths.first), end = value (tile.depths.last);
  /* The scheduler has shown that one kernel covers every depth.  */
  if (tile.rest.empty ())
    {
      write_kernel (tile, 0, begin, end);
      return;
    }

  /* The longest stretch, or an empty one past the end.  */
  tree chosen = index_constant (-1), first = m_out.sum (end, 1), last = end;
  for (unsigned k = 0; k < tile.kernels.size (); k++)
    for (const kernel::stretch &stretch : tile.kernels[k].stretches)
      {
        tree from = m_context.index (stretch.first);
        tree to = m_context.index (stretch.last);
        tree is_longer = m_out.compare (GT_EXPR, m_out.difference (to, from),
                                        m_out.difference (last, first));
        tree wins
            = m_out.both (m_context.condition (stretch.condition), is_longer);
        auto pick = [&] (tree &best, tree other) {
          best = m_out.select (wins, other, best);
        };
        pick (chosen, index_constant (k));
        pick (first, from);
        pick (last, to);
      }
  write_rest (tile, begin, m_out.sum (first, -1));
  /* If no kernel runs, or one gives up, plain loops go on from FIRST.  */
  tree next = m_out.variable (index_type ());
  m_out.store (next, first);
  for (unsigned k = 0; k < tile.kernels.size (); k++)
    m_out.branch (m_out.compare (EQ_EXPR, chosen, index_constant (k)), [&] {
      m_out.store (next, write_kernel (tile, k, first, last));
    });
  write_rest (tile, m_out.assign (next), end);
}

} // namespace

void
write_steps (function_context &context, const code &steps)
{
  step_writer (context).write (steps);
}

} // namespace peepx::loops
