/* Two webs conflict if one is written while the other is live with another
   value.  So a copy can share a place with its source even if both live on:

     b = a            one register serves for both, and the copy vanishes
     use (b, a)

   Values are followed from a block into those that only it can enter.  Where
   paths meet, all values but constants are new.  */

#include "registers/choice/values.h"

#include <algorithm>

namespace peepx::registers
{
namespace
{

/* A step looks no further for its value, which bounds the cost of pricing.  */
constexpr size_t max_holders = 6;

/* Whether the destination of COPY is the same as its source in every bit that
   is ever read of either.  */
bool
copies_whole (const code &function, const step &copy)
{
  const operand &to = copy.operands[0], &from = copy.operands[1];
  const unsigned width = function.webs[to.web].width;
  return function.webs[from.web].width == width && to.width >= width;
}

bool
loads_whole_constant (const code &function, const step &load)
{
  return load.does == action::constant
         && load.operands[0].width >= function.webs[load.operands[0].web].width;
}

/* By web, the constant that all its writes give it, or zero.  */
std::vector<value_id>
constant_webs (const code &function)
{
  constexpr value_id unseen = -1;
  std::vector<value_id> constants (function.webs.size (), unseen);
  for (const step &each : function.steps)
    for (const operand &written : each.operands)
      if (written.is_written)
        {
          const value_id value
              = loads_whole_constant (function, each) ? each.constant : 0;
          value_id &known = constants[written.web];
          known = known == unseen || known == value ? value : 0;
        }
  for (const live_web &argument : function.blocks[0].live_in)
    constants[argument.web] = 0;
  std::replace (constants.begin (), constants.end (), unseen, 0);
  return constants;
}

/* A set of webs that is cheap to walk.  */
class live_set
{
public:
  explicit live_set (size_t webs) : is_member (webs) {}

  bool contains (int web) const { return is_member[web]; }
  const std::vector<int> &members () const { return list; }

  void insert (int web)
  {
    if (!std::exchange (is_member[web], true))
      list.push_back (web);
  }

  void erase (int web)
  {
    if (std::exchange (is_member[web], false))
      list.erase (std::find (list.begin (), list.end (), web));
  }

  void clear ()
  {
    for (int web : list)
      is_member[web] = false;
    list.clear ();
  }

private:
  std::vector<char> is_member;
  std::vector<int> list;
};

class conflict_finder
{
public:
  explicit conflict_finder (code &function)
      : function (function), graph (function.webs.size ()),
        live (function.webs.size ()), values (function.webs.size ())
  {
  }

  conflict_graph run ();

private:
  void find_ends (const block &);
  void find_holders (step &);
  void pass_step (const step &, size_t position);
  void add_conflict (int one, int other);

