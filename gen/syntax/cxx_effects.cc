#include "syntax/cxx_effects.h"

#include "support/diagnostics.h"
#include "syntax/cxx_text.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <set>
#include <vector>

namespace peepx
{
namespace
{

// Whether WORD is one of LIST, which has a space between words.
bool
is_listed (const std::string &word, std::string_view list)
{
  return !word.empty ()
         && (" " + std::string (list) + " ").find (" " + word + " ")
                != std::string::npos;
}

constexpr std::string_view assignments
    = "= += -= *= /= %= &= |= ^= <<= >>= and_eq or_eq xor_eq",
    long_operators = "== != <= >= && || << >> -> :: ++ --",
    forbidden_words = "asm __asm __asm__ new delete throw goto static DONE # %",
    commands
    = "alter apply assign cancel change cleanup clear decrement delete "
      "emit exchange expand fill fixup force increment init insert invert "
      "legitimize mark memcpy memmove memset modify mutate prepare put qsort "
      "recog record redirect remove reorder replace reset rewrite sort split "
      "subst swap unlink update validize",
    other_commands
    = "adjust_reg_mode convert_modes convert_move convert_to_mode "
      "copy_addr_to_reg copy_to_mode_reg copy_to_reg end_sequence gen_reg_rtx "
      "start_sequence mem_copy_attributes subreg_promoted_set copy_decl_rtl "
      "inc_reg_n_refs inc_reg_n_sets strip_nops strip_sign_nops "
      "strip_type_nops "
      "strip_useless_type_conversion strip_any_location_wrapper",
    types
    = "bool char short int long signed unsigned void rtx tree HOST_WIDE_INT",
    questions = "can has is ok valid",
    harmless_names = "set_src set_dest set_of set_src_cost set_rtx_cost "
                     "simplify_replace_rtx swap_condition reg_set_last";

bool
is_word (const std::string &token)
{
  return !token.empty () && syntax::is_name_character (token[0]);
}

std::vector<std::string>
cxx_tokens (std::string_view text)
{
  std::string joined (text);
  for (std::size_t at = 0; (at = joined.find ("\\\n")) != joined.npos;)
    joined.erase (at, 2);
  const std::string code = code_only (joined);
  std::vector<std::string> tokens;
  for (std::size_t at = 0, size = 0; at < code.size (); at += size)
    {
      for (size = 0; at + size < code.size ()
                     && syntax::is_name_character (code[at + size]);)
        ++size;
      for (std::size_t n = 3; size == 0; --n)
        if (const std::string symbol = code.substr (at, n);
            n == 1
            || (symbol.find (' ') == symbol.npos
                && (is_listed (symbol, assignments)
                    || is_listed (symbol, long_operators))))
          size = symbol.size ();
      if (!trimmed (code.substr (at, size)).empty ())
        tokens.push_back (code.substr (at, size));
    }
  return tokens;
}

bool
reads_as_question (const std::string &name)
{
  const std::vector<std::string> words
      = split_outside_brackets (lower_case (name), "_");
  return is_listed (words.back (), "p operand operator")
         || std::any_of (words.begin (), words.end (),
                         [] (auto &w) { return is_listed (w, questions); });
}

bool
reads_as_command (const std::string &name)
{
  const std::string lower = lower_case (name);
  if (reads_as_question (name) || is_listed (lower, harmless_names))
    return false;
  const std::vector<std::string> words = split_outside_brackets (lower, "_");
  // `add` and `extract` are also nouns, and so is `set` at the end.
  return is_listed (lower, other_commands)
         || (words.size () > 1 && is_listed (words[0], "add extract"))
         || std::count (words.begin (), words.end () - 1, "set")
         || std::any_of (words.begin (), words.end (),
                         [] (auto &w) { return is_listed (w, commands); });
}

class effect_finder
{
public:
  explicit effect_finder (std::string_view text) : m_tokens (cxx_tokens (text))
  {
  }

  std::optional<std::string> run ()
  {
    for (m_at = 0; m_at < m_tokens.size (); ++m_at)
      {
        if (std::optional<std::string> found = effect_here ())
          return found;
        follow_brackets ();
      }
    return std::nullopt;
  }

private:
  std::string at (int ahead) const
  {
    const std::size_t index = m_at + ahead;
    return index < m_tokens.size () ? m_tokens[index] : "";
  }

