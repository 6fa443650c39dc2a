/* Copies often do the same things in another order, or with something of their
   own in between:

     mov  x0, x19     mov  w1, 62          mov  w1, 60     mov  w1, 62
     mov  w1, 60      mov  x0, x19    =>   mov  x0, x19    mov  x0, x19
     bl   put         bl   put             bl   put        bl   put

   A pattern grows backwards from its last instruction.  At each copy, any
   nearby instruction that can sink to the front of the pattern may extend it,
   and the copy follows whichever the most others can follow.  The pattern that
   would save most is put together first.  The search then finds it as an
   ordinary repeat, and decides whether it really pays.  */

#include "outline/machine/arrange/arrange.h"

#include <array>
#include <numeric>
#include <queue>

#include "outline/machine/arrange/dependence.h"
#include "outline/machine/code/target.h"

namespace peepx::machine
{
namespace
{

/* A pattern lies within this many instructions before its last.  */
constexpr unsigned window = 32;

/* How many copies are extended, for each instruction of the unit.  */
constexpr size_t effort_per_instruction = 40, free_effort = 100000;

using node_id = uint32_t;

/* A copy of a pattern.  */
struct match
{
  node_id last;
  /* Bit N is set if it includes the instruction N + 1 places before.  */
  uint32_t members = 0;
};

/* An instruction that can extend a match.  */
struct extension
{
  operation_id operation;
  unsigned distance;
};

struct pattern
{
  /* Last first.  */
  std::vector<operation_id> operations;
  /* The last instruction of each copy.  */
  std::vector<node_id> places;
  long estimate = 0;
};

/* The last two operations of some patterns, and where the last one is.  */
struct seed
{
  operation_id last, previous;
  std::vector<node_id> places;
};

class arranger
{
public:
  arranger (program &unit, unsigned reach);
  void run ();

private:
  /* An instruction keeps its number as it moves.  */
  struct node
  {
    instruction *place;
    const routine *owner;
    /* It is part of a pattern that has been put together.  */
    bool claimed = false;
  };

  const instruction &at (size_t index) const { return *nodes[index].place; }
  bool can_be_in_pattern (size_t index) const;
  void find_extensions (const match &, std::vector<extension> &found);
  std::optional<match> extended (match, operation_id);
  std::vector<seed> find_seeds ();
  pattern best_pattern (const seed &);
  void grow (std::vector<operation_id> &, const std::vector<match> &, int bytes,
             pattern &best);
  long count_disjoint (const std::vector<match> &) const;
  long estimate_saving (const std::vector<operation_id> &, int bytes,
                        const std::vector<match> &) const;
  bool assemble (node_id last, const std::vector<operation_id> &);
  void sink (size_t from, size_t to);

