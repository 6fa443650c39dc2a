#include "support/gcc.h"

#include "outline/gimple/search/spelling.h"

namespace peepx::outline
{
namespace
{

enum class likeness
{
  shapes,
  callees, /* Also the same callees and the same offsets from pointers.  */
  constants,
};

repeats::symbol
spell (const listing &code, position at, likeness degree)
{
  const entry &here = code[at];
  if (here.kind == entry_kind::barrier)
    return repeats::barrier;
  inchash::hash hash (int (degree) + 1);
  hash.add_int (here.shape);
  for (const value &each : code.values_of (at))
    if (degree == likeness::shapes)
      break;
    else if (each.is_constant ()
             && (degree == likeness::constants || each.use == role::callee))
      {
        hash.add_int (each.number);
        hash.add_hwi (each.offset);
      }
    else if (each.kind == value_kind::name)
      hash.add_hwi (each.offset);
  /* Entries that collide are told apart when they are compared.  */
  return hash.end () / 2;
}

} // namespace

std::vector<repeats::symbol>
spell_listing (const listing &code)
{
  std::vector<repeats::symbol> text;
  for (likeness degree :
       { likeness::shapes, likeness::callees, likeness::constants })
    for (position at = 0; at < code.entries.size (); at++)
      text.push_back (spell (code, at, degree));
  return text;
}

position
shortest_period (const repeats::symbol *text, position length)
{
  std::vector<position> border (length);
  for (position i = 1, matched = 0; i < length; i++)
    {
      while (matched > 0 && text[i] != text[matched])
        matched = border[matched - 1];
      border[i] = matched += text[i] == text[matched];
    }
  return length - border.back ();
}

} // namespace peepx::outline
