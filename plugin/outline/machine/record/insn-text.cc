#include "outline/machine/record/insn-text.h"

#include "outline/machine/code/assembly.h"
#include "outline/machine/code/program.h"

namespace peepx::machine
{
namespace
{

constexpr std::string_view comment_start = ASM_COMMENT_START;

std::string_view
without_indent (std::string_view line)
{
  return line.substr (std::min (line.size (), line.find_first_not_of (" \t")));
}

/* For a line such as ".LVL12:", the letters after ".L".  */
std::optional<std::string_view>
label_family (std::string_view line)
{
  const size_t digits = line.find_first_of ("0123456789");
  if (!begins_with (line, ".L") || line.back () != ':' || digits == line.npos)
    return std::nullopt;
  return line.substr (2, digits - 2);
}

/* Whether LINE only describes the code around it, to a debugger or an unwinder.
   Such lines stay behind when the code moves.  */
bool
is_annotation (std::string_view line)
{
  if (const std::optional<std::string_view> family = label_family (line))
    return is_one_of (*family, { "VL", "BB", "BE", "BI", "VU", "M", "DL", "CFI",
                                 "EHB", "EHE" });
  line = without_indent (line);
  return line.empty () || begins_with (line, without_indent (comment_start))
         || begins_with (line, ".loc ") || begins_with (line, ".cfi_")
         || begins_with (line, ".file ") || begins_with (line, ".stab");
}

/* Directives begin with a dot, and labels without a tab.  */
bool
is_instruction (std::string_view line)
{
  return line.size () > 1 && line[0] == '\t' && ISALPHA (line[1]);
}

/* LINE without the comment that -fverbose-asm or a pattern adds.  */
std::string_view
without_comment (std::string_view line)
{
  const std::string_view mark = without_indent (comment_start);
  for (size_t at = line.find (mark); at != line.npos;
       at = line.find (mark, at + 1))
    if (ISBLANK (line[at - 1]))
      line = line.substr (0, at);
  return line.substr (0, line.find_last_not_of (" \t") + 1);
}

} // namespace

/* Works backwards, since only the end is known to be the instruction's.  */
insn_text::insn_text (std::string_view text)
{
  const std::vector<std::string_view> all = lines_of (text);
  size_t end = all.size ();
  while (end > 0 && is_annotation (all[end - 1]))
    end--;
  size_t first = end;
  while (first > 0 && is_instruction (all[first - 1]))
    first--;
  for (size_t i = first; i < end; i++)
    (code += without_comment (all[i])) += '\n';
  if (first < end)
    lines = { all[first].data (),
              size_t (all[end - 1].end () + 1 - all[first].begin ()) };

  size_t before = first;
  while (before > 0 && is_annotation (all[before - 1]))
    before--;
  /* An ordinary label, ".L7:", is the RTL's and stands between
     instructions.  */
  is_whole = before == 0 || label_family (all[before - 1]) == "";
  /* An instruction may also end with a directive that must follow it.  */
  for (size_t i = end; first < end && i < all.size (); i++)
    is_whole &= !has (all[i], ".cfi_");
}

bool
insn_text::mark_label (const rtx_insn *label)
{
  const std::string name
      = ".L" + std::to_string (CODE_LABEL_NUMBER (label)) + '\n';
  const size_t at = code.find (name);
  if (at == code.npos)
    return false;
  code.replace (at, name.size () - 1, 1, name_mark);
  return true;
}

bool
insn_text::mark_literal ()
{
  const size_t at = code.find (".L");
  if (at == code.npos || code.find ('\n') + 1 != code.size ())
    return false;
  code.replace (at, code.size () - 1 - at, 1, name_mark);
  return true;
}

/* Back ends make up labels that the RTL does not show, to tie an instruction to
   another nearby.  Those of constants and of anchors are ordinary symbols.  */
bool
insn_text::names_private_label () const
{
  for (size_t at = code.find (".L"); at != code.npos;
       at = code.find (".L", at + 1))
    if (const std::string_view rest = std::string_view (code).substr (at + 2);
        !begins_with (rest, "ANCHOR") && !(rest[0] == 'C' && ISDIGIT (rest[1])))
      return true;
  return false;
}

} // namespace peepx::machine
