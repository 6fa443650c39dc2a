/* A bridge keeps a value in its register until the step that would fetch it
   again.  If the search finds one register for the bridge and both its ends,
   that step vanishes:

     ldr  r3, [sp, #12]            ldr  r2, [sp, #12]
     ldrh r3, [r3, #10]            ldrh r3, [r2, #10]
     ldr  r3, [sp, #12]     =>
     ldrh r0, [r3, #8]             ldrh r0, [r2, #8]

   A stand-in is a copy of a web for the use of one step.  The copy is free
   while both have one register.  With bridges between them, the stand-ins of
   neighbouring steps can move to a better register for the price of one copy:

                                   mov  r1, r8
     ldr.w r3, [r8, #4]     =>     ldr  r3, [r1, #4]
     ldr.w r2, [r8, #8]            ldr  r2, [r1, #8]  */

#include "registers/choice/offers.h"

#include <algorithm>
#include <map>

namespace peepx::registers
{
namespace
{

/* How many operands back a bridge may start, and how many may end in a
   step.  */
constexpr size_t bridge_reach = 48, max_bridges = 2;

/* Steps that wait to be put into their blocks.  */
class insertions
{
public:
  explicit insertions (code &function) : function (function) {}

  /* Adds a copy from the web FROM to the web TO, next to the step ANCHOR.  */
  void add_copy (action does, int to, int from, int anchor, bool is_after);
  void finish ();

private:
  code &function;
  std::multimap<std::pair<int, bool>, int> waiting;
};

void
insertions::add_copy (action does, int to, int from, int anchor, bool is_after)
{
  const uint8_t width = function.webs[from].width;
  step copy;
  copy.does = does;
  copy.site = function.steps[anchor].site;
  copy.operands = { { to, false, true, false, width, ~place_set (0) },
                    { from, true, false, false, width, ~place_set (0) } };
  waiting.emplace (std::pair (anchor, is_after), function.steps.size ());
  function.steps.push_back (std::move (copy));
}

void
insertions::finish ()
{
  if (waiting.empty ())
    return;
  for (block &each : function.blocks)
    {
      std::vector<int> steps;
      const auto add_waiting = [&] (int anchor, bool is_after) {
        const auto [first, last] = waiting.equal_range ({ anchor, is_after });
        for (auto entry = first; entry != last; ++entry)
          steps.push_back (entry->second);
      };
      for (int index : each.steps)
        {
          add_waiting (index, false);
          steps.push_back (index);
          add_waiting (index, true);
        }
      each.steps = std::move (steps);
    }
}

/* An operand that every path to the current step has come by.  */
struct sighting
{
  int web;
  value_id value;
  int step, block;
  bool is_written;
  /* What has been clobbered since.  */
  place_set clobbers;
};

class bridge_builder
{
public:
  bridge_builder (code &function, int first_step)
      : function (function), first_step (first_step), added (function)
  {
  }

  void run ();

private:
  void offer_to (int index, int block, const std::vector<sighting> &);
  void build (const sighting &start, int index, int block, place_set allowed);

  code &function;
  const int first_step;
  insertions added;
};

void
bridge_builder::build (const sighting &start, int index, int block,
                       place_set allowed)
{
  const int bridge = function.webs.size ();
  function.webs.push_back ({ nowhere, nowhere, allowed | only (nowhere),
                             function.webs[start.web].width, true });
  added.add_copy (action::bridge_head, bridge, start.web, start.step,
                  start.is_written);
  function.steps[index].bridges.push_back (bridge);
  const auto span = [&] (int number) {
    std::vector<live_web> &live = function.blocks[number].live_in;
    if (live.empty () || live.back ().web != bridge)
      live.push_back ({ bridge });
  };
  for (; block != start.block; block = function.blocks[block].parent)
    {
      span (block);
      for (int number : function.blocks[block].between)
        span (number);
    }
}

void
bridge_builder::offer_to (int index, int block,
                          const std::vector<sighting> &recent)
{
  const operand to = function.steps[index].operands[0];
  /* The source needs no bridge, and any other web needs only one.  */
  std::vector<int> seen = { function.steps[index].operands.back ().web };
  if (function.steps[index].does == action::constant)
    seen.clear ();
  for (auto each = recent.rbegin ();
       each != recent.rend ()
       && function.steps[index].bridges.size () < max_bridges;
       ++each)
    if (each->value == to.value
        && !std::count (seen.begin (), seen.end (), each->web))
      {
        seen.push_back (each->web);
        if (const place_set allowed = function.webs[each->web].allowed
                                      & function.webs[to.web].allowed
                                      & ~each->clobbers & ~function.slots)
          build (*each, index, block, allowed);
      }
}

void
bridge_builder::run ()
{
  std::vector<std::vector<sighting>> at_end (function.blocks.size ());
  for (size_t block = 0; block < function.blocks.size (); block++)
    {
      std::vector<sighting> &recent = at_end[block];
      if (const int parent = function.blocks[block].parent; parent >= 0)
        recent = at_end[parent];
      place_set clobbers = 0;
      for (int number : function.blocks[block].between)
        for (int index : function.blocks[number].steps)
          clobbers |= function.steps[index].clobbers;
      for (sighting &each : recent)
        each.clobbers |= clobbers;
      for (int index : function.blocks[block].steps)
        {
          if (function.steps[index].does == action::bridge_head)
            continue;
          if (index >= first_step && function.steps[index].may_vanish ())
            offer_to (index, block, recent);
          const step &current = function.steps[index];
          const auto note = [&] (bool is_written) {
            for (const operand &named : current.operands)
              if (named.is_written == is_written)
                recent.push_back ({ named.web, named.value, index, int (block),
                                    is_written, 0 });
          };
          note (false);
          if (current.clobbers)
            for (sighting &each : recent)
              each.clobbers |= current.clobbers;
          note (true);
          if (recent.size () > bridge_reach)
            recent.erase (recent.begin (), recent.end () - bridge_reach);
        }
    }
  added.finish ();
}

/* Whether OWNER both reads and writes WEB through one operand.  */
bool
modifies (const step &owner, int web)
{
  return std::any_of (owner.operands.begin (), owner.operands.end (),
                      [&] (const operand &each) {
                        return each.web == web && each.is_read
                               && each.is_written;
                      });
}

} // namespace

void
offer_bridges (code &function, int first_step)
{
  bridge_builder (function, first_step).run ();
}

void
offer_stand_ins (code &function, const std::vector<int> &wide)
{
  insertions added (function);
  for (int index : wide)
    for (size_t i = 0; i < function.steps[index].operands.size (); i++)
      {
        const operand named = function.steps[index].operands[i];
        const web own = function.webs[named.web];
        if ((only (own.at) & (function.short_registers | function.slots))
            || !(named.allowed & function.short_registers)
            || modifies (function.steps[index], named.web))
          continue;
        const int stand_in = function.webs.size ();
        function.webs.push_back ({ own.home, own.at,
                                   named.allowed | only (own.at), own.width,
                                   false, true });
        function.steps[index].operands[i].web = stand_in;
        if (named.is_written)
          added.add_copy (action::new_copy, named.web, stand_in, index, true);
        else
          added.add_copy (action::new_copy, stand_in, named.web, index, false);
      }
  added.finish ();
}

} // namespace peepx::registers
