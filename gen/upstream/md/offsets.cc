#include "upstream/md/offsets.h"

#include "syntax/cxx_text.h"
#include "upstream/product.h"

namespace peepx
{
namespace
{

bool
is_operand_numbered (const md_node &node, const std::string &number)
{
  return (node.text == "match_operand" || node.text == "match_dup")
         && node.items[0].text == number;
}

// The address of NODE, if it is memory that is spelt out.
md_node *
spelt_address (md_node &node)
{
  if (node.form != md_node::shape::rtx)
    return nullptr;
  if (node.text == "match_operator" && node.items[1].text == "memory_operand")
    return node.items[2].items.data ();
  return node.text == "mem" ? node.items.data () : nullptr;
}

void
find_offsets (md_node &node, std::vector<std::string> &numbers)
{
  if (const md_node *address = spelt_address (node);
      address && address->text == "plus")
    if (const md_node &offset = address->items[1];
        offset.text == "match_operand"
        && offset.items.back ().text == "const_int_operand")
      numbers.push_back (offset.items[0].text);
  for (md_node &item : node.items)
    find_offsets (item, numbers);
}

// Returns whether the operand NUMBER is also used other than as an offset.
bool
set_to_zero (md_node &node, const std::string &number)
{
  if (md_node *address = spelt_address (node);
      address && address->text == "plus"
      && is_operand_numbered (address->items[1], number))
    *address = md_node (address->items[0]);
  bool is_used = is_operand_numbered (node, number);
  if (is_used)
    node = { md_node::shape::rtx,
             "const_int",
             "",
             { { md_node::shape::word, "0", "", {} } } };
  for (md_node &item : node.items)
    is_used |= set_to_zero (item, number);
  return is_used;
}

// Returns false if CXX may reach the operand NUMBER in another way, or sets it.
bool
set_to_zero (std::string &cxx, const std::string &number)
{
  const std::string own = "operands[" + number + "]";
  if (mentions_word (with_replaced (cxx, "operands[", ""), "operands")
      || cxx.find (own + " = ") != cxx.npos
      || cxx.find ("XEXP (XEXP") != cxx.npos)
    return false;
  cxx = with_replaced (cxx, "UINTVAL (" + own + ")", "HOST_WIDE_INT_0U");
  cxx = with_replaced (cxx, "INTVAL (" + own + ")", "HOST_WIDE_INT_0");
  cxx = with_replaced (cxx, own, "const0_rtx");
  return true;
}

} // namespace

std::vector<peephole>
patterns_without_offset (const peephole &pattern)
{
  std::vector<std::string> numbers;
  for (md_node insn : pattern.match)
    find_offsets (insn, numbers);
  std::vector<peephole> all;
  for (const std::string &number : numbers)
    {
      peephole variant = pattern;
      bool is_sound = true;
      for (md_node &insn : variant.match)
        is_sound &= !set_to_zero (insn, number);
      for (md_node &insn : variant.emit)
        set_to_zero (insn, number);
      for (auto *texts : { &variant.conditions, &variant.preparation })
        for (std::string &cxx : *texts)
          is_sound &= set_to_zero (cxx, number);
      if (is_sound)
        all.push_back (std::move (variant));
    }
  return all;
}

} // namespace peepx
