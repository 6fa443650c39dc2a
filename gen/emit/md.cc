#include "emit/md.h"

#include "check/build.h"
#include "emit/rtl_text.h"
#include "support/output.h"
#include "syntax/cxx_text.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>

namespace peepx
{
namespace
{

constexpr std::size_t line_width = 79;

// A line break, then tabs and spaces up to COLUMN.
std::string
new_line (std::size_t column)
{
  return "\n" + std::string (column / 8, '\t') + std::string (column % 8, ' ');
}

// TEXT with a backslash before each of SPECIAL.
std::string
escaped (std::string_view text, std::string_view special)
{
  std::string result;
  for (const char c : text)
    {
      if (special.find (c) != std::string_view::npos)
        result += '\\';
      result += c;
    }
  return result;
}

std::string
md_string (std::string_view text)
{
  return '"' + escaped (text, "\"\\") + '"';
}

// The C++ TEXT with its later lines indented afresh from COLUMN, by their
// brackets.  Lines within a literal or a comment stay as they are.
std::string
indented (std::string_view text, std::size_t column)
{
  const std::string code = code_only (text);
  std::string result;
  std::size_t depth = 0;
  char last = ';';
  for (std::size_t i = 0; i < text.size (); ++i)
    {
      result += text[i];
      const char c = code[i];
      depth += (c == '(' || c == '{') - (depth && (c == ')' || c == '}'));
      if (c != '\n')
        {
          last = c == ' ' || c == '\t' ? last : c;
          continue;
        }
      i = std::min (text.find_first_not_of (" \t", i + 1), text.size ()) - 1;
      const char next = i + 1 < text.size () ? code[i + 1] : '\n';
      const bool goes_on = last != ';' && last != '{' && last != '}';
      if (next != '\n')
        result.append (column + 2 * (depth + goes_on - (depth && next == '}')),
                       ' ');
    }
  return result;
}

std::string
comment (std::string_view text)
{
  std::string result;
  while (!text.empty ())
    {
      const std::string_view line
          = text.substr (0, text.find_first_of ("\n\r"));
      result += (line.empty () ? ";;" : ";; ") + std::string (line) + "\n";
      text.remove_prefix (std::min (line.size () + 1, text.size ()));
    }
  return result;
}

std::string
head_of (const md_node &n)
{
  return "(" + n.text + (n.mode.empty () ? "" : ":" + n.mode);
}

std::string
on_one_line (const md_node &n)
{
  if (n.form == md_node::shape::word)
    return n.text;
  if (n.form == md_node::shape::string)
    return md_string (n.text);
  const bool is_vector = n.form == md_node::shape::vector;
  std::string text = is_vector ? "[" : head_of (n);
  for (const md_node &item : n.items)
    text += (text == "[" ? "" : " ") + on_one_line (item);
  return text + (is_vector ? "]" : ")");
}

bool
is_atom (const md_node &n)
{
  return n.form == md_node::shape::word || n.form == md_node::shape::string;
}

// As in GCC's files, operands stand below one another where one is matched or
// the line would be too long, and so do the parts of an instruction.
bool
fits_one_line (const md_node &n, std::size_t column)
{
  const std::string text = on_one_line (n);
  const std::size_t operands
      = std::count_if (n.items.begin (), n.items.end (),
                       [] (const md_node &item) { return !is_atom (item); });
  return operands == 0
         || (column + text.size () <= line_width - 4 && n.text != "parallel"
             && text.find ("(match_operand") == std::string::npos);
}

std::string laid_out (const md_node &n, std::size_t column);

std::string
stacked (const std::vector<md_node> &items, std::size_t column)
{
  std::string text;
  for (const md_node &item : items)
    text += (text.empty () ? "" : new_line (column)) + laid_out (item, column);
  return text;
}

std::string
laid_out (const md_node &n, std::size_t column)
{
  if (fits_one_line (n, column))
    return on_one_line (n);
  if (n.form == md_node::shape::vector)
    return "[" + stacked (n.items, column + 1) + "]";
  std::string text = head_of (n);
  if (n.text == "parallel" && n.items.size () == 1)
    return text + " [" + stacked (n.items[0].items, column + text.size () + 2)
           + "])";
  auto rest = n.items.begin ();
  for (; is_atom (*rest); ++rest)
    text += " " + on_one_line (*rest);
  const std::size_t beside = column + text.size () + 1;
  if (rest == n.items.begin () && beside <= 32)
    return text + " " + stacked (n.items, beside) + ")";
  return text + new_line (column + 2)
         + stacked ({ rest, n.items.end () }, column + 2) + ")";
}

// ARM, with a line for each of its alternatives if it is a long disjunction.
std::string
arm_text (const std::string &arm)
{
  const std::string inside
      = arm.size () > 2 ? arm.substr (1, arm.size () - 2) : "";
  if (arm.size () + 7 <= line_width || arm.front () != '('
      || !is_balanced (inside) || has_line_comment (arm))
    return indented (arm, 6);
  std::string text;
  for (const std::string &each : split_outside_brackets (inside, "||"))
    text += (text.empty () ? "(" : "\n       || ") + indented (each, 10);
  return text + arm.back ();
}

std::string
condition_text (const std::vector<std::string> &conditions)
{
  std::string text;
  for (const std::string &each : conditions)
    {
      const std::vector<std::string> arms = split_outside_brackets (each, "&&");
      const bool keeps_layout = has_line_comment (each);
      for (const std::string &arm : keeps_layout ? std::vector{ each } : arms)
        text += (text.empty () ? "" : "\n   && ") + arm_text (arm);
    }
  return md_string (text);
}

// GCC counts every brace of a braced block, even one in a string.
bool
braces_pair_up (std::string_view text)
{
  int depth = 0;
  for (const char c : text)
    if ((depth += (c == '{') - (c == '}')) < 0)
      return false;
  return depth == 0;
}

std::string
preparation_text (const std::vector<std::string> &statements)
{
  std::string text;
  for (const std::string &each : statements)
    text += "  " + indented (each, 2) + "\n";
  if (text.empty ())
    return "";
  return braces_pair_up (text) ? "\n{\n" + escaped (text, "\\") + "}"
                               : "\n  " + md_string ("{\n" + text + "}");
}

class md_writer
{
public:
  explicit md_writer (const rule_file &rules)
      : m_rules (rules),
        m_source (std::filesystem::path (rules.path).filename ().string ())
  {
  }

