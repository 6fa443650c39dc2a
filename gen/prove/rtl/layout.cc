#include "prove/rtl/layout.h"

#include "check/condition_list.h"
#include "check/views.h"
#include "prove/evaluator.h"
#include "prove/rtl/placement.h"

#include <algorithm>
#include <map>

namespace peepx::prove
{

namespace
{

// The number of placements grows faster than exponentially with the number of
// registers.  Past the first limit, the solver is asked about all at once.
constexpr std::size_t few_placements = 250, most_layouts = 30000;

// One such question counts as so many layouts.
constexpr std::size_t weight_of_all_at_once = 100;

// Addresses that the rule never spells only have to be equal, near or far.
constexpr unsigned abstract_address_bits = 16;

// How a rule uses an operand or a hard register.
struct usage
{
  value_type type;
  unsigned widest = 0;
  bool is_written = false, is_matched = false;
  bool may_need_register = false; // Some use tells a register from a formula.
};

class enumerator
{
public:
  enumerator (const instance &rule, const target_facts &target,
              arrangements how,
              const std::function<bool (const layout &)> &visit)
      : m_rule (rule), m_how (how), m_visit (visit),
        m_facts (target), m_layout{ target, m_facts }
  {
    for_each_insn_node (rule.match,
                        [&] (const expr &e) { note_use (e, true); });
    for_each_insn_node (rule.emit,
                        [&] (const expr &e) { note_use (e, false); });
    for (const expr &condition : rule.conditions)
      m_conditions.push_back (&condition);
    for (const side_condition &condition : rule.derived)
      m_conditions.push_back (&condition.test);
    const auto note_uses = [&] (const expr &test) {
      for_each_node (test, [&] (const expr &e) { note_use (e, false); });
    };
    for (const expr *condition : m_conditions)
      note_uses (*condition);
    std::for_each (rule.assertions.begin (), rule.assertions.end (), note_uses);
    if (m_layout.address_bits == 0)
      m_layout.address_bits = abstract_address_bits;
  }

  void run ()
  {
    std::vector<unsigned> words = m_layout.target.word_bits;
    std::sort (words.rbegin (), words.rend ());
    for (const operand &o : m_rule.operands)
      m_form_choices = std::min (m_form_choices * possible_forms (o).size (),
                                 most_layouts);
    for (unsigned word : words)
      {
        m_layout.word_bits = word;
        m_layout.has_several_rests
            = nodes_of (m_rule.emit,
                        [&] (const expr &e) {
                          return e.kind == op::set
                                 && e.args[0].type.bits % word != 0;
                        })
                  .size ()
              > 1;
        if (!choose_forms ())
          return;
      }
  }

private:
  // Empty unless E is an operand or a hard register.
  std::string name_of (const expr &e) const
  {
    return e.kind == op::operand    ? m_rule.operands[*e.operand].name
           : e.kind == op::hard_reg ? e.text
                                    : "";
  }

  void note_register_questions (const expr &e)
  {
    const bool asks = e.kind == op::dead || e.kind == op::same
                      || e.kind == op::only_low || e.kind == op::regno
                      || e.kind == op::lowpart || is_subreg (e)
                      || is_auto_increment (e.kind);
    for (const expr &arg : e.args)
      if (arg.kind == op::operand
          && (asks || (e.kind == op::overlap && &arg == e.args.data ())))
        m_uses[name_of (arg)].may_need_register = true;
  }

