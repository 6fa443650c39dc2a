#include "upstream/tests/example.h"

#include "check/build.h"

#include <algorithm>
#include <array>
#include <random>

namespace peepx
{
namespace
{

const expr &
register_under (const expr &e)
{
  return e.kind == op::lowpart ? e.args[0] : e;
}

// Works out a rule's conditions for an example, as far as it can.
class example_judge
{
public:
  example_judge (const example &values, const test_machine &machine)
      : m_values (values), m_machine (machine)
  {
  }

  bool may_hold (const expr &test) const
  {
    const expr value = evaluate (test);
    return value.kind != op::literal || value.value != 0;
  }

private:
  const example::choice *choice_for (const expr &e, operand_kind kind) const
  {
    const expr &whole = register_under (e);
    if (whole.kind != op::operand)
      return nullptr;
    const example::choice &own = m_values.operands[whole.operand.value_or (0)];
    return own.kind == kind ? &own : nullptr;
  }

  bool do_overlap (const expr &a, const expr &b) const
  {
    const auto span = [&] (const expr &e) {
      const unsigned first
          = m_machine.registers[choice_for (e, operand_kind::reg)->reg].number;
      return std::pair (
          first,
          first + (std::max (e.type.bits, 1U) - 1) / m_machine.word_bits);
    };
    return choice_for (b, operand_kind::reg)
           && span (a).first <= span (b).second
           && span (b).first <= span (a).second;
  }

  std::optional<mpz_class> fact_of_register (const expr &e,
                                             const example::choice &own) const
  {
    const example::register_state &state = m_values.registers[own.reg];
    const example::choice *other
        = choice_for (e.args.back (), operand_kind::reg);
    switch (e.kind)
      {
      case op::regno:
        return m_machine.registers[own.reg].number;
      case op::dead:
        return state.bits_read == 0;
      case op::same:
        return other && other->reg == own.reg;
      case op::overlap:
        return do_overlap (e.args[0], e.args[1]);
      case op::known_one:
        return state.value;
      case op::known_zero:
        return mpz_class (~state.value);
      case op::sign_copies:
        return static_cast<long> (e.args[0].type.bits)
               - static_cast<long> (
                   mpz_sizeinbase (state.value.get_mpz_t (), 2));
      case op::only_low:
        return state.bits_read <= evaluate (e.args[1]).value;
      default:
        return std::nullopt;
      }
  }

  expr evaluate_logic (const expr &e) const
  {
    const bool decisive = e.kind == op::logical_or;
    bool is_open = false;
    for (const expr &arg : e.args)
      if (const expr arm = evaluate (arg); arm.kind != op::literal)
        is_open = true;
      else if ((arm.value != 0) == decisive)
        return arm;
    return is_open ? e : make_literal (!decisive, e.type, e.where);
  }

  // A literal, if it can be worked out.
  expr evaluate (const expr &e) const
  {
    if (const example::choice *own = choice_for (e, operand_kind::constant))
      return make_literal (own->value, e.type, e.where);
    if (e.kind == op::symbol && e.text == "BITS_PER_WORD")
      return make_literal (m_machine.word_bits, e.type, e.where);
    if (e.args.empty ())
      return e;
    if (e.kind == op::logical_and || e.kind == op::logical_or)
      return evaluate_logic (e);
    if (const example::choice *own = choice_for (e.args[0], operand_kind::reg))
      if (const std::optional<mpz_class> value = fact_of_register (e, *own))
        return make_literal (*value, e.type, e.where);
    expr result = e;
    for (expr &arg : result.args)
      arg = evaluate (arg);
    if (e.kind == op::if_then_else && result.args[0].kind == op::literal)
      return result.args[result.args[0].value != 0 ? 1 : 2];
    return folded (std::move (result));
  }

  const example &m_values;
  const test_machine &m_machine;
};

class example_search
{
public:
  example_search (const instance &rule, const test_machine &machine,
                  unsigned attempt)
      : m_rule (rule), m_machine (machine), m_random (attempt)
  {
    for (const expr &test : rule.conditions)
      m_tests.push_back (&test);
    for (const side_condition &each : rule.derived)
      m_tests.push_back (&each.test);
    for (const expr *test : m_tests)
      for_each_node (*test, [&] (const expr &e) {
        if (e.kind == op::literal)
          m_numbers.push_back (signed_value (e));
      });
    m_found.registers.assign (machine.registers.size (), { 1, 0 });
    std::size_t count = 0;
    for (const operand &o : rule.operands)
      {
        const operand_kind kind
            = o.kind == operand_kind::any ? operand_kind::reg : o.kind;
        m_found.operands.push_back (
            { kind, count % machine.registers.size (),
              kind == operand_kind::value ? 7 : 2 + below (6) });
        count += kind == operand_kind::reg;
      }
    for (unsigned i = 0; i < std::min (attempt, 2 * size ()); ++i)
      change (m_found);
  }

  std::optional<example> run ()
  {
    std::size_t faults = faults_of (m_found);
    for (unsigned step = 0; step < 1500 && faults > 0; ++step)
      {
        example next = m_found;
        for (unsigned n = 1 + below (2); n > 0; --n)
          change (next);
        // Changes that gain nothing are for getting out of a dead end.
        if (const std::size_t now = faults_of (next);
            now < faults || (now == faults && step > 300))
          {
            faults = now;
            m_found = std::move (next);
          }
      }
    if (faults > 0)
      return std::nullopt;
    use_results ();
    return m_found;
  }

private:
  unsigned size () const { return m_rule.operands.size (); }

  // The standard leaves its distributions open, but not this generator.
  unsigned below (std::size_t limit) { return m_random () % limit; }

