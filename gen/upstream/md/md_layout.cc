#include "upstream/md/md_layout.h"

#include "syntax/cxx_text.h"
#include "upstream/gnu_layout.h"

#include <algorithm>

namespace peepx
{
namespace
{

using gnu::line_width;
using gnu::new_line;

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

bool
is_atom (const md_node &n)
{
  return n.form == md_node::shape::word || n.form == md_node::shape::string;
}

std::string
head_of (const md_node &n)
{
  return "(" + n.text + (n.mode.empty () ? "" : ":" + n.mode);
}

std::string
on_one_line (const md_node &n)
{
  if (is_atom (n))
    return n.form == md_node::shape::word ? n.text : md_string (n.text);
  const bool is_vector = n.form == md_node::shape::vector;
  std::string text = is_vector ? "[" : head_of (n);
  for (const md_node &item : n.items)
    text += (text == "[" ? "" : " ") + on_one_line (item);
  return text + (is_vector ? "]" : ")");
}

// Operands stand below one another where one of them is matched, and so do the
// parts of an insn.  GCC's style checker wants no word before a bracket.
bool
may_take_one_line (const md_node &n)
{
  return std::all_of (n.items.begin (), n.items.end (), [] (const md_node &x) {
    return x.form != md_node::shape::vector && may_take_one_line (x)
           && (is_atom (x) || x.text != "match_operand");
  });
}

// Lays out an rtx.  The first operand stands beside its code only where the
// code ends before a given column.
class rtx_printer
{
public:
  explicit rtx_printer (std::size_t furthest) : m_furthest (furthest) {}

  bool has_overflowed () const { return m_has_overflowed; }

  std::string print (const md_node &n, std::size_t column, std::size_t tail)
  {
    const std::string line = on_one_line (n);
    const bool fits = column + line.size () + tail <= line_width;
    if (n.form == md_node::shape::vector && !n.items.empty ())
      return "[" + stack (n.items, 0, column + 1, tail + 1) + "]";
    const auto first
        = std::find_if_not (n.items.begin (), n.items.end (), is_atom);
    if (first == n.items.end () || (fits && may_take_one_line (n)))
      {
        m_has_overflowed |= !fits;
        return fits || n.items.size () < 2 || m_furthest > 0
                   ? line
                   : head_of (n) + new_line (column + 2)
                         + stack (n.items, 0, column + 2, tail + 1) + ")";
      }
    std::string text = head_of (n);
    const std::size_t atoms = first - n.items.begin ();
    for (std::size_t i = 0; i < atoms; ++i)
      text += " " + on_one_line (n.items[i]);
    const std::size_t beside = column + text.size () + 1;
    if (atoms == 0 && beside <= m_furthest
        && first->form != md_node::shape::vector)
      return text + " " + stack (n.items, 0, beside, tail + 1) + ")";
    return text + new_line (column + 2)
           + stack (n.items, atoms, column + 2, tail + 1) + ")";
  }

private:
  std::string stack (const std::vector<md_node> &items, std::size_t from,
                     std::size_t column, std::size_t tail)
  {
    std::string text;
    for (std::size_t i = from; i < items.size (); ++i)
      text += (i == from ? "" : new_line (column))
              + print (items[i], column, i + 1 == items.size () ? tail : 0);
    return text;
  }

  const std::size_t m_furthest;
  bool m_has_overflowed = false;
};

std::string
insn_list_text (const std::vector<md_node> &insns)
{
  std::string text;
  for (const md_node &insn : insns)
    text += (text.empty () ? "" : new_line (3))
            + laid_out_rtx (insn, 3, &insn == &insns.back () ? 2 : 0);
  return "\n  [" + text + "]";
}

bool
is_kind_test (const std::string &arm)
{
  return arm.rfind ("REG_P (operands[", 0) == 0
         || arm.rfind ("MEM_P (operands[", 0) == 0;
}

// An arm to a line, but for the short tests of what the operands are.
std::string
condition_text (const std::vector<std::string> &arms)
{
  std::string text;
  std::size_t kind_tests = 0;
  for (const std::string &arm : arms)
    {
      kind_tests = is_kind_test (arm) ? kind_tests % 3 + 1 : 0;
      const std::size_t column = text.empty () ? 3 : 6;
      text += (text.empty ()    ? ""
               : kind_tests > 1 ? " && "
                                : "\n   && ")
              + gnu::expression (arm, column, 1);
    }
  return "\n  " + md_string (text);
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
    {
      // The braces of the block will do for those of its only statement.
      const std::string_view code = trimmed (each);
      const bool is_block = statements.size () == 1 && code.size () > 1
                            && code.front () == '{' && code.back () == '}'
                            && is_balanced (code.substr (1, code.size () - 2));
      text += (!text.empty () && code.substr (0, 2) == "/*" ? "\n" : "")
              + gnu::statements (
                  std::string (is_block ? code.substr (1, code.size () - 2)
                                        : code),
                  2);
    }
  if (text.empty ())
    return "";
  return braces_pair_up (text) ? "\n{" + escaped (text, "\\") + "\n}"
                               : "\n  " + md_string ("{" + text + "\n}");
}

} // namespace

std::string
laid_out_rtx (const md_node &rtx, std::size_t column, std::size_t tail)
{
  for (const std::size_t furthest : { 48, 32, 20, 12 })
    {
      rtx_printer printer (furthest);
      if (std::string text = printer.print (rtx, column, tail);
          !printer.has_overflowed ())
        return text;
    }
  return rtx_printer (0).print (rtx, column, tail);
}

std::string
md_comment (std::string_view text)
{
  std::string result;
  for (const std::string &line : gnu::comment_lines (text, line_width - 3))
    result += (line.empty () ? ";;" : ";; ") + line + "\n";
  return result;
}

std::string
md_comment_as_it_is (const std::string &text)
{
  std::string result;
  for (const char c : text)
    (result += result.empty () || result.back () == '\n' ? ";; " : "") += c;
  return result;
}

std::string
md_string (std::string_view text)
{
  return '"' + escaped (text, "\"\\") + '"';
}

std::string
md_list (const std::string &keyword, const std::string &name,
         const std::vector<std::string> &items)
{
  std::string text, line = "  [";
  for (const std::string &item : items)
    {
      if (line.size () > 3 && line.size () + item.size () + 3 > line_width)
        {
          text += line + "\n";
          line = "   ";
        }
      line += (line.size () > 3 ? " " : "") + item;
    }
  return "(" + keyword + " " + name + "\n" + text + line + "])\n";
}

std::string
md_pattern_text (md_construct construct, const peephole &parts,
                 const std::string &name)
{
  const bool is_insn = construct == md_construct::insn_and_split;
  return (is_insn ? "(define_insn_and_split " + md_string (name)
          : construct == md_construct::split ? "(define_split"
                                             : "(define_peephole2")
         + insn_list_text (parts.match) + condition_text (parts.conditions)
         + (is_insn ? "\n  \"#\"\n  \"&& 1\"" : "")
         + insn_list_text (parts.emit) + preparation_text (parts.preparation)
         + ")\n";
}

} // namespace peepx