  void note_use (const expr &e, bool in_match)
  {
    const expr &whole = e.kind == op::lowpart ? e.args[0] : e;
    if (const std::string name = name_of (whole); !name.empty ())
      {
        usage &use = m_uses[name];
        if (e.kind != op::lowpart && e.type.bits >= use.type.bits)
          use.type = e.type;
        use.widest = std::max (use.widest, model_width (e.type));
        use.is_matched |= in_match;
      }
    note_register_questions (e);
    m_layout.sees_word_order
        |= e.kind == op::regno || e.kind == op::lowpart || is_subreg (e)
           || (e.kind == op::hard_reg && e.type.kind != type_kind::flags)
           || (e.kind == op::same && e.args[0].type != e.args[1].type);
    m_layout.sees_byte_order |= e.kind == op::mem || e.kind == op::same;
    if (e.kind == op::mem)
      m_layout.address_bits
          = std::max (m_layout.address_bits, model_width (e.args[0].type));
    if (e.kind == op::set || e.kind == op::clobber
        || e.kind == op::strict_low_part)
      {
        const bool is_field = e.args[0].kind == op::zero_extract;
        const std::string name
            = name_of (strip_views (is_field ? e.args[0].args[0] : e.args[0]));
        if (!name.empty ())
          m_uses[name].is_written = true;
      }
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
        // Otherwise a register is one formula among others.
        if (use->second.may_need_register)
          return { operand_form::reg, operand_form::mem,
                   operand_form::formula };
        return { operand_form::formula, operand_form::mem };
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

  register_need &add_register (const std::string &name)
  {
    const usage &use = m_uses.at (name);
    register_need &need = m_needs.emplace_back ();
    need.is_flags = use.type.kind == type_kind::flags;
    auto span = [&] (unsigned bits) {
      return need.is_flags
                 ? 1
                 : (bits + m_layout.word_bits - 1) / m_layout.word_bits;
    };
    const unsigned bits = model_width (use.type);
    need.span = span (use.widest);
    need.own_span = span (bits);
    m_layout.registers.push_back (
        { name, { 0, need.own_span }, bits, use.is_matched, std::nullopt });
    return need;
  }

  void list_registers ()
  {
    m_needs.clear ();
    m_layout.registers.clear ();
    for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
      if (m_layout.forms[i] == operand_form::reg)
        add_register (m_rule.operands[i].name);
    for (const hard_register &hard : m_layout.target.registers)
      if (m_uses.count (hard.name))
        {
          register_need &need = add_register (hard.name);
          placed_register &placed = m_layout.registers.back ();
          need.number = placed.number = hard.number;
          placed.is_stack_pointer
              = !need.is_flags && may_be_stack_pointer (hard, m_layout.target);
        }
  }

  // The index of the register E, if it is one in its own mode.
  std::optional<std::size_t> index_of (const expr &e) const
  {
    for (std::size_t i = 0; i < m_layout.registers.size (); ++i)
      if (const placed_register &each = m_layout.registers[i];
          each.name == name_of (e) && each.bits == model_width (e.type))
        return i;
    return std::nullopt;
  }

  void keep_apart (std::size_t a, std::size_t b)
  {
    m_needs[a].apart.insert (b);
    m_needs[b].apart.insert (a);
  }

  // Spares the placements that the rule plainly excludes.
  void note_what_is_apart ()
  {
    for (const expr *each : m_conditions)
      if (each->kind == op::logical_not && each->args[0].kind == op::overlap)
        {
          const expr &other = each->args[0].args[1];
          const auto a = index_of (each->args[0].args[0]), b = index_of (other);
          if (a && b && a != b)
            keep_apart (*a, *b);
          else if (a && other.kind == op::operand)
            m_layout.registers[*a].absent_from.insert (*other.operand);
        }

    // A scratch may well be a hard register that only `emit` names.
    const std::vector<placed_register> &all = m_layout.registers;
    for (const operand &o : m_rule.operands)
      if (o.kind == operand_kind::scratch && m_uses.count (o.name)
          && o.free_from == 0 && o.free_to >= m_rule.match.size ())
        {
          const std::size_t scratch = &m_layout.find (o.name) - all.data ();
          for (std::size_t i = 0; i < all.size (); ++i)
            if (all[i].is_matched || all[i].is_stack_pointer)
              keep_apart (scratch, i);
        }
  }

  // Whether WHERE parts two hard registers of which one lies within the other.
  // Those of one width may be vector registers, which do not overlap.
  bool contradicts_numbers (const placement &where) const
  {
    for (std::size_t a = 0; a < m_needs.size (); ++a)
      for (std::size_t b = 0; b < m_needs.size (); ++b)
        if (const register_need &wide = m_needs[a], &narrow = m_needs[b];
            wide.number && narrow.number && narrow.span < wide.span
            && !narrow.is_flags && !m_layout.registers[a].is_stack_pointer
            && !m_layout.registers[b].is_stack_pointer
            && *narrow.number - *wide.number < wide.span
            && where.first[b] - where.first[a] != *narrow.number - *wide.number)
          return true;
    return false;
  }

  bool place_registers ()
  {
    list_registers ();
    note_what_is_apart ();
    m_layout.may_coincide.clear ();
    const bool one_by_one = m_how == arrangements::one_by_one;
    if (const auto all = all_placements (
            m_needs, one_by_one ? most_layouts / m_form_choices
                                : 1 + few_placements / m_form_choices))
      return std::all_of (all->begin (), all->end (), [&] (const auto &where) {
        return contradicts_numbers (where) || visit (where);
      });
    if (one_by_one)
      throw_too_many ();
    const placement where = side_by_side (m_needs);
    for (unsigned s = 0; s < where.group.size (); ++s)
      for (unsigned r = 0; r < s; ++r)
        if (const unsigned a = where.group[r], b = where.group[s];
            a != b
            && may_share (m_needs[a], r - where.first[a], m_needs[b], b,
                          s - where.first[b]))
          m_layout.may_coincide.emplace (r, s);
    return visit (where);
  }

  [[noreturn]] static void throw_too_many ()
  {
    throw cannot_model{ "a rule whose operands can take so many forms and "
                        "places" };
  }

  bool visit (const placement &where)
  {
    m_count += m_layout.may_coincide.empty () ? 1 : weight_of_all_at_once;
    if (m_count > most_layouts)
      throw_too_many ();
    for (std::size_t i = 0; i < m_needs.size (); ++i)
      m_layout.registers[i].range.first = where.first[i];
    m_layout.groups = where.group;
    m_layout.widths.clear ();
    m_layout.is_flags.clear ();
    for (unsigned leader : where.group)
      {
        m_layout.is_flags.push_back (m_needs[leader].is_flags);
        m_layout.widths.push_back (m_needs[leader].is_flags
                                       ? m_layout.registers[leader].bits
                                       : m_layout.word_bits);
      }
    for (operand_form form : m_layout.forms)
      if (form == operand_form::mem)
        m_layout.widths.push_back (m_layout.word_bits);
    m_layout.is_flags.resize (m_layout.widths.size ());
    do
      if (!m_visit (m_layout))
        return false;
    while (m_facts.advance ());
    return true;
  }

  const instance &m_rule;
  const arrangements m_how;
  const std::function<bool (const layout &)> &m_visit;
  fact_case m_facts;
  layout m_layout;
  std::vector<const expr *> m_conditions; // Written and derived.
  std::map<std::string, usage> m_uses;
  std::vector<register_need> m_needs; // For each of the layout's registers.
  std::size_t m_count = 0, m_form_choices = 1;
};

} // namespace

const placed_register &
layout::find (const std::string &name) const
{
  for (const placed_register &candidate : registers)
    if (candidate.name == name)
      return candidate;
  throw cannot_model{ "the register '" + name + "'" };
}

const placed_register *
layout::stack_pointer () const
{
  for (const placed_register &candidate : registers)
    if (candidate.is_stack_pointer)
      return &candidate;
  return nullptr;
}

void
for_each_layout (const instance &rule, const target_facts &target,
                 arrangements how,
                 const std::function<bool (const layout &)> &visit)
{
  enumerator (rule, target, how, visit).run ();
}

} // namespace peepx::prove
