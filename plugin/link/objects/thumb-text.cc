#include "link/objects/thumb-text.h"

#include "outline/machine/code/assembly.h"

namespace peepx::link
{

using namespace machine;

void
based_access::move (operation &op, int distance) const
{
  op.code.text.erase (
      op.code.text.find_first_of (",]", op.code.text.find ('[')));
  op.code.text += offset + distance == 0
                      ? "]\n"
                      : ", #" + std::to_string (offset + distance) + "]\n";
  op.memory->offset += distance;
}

std::optional<based_access>
as_based_access (const operation &op)
{
  const std::string_view text = op.code.text;
  const machine::statement line (text);
  if (op.kind != flow::plain || !op.memory || lines_of (text).size () != 1
      || !is_one_of (line.mnemonic, { "ldr", "ldrb", "ldrh", "ldrsb", "ldrsh",
                                      "str", "strb", "strh" })
      || text.substr (text.size () - 2) != "]\n" || line.operands.size () > 3
      || (op.stores && line.operands[0] == line.operands[1]))
    return std::nullopt;
  const std::string_view offset
      = line.operands.size () == 3 ? line.operands[2] : "#0";
  if (offset != '#' + std::to_string (op.memory->offset)
      || op.memory->offset < 0)
    return std::nullopt;
  const int size = line.mnemonic.back () == 'b'   ? 1
                   : line.mnemonic.back () == 'h' ? 2
                                                  : 4;
  return based_access{ op.memory->base, op.memory->offset, size,
                       op.code.bytes == 2 ? 31 * size : 4095 };
}

std::string
reference_from (const std::string &user, const std::string &target)
{
  return "\t.reloc\t" + user + ", R_ARM_NONE, " + target + '\n';
}

/* The offset that is written is the relocation's addend of -4.  */
std::string
address_of_literal (const snippet &load)
{
  return "\t.reloc\t., R_ARM_THM_PC8, \1\n\tadd\t"
         + std::string (machine::statement (load.text).operands[0])
         + ", pc, #1020\n";
}

/* A mnemonic with a condition is in none of the lists.  */
flag_effect
effect_on_result_flags (std::string_view text, bool is_in_branch)
{
  const machine::statement line (text);
  const std::vector<std::string_view> &operands = line.operands;
  const auto is = [&] (std::initializer_list<std::string_view> names) {
    return is_one_of (line.mnemonic, names);
  };
  if (operands.empty () || has (text, "r0!") || has (text, "]!")
      || has (text, "],"))
    return flag_effect::spoils;
  if (is_in_branch && operands.back ()[0] == name_mark)
    return flag_effect::none;
  if (is ({ "bl", "blx", "b", "b.w" })
      || (is ({ "bx" }) && operands[0] != "lr"))
    return flag_effect::transfers;
  const bool passes_result
      = operands.size () == 2
            ? (is ({ "cmp" }) && operands[0] == "r0" && operands[1] == "#0")
                  || (is ({ "movs" }) && operands[1] == "r0")
            : operands.size () == 3 && is ({ "adds", "subs" })
                  && operands[1] == "r0" && operands[2] == "#0";
  if (passes_result
      || (operands[0] == "r0"
          && is ({ "movs", "mvns", "adds", "adcs", "subs", "sbcs", "rsbs",
                   "negs", "muls", "ands", "orrs", "eors", "bics", "lsls",
                   "lsrs", "asrs", "rors" })))
    return flag_effect::sets;
  const bool keeps_both
      = is ({ "str", "strb", "strh", "push", "bx" })
        || (operands[0] != "r0"
            && is ({ "ldr", "ldrb", "ldrh", "ldrsb", "ldrsh", "mov", "add",
                     "sub", "uxtb", "uxth", "sxtb", "sxth", "rev", "pop" }));
  return keeps_both ? flag_effect::none : flag_effect::spoils;
}

std::optional<snippet>
without_result_test (const snippet &branch)
{
  /* A comparison with zero never overflows.  */
  static const std::map<std::string_view, std::string> conditions = {
    { "beq", "beq" }, { "bne", "bne" }, { "blt", "bmi" }, { "bge", "bpl" }
  };
  const std::vector<std::string_view> lines = lines_of (branch.text);
  if (lines.size () != 2 || lines[0] != "\tcmp\tr0, #0")
    return std::nullopt;
  const auto known = conditions.find (machine::statement (lines[1]).mnemonic);
  if (known == conditions.end ())
    return std::nullopt;
  return snippet{ '\t' + known->second + "\t\1\n", branch.bytes - 2 };
}

std::optional<register_set>
stack_list (const snippet &code)
{
  static const std::string_view names[]
      = { "r0", "r1", "r2", "r3", "r4",  "r5",
          "r6", "r7", "r8", "r9", "r10", "fp" };
  const machine::statement line (code.text);
  if (!is_one_of (line.mnemonic, { "push", "pop" })
      || !is_one_of (line.operands.back (), { "lr", "pc" }))
    return std::nullopt;
  register_set set = 0;
  for (size_t i = 0; i + 1 < line.operands.size (); i++)
    if (const auto name
        = std::find (std::begin (names), std::end (names), line.operands[i]);
        name != std::end (names))
      set |= only (name - std::begin (names));
    else
      return std::nullopt;
  return set;
}

snippet
with_stack_list (const snippet &code, register_set low)
{
  const machine::statement line (code.text);
  const bool is_short
      = line.mnemonic == "push" || line.operands.back () == "pc";
  return { '\t' + std::string (line.mnemonic) + "\t{" + names_in_list (low)
               + std::string (line.operands.back ()) + "}\n",
           is_short ? 2 : 4 };
}

std::string
names_in_list (register_set low)
{
  std::string names;
  for (unsigned regno = 0; low >> regno; regno++)
    if (low & only (regno))
      names += 'r' + std::to_string (regno) + ", ";
  return names;
}

/* GCC brackets inline assembly with comments that begin with its line.  */
static bool
opens_inline_assembly (std::string_view line)
{
  return begins_with (line, "@ ") && line.size () > 2 && isdigit (line[2]);
}

bool
may_push_or_pop (std::string_view line)
{
  const std::string_view code = line.substr (0, line.find ('@'));
  return opens_inline_assembly (line) || begins_with (code, "\tpush")
         || begins_with (code, "\tpop") || has (code, "sp!")
         || has (code, "[sp],");
}

bool
may_leave_function (std::string_view text)
{
  const machine::statement line (text.substr (0, text.find ('@')));
  const std::string_view name = line.mnemonic;
  if (opens_inline_assembly (text))
    return true;
  if (name.empty () || name[0] == '.' || line.operands.empty ()
      || is_one_of (name, { "bl", "blx", "tbb", "tbh" }))
    return false;
  if (name[0] == 'b' && !begins_with (name, "bic") && !begins_with (name, "bf"))
    return !begins_with (line.operands[0], ".L");
  return std::count (line.operands.begin (), line.operands.end (), "pc") > 0;
}

} // namespace peepx::link
