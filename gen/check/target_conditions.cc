#include "check/target_conditions.h"

#include "check/build.h"
#include "check/condition_list.h"
#include "check/effects.h"
#include "check/scope.h"
#include "check/stack.h"
#include "check/views.h"

#include <algorithm>

namespace peepx
{
namespace
{

template <typename Test>
bool
any_of (const std::vector<const expr *> &nodes, Test test)
{
  return std::any_of (nodes.begin (), nodes.end (),
                      [&] (const expr *e) { return test (*e); });
}

const expr &
whole_register (const expr &e)
{
  return e.kind == op::lowpart ? e.args[0] : e;
}

// Whether E asks only if two registers have one number.
bool
compares_two_numbers (const expr &e)
{
  return (e.kind == op::eq || e.kind == op::ne) && e.args[0].kind == op::regno
         && e.args[1].kind == op::regno;
}

// Adds to FOUND each register of whose number CONDITION learns more than that.
void
find_numbered (const expr &condition, std::vector<const expr *> &found)
{
  if (condition.kind == op::regno)
    found.push_back (&whole_register (condition.args[0]));
  else if (!compares_two_numbers (condition))
    for (const expr &arg : condition.args)
      find_numbered (arg, found);
}

// Calls VISIT on each test in CONDITION, with the answer that helps the whole
// to be WANTED.
template <typename Visit>
void
for_each_wanted (const expr &condition, bool wanted, const Visit &visit)
{
  if (condition.kind != op::logical_not && condition.kind != op::logical_and
      && condition.kind != op::logical_or)
    return visit (condition, wanted);
  for (const expr &arg : condition.args)
    for_each_wanted (arg, wanted != (condition.kind == op::logical_not), visit);
}

bool
is_narrower_subreg (const expr &e)
{
  return is_subreg (e) && e.type.bits < e.args[0].type.bits;
}

bool
is_spelt_out_memory (const expr &e)
{
  return e.kind == op::mem;
}

class target_deriver
{
public:
  target_deriver (const instance &rule, const target_facts &target)
      : m_rule (rule), m_target (target), m_names (rule.operand_names ()),
        m_old_memory (nodes_of (rule.match, is_spelt_out_memory)),
        m_new_memory (nodes_of (rule.emit, is_spelt_out_memory)),
        m_narrowest_word (*std::min_element (target.word_bits.begin (),
                                             target.word_bits.end ())),
        m_widest_word (*std::max_element (target.word_bits.begin (),
                                          target.word_bits.end ()))
  {
    for (const expr &condition : rule.conditions)
      for_each_node (condition,
                     [&] (const expr &e) { m_asked.push_back (&e); });
  }

  std::vector<side_condition> run ()
  {
    if (has_both_byte_orders () && mixes_sizes_in_memory ()
        && !asks_about ("BYTES_BIG_ENDIAN"))
      forbid ("BYTES_BIG_ENDIAN", "accesses are merged or split");
    if (has_both_byte_orders () && !asks_about ("BYTES_BIG_ENDIAN")
        && !nodes_of_both_sides (is_narrower_subreg).empty ())
      forbid ("BYTES_BIG_ENDIAN", "a subreg counts bytes");
    if (m_target.may_have (fact::strict_alignment, "1")
        && !asks_about ("STRICT_ALIGNMENT")
        && !any_of (m_asked, [] (auto &e) { return e.kind == op::aligned; }))
      for (const expr *mem : m_new_memory)
        require_alignment (*mem);
    return run_for_model ();
  }

  // Only the conditions without which the prover's machine is not the real one.
  std::vector<side_condition> run_for_model ()
  {
    protect_stack (m_rule, m_target, m_result);
    separate_flags ();
    require_direct_addresses ();
    if (has_both_byte_orders () && numbers_words ()
        && !asks_about ("BYTES_BIG_ENDIAN"))
      forbid ("BYTES_BIG_ENDIAN", "the words of a pair have numbers");
    require_a_register_for_each_word ();
    require_same_bits_in_each_mode ();
    for (const std::string &test : m_target.narrowings)
      {
        expr condition = make_condition (op::cxx, {}, where ());
        condition.text = test;
        m_result.add (std::move (condition), "the file declares it");
      }
    return m_result.all ();
  }

