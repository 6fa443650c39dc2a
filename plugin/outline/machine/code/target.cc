#include "outline/machine/code/target.h"

namespace peepx::machine
{

call_sequence
saving_link (std::vector<step> steps, register_set clobbers,
             register_set reserved)
{
  snippet code;
  for (const step &taken : steps)
    code = { code.text + taken.code.text, code.bytes + taken.code.bytes };
  return { code, clobbers, std::move (steps), reserved };
}

int
convention::frame_bytes () const
{
  int bytes = 0;
  for (const std::vector<step> *steps : { &prologue, &epilogue })
    for (const step &taken : *steps)
      bytes += taken.code.bytes;
  return bytes;
}

std::vector<const convention *>
target::conventions () const
{
  std::vector<const convention *> all = { &tail };
  if (leaf)
    all.push_back (&*leaf);
  for (const std::vector<convention> *kind : { &alternate_links, &framed })
    for (const convention &each : *kind)
      all.push_back (&each);
  return all;
}

const convention &
target::general_convention () const
{
  if (!framed.empty ())
    return framed.back ();
  return leaf ? *leaf : tail;
}

} // namespace peepx::machine
