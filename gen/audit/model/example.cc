#include "audit/model/example.h"

#include "audit/symbolic/relations.h"
#include "audit/symbolic/target.h"

#include <gmpxx.h>

namespace peepx::audit
{
namespace
{

void
collect_ordinary (scene &s, rtx *x, std::vector<term> &wishes)
{
  const auto is_register
      = [&] (rtx *y) { return !y->identity && s.has_code (y, "reg"); };
  if (x->identity && !is_fixed (x))
    {
      wishes.push_back (negated (steps (s, x)));
      wishes.push_back (
          negated (unknown_function ("reads memory", 0, { *x->identity })));
    }
  if (x->is_volatile && !is_register (x))
    wishes.push_back (negated (*x->is_volatile));
  if (is_register (x))
    wishes.push_back (negated (are_same (*x->number, stack_pointer (s))));
  if (x->parts.size () == 2 && s.has_code (x, "set")
      && is_register (x->parts[0]) && is_register (x->parts[1]))
    wishes.push_back (
        negated (are_same (*x->parts[0]->number, *x->parts[1]->number)));
  for (rtx *part : x->parts)
    collect_ordinary (s, part, wishes);
}

class narrator
{
public:
  narrator (scene &where, const z3::model &example)
      : s (where), m_example (example)
  {
  }

  std::string number (const term &bits, bool is_signed = false) const
  {
    mpz_class n (Z3_get_numeral_string (s.z3, m_example.eval (bits, true)));
    const mpz_class below_zero = (mpz_class (1) << width_of (bits)) - n;
    if (is_signed && below_zero <= n)
      return "-" + below_zero.get_str ();
    return n < 1024 || is_signed ? n.get_str () : "0x" + n.get_str (16);
  }

  void note_registers (rtx *x)
  {
    if (!x->identity && s.has_code (x, "reg"))
      for (const term &regno : registers_of (s, x))
        m_registers.emplace (number (regno), regno);
    for (rtx *part : x->parts)
      note_registers (part);
  }

  // X as RTL, as far as the example fixes it.
  std::string text (rtx *x) const
  {
    if (x->identity)
      return is_fixed (x)    ? "CONSTANT"
             : x->is_operand ? "EXPRESSION"
                             : "ADDRESS";
    const bool is_number = s.options (x->code) == codes ("const_int");
    std::string result
        = "("
          + (s.options (x->code).count () == 1 ? s.name_of (x->code)
                                               : "OPERATOR");
    if (!is_number && x->mode && s.options (x->mode).count () < 16
        && s.name_of (x->mode) != "VOID")
      result += ":" + s.name_of (x->mode);
    for (rtx *part : x->parts)
      result += " " + text (part);
    return result + (x->number ? " " + number (*x->number, is_number) : "")
           + ")";
  }

  // What its text does not show of the operand X.
  std::string remarks (rtx *x) const
  {
    const bool is_memory = !x->identity && s.has_code (x, "mem");
    std::string result;
    if ((is_memory || (x->identity && !is_fixed (x)))
        && holds (*x->is_volatile))
      result += ", volatile";
    rtx *open = is_memory ? x->parts[0] : x;
    if (!open->identity || is_fixed (open))
      return result;
    for (const auto &[name, regno] : m_registers)
      if (holds (mentions (s, open, regno)))
        result += (holds (steps (s, open, regno)) ? ", stepping register "
                                                  : ", using register ")
                  + name;
    if (holds (steps (s, open)) && result.find ("stepping") == result.npos)
      result += ", with an auto-increment";
    return result;
  }

  std::string contents (rtx *x) const
  {
    if (x->identity || !s.has_code (x, "reg") || register_count (s, x) != 1
        || s.is_among (x->mode, s.sources.modes.flags ()))
      return "";
    return ", holding "
           + number (register_writes (s).read (*x->number,
                                               s.sized_mode (x->mode).bits));
  }

private:
  bool holds (const term &test) const
  {
    return m_example.eval (test, true).is_true ();
  }

  scene &s;
  const z3::model &m_example;
  std::map<std::string, term> m_registers;
};

} // namespace

std::vector<term>
ordinary_circumstances (scene &s)
{
  std::vector<term> wishes;
  for (rtx *insn : s.matched)
    collect_ordinary (s, insn, wishes);
  return wishes;
}

std::vector<std::string>
describe_example (scene &s, const std::map<unsigned, rtx *> &operands,
                  const fault &found, const z3::model &example)
{
  narrator teller (s, example);
  for (rtx *insn : s.matched)
    teller.note_registers (insn);
  for (const auto &[index, x] : operands)
    teller.note_registers (x);
  std::vector<std::string> lines;
  lines.reserve (operands.size () + found.details.size ());
  for (const auto &[index, x] : operands)
    lines.push_back ("operand " + std::to_string (index) + " is "
                     + teller.text (x) + teller.contents (x)
                     + teller.remarks (x));
  for (const auto &[what, bits] : found.details)
    lines.push_back (what + " " + teller.number (bits));
  return lines;
}

} // namespace peepx::audit
