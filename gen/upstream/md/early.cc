#include "upstream/md/early.h"

#include "check/build.h"
#include "emit/cxx-order.h"
#include "emit/memory_attributes.h"
#include "emit/spelling.h"

#include <utility>

namespace peepx
{
namespace
{

struct early_obstacle
{
  std::string reason;
};

bool
is_flags_clobber (const expr &part)
{
  return part.kind == op::clobber && part.args[0].kind == op::hard_reg
         && part.args[0].type.kind == type_kind::flags;
}

// RULE with one insn for a match, and a new operand for each intermediate
// value.  Throws early_obstacle.
class early_merger
{
public:
  explicit early_merger (const instance &rule) : m_old (rule), m_new (rule) {}

  instance run ()
  {
    if (m_old.unmodelled || !m_old.preparation.empty () || m_old.is_verbatim)
      throw early_obstacle{ "it is verbatim or has a 'prepare' clause" };
    if (m_old.emit.empty ())
      throw early_obstacle{ "it emits nothing" };
    merge_match ();
    rename_temporaries ();
    keep_conditions ();
    if (m_flags)
      m_new.match[0].parts.push_back (*m_flags);
    m_new.match[0].is_parallel = m_flags.has_value ();
    m_new = in_gcc_order (std::move (m_new));
    renumber ();
    m_new.is_verbatim = true;
    m_new.unmodelled = "it has been merged";
    return std::move (m_new);
  }

private:
  bool is_of_kind (const expr &e, operand_kind kind) const
  {
    return e.kind == op::operand
           && m_old.operands[e.operand.value_or (0)].kind == kind;
  }

  // The one set of INSN, with what has been set so far put into its source.
  expr only_set (const instruction &insn, bool is_last)
  {
    expr set = insn.parts[0];
    if (set.kind != op::set || insn.parts.size () > 2
        || (insn.parts.size () == 2 && !is_flags_clobber (insn.parts[1])))
      throw early_obstacle{ "an instruction does more than set one value" };
    if (insn.parts.size () == 2)
      m_flags = insn.parts[1];
    for_each_node (set, [&] (const expr &e) {
      if (e.kind == op::hard_reg || e.kind == op::pc)
        throw early_obstacle{ "it uses a hard register or jumps" };
      if (e.kind == op::lowpart || e.kind == op::mem || e.text == "subreg")
        throw early_obstacle{ "it uses a register in two modes, or spells out "
                              "an address" };
      if (is_of_kind (e, operand_kind::any))
        throw early_obstacle{ "an 'any' operand may be memory or a register" };
    });
    const expr &target = set.args[0];
    if (!is_of_kind (target, operand_kind::reg)
        && !is_of_kind (target,
                        is_last ? operand_kind::mem : operand_kind::scratch))
      throw early_obstacle{ "it sets memory before its last instruction, or a "
                            "part of a register" };
    substitute (set.args[1]);
    return set;
  }

  void substitute (expr &e)
  {
    for (expr &arg : e.args)
      substitute (arg);
    if (e.kind != op::operand)
      return;
    const std::size_t index = e.operand.value_or (0);
    if (const auto value = m_values.find (index); value != m_values.end ())
      {
        e = value->second;
        if (++m_reads[index] > 1 && m_is_matching)
          throw early_obstacle{ "an intermediate value is used twice" };
      }
    else if (!m_is_matching && !m_inputs.count (index))
      throw early_obstacle{ "its replacement reads what the match does not" };
  }

  void merge_match ()
  {
    expr set;
    std::size_t merged = 0;
    for (const instruction &insn : m_old.match)
      {
        set = only_set (insn, &insn == &m_old.match.back ());
        const std::size_t index = set.args[0].operand.value_or (0);
        merged += std::exchange (m_reads[index], 0);
        m_values.insert_or_assign (index, set.args[1]);
      }
    for (const auto &[index, reads] : m_reads)
      merged += reads;
    if (merged + 1 != m_old.match.size () || m_old.match.size () > 4)
      throw early_obstacle{ "its match is not a chain of at most four "
                            "instructions with one result" };
    std::set<std::size_t> memory;
    for_each_node (set, [&] (const expr &e) {
      if (is_of_kind (e, operand_kind::mem)
          && !memory.insert (e.operand.value_or (0)).second)
        throw early_obstacle{ "it accesses one memory twice" };
      for (const auto &index : { e.operand, e.chooser })
        if (index)
          m_inputs.insert (*index);
    });
    m_new.match = { { { set }, false } };
  }

