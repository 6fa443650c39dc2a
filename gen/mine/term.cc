#include "mine/term.h"

#include <algorithm>
#include <iterator>
#include <sstream>

namespace peepx::mine
{
namespace
{

struct spelling
{
  const char *rtl;
  const char *infix = nullptr;
};

// In the order of `code'.
const spelling spellings[] = { { "reg" },
                               { "constant" },
                               { "hard" },
                               { "number" },
                               { "pc" },
                               { "label" },
                               { "mem" },
                               { "set" },
                               { "clobber" },
                               { "parallel" },
                               { "if_then_else" },
                               { "compare" },
                               { "eq", "==" },
                               { "ne", "!=" },
                               { "lt", "s<" },
                               { "le", "s<=" },
                               { "gt", "s>" },
                               { "ge", "s>=" },
                               { "ltu", "u<" },
                               { "leu", "u<=" },
                               { "gtu", "u>" },
                               { "geu", "u>=" },
                               { "plus", "+" },
                               { "minus", "-" },
                               { "mult", "*" },
                               { "and", "&" },
                               { "ior", "|" },
                               { "xor", "^" },
                               { "ashift", "<<" },
                               { "lshiftrt", "u>>" },
                               { "ashiftrt", "s>>" },
                               { "neg" },
                               { "not" },
                               { "rotatert" },
                               { "bswap" },
                               { "zero_extend" },
                               { "sign_extend" },
                               { "zero_extract" },
                               { "sign_extract" },
                               { "post_inc" },
                               { "pre_dec" },
                               { "post_modify" },
                               { "pre_modify" } };

bool
is_place (const term &t)
{
  return t.kind == code::reg || t.kind == code::hard || t.kind == code::mem
         || t.kind == code::pc;
}

bool
can_run (const term &t)
{
  switch (t.kind)
    {
    case code::reg:
      return t.bits && word (t.number) < most_registers;
    case code::constant:
      return t.bits && word (t.number) < most_constants;
    case code::set:
      return is_place (t.operands[0])
             && (t.operands[0].kind == code::hard)
                    == (t.operands[1].kind == code::compare);
    case code::clobber:
      return t.operands[0].kind == code::reg
             || t.operands[0].kind == code::hard;
    case code::compare:
      return t.operands[0].bits;
    case code::parallel:
      return t.operands.size () <= 3;
    case code::mem:
      return t.bits;
    default:
      return t.bits || t.kind < code::eq
             || (is_comparison (t.kind)
                 && (t.operands[0].bits || t.operands[0].kind == code::hard));
    }
}

std::optional<term>
read_term (std::istream &text)
{
  term t;
  std::string name;
  if (!(text >> name >> t.mode >> t.number))
    return std::nullopt;
  const auto found
      = std::find_if (std::begin (spellings), std::end (spellings),
                      [&] (const spelling &s) { return name == s.rtl; });
  if (found == std::end (spellings))
    return std::nullopt;
  t.kind = code (found - spellings);
  for (const unsigned bits : { 8, 16, 32, 64 })
    if (t.mode == mode_of_width (bits))
      t.bits = bits;
  for (std::int64_t i = 0; t.kind >= code::mem && i < t.number; i++)
    if (std::optional<term> operand = read_term (text))
      t.operands.push_back (std::move (*operand));
    else
      return std::nullopt;
  return can_run (t) ? std::optional (std::move (t)) : std::nullopt;
}

} // namespace

const char *
rtl_name (code kind)
{
  return spellings[int (kind)].rtl;
}

const char *
infix_of (code kind)
{
  return spellings[int (kind)].infix;
}

const char *
mode_of_width (unsigned bits)
{
  return bits == 8 ? "QI" : bits == 16 ? "HI" : bits == 32 ? "SI" : "DI";
}

std::optional<sequence>
read_sequence (const std::string &text)
{
  std::istringstream words (text);
  sequence insns;
  while (!(words >> std::ws).eof ())
    if (std::optional<term> insn = read_term (words);
        insn && (insn->kind == code::set || insn->kind == code::parallel))
      insns.push_back (std::move (*insn));
    else
      return std::nullopt;
  return insns;
}

std::string
write_sequence (const sequence &insns, const binding &bound)
{
  std::string text;
  for_each_term (insns, [&] (const term &t) {
    if (t.kind == code::reg)
      text += "hard " + t.mode + " "
              + std::to_string (bound.registers[t.number]);
    else if (t.kind == code::constant)
      text += "number VOID " + std::to_string (bound.constants[t.number]);
    else
      text += rtl_name (t.kind) + (" " + t.mode) + " "
              + std::to_string (t.number);
    text += ' ';
  });
  return text;
}

footprint::footprint (const sequence &insns)
{
  for (const term &insn : insns)
    add (insn, false, false);
}

void
footprint::add (const term &t, bool is_written, bool is_in_address)
{
  if (t.kind == code::reg)
    {
      (is_written ? writes : reads) |= 1U << t.number;
      registers = std::max<unsigned> (registers, t.number + 1);
    }
  else if (t.kind == code::constant)
    {
      constant_bits.resize (
          std::max<std::size_t> (constant_bits.size (), t.number + 1));
      constant_bits[t.number] = t.bits;
      in_addresses |= unsigned (is_in_address) << t.number;
    }
  else if (t.kind == code::mem)
    {
      (is_written ? stores : loads) = true;
      widest_access = std::max (widest_access, t.bits);
    }
  jumps |= t.kind == code::pc;
  sets_flags |= t.kind == code::compare;
  const bool steps = t.kind >= code::post_inc;
  if (steps)
    add (t.operands[0], true, true);
  for (const term &operand : t.operands)
    add (operand,
         &operand == t.operands.data ()
             && (t.kind == code::set || t.kind == code::clobber),
         is_in_address || t.kind == code::mem);
}

} // namespace peepx::mine
