/* Two webs conflict if one is written while the other is live with another
   value.  So a copy can share a place with its source even if both live on:

     b = a            one register serves for both, and the copy vanishes
     use (b, a)

   Where paths meet, a web keeps its value if it is written only once, or not on
   the way from the block's parent.  */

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

class value_numberer
{
public:
  explicit value_numberer (code &function);

  void number_block (size_t number);

private:
  void number_step (step &);
  void hand_down (block &child);

  code &function;
  /* By web.  */
  std::vector<value_id> values;
  std::vector<int> writes;
  /* By web, the value that all its writes so far have given it, or zero.  */
  std::vector<value_id> only_values;
  std::vector<const block *> written_before;
  /* By block.  */
  std::vector<std::vector<int>> children;
  value_id last = 0;
};

value_numberer::value_numberer (code &function)
    : function (function), values (function.webs.size ()),
      writes (values.size ()), only_values (values.size ()),
      written_before (values.size ()), children (function.blocks.size ())
{
  for (const live_web &argument : function.blocks[0].live_in)
    writes[argument.web]++;
  for (const step &each : function.steps)
    for (const operand &written : each.operands)
      if (written.is_written)
        {
          const value_id value
              = loads_whole_constant (function, each) ? each.constant : 0;
          value_id &known = only_values[written.web];
          known = writes[written.web]++ == 0 || known == value ? value : 0;
        }
  for (size_t number = 0; number < function.blocks.size (); number++)
    {
      for (live_web &each : function.blocks[number].live_in)
        each.value = 0;
      if (const int parent = function.blocks[number].parent; parent >= 0)
        children[parent].push_back (number);
    }
}

void
value_numberer::number_step (step &current)
{
  for (operand &named : current.operands)
    named.value = named.is_written ? --last : values[named.web];
  if (loads_whole_constant (function, current))
    current.operands[0].value = current.constant;
  else if (current.may_vanish () && current.does != action::constant
           && copies_whole (function, current))
    current.operands[0].value = current.operands[1].value;
  for (const operand &named : current.operands)
    if (named.is_written)
      {
        values[named.web] = named.value;
        if (writes[named.web] == 1)
          only_values[named.web] = named.value;
      }
}

void
value_numberer::hand_down (block &child)
{
  for (int number : child.between)
    for (int index : function.blocks[number].steps)
      for (const operand &named : function.steps[index].operands)
        if (named.is_written)
          written_before[named.web] = &child;
  for (live_web &each : child.live_in)
    if (written_before[each.web] != &child)
      each.value = values[each.web];
}

void
value_numberer::number_block (size_t number)
{
  block &current = function.blocks[number];
  for (live_web &each : current.live_in)
    {
      if (!each.value)
        each.value = only_values[each.web] ? only_values[each.web] : --last;
      values[each.web] = each.value;
      if (number == 0 && writes[each.web] == 1)
        only_values[each.web] = each.value;
    }
  for (int index : current.steps)
    number_step (function.steps[index]);
  for (int child : children[number])
    hand_down (function.blocks[child]);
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
          if (!live.contains (bridge))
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
  value_numberer numberer (function);
  for (size_t number = 0; number < function.blocks.size (); number++)
    numberer.number_block (number);
}

conflict_graph
find_conflicts (code &function)
{
  return conflict_finder (function).run ();
}

} // namespace peepx::registers
