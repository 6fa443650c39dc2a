// What a proof has to know about a target, as plain data.  A fact has a few
// possible values.  A declaration, in a rule file or built in, keeps some of
// them, and a rule has to be right for each one that is left:
//
//   fact bytes_big_endian = 0 1
//   fact load_extend_qi = zero

#pragma once

#include "check/expr.h"

namespace peepx
{

enum class fact
{
  word_bits,
  bytes_big_endian,
  words_big_endian,
  reg_words_big_endian,
  bits_big_endian,
  strict_alignment,
  store_flag_value,
  load_extend_qi,
  load_extend_hi,
  load_extend_si,
  shift_count_truncated,
  noop_truncation,
  stack_grows_downward,
  push_rounding,
  indirect_addresses,
  select_reads_both
};

struct fact_value
{
  std::string spelling; // As in a declaration.
  std::string test;     // C++ that is true in a GCC that has this value.
  std::string meaning;  // For a counterexample; empty if it is no surprise.
};

struct fact_info
{
  fact which;
  std::string name;
  std::vector<fact_value> values;
};

const std::vector<fact_info> &all_facts ();
const fact_info &about (fact which);

struct declared_fact
{
  std::string name; // Of a fact_info, "stack_pointer", or a register.
  std::vector<std::string> values;
  std::string test;   // C++ that is true in a GCC that has one of VALUES.
  source_place where; // Its file is null for a fact that is built in.
};

// The tests of a comparison that a mode of the flags gets right.  In any mode
// that is declared, a test is the opposite of its reverse.
struct flags_mode
{
  std::string name;
  bool equal = false;          // "eq"
  bool less = false;           // "lt"
  bool below = false;          // "ltu"
  bool sign = false;           // "sign": lt, against 0.
  bool less_than_zero = false; // "le0": le too, against 0.
  bool carry = false;          // "carry": ltu, of a sum with an addend.
  // "shared": all such modes keep each of these in the same bit.
  bool shared = false;
};

struct hard_register
{
  std::string name;     // In rules: "flags", "sp".
  std::string spelling; // In .md and C++: "FLAGS_REG", or the number.
  std::optional<unsigned> number;
  value_type type; // Its mode when none is given.
};

struct target_facts
{
  std::string name; // "i386", "gimple" ...
  std::vector<hard_register> registers;

  // The widths that a general register may have.  A wider value spans
  // several registers, so two such operands may overlap in part.
  std::vector<unsigned> word_bits{ 8, 16, 32, 64 };
  std::optional<unsigned> stack_pointer; // Its number.
  std::vector<flags_mode> flags_modes;

  // Each fact that a proof may rely on and a compiler can be asked about.
  std::vector<declared_fact> declared;

  // The C++ tests of the declarations that leave out a value which one of
  // GCC's own back ends can have.  Each is a condition of every rule.
  std::vector<std::string> narrowings;

  bool is_gimple () const { return name == "gimple"; }

  // Null if nothing is known.
  const declared_fact *declaration_of (std::string_view fact_name) const;
  const flags_mode *meaning_of (std::string_view mode) const;

  // Never empty.
  std::vector<const fact_value *> possible_values (fact which) const;
  bool may_have (fact which, std::string_view value) const;
};

// Records `fact NAME = VALUES` in TARGET, in place of what was known.  For a
// mode of the flags, NAME is the mode.  Throws input_error.
void declare_fact (target_facts &target, const std::string &name,
                   const std::vector<std::string> &values, source_place where);

} // namespace peepx
