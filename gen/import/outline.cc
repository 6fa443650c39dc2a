#include "import/outline.h"

#include "syntax/input_error.h"
#include "syntax/limits.h"

#include <algorithm>
#include <tuple>

namespace peepx
{
namespace
{

std::string
string_field (const md_node &node, std::size_t index)
{
  return index < node.items.size ()
                 && node.items[index].form == md_node::shape::string
             ? node.items[index].text
             : "";
}

class outliner
{
public:
  explicit outliner (const target_facts &target) : m_target (target) {}

  outline run (const std::vector<md_node> &match,
               const std::vector<md_node> &emit)
  {
    for (const md_node &element : match)
      if (element.text == "match_scratch")
        {
          outlined_operand &scratch = declare (element, element.text);
          scratch.free_from = scratch.free_to = m_result.match.size ();
        }
      else if (element.text == "match_dup")
        extend_scratch (element);
      else
        m_result.match.push_back (normalized (element, false));
    m_in_match = false;
    for (const md_node &element : emit)
      m_result.emit.push_back (normalized (element, false));
    return std::move (m_result);
  }

private:
  outlined_operand &operand_of (const md_node &node)
  {
    const std::size_t number = operand_number (node);
    if (number >= m_result.operands.size ())
      m_result.operands.resize (number + 1);
    return m_result.operands[number];
  }

  outlined_operand &declare (const md_node &node, const std::string &how)
  {
    outlined_operand &result = operand_of (node);
    if (!result.declared_by.empty ())
      throw refusal{ "it matches operand " + node.items[0].text + " twice" };
    result.declared_by = how;
    result.mode = node.mode == "VOID" ? "" : node.mode;
    result.detail = string_field (node, 1);
    return result;
  }

  void extend_scratch (const md_node &dup)
  {
    outlined_operand &scratch = operand_of (dup);
    if (scratch.declared_by != "match_scratch")
      throw refusal{ "a match_dup at the top level is not of a scratch" };
    scratch.free_to = m_result.match.size ();
  }

  md_node reference (const md_node &node, bool in_label)
  {
    operand_of (node).is_only_label &= in_label;
    // In a replacement, GCC reads these as it does their _dup forms.
    if (m_in_match && node.text == "match_scratch")
      declare (node, "match_operand").detail = "scratch_operand";
    else if (m_in_match && node.text.find ("_dup") == std::string::npos)
      declare (node, node.text);

    md_node result{ md_node::shape::rtx, "match_dup", "", { node.items[0] } };
    result.items[0].text = std::to_string (operand_number (node));
    if (node.text != "match_operator" && node.text != "match_op_dup")
      return result;
    if (node.items.back ().form != md_node::shape::vector)
      throw refusal{ "an operator has no operands" };
    result.text = "match_op_dup";
    result.mode = node.mode == operand_of (node).mode ? "" : node.mode;
    result.items.push_back (normalized (node.items.back (), false));
    return result;
  }

  md_node normalized (const md_node &node, bool in_label)
  {
    const bool is_rtx = node.form == md_node::shape::rtx;
    if (is_rtx
        && (node.text == "match_parallel" || node.text == "match_par_dup"))
      throw refusal{ "it matches a parallel of any length" };
    if (is_rtx && node.text == "match_scratch" && !m_in_match)
      throw refusal{ "its replacement has a match_scratch" };
    if (is_rtx && node.text.substr (0, 6) == "match_")
      return reference (node, in_label);

    md_node result{
      node.form, node.text, node.mode == "VOID" ? "" : node.mode, {}
    };
    for (const md_node &item : node.items)
      result.items.push_back (normalized (item, node.text == "label_ref"));
    if (node.text == "reg" && node.items.size () == 1)
      for (const hard_register &known : m_target.registers)
        if (known.number
            && node.items[0].text == std::to_string (*known.number))
          result.items[0].text = known.spelling;
    if (mpz_class value; node.text == "const_int" && node.items.size () == 1
                         && value.set_str (node.items[0].text, 10) == 0)
      result.items[0].text = value.get_str ();
    return result;
  }

  const target_facts &m_target;
  outline m_result;
  bool m_in_match = true;
};

bool
are_equal (const std::vector<md_node> &a, const std::vector<md_node> &b)
{
  return std::equal (a.begin (), a.end (), b.begin (), b.end (),
                     [] (const md_node &x, const md_node &y) {
                       return x.form == y.form && x.text == y.text
                              && x.mode == y.mode
                              && are_equal (x.items, y.items);
                     });
}

} // namespace

std::size_t
operand_number (const md_node &node)
{
  mpz_class number;
  if (node.items.empty () || number.set_str (node.items[0].text, 10) != 0
      || number < 0 || number >= limits::operands)
    throw refusal{ in_quotes (node.text) + " has no operand number below "
                   + std::to_string (limits::operands) };
  return number.get_ui ();
}

outline
outline_of (const std::vector<md_node> &match, const std::vector<md_node> &emit,
            const target_facts &target)
{
  return outliner (target).run (match, emit);
}

bool
operator== (const outline &a, const outline &b)
{
  const auto fields = [] (const outlined_operand &o) {
    return std::tie (o.declared_by, o.mode, o.detail, o.free_from, o.free_to);
  };
  return are_equal (a.match, b.match) && are_equal (a.emit, b.emit)
         && std::equal (a.operands.begin (), a.operands.end (),
                        b.operands.begin (), b.operands.end (),
                        [&] (const auto &x, const auto &y) {
                          return fields (x) == fields (y);
                        });
}

} // namespace peepx