  void rename_temporaries ()
  {
    const expr &result = m_new.match[0].parts[0].args[0];
    const std::set<std::size_t> matched = m_inputs;
    m_is_matching = false;
    m_values.clear ();
    // The old value of the result is an input only if the match reads it.
    m_inputs.clear ();
    for_each_node (m_new.match[0].parts[0].args[1], [&] (const expr &e) {
      if (e.operand)
        m_inputs.insert (*e.operand);
    });
    for (instruction &insn : m_new.emit)
      {
        const bool is_last = &insn == &m_new.emit.back ();
        expr &set = insn.parts[0] = only_set (insn, is_last);
        const std::size_t index = set.args[0].operand.value_or (0);
        if (is_last && !equal (set.args[0], result))
          throw early_obstacle{
            "its two sides end by setting different things"
          };
        if (is_last)
          break;
        operand pseudo = m_old.operands[index];
        pseudo.kind = operand_kind::prepared;
        m_new.operands.push_back (pseudo);
        set.args[0].operand = m_new.operands.size () - 1;
        m_values.insert_or_assign (index, set.args[0]);
      }
    m_inputs = matched;
    if (m_new.operands.size () > 20)
      throw early_obstacle{ "it has too many operands" };
  }

  // Whether TEST holds in any case, now that registers are apart, and dead
  // unless they are the result.
  bool is_given (const expr &test) const
  {
    if (test.kind == op::logical_or)
      return std::any_of (test.args.begin (), test.args.end (),
                          [&] (const expr &arm) { return is_given (arm); });
    if (test.kind == op::dead)
      return test.value == m_old.match.size ()
             && test.args[0].kind != op::lowpart
             && !equal (test.args[0], m_new.match[0].parts[0].args[0])
             && is_overwritten (test.args[0]);
    if (test.kind == op::cxx)
      return test.text.find ("STACK_POINTER_REGNUM") != std::string::npos
             && m_is_derived;
    return test.kind == op::logical_not
           && (test.args[0].kind == op::overlap
               || (test.args[0].kind == op::same
                   && is_of_kind (test.args[0].args[0], operand_kind::reg)))
           && !equal (test.args[0].args[0], test.args[0].args[1]);
  }

  // Whether REG is one that neither side will now set, though one of them did.
  bool is_overwritten (const expr &reg) const
  {
    bool is_set = reg.kind == op::hard_reg && m_flags
                  && reg.text == m_flags->args[0].text;
    for (const auto *side : { &m_old.match, &m_old.emit })
      for (const instruction &insn : *side)
        is_set |= equal (insn.parts[0].args[0], reg);
    return is_set;
  }

  void check_test (const expr &test) const
  {
    for_each_node (test, [&] (const expr &e) {
      const bool asks_of_registers
          = e.kind == op::cxx
                ? e.text.find ("peep2_") != std::string::npos
                : e.kind != op::operand
                      && std::any_of (
                          e.args.begin (), e.args.end (),
                          [&] (const expr &arg) {
                            return !arg.is_constant
                                   && arg.type.kind != type_kind::boolean
                                   && !is_of_kind (arg, operand_kind::mem);
                          });
      bool names_a_temporary = false;
      for (std::size_t i = 0; e.kind == op::cxx && i < m_old.operands.size ();
           ++i)
        names_a_temporary
            |= (!m_inputs.count (i)
                || is_of_kind (make_operand (m_old, i, e.where),
                               operand_kind::reg))
               && e.text.find (operand_text (i)) != std::string::npos;
      if (asks_of_registers || names_a_temporary || e.kind == op::may_alias)
        throw early_obstacle{ "a condition asks about registers, which have "
                              "yet to be allocated, or about aliases" };
    });
  }