  bool ends_value (int ahead) const
  {
    const std::string token = at (ahead);
    return is_word (token)
               ? !is_listed (token, "if while do return else and or not")
               : is_listed (token, ") ] \" '");
  }

  // Whether the token AHEAD is the whole of a variable that the text declares.
  bool is_local (int ahead) const
  {
    return m_locals.count (at (ahead)) && !is_listed (at (ahead - 1), "* . ->")
           && !is_listed (at (ahead + 1), "[ ( . ->");
  }

  // Notes for each open bracket the function that it calls: "" if it only
  // groups, and the bracket itself if it is of some other kind.
  void follow_brackets ()
  {
    const std::string token = at (0);
    if (token == "(" && is_word (at (-1)))
      m_open.push_back (ends_value (-1) && !is_listed (at (-1), types) ? at (-1)
                                                                       : "");
    else if (token == "(")
      m_open.emplace_back (
          at (-1) == "]" || (at (-1) == ">" && at (-3) == "<") ? "(" : "");
    else if (token == "[" || token == "{")
      {
        m_has_lambda |= token == "[" && !ends_value (-1);
        m_open.push_back (token == "[" && ends_value (-1) ? "" : token);
      }
    else if (is_listed (token, ") ] }") && m_open.size () > 1)
      m_open.pop_back ();
    else if (is_word (token) && is_word (at (-1)) && ends_value (-1)
             && is_listed (at (1), "= ; ,"))
      m_locals.insert (token);
  }

  bool starts_a_call_statement () const
  {
    return m_open.back () == "{" && is_word (at (0)) && at (1) == "("
           && is_listed (at (-1), "{ } ; ) else do")
           && !is_listed (at (0), "if for while switch return gcc_assert "
                                  "gcc_checking_assert gcc_unreachable");
  }

  std::optional<std::string> effect_here () const
  {
    const std::string token = at (0), quoted = in_quotes (token);
    const bool is_capture = at (-1) == "[" && is_listed (at (1), "] ,");
    if (is_listed (token, assignments) && !is_local (-1) && !is_capture)
      return "assigns with " + quoted;
    if ((token == "++" || token == "--")
        && !is_local (ends_value (-1) ? -1 : 1))
      return "steps a value with " + quoted;
    if (is_listed (token, "& bitand") && !is_capture && !is_local (1)
        && (!ends_value (-1) || at (1) == "operands"
            || (at (-1) == ")" && at (-2) == "*")))
      return "hands on an address";
    if (token == "," && m_open.back ().empty ())
      return "has a comma, before which a value is worked out for its effect";
    if (token == "operands" && at (1) != "["
        && !reads_as_question (m_open.back ()))
      return "hands on the array of operands";
    if ((is_listed (token, forbidden_words) && (token != "%" || at (1) == ":"))
        || (token == "return" && !m_has_lambda))
      return "has " + quoted;
    if (is_word (token) && is_listed (at (1), "( <") && reads_as_command (token)
        && (at (1) == "(" || at (-1) == "::"))
      return "calls " + quoted;
    if (at (-1) == "(" && at (1) == ")" && at (2) == "(" && is_word (token)
        && reads_as_command (token))
      return "calls " + quoted;
    if (starts_a_call_statement ())
      return "calls " + quoted + " for its effect";
    return std::nullopt;
  }

  const std::vector<std::string> m_tokens;
  std::size_t m_at = 0;
  std::vector<std::string> m_open{ "" };
  std::set<std::string> m_locals;
  bool m_has_lambda = false;
};

} // namespace

std::optional<std::string>
side_effect_of (std::string_view text)
{
  return effect_finder (text).run ();
}

bool
only_fails (std::string_view text)
{
  const std::vector<std::string> tokens = cxx_tokens (text);
  for (std::size_t at = 0; at < tokens.size (); ++at)
    if (tokens[at] == "if")
      for (int depth = 0; ++at < tokens.size ();)
        {
          depth += (tokens[at] == "(") - (tokens[at] == ")");
          if (depth == 0)
            break;
        }
    else if (!is_listed (tokens[at], "FAIL else ; { }"))
      return false;
  return !side_effect_of (text);
}

} // namespace peepx
