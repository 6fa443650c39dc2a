#include "check/derive.h"

#include "check/build.h"
#include "check/condition_list.h"
#include "check/effects.h"
#include "check/scope.h"
#include "check/views.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace peepx
{
namespace
{

class deriver
{
public:
  deriver (const instance &rule, const target_facts &target,
           const std::vector<expr> &kept)
      : m_rule (rule), m_target (target), m_kept (kept),
        m_effects (effects_of (rule)), m_names (rule.operand_names ()),
        m_distances (rule, target)
  {
  }

  std::vector<side_condition> run ()
  {
    const std::size_t count = m_effects.places.size ();
    for (const sequence_effects *side : { &m_effects.match, &m_effects.emit })
      find_hazards (*side);
    for (std::size_t a = 0; a < count; ++a)
      for (std::size_t b = a + 1; b < count; ++b)
        compare_write_order (a, b);
    for (std::size_t each = 0; each < count; ++each)
      if (is_register (each))
        require_dead_if_changed (each);
    for (std::size_t each = 0; each < count; ++each)
      if (is_memory (each))
        require_plain_memory (each);
    for (std::size_t a = 0; a < count; ++a)
      for (std::size_t b = a + 1; b < count; ++b)
        if (is_memory (a) && is_memory (b))
          compare_access_order (a, b);
    return std::move (m_result);
  }

private:
  const expr &name (std::size_t place) const
  {
    return m_effects.places[place].name;
  }

  std::string text (std::size_t place) const
  {
    return to_text (name (place), m_names);
  }

  // Scratches overlap nothing, and are dead afterwards.
  bool is_register (std::size_t index) const
  {
    const place &p = m_effects.places[index];
    return p.may_be_register && p.is_matched;
  }

  bool is_memory (std::size_t index) const
  {
    const place &p = m_effects.places[index];
    return p.may_be_memory && p.is_matched;
  }

  expr ask (op kind, std::initializer_list<std::size_t> places) const
  {
    std::vector<expr> args;
    for (const std::size_t each : places)
      args.push_back (name (each));
    return make_condition (kind, args, args[0].where);
  }

  void add (expr test, std::string reason, bool drops_result = false)
  {
    const auto is_it = [&] (const expr &other) { return equal (other, test); };
    if (std::none_of (m_rule.conditions.begin (), m_rule.conditions.end (),
                      is_it)
        && std::none_of (m_result.begin (), m_result.end (),
                         [&] (const auto &c) { return is_it (c.test); }))
      m_result.push_back (
          { std::move (test), std::move (reason), drops_result });
  }

  // Whether the author has a condition that asks KIND about PLACE.
  bool is_mentioned (op kind, std::size_t place) const
  {
    bool found = false;
    for (const expr &condition : m_rule.conditions)
      for_each_node (condition, [&] (const expr &node) {
        if (node.kind != kind
            || (kind == op::dead && node.value != m_rule.match.size ()))
          return;
        const expr &arg = node.args[0];
        found |= is_place (arg.kind == op::lowpart ? arg.args[0] : arg, place);
      });
    return found;
  }

  bool is_place (const expr &e, std::size_t place) const
  {
    return e.kind == op::hard_reg ? e.text == name (place).text
                                  : equal (e, name (place));
  }

  // Whether the hard registers A and B have two names, which only the compiler
  // can tell apart.  Who writes a number can give the other's too.
  bool are_meant_to_differ (const expr &a, const expr &b) const
  {
    bool is_unknown = false;
    for (const expr *each : { &a, &b })
      {
        const hard_register &reg = *find_register (m_target, each->text);
        if (reg.number && reg.spelling == std::to_string (*reg.number)
            && reg.name != "sp")
          return false;
        is_unknown |= !reg.number;
      }
    return is_unknown;
  }

  // Whether writing the register REG could change OTHER or its address.  The
  // registers of a spelt-out address are places of their own.
  bool could_overlap (std::size_t reg, std::size_t other) const
  {
    const expr &a = name (reg), &b = name (other);
    const auto is_flags = [] (const expr &e) {
      return e.type.kind == type_kind::flags || e.text == "flags";
    };
    const auto has_mode = [] (const expr &e) {
      return e.type.kind != type_kind::none || e.kind == op::hard_reg;
    };
    if (is_flags (a) != is_flags (b) && has_mode (a) && has_mode (b))
      return false;
    return reg != other && is_register (reg) && b.kind != op::mem
           && m_effects.places[other].is_matched
           && (a.kind != op::hard_reg || b.kind != op::hard_reg
               || are_meant_to_differ (a, b))
           && !m_distances.must_overlap (a, b);
  }

  void keep_apart (std::size_t reg, std::size_t other, std::string reason)
  {
    const bool are_registers = !is_memory (reg) && !is_memory (other);
    if ((are_registers && m_apart.count ({ other, reg }))
        || !m_apart.insert ({ reg, other }).second)
      return;
    add (negation (ask (op::overlap, { reg, other })), std::move (reason));
  }

  // A register that is set must not be one that is then used under another
  // name.
  void find_hazards (const sequence_effects &side)
  {
    for (const access &write : side.accesses)
      {
        std::set<std::size_t> set_anew;
        for (const access &later : side.accesses)
          {
            const bool follows = later.step > write.step;
            if (!write.writes () || later.step < write.step
                || !could_overlap (write.place, later.place))
              continue;
            const bool is_use
                = is_memory (later.place)
                  || (!later.writes () && !set_anew.count (later.place));
            if (is_use && (follows || write.kind == access_kind::increment))
              keep_apart (write.place, later.place,
                          text (later.place) + " is used after "
                              + text (write.place) + " is set");
            else if (!follows && later.writes () && is_register (later.place))
              keep_apart (write.place, later.place,
                          text (write.place) + " and " + text (later.place)
                              + " are set at once");
            if (follows && later.kind == access_kind::write)
              set_anew.insert (later.place);
          }
      }
  }

  void compare_write_order (std::size_t a, std::size_t b)
  {
    if (!is_register (b) || !could_overlap (a, b))
      return;
    const access *old_a = m_effects.match.last_write (a),
                 *old_b = m_effects.match.last_write (b),
                 *new_a = m_effects.emit.last_write (a),
                 *new_b = m_effects.emit.last_write (b);
    if (old_a && old_b && new_a && new_b
        && (old_a->step < old_b->step) != (new_a->step < new_b->step))
      keep_apart (a, b,
                  text (a) + " and " + text (b) + " are set in another order");
  }

  static bool is_read_later (const sequence_effects &side, const access &write)
  {
    return std::any_of (side.accesses.begin (), side.accesses.end (),
                        [&] (const access &each) {
                          return each.place == write.place && !each.writes ()
                                 && each.step > write.step;
                        });
  }

  // Why REG may end with another value; empty if it should not.  If both
  // sides compute it, the difference is taken for the rule's algebra, unless
  // the value only serves a later instruction.
  std::string change_to (std::size_t reg) const
  {
    const access *before = m_effects.match.last_write (reg),
                 *after = m_effects.emit.last_write (reg);
    if ((before && before->kind == access_kind::clobber)
        || m_effects.match.final_values[reg]
               == m_effects.emit.final_values[reg])
      return "";
    if (!after)
      return " is no longer set";
    if (after->kind == access_kind::clobber)
      return " is now clobbered";
    if (!before)
      return " is now set";
    return is_read_later (m_effects.match, *before)
                   || is_read_later (m_effects.emit, *after)
               ? " ends with another value"
               : "";
  }

  // Whether both sides end by setting all of OTHER, after they have set REG.
  bool is_overwritten_by (std::size_t reg, std::size_t other) const
  {
    for (const sequence_effects *side : { &m_effects.match, &m_effects.emit })
      {
        const access *first = side->last_write (reg),
                     *second = side->last_write (other);
        if (!second || second->kind != access_kind::write
            || (first && first->step >= second->step))
          return false;
      }
    return change_to (other).empty ();
  }

  // The test that OTHER covers all of REG; null if it cannot.
  std::optional<expr> covering (std::size_t reg, std::size_t other) const
  {
    if (!is_register (other) || is_memory (other) || !could_overlap (reg, other)
        || m_apart.count ({ reg, other }) || m_apart.count ({ other, reg })
        || name (other).kind == op::hard_reg || !is_overwritten_by (reg, other))
      return std::nullopt;
    expr test = ask (op::same, { reg, other });
    const value_type &narrow = name (reg).type, &wide = name (other).type;
    if (narrow == wide)
      return test;
    if (!is_integer (narrow) || !is_integer (wide) || narrow.bits > wide.bits)
      return std::nullopt;
    test.args[1] = make (op::lowpart, narrow, { name (other) }, test.where);
    return test;
  }

  // Whether some side sets REG as a part of a register of another name, or a
  // part of REG by such a name.  The prover then compares the two.
  bool is_set_by_another_name (std::size_t reg) const
  {
    bool found = false;
    const auto visit = [&] (const expr &part) {
      if (part.kind != op::set)
        return;
      const expr &set = part.args[0], &whole = strip_views (set);
      found |= (whole.kind == op::operand || whole.kind == op::hard_reg)
               && !is_place (whole, reg)
               && m_distances.must_overlap (is_subreg (set) ? whole : set,
                                            name (reg));
    };
    const bool in_emit = m_effects.emit.last_write (reg);
    for_each_part (in_emit ? m_rule.match : m_rule.emit, visit);
    return found;
  }

  // Whether the match leaves a value in REG for the code after it alone.
  bool is_result (std::size_t reg) const
  {
    const access *last = m_effects.match.last_write (reg);
    return last && !is_read_later (m_effects.match, *last);
  }

  void require_dead_if_changed (std::size_t reg)
  {
    // The stack pointer is never dead.
    if (name (reg).kind == op::hard_reg && name (reg).text == "sp")
      return;
    const std::string change = change_to (reg);
    if (change.empty () || is_mentioned (op::only_low, reg)
        || is_set_by_another_name (reg)
        || std::any_of (m_kept.begin (), m_kept.end (),
                        [&] (const expr &e) { return is_place (e, reg); }))
      return;
    expr dead = ask (op::dead, { reg });
    dead.value = m_rule.match.size ();
    if (std::any_of (m_rule.conditions.begin (), m_rule.conditions.end (),
                     [&] (const expr &c) { return equal (c, dead); }))
      return;
    expr either = make_condition (op::logical_or, { dead }, dead.where);
    for (std::size_t other = 0; other < m_effects.places.size (); ++other)
      if (std::optional<expr> test = covering (reg, other))
        either.args.push_back (std::move (*test));
    add (either.args.size () > 1 ? either : dead, text (reg) + change,
         is_result (reg) && !is_mentioned (op::dead, reg));
  }

  // The accesses of SIDE to A and B, with their times as ranks.
  static std::vector<std::tuple<std::size_t, std::size_t, bool>>
  trace (const sequence_effects &side, std::size_t a, std::size_t b)
  {
    std::vector<std::tuple<std::size_t, std::size_t, bool>> result;
    std::size_t rank = 0, last = 0;
    for (const access &each : side.accesses)
      if (each.place == a || each.place == b)
        {
          rank += result.empty () || each.time () != last;
          last = each.time ();
          result.emplace_back (rank, each.place, each.writes ());
        }
    std::sort (result.begin (), result.end ());
    return result;
  }

  bool is_same_trace (std::size_t a, std::size_t b) const
  {
    return trace (m_effects.match, a, b) == trace (m_effects.emit, a, b);
  }

  // Whether MEM is read twice, or written twice.  If it is volatile, it then
  // matters which access has which value.
  bool is_repeated (std::size_t mem) const
  {
    std::set<bool> seen;
    for (const access &each : m_effects.match.accesses)
      if (each.place == mem && !seen.insert (each.writes ()).second)
        return true;
    return false;
  }

  // Whether MEM is in an arm of a selection, which need not be worked out, on
  // one side only.
  bool may_be_skipped (std::size_t mem) const
  {
    const auto has_it_in_an_arm = [&] (const expr &e) {
      bool found = false;
      for (std::size_t n = 1; e.kind == op::if_then_else && n < 3; ++n)
        for_each_node (e.args[n], [&] (const expr &part) {
          found |= is_place (part, mem);
        });
      return found;
    };
    return m_target.may_have (fact::select_reads_both, "0")
           && nodes_of (m_rule.match, has_it_in_an_arm).size ()
                  != nodes_of (m_rule.emit, has_it_in_an_arm).size ();
  }

  void forbid (op property, std::size_t mem, const std::string &reason)
  {
    add (negation (ask (property, { mem })), text (mem) + reason);
  }

  void require_plain_memory (std::size_t mem)
  {
    if (name (mem).kind == op::mem)
      {
        forbid (op::is_volatile, mem, " is matched by its address");
        forbid (op::address_space, mem, " is matched by its address");
        return;
      }
    if (!is_same_trace (mem, mem) || is_repeated (mem) || may_be_skipped (mem))
      forbid (op::is_volatile, mem, " is accessed again or in another way");
    if (!is_mentioned (op::auto_inc, mem))
      forbid (op::auto_inc, mem, " must not change a register");
  }

  // Which of A and B comes first, in each pair of accesses that do not both
  // read.
  static std::set<std::tuple<bool, bool, int>>
  conflicts (const sequence_effects &side, std::size_t a, std::size_t b)
  {
    std::set<std::tuple<bool, bool, int>> result;
    for (const access &x : side.accesses)
      for (const access &y : side.accesses)
        if (x.place == a && y.place == b && (x.writes () || y.writes ()))
          result.emplace (x.writes (), y.writes (),
                          (x.time () > y.time ()) - (x.time () < y.time ()));
    return result;
  }

  bool is_emitted (std::size_t place) const
  {
    const std::vector<access> &all = m_effects.emit.accesses;
    return std::any_of (all.begin (), all.end (),
                        [&] (const access &a) { return a.place == place; });
  }

  void compare_access_order (std::size_t a, std::size_t b)
  {
    if (is_same_trace (a, a) && is_same_trace (b, b) && !is_same_trace (a, b))
      for (const std::size_t each : { a, b })
        forbid (op::is_volatile, each, " is accessed in another order");
    // An address that the author spelt anew is for the prover to follow.
    for (const std::size_t each : { a, b })
      if (name (each).kind == op::mem && !is_emitted (each))
        return;
    if (conflicts (m_effects.match, a, b) != conflicts (m_effects.emit, a, b))
      add (negation (ask (op::may_alias, { a, b })),
           text (a) + " and " + text (b) + " are accessed in another order");
  }

  const instance &m_rule;
  const target_facts &m_target;
  const std::vector<expr> &m_kept;
  const rule_effects m_effects;
  const std::vector<std::string> m_names;
  const register_distances m_distances;
  std::set<std::pair<std::size_t, std::size_t>> m_apart;
  std::vector<side_condition> m_result;
};

} // namespace

std::vector<side_condition>
derive (const instance &rule, const target_facts &target,
        const std::vector<expr> &kept)
{
  return deriver (rule, target, kept).run ();
}

} // namespace peepx