  code &function;
  conflict_graph graph;
  live_set live;
  std::vector<value_id> values;
  /* For the current block, last first: a position, and a web that is named
     there and not live after it.  */
  std::vector<std::pair<size_t, int>> ends;
};

void
conflict_finder::find_ends (const block &current)
{
  live.clear ();
  for (int successor : current.successors)
    for (const live_web &each : function.blocks[successor].live_in)
      live.insert (each.web);
  for (int result : current.results)
    live.insert (result);

  for (size_t position = current.steps.size (); position-- > 0;)
    {
      const step &each = function.steps[current.steps[position]];
      for (const operand &named : each.operands)
        if (!live.contains (named.web))
          ends.emplace_back (position, named.web);
      for (const operand &named : each.operands)
        if (named.is_written)
          live.erase (named.web);
      for (const operand &named : each.operands)
        if (named.is_read)
          live.insert (named.web);
      for (int bridge : each.bridges)
        {
          ends.emplace_back (position, bridge);
          live.insert (bridge);
        }
    }
}

void
conflict_finder::find_holders (step &current)
{
  current.holders = current.bridges;
  if (current.does != action::constant)
    current.holders.push_back (current.operands[1].web);
  for (int web : live.members ())
    if (values[web] == current.operands[0].value
        && current.holders.size () < max_holders
        && !std::count (current.holders.begin (), current.holders.end (), web))
      current.holders.push_back (web);
}

void
conflict_finder::add_conflict (int one, int other)
{
  if (one == other)
    return;
  graph[one].push_back (other);
  graph[other].push_back (one);
}

/* Takes the live webs from before CURRENT to after it.  */
void
conflict_finder::pass_step (const step &current, size_t position)
{
  const size_t all_ends = ends.size ();
  size_t first_end = all_ends;
  while (first_end > 0 && ends[first_end - 1].first == position)
    live.erase (ends[--first_end].second);
  for (const operand &named : current.operands)
    if (named.is_written)
      live.erase (named.web);
  if (current.clobbers)
    for (int web : live.members ())
      function.webs[web].allowed &= ~current.clobbers;

  const int source = current.may_vanish () && current.does != action::constant
                         ? current.operands[1].web
                         : -1;
  for (const operand &written : current.operands)
    if (written.is_written)
      {
        for (int web : live.members ())
          if (values[web] != written.value && web != source)
            add_conflict (written.web, web);
        for (const operand &read : current.operands)
          if (written.is_early && read.is_read
              && function.webs[read.web].home
                     != function.webs[written.web].home)
            add_conflict (written.web, read.web);
        live.insert (written.web);
        values[written.web] = written.value;
      }
  for (size_t i = first_end; i < all_ends; i++)
    live.erase (ends[i].second);
  ends.resize (first_end);
}

conflict_graph
conflict_finder::run ()
{
  for (const block &current : function.blocks)
    {
      find_ends (current);
      live.clear ();
      for (const live_web &each : current.live_in)
        {
          live.insert (each.web);
          values[each.web] = each.value;
        }
      for (size_t position = 0; position < current.steps.size (); position++)
        {
          step &each = function.steps[current.steps[position]];
          if (each.may_vanish ())
            find_holders (each);
          pass_step (each, position);
        }
    }

  /* A conflict with a pinned web is as well said by a mask.  */
  std::vector<char> was_pinned;
  for (const web &each : function.webs)
    was_pinned.push_back (each.is_pinned ());
  for (size_t number = 0; number < graph.size (); number++)
    {
      std::vector<int> &others = graph[number];
      if (was_pinned[number])
        others.clear ();
      std::sort (others.begin (), others.end ());
      others.erase (std::unique (others.begin (), others.end ()),
                    others.end ());
      const auto is_masked = [&] (int other) {
        if (was_pinned[other] && function.webs[other].at != nowhere)
          function.webs[number].allowed &= ~only (function.webs[other].at);
        return was_pinned[other];
      };
      others.erase (std::remove_if (others.begin (), others.end (), is_masked),
                    others.end ());
    }
  return std::move (graph);
}

} // namespace

void
number_values (code &function)
{
  const std::vector<value_id> constants = constant_webs (function);
  std::vector<value_id> values (function.webs.size ());
  value_id last = 0;
  for (size_t number = 0; number < function.blocks.size (); number++)
    {
      block &current = function.blocks[number];
      for (live_web &each : current.live_in)
        {
          if (current.parent < 0)
            each.value = constants[each.web] ? constants[each.web] : --last;
          values[each.web] = each.value;
        }
      for (int index : current.steps)
        {
          step &each = function.steps[index];
          for (operand &named : each.operands)
            named.value = named.is_written ? --last : values[named.web];
          if (loads_whole_constant (function, each))
            each.operands[0].value = each.constant;
          else if (each.may_vanish () && each.does != action::constant
                   && copies_whole (function, each))
            each.operands[0].value = each.operands[1].value;
          for (const operand &named : each.operands)
            if (named.is_written)
              values[named.web] = named.value;
        }
      for (int successor : current.successors)
        if (block &child = function.blocks[successor];
            child.parent == int (number))
          for (live_web &each : child.live_in)
            each.value = values[each.web];
    }
}

conflict_graph
find_conflicts (code &function)
{
  return conflict_finder (function).run ();
}

} // namespace peepx::registers
