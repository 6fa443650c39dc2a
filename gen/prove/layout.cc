#include "prove/layout.h"

#include "prove/evaluator.h"

#include <algorithm>
#include <map>

namespace peepx::prove
{

namespace
{

// The number of cases grows faster than exponentially with the number of
// registers.
constexpr unsigned max_layouts = 30000;

// Addresses that the rule never spells only have to be equal, near or far.
constexpr unsigned abstract_address_bits = 16;

// How a rule uses an operand or a hard register.
struct usage
{
  value_type type;
  unsigned widest = 0;
  bool is_written = false, is_matched = false;
};

class enumerator
{
public:
  enumerator (const instance &rule, const target_facts &target,
              const std::function<bool (const layout &)> &visit)
      : m_rule (rule),
        m_visit (visit), m_layout{ target, 0, 0, {}, {}, {}, {}, {} }
  {
    for_each_insn_node (rule.match,
                        [&] (const expr &e) { note_use (e, true); });
    for_each_insn_node (rule.emit,
                        [&] (const expr &e) { note_use (e, false); });
    auto note_uses = [&] (const expr &condition) {
      for_each_node (condition, [&] (const expr &e) { note_use (e, false); });
    };
    std::for_each (rule.conditions.begin (), rule.conditions.end (), note_uses);
    std::for_each (rule.assertions.begin (), rule.assertions.end (), note_uses);
    for (const side_condition &condition : rule.derived)
      note_uses (condition.test);
    if (m_layout.address_bits == 0)
      m_layout.address_bits = abstract_address_bits;
  }

  void run ()
  {
    std::vector<unsigned> words = m_layout.target.word_bits;
    std::sort (words.rbegin (), words.rend ());
    for (unsigned word : words)
      for (bool is_big_endian : byte_orders ())
        {
          m_layout.word_bits = word;
          m_layout.is_big_endian = is_big_endian;
          if (!choose_forms ())
            return;
        }
  }

private:
  // Only a rule that spells out an address, or asks, can tell the two apart.
  std::vector<bool> byte_orders () const
  {
    if (m_layout.target.possible_values (fact::bytes_big_endian).size () > 1
        && m_sees_byte_order)
      return { false, true };
    return { !m_layout.target.may_have (fact::bytes_big_endian, "0") };
  }

  usage *usage_of (const expr &e)
  {
    if (e.kind == op::operand)
      return &m_uses[m_rule.operands[*e.operand].name];
    return e.kind == op::hard_reg ? &m_uses[e.text] : nullptr;
  }

  void note_use (const expr &e, bool in_match)
  {
    if (usage *use = usage_of (strip_lowparts (e)))
      {
        if (e.kind != op::lowpart && e.type.bits >= use->type.bits)
          use->type = e.type;
        use->widest = std::max (use->widest, model_width (e.type));
        use->is_matched |= in_match;
      }
    if ((e.kind == op::zero_extract || e.kind == op::sign_extract)
        && m_layout.target.may_have (fact::bits_big_endian, "1"))
      throw cannot_model{ "a bit-field that may count from the top" };
    m_sees_byte_order
        |= e.kind == op::mem
           || (e.kind == op::symbol && e.text == "BYTES_BIG_ENDIAN");
    if (e.kind == op::mem)
      m_layout.address_bits
          = std::max (m_layout.address_bits, model_width (e.args[0].type));
    if (e.kind == op::set || e.kind == op::clobber
        || e.kind == op::strict_low_part)
      if (usage *use = usage_of (strip_lowparts (e.args[0])))
        use->is_written = true;
  }

  std::vector<operand_form> possible_forms (const operand &o) const
  {
    auto use = m_uses.find (o.name);
    if (use == m_uses.end ())
      return { operand_form::constant };
    switch (o.kind)
      {
      case operand_kind::reg:
      case operand_kind::scratch:
        return { operand_form::reg };
      case operand_kind::mem:
        return { operand_form::mem };
      case operand_kind::any:
        if (o.type.kind == type_kind::flags)
          return { operand_form::reg };
        if (use->second.is_written)
          return { operand_form::reg, operand_form::mem };
        return { operand_form::reg, operand_form::mem, operand_form::formula };
      case operand_kind::prepared:
        throw cannot_model{ "'" + o.name + "', which C++ code sets," };
      default:
        return { operand_form::constant };
      }
  }

