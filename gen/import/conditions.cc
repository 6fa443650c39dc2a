#include "import/conditions.h"

#include "check/build.h"
#include "import/layout.h"
#include "syntax/cxx_text.h"
#include "syntax/lexer.h"
#include "syntax/limits.h"

#include <algorithm>
#include <cctype>

namespace peepx
{
namespace
{

// A test in C++ without its spaces, and the same in a rule, where 0 and 1 are
// the holes in order.  The holes are %n, a number; %c, a count of matched
// instructions; %h, a hard register; and operands: %o, any that is matched;
// %r, a register; %m, memory; %k, a constant that has a mode; %s, like %o
// but in the mode of the operand before.
constexpr std::pair<std::string_view, std::string_view> known_tests[] = {
  { "peep2_reg_dead_p(%c,%r)", "dead(%1%0)" },
  { "peep2_regno_dead_p(%c,%h)", "dead(%1%0)" },
  { "reg_overlap_mentioned_p(%o,%o)", "overlap(%0, %1)" },
  { "rtx_equal_p(%o,%s)", "same(%0, %1)" },
  { "MEM_VOLATILE_P(%m)", "is_volatile(%0)" },
  { "REGNO(%r)==REGNO(%r)", "regno(%0) == regno(%1)" },
  { "REGNO(%r)!=REGNO(%r)", "regno(%0) != regno(%1)" },
  { "REGNO(%r)==%h", "regno(%0) == regno(%1)" },
  { "REGNO(%r)!=%h", "regno(%0) != regno(%1)" },
  { "INTVAL(%k)==%n", "%0 == %1" },
  { "INTVAL(%k)!=%n", "%0 != %1" },
  { "INTVAL(%k)<%n", "%0 s< %1" },
  { "INTVAL(%k)>%n", "%0 s> %1" },
  { "INTVAL(%k)<=%n", "%0 s<= %1" },
  { "INTVAL(%k)>=%n", "%0 s>= %1" },
};

bool
take (std::string_view &text, std::string_view prefix)
{
  const bool found = text.substr (0, prefix.size ()) == prefix;
  text.remove_prefix (found ? prefix.size () : 0);
  return found;
}

// A decimal number that fits in any mode.
std::optional<std::size_t>
take_number (std::string_view &text)
{
  const std::string digits (
      text.substr (0, text.find_first_not_of ("0123456789")));
  if (digits.empty () || digits.size () > 2
      || (digits.size () == 2 && digits[0] == '0'))
    return std::nullopt;
  text.remove_prefix (digits.size ());
  return std::stoul (digits);
}

const operand *
take_operand (std::string_view &text, const imported_match &match)
{
  if (!take (text, "operands["))
    return nullptr;
  const std::optional<std::size_t> number = take_number (text);
  return number && take (text, "]") && *number < match.operands.size ()
                 && match.operands[*number].name != "_"
             ? &match.operands[*number]
             : nullptr;
}

bool
suits (const operand &o, char hole)
{
  if (hole == 'k')
    return o.kind == operand_kind::constant && is_integer (o.type);
  return o.kind == operand_kind::any
         || (o.kind == operand_kind::reg && hole != 'm')
         || (o.kind == operand_kind::mem && hole != 'r')
         || (o.kind == operand_kind::constant && (hole == 'o' || hole == 's'));
}

std::optional<std::string>
take_hole (std::string_view &text, char hole, const imported_match &match,
           const operand *&previous)
{
  if (hole == 'h')
    {
      for (const hard_register &reg : match.target.registers)
        if (take (text, reg.spelling))
          return reg.name;
      return std::nullopt;
    }
  if (hole != 'n' && hole != 'c')
    {
      const operand *found = take_operand (text, match);
      if (!found || !suits (*found, hole)
          || (hole == 's' && found->type != previous->type))
        return std::nullopt;
      previous = found;
      return found->name;
    }
  const std::optional<std::size_t> number = take_number (text);
  if (!number || (hole == 'c' && *number > match.length))
    return std::nullopt;
  if (hole == 'n')
    return std::to_string (*number);
  return *number == match.length ? "" : ", " + std::to_string (*number);
}

std::optional<std::string>
rewritten (std::string_view text, std::string_view form, std::string result,
           const imported_match &match)
{
  const operand *previous = nullptr;
  for (char index = '0'; !form.empty (); form.remove_prefix (1))
    if (take (form, "%"))
      {
        const std::optional<std::string> value
            = take_hole (text, form[0], match, previous);
        if (!value)
          return std::nullopt;
        result.replace (result.find ({ '%', index++ }), 2, *value);
      }
    else if (!take (text, form.substr (0, 1)))
      return std::nullopt;
  return text.empty () ? std::optional (result) : std::nullopt;
}

// CODE with `$name` for each operand.
std::string
with_names (const std::string &code, const imported_match &match)
{
  const std::string outline = code_only (code);
  std::string result;
  for (std::size_t i = 0; i < code.size ();)
    {
      std::string_view rest = std::string_view (outline).substr (i);
      const operand *found = i > 0 && syntax::is_name_character (code[i - 1])
                                 ? nullptr
                                 : take_operand (rest, match);
      result += found ? "$" + found->name : code.substr (i, 1);
      i = found ? code.size () - rest.size () : i + 1;
    }
  return result;
}

bool
is_parenthesized (const std::string &code)
{
  return code.size () > 1 && code.front () == '(' && code.back () == ')'
         && is_balanced (code.substr (1, code.size () - 2));
}

// Whether CODE has no operator looser than || outside brackets.
bool
is_logical (const std::string &code)
{
  const std::vector<std::string> arms = split_outside_brackets (code, "||");
  return std::all_of (arms.begin (), arms.end (), binds_as_and);
}

// CODE as a term of a rule's condition; null if no part of it is understood.
std::optional<std::string>
translated (const std::string &code, const imported_match &match,
            std::size_t depth = 0)
{
  if (depth > limits::nesting || !is_logical (code))
    return std::nullopt;
  for (const std::string symbol : { "||", "&&" })
    if (const auto arms = split_outside_brackets (code, symbol);
        arms.size () > 1)
      {
        std::string text;
        bool understood = false;
        for (const std::string &arm : arms)
          {
            const auto term = translated (arm, match, depth + 1);
            understood |= term.has_value ();
            text += (text.empty () ? "(" : " " + symbol + " ")
                    + term.value_or (backquoted (with_names (arm, match)));
          }
        return understood ? std::optional (text + ")") : std::nullopt;
      }
  if (is_parenthesized (code))
    return translated (
        std::string (trimmed (code.substr (1, code.size () - 2))), match,
        depth + 1);

  std::string packed = code;
  packed.erase (std::remove (packed.begin (), packed.end (), ' '),
                packed.end ());
  if (packed.substr (0, 1) == "!")
    {
      const std::string rest (trimmed (code.substr (1)));
      const auto term = translated (rest, match, depth + 1);
      const bool is_call = term && term->find (' ') > term->find ('(')
                           && term->find ('=') == term->npos;
      if (term && (is_call || is_parenthesized (rest)))
        return is_call ? "!" + *term : "!(" + *term + ")";
    }
  for (const auto &[form, result] : known_tests)
    if (auto term = rewritten (packed, form, std::string (result), match))
      return term;
  return std::nullopt;
}

// CODE cut at each space that is in no literal and no parentheses.
std::vector<std::string>
phrases (const std::string &code)
{
  const std::string outline = code_only (code);
  std::vector<std::string> result (1);
  int depth = 0;
  for (std::size_t i = 0; i < code.size (); ++i)
    {
      depth += (outline[i] == '(') - (outline[i] == ')');
      const char before = i > 0 ? outline[i - 1] : ' ';
      if (code[i] == ' ' && depth == 0
          && (before == ';' || before == '{' || before == '}'))
        result.emplace_back ();
      else
        result.back () += code[i];
    }
  return result;
}

} // namespace

std::string
if_clause (const std::string &condition, const imported_match &match)
{
  const std::string code = reflowed (condition);
  if (trimmed (code_only (code)).empty ())
    return "";
  if (!can_reflow (code) || !binds_as_and (code))
    {
      const auto whole
          = can_reflow (code) ? translated (code, match) : std::nullopt;
      return "  if    " + whole.value_or (backquoted (with_names (code, match)))
             + "\n";
    }
  std::vector<std::string> terms;
  for (const std::string &arm : split_outside_brackets (code, "&&"))
    terms.push_back (translated (arm, match)
                         .value_or (backquoted (with_names (arm, match))));
  return filled ("  if    ", terms, " && ", "", "&& ");
}

std::string
prepare_clause (const std::string &statements, const imported_match &match)
{
  std::string code (trimmed (statements));
  if (code.size () > 1 && code.front () == '{' && code.back () == '}'
      && is_balanced (code.substr (1, code.size () - 2)))
    code = code.substr (1, code.size () - 2);
  code = reflowed (code);
  if (trimmed (code_only (code)).empty ())
    return "";
  const std::string text = backquoted (with_names (code, match));
  return filled ("  prepare ",
                 can_reflow (code) ? phrases (text) : std::vector{ text }, " ",
                 "");
}

} // namespace peepx
