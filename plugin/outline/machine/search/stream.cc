#include "outline/machine/search/stream.h"

#include <unordered_set>

namespace peepx::machine
{

stream::stream (program &unit) : unit (unit)
{
  size_t total = 0;
  for (const routine &each : unit.routines)
    total += each.code.size ();
  code.reserve (total);
  owners.reserve (total);
  offsets.reserve (total + 1);
  links.reserve (total);
  for (routine_id id = 0; id < unit.routines.size (); id++)
    append (id);
}

/* Takes the code of the routine ID, and links its branches with their
   labels.  */
void
stream::append (routine_id id)
{
  const std::vector<instruction> own = std::move (unit.routines[id].code);
  std::unordered_set<uint32_t> targets;
  for (const instruction &insn : own)
    if (unit.operation_of (insn).kind == flow::branch)
      targets.insert (insn.label);

  const position first = code.size ();
  starts.push_back (first);
  std::unordered_map<uint32_t, position> labels;
  for (const instruction &insn : own)
    {
      if (insn.operation == program::label)
        {
          /* Its branches may all have gone into bodies.  */
          if (!targets.count (insn.label))
            continue;
          labels[insn.label] = code.size ();
        }
      code.push_back (insn);
      owners.push_back (id);
      const bool is_load = unit.operation_of (insn).literal.has_value ();
      literal_counts.push_back (literal_counts.back () + is_load);
      if (is_load)
        word_loads[{ id, insn.label }]++;
      offsets.push_back (offsets.back () + unit.operation_of (insn).code.bytes);
    }

  links.resize (code.size ());
  for (position place = first; place < code.size (); place++)
    if (operation_at (place).kind == flow::branch)
      if (const auto label = labels.find (code[place].label);
          label != labels.end ())
        {
          links[place] = { label->second, label->second };
          link &sources = links[label->second];
          sources = { std::min (sources.low, place), place };
        }
}

unsigned
stream::loads_holding_word (position place) const
{
  const std::optional<function_origin> &origin = owner (place).origin;
  if (origin && !origin->words[code[place].label].removable)
    return 0;
  return word_loads.at ({ owners[place], code[place].label });
}

/* A branch or a label is numbered by the distances to its other ends, so that
   two loops match although their labels have different names.  A branch that
   leads to a fence has no such distance, and matches nothing.  */
std::vector<repeats::symbol>
stream::symbols () const
{
  std::map<std::tuple<operation_id, int64_t, int64_t>, repeats::symbol> linked;
  std::vector<repeats::symbol> text (code.size (), repeats::barrier);
  for (position place = 0; place < code.size (); place++)
    {
      const operation_id id = code[place].operation;
      const flow kind = operation_at (place).kind;
      const link ends = links[place];
      if (kind != flow::label && kind != flow::branch)
        text[place] = kind == flow::fence ? repeats::barrier : id;
      else if (ends.low <= ends.high)
        text[place]
            = linked
                  .try_emplace ({ id, int64_t (ends.low) - place,
                                  int64_t (ends.high) - place },
                                unit.operations.size () + linked.size ())
                  .first->second;
    }
  return text;
}

void
stream::replace (position start, position length, const instruction &site)
{
  replacements[start] = { length, site };
}

/* The replacements never overlap, and lie each within one routine.  */
void
stream::store ()
{
  auto next = replacements.begin ();
  for (position place = 0; place < code.size ();)
    if (next != replacements.end () && next->first == place)
      {
        owner (place).code.push_back (next->second.site);
        place += next++->second.length;
      }
    else
      {
        owner (place).code.push_back (code[place]);
        place++;
      }
}

} // namespace peepx::machine