  void keep_conditions ()
  {
    m_new.conditions.clear ();
    m_new.derived.clear ();
    const auto keep = [&] (const expr &test) {
      if (is_given (test))
        return;
      check_test (test);
      m_new.conditions.push_back (test);
    };
    std::for_each (m_old.conditions.begin (), m_old.conditions.end (), keep);
    m_is_derived = true;
    for (const side_condition &each : m_old.derived)
      keep (each.test);
    for_each_test (m_new, [&] (const expr &test) { check_test (test); });
    for_each_part (m_new.emit, [&] (const expr &part) {
      for_each_node (part, [&] (const expr &e) {
        if (e.is_constant)
          check_test (e);
      });
    });

    const target_facts no_facts;
    const rtl_text text (m_old, no_facts, host::back_end);
    const memory_attributes memory (m_old, text);
    if (!memory.conditions ().empty ()
        || !memory.merge_into_operands ().empty ())
      throw early_obstacle{ "it merges accesses to memory" };
  }

  // A define_insn may skip no number.
  void renumber ()
  {
    std::map<std::size_t, std::size_t> numbers;
    std::vector<operand> operands;
    const auto move = [&] (expr &e) {
      for (auto *index : { &e.operand, &e.chooser })
        if (*index && (index == &e.operand || e.kind == op::chosen))
          {
            const auto [entry, is_new]
                = numbers.emplace (**index, operands.size ());
            if (is_new)
              operands.push_back (m_new.operands[**index]);
            *index = entry->second;
          }
      if (e.kind != op::cxx)
        return;
      for (const auto &[old, now] : numbers)
        e.text = with_replaced (e.text, operand_text (old),
                                "operands\1[" + std::to_string (now) + "]");
      e.text = with_replaced (e.text, "operands\1", "operands");
    };
    const auto move_all = [&] (expr &root) { for_each_node (root, move); };
    for_each_part (m_new.match, move_all);
    for_each_part (m_new.emit, move_all);
    m_new.assertions.clear ();
    for_each_test (m_new, move_all);
    m_new.operands = std::move (operands);
  }