  // The prover gives a register of unknown size more words than it may have,
  // which is harmless until the rule knows what lies in them.
  bool relates_register_of_unknown_size () const
  {
    const auto is_sizeless = [&] (const expr &e) {
      return e.type.kind == type_kind::opaque && e.type.bits == 0
             && is_register (e);
    };
    return !nodes_of_both_sides (is_sizeless).empty ()
           && (knows_common_start () || knows_later_word ()
               || (may_know_neighbours (m_rule) && !registers ().empty ()));
  }

private:
  bool has_both_byte_orders () const
  {
    return m_target.possible_values (fact::bytes_big_endian).size () > 1;
  }

  bool asks_about (const char *macro) const
  {
    return any_of (m_asked, [&] (const expr &e) {
      return e.kind == op::symbol && e.text == macro;
    });
  }

  void forbid (const char *macro, std::string reason)
  {
    m_result.add (negation (make_macro (macro, boolean_type (), where ())),
                  std::move (reason));
  }

  source_place where () const { return m_rule.match[0].parts[0].where; }

  // Whether MEM is in the replacement alone, or in the match alone.
  bool is_one_sided (const expr &mem) const
  {
    const auto is_it = [&] (const expr &e) { return equal (e, mem); };
    return any_of (m_old_memory, is_it) != any_of (m_new_memory, is_it);
  }

  bool mixes_sizes_in_memory () const
  {
    std::vector<const expr *> all = m_old_memory;
    all.insert (all.end (), m_new_memory.begin (), m_new_memory.end ());
    return any_of (all, [&] (const expr &mem) {
      return is_one_sided (mem) && any_of (all, [&] (const expr &other) {
               return other.type.bits != mem.type.bits;
             });
    });
  }

  template <typename Test>
  std::vector<const expr *> nodes_of_both_sides (Test test) const
  {
    std::vector<const expr *> all = nodes_of (m_rule.match, test);
    for (const expr *each : nodes_of (m_rule.emit, test))
      all.push_back (each);
    return all;
  }

  bool is_register (const expr &e) const
  {
    const expr &whole = whole_register (e);
    if (whole.kind != op::operand)
      return whole.kind == op::hard_reg;
    const operand_kind kind = m_rule.operands[whole.operand.value_or (0)].kind;
    return kind == operand_kind::reg || kind == operand_kind::any;
  }

  // The registers of known size that the rule names, each in each of its modes.
  std::vector<const expr *> registers () const
  {
    return nodes_of_both_sides ([&] (const expr &e) {
      return e.type.kind != type_kind::flags && e.type.bits && is_register (e);
    });
  }

  unsigned widest_register () const
  {
    unsigned bits = 0;
    for (const expr *reg : registers ())
      bits = std::max (bits, reg->type.bits);
    return bits;
  }

  // Whether the rule may know that two registers of different widths start
  // together.
  bool knows_common_start () const
  {
    return any_of (m_asked, [] (const expr &e) {
      if (compares_two_numbers (e))
        return e.args[0].args[0].type != e.args[1].args[0].type;
      return e.kind == op::same && e.args[0].type != e.args[1].type;
    });
  }

  // Whether it may know one register to be a later word of another.
  bool knows_later_word () const
  {
    const unsigned widest = widest_register ();
    const auto is_narrower
        = [&] (const expr &e) { return e.type.bits < widest; };
    const auto computes_with_number = [] (const expr &e) {
      return (e.kind == op::add || e.kind == op::sub)
             && (e.args[0].kind == op::regno || e.args[1].kind == op::regno);
    };
    return may_know_neighbours (m_rule)
           && (any_of (registers (), is_narrower)
               || any_of (m_asked, computes_with_number));
  }