  std::string run ()
  {
    m_text = comment ("Peephole optimizations for the " + m_rules.target.name
                      + " back end.\nGenerated by peepx-gen from " + m_source
                      + ": edit that file, not this one.");
    for (const rule &each : m_rules.rules)
      write_rule (each);
    return std::move (m_text);
  }

private:
  // A back end does not follow single bits through registers, so such a
  // pattern would never fire there.
  static bool needs_bit_analysis (const instance &rule)
  {
    return std::any_of (rule.conditions.begin (), rule.conditions.end (),
                        rests_on_bits);
  }

  static bool rests_on_bits (const expr &e)
  {
    if (e.kind == op::logical_or)
      return std::all_of (e.args.begin (), e.args.end (), rests_on_bits);
    return e.kind == op::known_zero || e.kind == op::known_one
           || e.kind == op::sign_copies || e.kind == op::only_low
           || std::any_of (e.args.begin (), e.args.end (), rests_on_bits);
  }

  void write_rule (const rule &r)
  {
    if (std::all_of (r.instances.begin (), r.instances.end (),
                     needs_bit_analysis))
      {
        m_text += "\n"
                  + comment ("Left out: " + r.name
                             + ", which needs the plugin's analysis of bits.");
        return;
      }
    std::vector<instance> all = r.folded.empty () ? r.instances : r.folded;
    for (instance &each : all)
      give_operators_predicates (each);
    m_text += "\n" + comment (r.comment);
    for (const instance &each : all)
      {
        m_text += &each == all.data () ? "" : "\n";
        m_text += comment (m_source + ":" + std::to_string (r.where.line ())
                           + ": " + r.name
                           + (each.label.empty () ? "" : ", " + each.label)
                           + (r.trusted ? " (trusted)" : ""));
        write_instance (each);
      }
  }

  void give_operators_predicates (instance &rule)
  {
    for_each_part (rule.match, [&] (const expr &part) {
      for_each_node (part, [&] (const expr &e) {
        if (e.kind != op::chosen)
          return;
        operand &chooser = rule.operands[e.chooser.value_or (0)];
        if (!chooser.choices.empty ())
          chooser.predicate = predicate_for (chooser.choices);
      });
    });
  }

  // Its name holds the file's, since a back end may include several.
  std::string predicate_for (const std::vector<op> &choices)
  {
    std::string codes;
    for (const op each : choices)
      codes += (codes.empty () ? "" : ",") + std::string (rtl_code (each));
    std::string name = "peepx_" + m_source.substr (0, m_source.rfind ('.'))
                       + "_" + codes + "_operator";
    std::replace_if (name.begin (), name.end (),
                     std::not_fn (syntax::is_name_character), '_');
    if (m_predicates.insert (name).second)
      m_text += "\n(define_predicate " + md_string (name) + "\n  (match_code "
                + md_string (codes) + "))\n";
    return name;
  }

  void write_instance (const instance &rule)
  {
    const std::vector<std::string> names = rule.operand_names ();
    for (const side_condition &each : rule.derived)
      m_text
          += comment ("  " + to_text (each.test, names) + ": " + each.reason);

    peephole lowered = lower (rule, m_rules.target, host::back_end);
    // A back end has no way to tune a limit, so its default applies.
    const rtl_text text (rule, m_rules.target, host::back_end);
    for (const cost_guard &guard : rule.guards)
      if (const mpz_class &limit = m_rules.tunables[guard.limit].default_value;
          limit != 0)
        lowered.conditions.push_back (text.as_unsigned (guard.cost)
                                      + " <= " + limit.get_str ());
    for (auto each = rule.warnings.rbegin (); each != rule.warnings.rend ();
         ++each)
      lowered.preparation.insert (lowered.preparation.begin (),
                                  "if (dump_file && "
                                      + text.condition (each->when)
                                      + ")\n  fprintf (dump_file, \"%s\\n\", "
                                      + cxx_string (each->message) + ");");

    m_text += "(define_peephole2\n  [" + stacked (lowered.match, 3) + "]\n  "
              + condition_text (lowered.conditions) + "\n  ["
              + stacked (lowered.emit, 3) + "]"
              + preparation_text (lowered.preparation) + ")\n";
  }

  const rule_file &m_rules;
  const std::string m_source;
  std::set<std::string> m_predicates;
  std::string m_text;
};

} // namespace

std::string
emit_md (const rule_file &rules)
{
  return md_writer (rules).run ();
}

} // namespace peepx