  const instance &m_old;
  instance m_new;
  std::map<std::size_t, expr> m_values; // Of the registers set so far.
  std::map<std::size_t, std::size_t> m_reads;
  std::set<std::size_t> m_inputs; // The operands of the merged match.
  std::optional<expr> m_flags;
  bool m_is_matching = true, m_is_derived = false;
};

// A define_insn may not FAIL, so its condition has to ask whether the target
// has the new insns, with stand-ins for what the preparation will make.
void
require_new_insns (const instance &merged, peephole &pattern,
                   const pattern_context &context)
{
  const operand &result = merged.operands[0];
  for (const md_node &insn : pattern.emit)
    {
      insn_question question = question_about (insn, context);
      const auto stand_in
          = [&] (const std::string &made, const std::string &value) {
              question.pattern = with_replaced (question.pattern, made, value);
            };
      for (std::size_t i = 0; i < merged.operands.size (); ++i)
        if (const operand &o = merged.operands[i];
            o.kind == operand_kind::prepared)
          stand_in (operand_text (i),
                    result.kind == operand_kind::reg && result.type == o.type
                        ? operand_text (0)
                        : spelling::call ("gen_raw_REG",
                                          { mode_text (o.type),
                                            "LAST_VIRTUAL_REGISTER + 1" }));
      for (const std::string &statement : pattern.preparation)
        if (const std::size_t cut = statement.find (" = ");
            statement.rfind ("operands[", 0) == 0)
          stand_in (statement.substr (0, cut),
                    statement.substr (cut + 3, statement.size () - cut - 4));
      pattern.conditions.push_back (spelling::call (
          question.predicate, { question.pattern, question.mode }));
    }
  pattern.conditions = distinct_cells (pattern.conditions);
}

// Predicates of the rule's own may accept more than was proved.
void
require_kinds (const instance &merged, peephole &pattern)
{
  std::vector<std::string> tests;
  for (std::size_t i = 0; i < merged.operands.size (); ++i)
    if (const operand &o = merged.operands[i];
        o.kind == operand_kind::constant && o.predicate != "const_int_operand")
      tests.push_back (spelling::call ("CONST_INT_P", { operand_text (i) }));
    else if (o.kind == operand_kind::mem)
      tests.push_back (spelling::call ("MEM_P", { operand_text (i) }));
    else if (o.kind == operand_kind::reg && o.predicate != "register_operand")
      tests.push_back (spelling::call (
          "register_operand", { operand_text (i), mode_text (o.type) }));
  pattern.conditions.insert (pattern.conditions.begin (), tests.begin (),
                             tests.end ());
}

} // namespace

std::optional<std::string>
why_not_early (const rule &r)
try
  {
    for (const instance &each : r.instances)
      early_merger (each).run ();
    return std::nullopt;
  }
catch (const early_obstacle &obstacle)
  {
    return obstacle.reason;
  }

bool
is_for_combine (const rule &r)
{
  return r.early && !why_not_early (r);
}

instance
early_instance (const instance &rule)
{
  return early_merger (rule).run ();
}

// Combine tries a split only when it merges three insns or more, takes at most
// two in return, and does not check that the flags which they clobber are dead.
md_construct
early_construct (const instance &rule)
{
  const auto clobbers
      = [] (const instruction &insn) { return insn.is_parallel; };
  const bool has_one_mode = rule.emit.front ().parts[0].args[0].type
                            == rule.emit.back ().parts[0].args[0].type;
  return rule.match.size () >= 3 && rule.emit.size () <= 2 && has_one_mode
                 && std::none_of (rule.emit.begin (), rule.emit.end (),
                                  clobbers)
             ? md_construct::split
             : md_construct::insn_and_split;
}

peephole
early_pattern_for (const instance &rule, const pattern_context &context)
{
  instance merged = early_instance (rule);
  const bool is_split = early_construct (rule) == md_construct::split;
  if (is_split)
    merged.match = { { { merged.match[0].parts[0] }, false } };
  peephole pattern = lower_for_back_end (merged, context);
  require_kinds (merged, pattern);
  // The parts of a define_insn or a define_split are a parallel unasked.
  if (merged.match[0].is_parallel)
    pattern.match = std::vector (pattern.match[0].items[0].items);
  for (std::size_t i = 0; i < merged.operands.size (); ++i)
    if (merged.operands[i].kind != operand_kind::prepared)
      continue;
    else if (const value_type &type = merged.operands[i].type; is_split)
      {
        // Combine lends the register of an insn that it has merged.
        const md_node lent{
          md_node::shape::rtx,
          "match_operand",
          type.name,
          { { md_node::shape::word, std::to_string (i), "", {} },
            { md_node::shape::string, "register_operand", "", {} } }
        };
        pattern.match.push_back (
            { md_node::shape::rtx, "clobber", "", { lent } });
      }
    else
      pattern.preparation.push_back (operand_text (i) + " = gen_reg_rtx ("
                                     + mode_text (type) + ");");
  // An insn must stay valid when it moves to a block of another temperature.
  for (std::string &condition : pattern.conditions)
    for (const std::string goal : { "size", "speed" })
      condition
          = with_replaced (condition, "optimize_insn_for_" + goal + "_p ()",
                           "optimize_function_for_" + goal + "_p (cfun)");
  pattern.conditions.insert (pattern.conditions.begin (),
                             is_split ? "can_create_pseudo_p ()"
                             : context.file.target.name == "i386"
                                 ? "ix86_pre_reload_split ()"
                                 : "before_first_split_p ()");
  if (context.checks_new_insns && !is_split)
    require_new_insns (merged, pattern, context);
  else if (context.checks_new_insns && pattern.emit.size () == 1)
    check_new_insns (pattern, context);
  return pattern;
}

} // namespace peepx