  // Whether the rule can tell which register of a pair holds which word.
  bool numbers_words () const
  {
    const bool relates = knows_common_start () || knows_later_word ();
    return any_of (registers (), [&] (const expr &e) {
      const auto asks_number = [&] (const expr &asked) {
        return asked.kind == op::regno && equal (asked.args[0], e);
      };
      return e.type.bits > m_widest_word
             && (relates || e.kind == op::hard_reg
                 || (is_integer (e.type) && any_of (m_asked, asks_number)));
    });
  }

  // An access that is wider than those of the match has to be aligned as well.
  void require_alignment (const expr &mem)
  {
    if (m_old_memory.empty () || mem.type.bits <= 8
        || any_of (m_old_memory,
                   [&] (auto &old) { return old.type.bits >= mem.type.bits; }))
      return;
    const std::string reason = to_text (mem, m_names) + " is a wider access";
    const auto start = std::find_if (
        m_old_memory.begin (), m_old_memory.end (),
        [&] (const expr *old) { return equal (old->args[0], mem.args[0]); });
    if (start == m_old_memory.end ())
      return forbid ("STRICT_ALIGNMENT", reason);
    const expr is_strict
        = make_macro ("STRICT_ALIGNMENT", boolean_type (), where ());
    const expr bytes = make_literal (mem.type.bits / 8, untyped (), where ());
    m_result.add (
        make_condition (
            op::logical_or,
            { negation (is_strict),
              make_condition (op::aligned, { **start, bytes }, where ()) },
            where ()),
        reason);
  }

  // The prover's addresses are made of registers, so no store changes them.
  void require_direct_addresses ()
  {
    if (!m_target.may_have (fact::indirect_addresses, "1"))
      return;
    const rule_effects effects = effects_of (m_rule);
    const std::vector<access> &all = effects.match.accesses;
    if (std::any_of (all.begin (), all.end (), [&] (const access &a) {
          return a.writes () && effects.places[a.place].may_be_memory;
        }))
      for (const place &each : effects.places)
        if (each.may_be_memory && each.name.kind == op::operand)
          m_result.require ("!MEM_P ($) || !contains_mem_rtx_p (XEXP ($, 0))",
                            each.name, " may have its address in memory");
  }

  bool has_number (const expr &e) const
  {
    return e.kind == op::hard_reg && find_register (m_target, e.text)->number;
  }

  // The prover keeps flags in registers of their own.  Some targets keep them
  // in general ones, and those have no `flags`.
  void separate_flags ()
  {
    if (find_register (m_target, "flags"))
      return;
    const rule_effects effects = effects_of (m_rule);
    for (const place &flags : effects.places)
      for (const place &other : effects.places)
        if (flags.name.type.kind == type_kind::flags && flags.may_be_register
            && other.name.type.kind != type_kind::flags && flags.is_matched
            && other.is_matched && other.name.kind != op::mem
            && !(has_number (flags.name) && has_number (other.name)))
          m_result.add (
              negation (make_condition (op::overlap, { flags.name, other.name },
                                        where ())),
              to_text (flags.name, m_names) + " may be a general register");
  }

  // A floating-point register may keep a value in a form of its own, as those
  // of PowerPC keep SF as DF.  Read in another mode, it then has other bits.
  void require_same_bits_in_each_mode ()
  {
    const auto require = [&] (const expr &a, const expr &b) {
      if (a.type == b.type || !is_register (a) || !is_register (b)
          || a.type.name.empty () || b.type.name.empty ()
          || (a.type.kind != type_kind::floating
              && b.type.kind != type_kind::floating))
        return;
      require_of_register (a,
                           "REG_CAN_CHANGE_MODE_P (" + number_text (a) + ", "
                               + a.type.name + "mode, " + b.type.name + "mode)",
                           " may be read in another mode");
    };
    for (const expr &condition : m_rule.conditions)
      for_each_wanted (condition, true, [&] (const expr &e, bool wanted) {
        if (e.kind == op::same && wanted)
          require (e.args[0], e.args[1]);
        else if (compares_two_numbers (e) && wanted == (e.kind == op::eq))
          require (e.args[0].args[0], e.args[1].args[0]);
      });
  }