  program &unit;
  const unsigned reach;
  /* By place, with a fence before each function so that no window leaves
     it.  */
  std::vector<node> nodes;
  /* The number of the instruction at each place, and the inverse.  */
  std::vector<node_id> ids, indices;
  std::vector<extension> scratch;
  /* By operation, how many copies could follow it.  Zero between uses.  */
  std::vector<unsigned> popularity;
  size_t effort = 0;
};

arranger::arranger (program &unit, unsigned reach)
    : unit (unit), reach (reach), popularity (unit.operations.size ())
{
  for (routine &function : unit.routines)
    if (function.origin)
      {
        nodes.push_back ({ &function.code.back (), &function });
        for (instruction &insn : function.code)
          nodes.push_back ({ &insn, &function });
      }
  ids.resize (nodes.size ());
  std::iota (ids.begin (), ids.end (), 0);
  indices = ids;
}

bool
arranger::can_be_in_pattern (size_t index) const
{
  const flow kind = unit.operation_of (at (index)).kind;
  return !nodes[index].claimed && kind != flow::fence && kind != flow::label
         && kind != flow::branch;
}

/* Gives FOUND each operation that can sink to the front of COPY, at its nearest
   place.  The one just before the front can always be taken, as it need not
   move.  */
void
arranger::find_extensions (const match &copy, std::vector<extension> &found)
{
  effort++;
  found.clear ();
  const size_t last = indices[copy.last];
  const target &machine = unit.target_of (*nodes[last].owner);
  /* Those that an extension from further up would have to sink past.  */
  std::array<const instruction *, window> passed;
  size_t passed_count = 0;
  for (unsigned distance = 1; distance <= window; distance++)
    {
      const instruction &insn = at (last - distance);
      /* The unwind directives stay where they are, so nothing crosses a change
         of row.  */
      const bool moves = is_movable (unit, machine, insn) && !(&insn)[1].joined
                         && insn.frame == (&insn)[1].frame;
      if (passed_count > 0 && !moves)
        return;
      if (copy.members >> (distance - 1) & 1)
        continue;
      if (can_be_in_pattern (last - distance)
          && unit.operation_of (insn).kind != flow::exit
          && std::all_of (passed.begin (), passed.begin () + passed_count,
                          [&] (const instruction *other) {
                            return commute (unit, insn, *other);
                          })
          && std::none_of (found.begin (), found.end (), [&] (extension known) {
               return known.operation == insn.operation;
             }))
        found.push_back ({ insn.operation, distance });
      if (!moves || passed_count == reach)
        return;
      passed[passed_count++] = &insn;
    }
}

/* COPY with NEXT at its front, if that can be had.  */
std::optional<match>
arranger::extended (match copy, operation_id next)
{
  find_extensions (copy, scratch);
  for (const extension &option : scratch)
    if (option.operation == next)
      return match{ copy.last, copy.members | 1u << (option.distance - 1) };
  return std::nullopt;
}

/* Groups the places by the pairs of operations that can end there.  */
std::vector<seed>
arranger::find_seeds ()
{
  std::vector<std::tuple<operation_id, operation_id, node_id>> pairs;
  for (node_id id = 0; id < nodes.size (); id++)
    if (can_be_in_pattern (id))
      {
        find_extensions ({ id }, scratch);
        for (const extension &option : scratch)
          pairs.emplace_back (at (id).operation, option.operation, id);
      }
  std::sort (pairs.begin (), pairs.end ());
  std::vector<seed> seeds;
  for (const auto &[last, previous, id] : pairs)
    {
      if (seeds.empty () || seeds.back ().last != last
          || seeds.back ().previous != previous)
        {
          if (!seeds.empty () && seeds.back ().places.size () < 2)
            seeds.pop_back ();
          seeds.push_back ({ last, previous, {} });
        }
      seeds.back ().places.push_back (id);
    }
  return seeds;
}

/* In code that is periodic, a long pattern overlaps its own next copy.  */
long
arranger::count_disjoint (const std::vector<match> &copies) const
{
  const auto places
      = [] (match copy) { return uint64_t (copy.members) << 1 | 1; };
  const match *previous = nullptr;
  long count = 0;
  for (const match &copy : copies)
    {
      const node_id gap = previous
                              ? indices[copy.last] - indices[previous->last]
                              : window + 1;
      if (gap <= window && (places (copy) >> gap & places (*previous)))
        continue;
      previous = &copy;
      count++;
    }
  return count;
}

/* Roughly what outlining saves: the copies, less their calls and one body.  It
   need only rank patterns, as the search prices them properly.  */
long
arranger::estimate_saving (const std::vector<operation_id> &operations,
                           int bytes, const std::vector<match> &copies) const
{
  const routine &owner = *nodes[indices[copies.front ().last]].owner;
  const target &machine = unit.target_of (owner);
  const auto is_call = [&] (operation_id id) {
    return unit.operations[id].kind == flow::call;
  };
  const flow last = unit.operations[operations.front ()].kind;
  const int call = machine.jump ().code.bytes;
  int overhead = 0;
  if (last == flow::plain)
    overhead += machine.general_convention ().return_code.bytes;
  if (last != flow::exit
      && std::any_of (operations.begin () + 1, operations.end (), is_call))
    overhead += machine.general_convention ().frame_bytes ();
  return count_disjoint (copies) * (bytes - call) - bytes - overhead;
}

/* COPIES match OPERATIONS, which come to BYTES.  Each copy follows only one
   extension, so the copies are divided as the pattern grows, and a level of the
   recursion is linear in them.  */
void
arranger::grow (std::vector<operation_id> &operations,
                const std::vector<match> &copies, int bytes, pattern &best)
{
  if (const long estimate = estimate_saving (operations, bytes, copies);
      estimate > best.estimate)
    {
      best = { operations, {}, estimate };
      for (const match &copy : copies)
        best.places.push_back (copy.last);
    }

  std::vector<extension> options;
  std::vector<size_t> ends;
  for (const match &copy : copies)
    {
      find_extensions (copy, scratch);
      options.insert (options.end (), scratch.begin (), scratch.end ());
      ends.push_back (options.size ());
    }
  for (const extension &option : options)
    popularity[option.operation]++;
  std::map<operation_id, std::vector<match>> branches;
  for (size_t i = 0, begin = 0; i < copies.size (); begin = ends[i++])
    {
      const auto choice = std::max_element (
          options.begin () + begin, options.begin () + ends[i],
          [&] (extension a, extension b) {
            return std::tie (popularity[a.operation], a.operation)
                   < std::tie (popularity[b.operation], b.operation);
          });
      if (begin != ends[i] && popularity[choice->operation] > 1)
        branches[choice->operation].push_back (
            { copies[i].last,
              copies[i].members | 1u << (choice->distance - 1) });
    }
  for (const extension &option : options)
    popularity[option.operation] = 0;

  for (const auto &[next, followers] : branches)
    if (followers.size () > 1)
      {
        operations.push_back (next);
        grow (operations, followers, bytes + unit.operations[next].code.bytes,
              best);
        operations.pop_back ();
      }
}

/* The best that START grows into among the instructions that are still
   free.  */
pattern
arranger::best_pattern (const seed &start)
{
  std::vector<match> copies;
  for (node_id id : start.places)
    if (!nodes[indices[id]].claimed)
      if (const std::optional<match> copy = extended ({ id }, start.previous))
        copies.push_back (*copy);
  pattern best;
  std::vector<operation_id> operations = { start.last, start.previous };
  if (copies.size () > 1)
    grow (operations, copies,
          unit.operations[start.last].code.bytes
              + unit.operations[start.previous].code.bytes,
          best);
  return best;
}

/* Moves the instruction at FROM down to TO.  Slots belong to places, so that
   they stay in order.  */
void
arranger::sink (size_t from, size_t to)
{
  instruction *const begin = nodes[from].place, *const end
                                                = nodes[to].place + 1;
  const register_set always = live_throughout (begin, end);
  for (size_t i = from; i < to; i++)
    {
      std::swap (*nodes[i].place, *nodes[i + 1].place);
      std::swap (nodes[i].place->slot, nodes[i + 1].place->slot);
      std::swap (nodes[i].claimed, nodes[i + 1].claimed);
      std::swap (ids[i], ids[i + 1]);
      std::swap (indices[ids[i]], indices[ids[i + 1]]);
    }
  update_liveness (unit, begin, end, always);
}

/* Puts together the copy that ends at LAST, unless another has taken a part. */
bool
arranger::assemble (node_id last, const std::vector<operation_id> &operations)
{
  std::optional<match> copy = match{ last };
  for (size_t i = 1; copy && i < operations.size (); i++)
    copy = extended (*copy, operations[i]);
  const size_t end = indices[last];
  if (!copy || nodes[end].claimed)
    return false;

  /* Each sinking shifts the rest, so the next is looked for afresh.  */
  for (size_t i = 1; i < operations.size (); i++)
    {
      const uint32_t placed = (uint64_t (1) << (i - 1)) - 1;
      const std::optional<match> next
          = extended ({ last, placed }, operations[i]);
      if (!next)
        break;
      const size_t from = end - 1 - __builtin_ctz (next->members & ~placed);
      if (from != end - i)
        sink (from, end - i);
      nodes[end - i].claimed = true;
    }
  return nodes[end].claimed = true;
}

/* Putting one pattern together can only take instructions from the others.  So
   each seed waits under its last estimate, and is grown again when it comes
   first.  */
void
arranger::run ()
{
  const std::vector<seed> seeds = find_seeds ();
  const size_t budget = free_effort + effort_per_instruction * nodes.size ();
  std::priority_queue<std::pair<long, size_t>> queue;
  for (size_t i = 0; i < seeds.size () && effort < budget / 2; i++)
    if (const long estimate = best_pattern (seeds[i]).estimate)
      queue.emplace (estimate, i);
  while (!queue.empty () && effort < budget)
    {
      const size_t index = queue.top ().second;
      queue.pop ();
      const pattern best = best_pattern (seeds[index]);
      bool again = best.estimate > 0;
      if (again && (queue.empty () || best.estimate >= queue.top ().first))
        {
          again = false;
          for (node_id last : best.places)
            again |= assemble (last, best.operations);
        }
      if (again)
        queue.emplace (best.estimate, index);
    }
}

} // namespace

void
arrange_repeats (program &unit, unsigned reach)
{
  if (reach > 0)
    arranger (unit, reach).run ();
}

} // namespace peepx::machine