  mpz_class some_number (const example &now)
  {
    const int step = static_cast<int> (below (7)) - 3;
    const mpz_class power = mpz_class (1) << below (below (2) ? 12 : 32);
    switch (below (8))
      {
      case 0:
        return power - below (2);
      case 1:
        return below (2) ? mpz_class (-power) : mpz_class (below (256) << 8);
      case 2:
        return m_numbers[below (m_numbers.size ())] + step;
      case 3:
        return now.operands[below (size ())].value + step * (below (2) ? 1 : 4);
      case 4:
        return now.registers[below (now.registers.size ())].value
               + step * below (2);
      case 5:
        return below (256);
      case 6:
        return -static_cast<int> (below (40));
      default:
        return below (24);
      }
  }

  void change (example &now)
  {
    const std::size_t index = below (size ());
    example::choice &own = now.operands[index];
    if (m_rule.operands[index].kind == operand_kind::any && below (3) == 0)
      own.kind = std::array{ operand_kind::reg, operand_kind::mem,
                             operand_kind::constant }[below (3)];
    else if (own.kind == operand_kind::value)
      own.value = (1 << below (6)) - 1;
    else if (own.kind != operand_kind::reg)
      own.value = some_number (now);
    else if (below (2))
      own.reg = below (now.registers.size ());
    else
      now.registers[own.reg].value = some_number (now);
  }

  std::size_t faults_of (const example &values) const
  {
    const example_judge judge (values, m_machine);
    return std::count_if (
        m_tests.begin (), m_tests.end (),
        [&] (const expr *test) { return !judge.may_hold (*test); });
  }

  // Reads as much of each result afterwards as the conditions allow.
  void use_results ()
  {
    for_each_part (m_rule.match, [&] (const expr &part) {
      if (part.kind != op::set
          || register_under (part.args[0]).kind != op::operand)
        return;
      const example::choice &own
          = m_found
                .operands[register_under (part.args[0]).operand.value_or (0)];
      if (own.kind != operand_kind::reg)
        return;
      for (const unsigned bits : { example::all_bits, 32U, 16U, 8U, 0U })
        {
          m_found.registers[own.reg].bits_read = bits;
          if (faults_of (m_found) == 0)
            break;
        }
    });
  }

  const instance &m_rule;
  const test_machine &m_machine;
  std::mt19937 m_random;
  std::vector<const expr *> m_tests;
  std::vector<mpz_class> m_numbers{ 0 };
  example m_found;
};

} // namespace

std::vector<test_machine>
test_machines (const std::string &back_end)
{
  const std::vector<test_register> arm
      = { { "r0", 0 }, { "r2", 2 }, { "r1", 1 },
          { "r3", 3 }, { "r4", 4 }, { "r8", 8 } };
  const std::vector<test_register> riscv
      = { { "a0", 10 }, { "a2", 12 }, { "a4", 14 },
          { "a1", 11 }, { "a3", 13 }, { "t1", 6 } };
  const std::vector<test_register> x86
      = { { "ax", 0 }, { "cx", 2 },  { "si", 4 },
          { "dx", 1 }, { "r8", 36 }, { "r9", 37 } };
  const std::vector<test_register> aarch64
      = { { "x0", 0 }, { "x2", 2 }, { "x4", 4 },
          { "x1", 1 }, { "x3", 3 }, { "x5", 5 } };
  const std::string soft = "-mfloat-abi=soft";
  std::vector<test_machine> all = {
    { "gimple", "int32", {}, 64, { { "", 0 } }, "", "", "" },
    { "i386",
      "{ { i?86-*-* x86_64-*-* } && lp64 }",
      {},
      64,
      x86,
      "di",
      "flags",
      "xmm" },
    { "aarch64", "{ aarch64*-*-* && lp64 }", {}, 64, aarch64, "x6", "cc", "v" },
    { "riscv",
      "riscv*-*-*",
      { "-march=rv64gc", "-mabi=lp64d" },
      64,
      riscv,
      "a5",
      "",
      "fa" },
    { "riscv",
      "riscv*-*-*",
      { "-march=rv32imac", "-mabi=ilp32" },
      32,
      riscv,
      "a5",
      "",
      "fa" },
    { "arm",
      "arm*-*-*",
      { "-mthumb", "-march=armv7e-m", soft },
      32,
      arm,
      "r6",
      "cc",
      "s" },
    { "arm",
      "arm*-*-*",
      { "-mthumb", "-march=armv6s-m", soft },
      32,
      arm,
      "r6",
      "cc",
      "s" },
    { "arm",
      "arm*-*-*",
      { "-marm", "-march=armv7-a", soft },
      32,
      arm,
      "r6",
      "cc",
      "s" }
  };
  all.erase (std::remove_if (all.begin (), all.end (),
                             [&] (const test_machine &m) {
                               return m.back_end != back_end;
                             }),
             all.end ());
  return all;
}

std::optional<example>
find_example (const instance &rule, const test_machine &machine,
              unsigned attempt)
{
  if (rule.operands.empty ())
    return example{ {}, { machine.registers.size (), { 0, 0 } } };
  return example_search (rule, machine, attempt).run ();
}

std::vector<std::size_t>
operands_of_known_bits (const instance &rule)
{
  std::vector<std::size_t> found;
  const auto visit = [&] (const expr &root) {
    for_each_node (root, [&] (const expr &e) {
      if (e.kind >= op::known_zero && e.kind <= op::sign_copies)
        if (const auto index = register_under (e.args[0]).operand;
            index && !std::count (found.begin (), found.end (), *index))
          found.push_back (*index);
    });
  };
  for_each_test (rule, visit);
  return found;
}

} // namespace peepx