  // The prover's registers all hold one word.  A vector register holds more,
  // and so may a floating-point register: xmm1 is not the high word of TImode
  // xmm0.  A rule that treats each value as a whole cannot tell the difference.
  // One that can applies only to registers that are as the prover has them.
  void require_a_register_for_each_word ()
  {
    const unsigned widest = widest_register ();
    const auto sets_narrower = [&] (const expr &e) {
      return e.kind == op::set && e.args[0].type.kind != type_kind::flags
             && e.args[0].type.bits < widest;
    };
    if (knows_later_word ()
        || (knows_common_start ()
            && !nodes_of (m_rule.emit, sets_narrower).empty ()))
      for (const expr *reg : registers ())
        require_words (*reg, " is related to other registers word by word");

    for (const expr *part : nodes_of_both_sides (is_narrower_subreg))
      if (any_of (registers (),
                  [&] (const expr &e) { return equal (e, part->args[0]); }))
        require_words (part->args[0], " is taken apart word by word");

    // A vector register is set whole, where a pair would keep its other word.
    const auto sets_a_part = [] (const expr &e) {
      return e.kind == op::set && e.args[0].kind == op::lowpart
             && e.args[0].type.bits < e.args[0].args[0].type.bits;
    };
    const std::vector<const expr *> old = nodes_of (m_rule.match, sets_a_part);
    for (const expr *set : nodes_of (m_rule.emit, sets_a_part))
      if (!any_of (old, [&] (const expr &e) {
            return equal (e.args[0], set->args[0]);
          }))
        require_words (set->args[0].args[0], " is set only in part");
  }

  // Requires that REG, in its mode, takes one register for each word.
  void require_words (const expr &reg, const char *reason)
  {
    if (reg.type.bits > m_narrowest_word)
      require_of_register (reg,
                           "hard_regno_nregs (" + number_text (reg) + ", "
                               + reg.type.name + "mode) == CEIL ("
                               + std::to_string (reg.type.bits)
                               + ", BITS_PER_WORD)",
                           reason);
  }

  std::string number_text (const expr &reg) const
  {
    const expr &whole = whole_register (reg);
    return whole.kind == op::hard_reg
               ? find_register (m_target, whole.text)->spelling
               : "REGNO ($)";
  }

  // Requires the C++ TEST, if REG turns out to be a register.
  void require_of_register (const expr &reg, std::string test,
                            const char *reason)
  {
    const expr &whole = whole_register (reg);
    if (whole.kind == op::operand
        && m_rule.operands[whole.operand.value_or (0)].kind
               != operand_kind::reg)
      test = "!REG_P ($) || " + test;
    m_result.require (std::move (test), whole, reason);
  }

  const instance &m_rule;
  const target_facts &m_target;
  const std::vector<std::string> m_names;
  const std::vector<const expr *> m_old_memory, m_new_memory;
  const unsigned m_narrowest_word, m_widest_word;
  std::vector<const expr *> m_asked; // The nodes of the author's conditions.
  condition_list m_result{ m_rule };
};

} // namespace

std::vector<side_condition>
target_conditions (const instance &rule, const target_facts &target)
{
  return target_deriver (rule, target).run ();
}

std::vector<side_condition>
model_conditions (const instance &rule, const target_facts &target)
{
  return target_deriver (rule, target).run_for_model ();
}

bool
relates_register_of_unknown_size (const instance &rule,
                                  const target_facts &target)
{
  return target_deriver (rule, target).relates_register_of_unknown_size ();
}

bool
may_know_neighbours (const instance &rule)
{
  const auto is_named = [] (const expr &e) {
    return e.kind == op::hard_reg && e.text != "flags" && e.text != "sp";
  };
  std::vector<const expr *> numbered = nodes_of (rule.match, is_named);
  for (const expr *reg : nodes_of (rule.emit, is_named))
    numbered.push_back (reg);
  for (const expr &condition : rule.conditions)
    find_numbered (condition, numbered);
  return any_of (numbered, [&] (const expr &reg) {
    return reg.operand != numbered[0]->operand || reg.text != numbered[0]->text;
  });
}

} // namespace peepx
