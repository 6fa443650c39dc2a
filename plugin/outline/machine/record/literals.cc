#include "outline/machine/record/literals.h"

#include <insn-addr.h>

#include "outline/machine/code/assembly.h"

namespace peepx::machine
{
namespace
{

constexpr std::string_view word_directive = "\t.word\t";

/* Position-independent code has words such as "x - (.LPIC0 + 4)", which belong
   to one instruction.  */
bool
is_absolute (rtx value)
{
  rtx base, offset;
  split_const (value, &base, &offset);
  return CONST_INT_P (base) || CONST_DOUBLE_P (base) || SYMBOL_REF_P (base);
}

} // namespace

literal_pools::literal_pools (const written_function &written,
                              const back_end &machine)
    : written (written), machine (machine)
{
  if (machine.literal_reach > 0)
    for (const rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
      if (LABEL_P (insn))
        read_pool (insn);
}

/* Takes in the words that follow LABEL, up to the first thing of another
   kind.  */
void
literal_pools::read_pool (const rtx_insn *label)
{
  const uint32_t first = words.size ();
  const rtx_insn *insn = NEXT_INSN (label);
  for (; insn && machine.pool_word_value (insn); insn = NEXT_INSN (insn))
    {
      const size_t end = written.ends.at (insn);
      const size_t begin = written.output.rfind ('\n', end - 2) + 1;
      if (!begins_with (written.output.substr (begin), word_directive))
        break;
      words.push_back ({ begin, end, false });
      word_insns.push_back (insn);
    }
  if (words.size () == first)
    return;
  pools[label] = { first, uint32_t (words.size () - first) };
  /* Anything else in the pool may need its alignment.  */
  for (uint32_t i = first; i < words.size (); i++)
    words[i].removable = insn && machine.ends_pool (insn);
}

std::optional<literal_load>
literal_pools::load_of (const rtx_insn *insn) const
{
  const_rtx set = PATTERN (insn);
  if (pools.empty () || GET_CODE (set) != SET || !MEM_P (SET_SRC (set))
      || !REG_P (SET_DEST (set))
      || !TEST_HARD_REG_BIT (reg_class_contents[GENERAL_REGS],
                             REGNO (SET_DEST (set)))
      || maybe_ne (GET_MODE_SIZE (GET_MODE (SET_DEST (set))), pool_word::bytes))
    return std::nullopt;
  rtx base, offset;
  split_const (XEXP (SET_SRC (set), 0), &base, &offset);
  if (GET_CODE (base) != LABEL_REF)
    return std::nullopt;
  const auto found = pools.find (label_ref_label (base));
  const uint32_t index = UINTVAL (offset) / pool_word::bytes;
  if (found == pools.end () || UINTVAL (offset) % pool_word::bytes != 0
      || index >= found->second.size)
    return std::nullopt;

  const uint32_t word = found->second.first_word + index;
  const rtx value = machine.pool_word_value (word_insns[word]);
  if (!is_absolute (value))
    return std::nullopt;
  const size_t begin = words[word].begin + word_directive.size ();
  return literal_load{ word, value,
                       std::string (written.output.substr (
                           begin, words[word].end - 1 - begin)),
                       INSN_ADDRESSES (INSN_UID (word_insns[word])) };
}

void
literal_pools::pin_pools_of (const rtx_insn *insn)
{
  if (pools.empty ())
    return;
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, PATTERN (insn), ALL)
    if (*part && GET_CODE (*part) == LABEL_REF)
      if (const auto found = pools.find (label_ref_label (*part));
          found != pools.end ())
        for (uint32_t i = 0; i < found->second.size; i++)
          words[found->second.first_word + i].removable = false;
}

} // namespace peepx::machine
