#include "mine/rule_text.h"

#include "check/scope.h"
#include "mine/formulas.h"

namespace peepx::mine
{
namespace
{

std::string
joined (const std::vector<std::string> &items, const std::string &between)
{
  std::string text;
  for (const std::string &item : items)
    text += (text.empty () ? "" : between) + item;
  return text;
}

class term_writer
{
public:
  term_writer (const rule_parts &parts, std::vector<std::string> constants)
      : m_parts (parts), m_constants (std::move (constants))
  {
  }

  std::string text (const term &) const;

private:
  std::string hard_name (const term &) const;

  const rule_parts &m_parts;
  const std::vector<std::string> m_constants;
};

std::string
term_writer::hard_name (const term &t) const
{
  const target_facts target = built_in_facts (m_parts.back_end);
  for (const hard_register &known : target.registers)
    if (known.number == t.number)
      return known.name + "." + t.mode;
  return "reg." + t.mode + "(" + std::to_string (t.number) + ")";
}

std::string
term_writer::text (const term &t) const
{
  std::vector<std::string> operands;
  for (const term &operand : t.operands)
    operands.push_back (text (operand));
  switch (t.kind)
    {
    case code::reg:
      return register_name (*m_parts.match, t.number, t.bits);
    case code::constant:
      return m_constants[t.number];
    case code::hard:
      return hard_name (t);
    case code::number:
      return std::to_string (t.number);
    case code::pc:
      return "pc";
    case code::label:
      return "l";
    case code::set:
      return joined (operands, " = ");
    case code::clobber:
      return "clobber " + operands[0];
    case code::parallel:
      return joined (operands, ", ");
    case code::if_then_else:
      return operands[0] + " ? " + bracketed (operands[1]) + " : "
             + bracketed (operands[2]);
    case code::compare:
      return "compare(" + joined (operands, ", ") + ")";
    default:
      if (infix_of (t.kind) && !(is_comparison (t.kind) && t.bits))
        return bracketed (operands[0]) + " " + infix_of (t.kind) + " "
               + bracketed (operands[1]);
      return rtl_name (t.kind) + ("." + t.mode) + "(" + joined (operands, ", ")
             + ")";
    }
}

// Operands of one kind that follow one another share it.
std::string
declarations (const shape &match)
{
  std::vector<std::pair<std::string, std::string>> operands;
  for (unsigned i = 0; i < match.touched.registers; i++)
    {
      const unsigned bits = declared_bits (match, i);
      operands.emplace_back (register_name (match, i, bits),
                             std::string ("reg ") + mode_of_width (bits));
    }
  for (unsigned i = 0; i < match.touched.constant_bits.size (); i++)
    operands.emplace_back (
        constant_name (i),
        std::string ("const ")
            + mode_of_width (match.touched.constant_bits[i]));
  if (match.touched.jumps)
    operands.emplace_back ("l", "label");
  std::string text;
  for (std::size_t i = 0; i < operands.size (); i++)
    if (const auto &[name, kind] = operands[i]; i + 1 == operands.size ())
      text += name + ": " + kind;
    else
      text
          += name + (operands[i + 1].second == kind ? " " : ": " + kind + ", ");
  return text;
}

std::string
clause (const std::string &keyword, const std::string &content)
{
  return content.empty () ? "" : "  " + keyword + content + "\n";
}

std::string
if_clauses (const std::vector<std::string> &conditions)
{
  constexpr std::size_t room = 70;
  std::string text, line;
  for (const std::string &each : conditions)
    {
      if (line.size () + each.size () > room)
        text += clause ("if    ", std::exchange (line, ""));
      line += (line.empty () ? "" : " && ") + each;
    }
  return text + clause ("if    ", line);
}

} // namespace

std::string
bracketed (const std::string &expression)
{
  int depth = 0;
  for (const char c : expression)
    if (depth += (c == '(') - (c == ')'); c == ' ' && depth == 0)
      return "(" + expression + ")";
  return expression;
}

std::string
file_heading (const std::string &back_end)
{
  return "target " + back_end
         + "\n\ndefine for_size = `optimize_insn_for_size_p ()`\n";
}

// Every register is kept, and the conditions say which need not be.
std::string
rule_text (const rule_parts &parts)
{
  const shape &window = *parts.match;
  std::vector<std::string> names, match, emit, kept;
  for (unsigned i = 0; i < most_constants; i++)
    names.push_back (constant_name (i));
  const term_writer old_side (parts, names), new_side (parts, parts.constants);
  for (const term &insn : window.premise)
    match.push_back (old_side.text (insn));
  emit = match;
  for (const term &insn : window.insns)
    match.push_back (old_side.text (insn));
  for (const term &insn : parts.emit)
    emit.push_back (new_side.text (insn));
  for (unsigned i = 0; i < window.touched.registers; i++)
    if (parts.written >> i & 1)
      kept.push_back (register_name (window, i, declared_bits (window, i)));

  const std::string next_line = "\n        ";
  return "rule " + parts.name + "\n" + clause ("with  ", declarations (window))
         + clause ("match ", joined (match, next_line))
         + if_clauses (parts.limits) + if_clauses (parts.conditions)
         + clause ("keep  ", joined (kept, ", "))
         + clause ("emit  ",
                   emit.empty () ? "nothing" : joined (emit, next_line));
}

} // namespace peepx::mine