  bool choose_forms ()
  {
    if (m_layout.forms.size () == m_rule.operands.size ())
      return place_registers ();
    for (operand_form form :
         possible_forms (m_rule.operands[m_layout.forms.size ()]))
      {
        m_layout.forms.push_back (form);
        bool more = choose_forms ();
        m_layout.forms.pop_back ();
        if (!more)
          return false;
      }
    return true;
  }

  register_need &add_register (const std::string &name,
                               std::vector<register_need> &needs)
  {
    const usage &use = m_uses.at (name);
    register_need &need = needs.emplace_back ();
    need.is_flags = use.type.kind == type_kind::flags;
    auto span = [&] (unsigned bits) {
      return need.is_flags
                 ? 1
                 : (bits + m_layout.word_bits - 1) / m_layout.word_bits;
    };
    need.span = span (use.widest);
    unsigned bits = model_width (use.type);
    m_layout.registers.push_back (
        { name, { 0, span (bits) }, bits, use.is_matched, std::nullopt });
    return need;
  }

  std::vector<register_need> list_registers ()
  {
    std::vector<register_need> needs;
    m_layout.registers.clear ();
    for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
      if (const operand &o = m_rule.operands[i];
          m_layout.forms[i] == operand_form::reg)
        add_register (o.name, needs).is_alone
            = o.kind == operand_kind::scratch && !m_uses.at (o.name).is_matched
              && o.free_from == 0 && o.free_to >= m_rule.match.size ()
              && m_uses.at (o.name).widest == model_width (o.type);
    for (const hard_register &hard : m_layout.target.registers)
      if (m_uses.count (hard.name))
        {
          register_need &need = add_register (hard.name, needs);
          need.is_named = true;
          need.number = m_layout.registers.back ().number = hard.number;
        }
    return needs;
  }

  bool place_registers ()
  {
    std::vector<register_need> needs = list_registers ();
    return for_each_placement (needs, [&] (const placement &where) {
      if (++m_count > max_layouts)
        throw cannot_model{ "a rule whose operands can share registers in over "
                            + std::to_string (max_layouts) + " ways" };
      for (std::size_t i = 0; i < needs.size (); ++i)
        m_layout.registers[i].range.first = where.first[i];
      m_layout.groups = where.group;
      m_layout.widths.clear ();
      m_layout.is_flags.clear ();
      for (unsigned leader : where.group)
        {
          m_layout.is_flags.push_back (needs[leader].is_flags);
          m_layout.widths.push_back (needs[leader].is_flags
                                         ? m_layout.registers[leader].bits
                                         : m_layout.word_bits);
        }
      for (operand_form form : m_layout.forms)
        if (form == operand_form::mem)
          m_layout.widths.push_back (m_layout.word_bits);
      m_layout.is_flags.resize (m_layout.widths.size ());
      return m_visit (m_layout);
    });
  }

  const instance &m_rule;
  const std::function<bool (const layout &)> &m_visit;
  layout m_layout;
  std::map<std::string, usage> m_uses;
  unsigned m_count = 0;
  bool m_sees_byte_order = false;
};

} // namespace

const expr &
strip_lowparts (const expr &e)
{
  return e.kind == op::lowpart ? strip_lowparts (e.args[0]) : e;
}

const placed_register &
layout::find (const std::string &name) const
{
  for (const placed_register &candidate : registers)
    if (candidate.name == name)
      return candidate;
  throw cannot_model{ "the register '" + name + "'" };
}

void
for_each_layout (const instance &rule, const target_facts &target,
                 const std::function<bool (const layout &)> &visit)
{
  enumerator (rule, target, visit).run ();
}

} // namespace peepx::prove
