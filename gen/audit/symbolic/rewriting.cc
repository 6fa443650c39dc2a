#include "audit/symbolic/rewriting.h"

#include "audit/symbolic/relations.h"
#include "audit/symbolic/target.h"

namespace peepx::audit
{
namespace
{

rtx *
part_of_register (scene &s, choice *outer, rtx *x, unsigned below)
{
  const unsigned count = register_count (s, x),
                 each = s.sized_mode (x->mode).bytes * 8 / count,
                 bits = s.sized_mode (outer).bytes * 8;
  if (below % each != 0)
    throw gives_up{ "it takes a part of a register that is not its low end" };
  int first = below / each;
  rtx *whole = s.make_register (outer, *x->number);
  if ((count > 1 || (bits > each && register_count (s, whole) > 1))
      && s.way.decide (truth_about (s, "REG_WORDS_BIG_ENDIAN")))
    first = count - first - (bits + each - 1) / each;
  return first == 0 ? whole : s.make_register (outer, *x->number + first);
}

} // namespace

rtx *
same_memory (scene &s, rtx *old, choice *mode, rtx *address)
{
  rtx *made = s.make (s.code_named ("mem"), mode, { address });
  made->is_volatile = old->is_volatile;
  return made;
}

rtx *
replaced (scene &s, rtx *x, rtx *from, rtx *to)
{
  s.classify (x);
  if (is_fixed (x))
    return x;
  if (!x->identity && s.has_code (x, "reg"))
    {
      if (!s.way.decide (are_same (*x->number, *from->number)))
        return x;
      // GCC asserts this.
      s.unify (x->mode, from->mode);
      return to;
    }
  rtx *made = s.make (x->code, x->mode);
  *made = *x;
  for (rtx *&part : made->parts)
    part = replaced (s, part, from, to);
  if (!x->identity)
    return made;
  if (x->original || register_count (s, from) != 1
      || register_count (s, to) != 1
      || s.way.is_possible (steps (s, x, *from->number)))
    throw gives_up{ "it replaces a register in a way that has no model" };
  made->original = x;
  made->from = from;
  made->to = to;
  return made;
}

unsigned
bits_below (scene &s, choice *outer, choice *inner, unsigned byte)
{
  const unsigned part = s.sized_mode (outer).bytes,
                 whole = s.sized_mode (inner).bytes;
  if (part >= whole && byte == 0)
    return 0;
  if (byte + part > whole)
    throw gives_up{ "it takes a part that lies outside a value" };
  const bool is_big = s.way.decide (truth_about (s, "BYTES_BIG_ENDIAN"));
  if (s.way.decide (truth_about (s, "WORDS_BIG_ENDIAN")) != is_big)
    throw gives_up{ "bytes and words in different orders have no model" };
  return 8 * (is_big ? whole - part - byte : byte);
}

rtx *
part_of (scene &s, choice *outer, rtx *x, choice *inner, unsigned byte)
{
  if (byte == 0 && s.are_equal (outer, inner))
    return x;
  s.classify (x);
  if (!x->identity && s.has_code (x, "reg"))
    return part_of_register (s, outer, x, bits_below (s, outer, inner, byte));
  if (!x->identity && s.has_code (x, "mem"))
    {
      if (s.sized_mode (outer).bytes > s.sized_mode (inner).bytes)
        throw gives_up{ "it widens memory by a subreg" };
      rtx *address = x->parts[0];
      if (byte != 0)
        address = s.make (s.code_named ("plus"), s.mode_of (address),
                          { address, s.make_number (s.z3.bv_val (byte, 64)) });
      return same_memory (s, x, outer, address);
    }
  // A constant has no mode of its own to take the part from.
  rtx *moded = s.make (x->code, inner);
  *moded = *x;
  moded->mode = inner;
  rtx *made = s.make (s.code_named ("subreg"), outer,
                      { s.has_code (x, "const_int") ? moded : x });
  made->number = s.z3.bv_val (byte, 64);
  return made;
}

} // namespace peepx::audit
