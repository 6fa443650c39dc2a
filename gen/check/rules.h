// The checked form of a rule file: what the prover and the emitters read.

#pragma once

#include "check/facts.h"

namespace peepx
{

enum class operand_kind
{
  reg,       // A hard register; never a subreg.
  mem,       // Memory, whose address may mention any register.
  constant,  // A CONST_INT or INTEGER_CST.
  value,     // GIMPLE: an SSA name or a constant.
  any,       // RTL: whatever PREDICATE accepts.
  label,     // The argument of a label_ref.
  scratch,   // A free register of class CONSTRAINT.
  operation, // `one of`, or an operator predicate; see expr::chooser.
  part,      // A node of the match; see expr::operand.
  prepared   // Set by the preparation statements, or unused.
};

struct operand
{
  std::string name;
  operand_kind kind = operand_kind::any;
  value_type type;
  std::string predicate;   // RTL.  A proof relies on KIND alone.
  std::string constraint;  // Of a scratch.
  std::vector<op> choices; // The codes of a `one of`.

  // A scratch is dead after the first FREE_FROM matched insns, and not set
  // until the first FREE_TO have run.  Unless the rule says otherwise, that
  // is the whole window.  Scratches never overlap one another.
  std::size_t free_from = 0, free_to = 0;

  source_place where;
};

// One RTL insn: sets, clobbers, uses and other codes, done in parallel.
struct instruction
{
  std::vector<expr> parts;
  bool is_parallel = false; // True if there are several parts.
};

// A condition that the generator added.
struct side_condition
{
  expr test;
  std::string reason; // "t is no longer set"
  // It lets a result of the match go, which the author may have forgotten.
  bool drops_result = false;
};

struct tunable
{
  std::string name;
  mpz_class default_value;
  std::string help;
};

// Rejects a match, with a remark, if the limit is not 0 and COST, a constant
// read as unsigned, is above it.  No proof may rely on it.
struct cost_guard
{
  expr cost;
  std::size_t limit = 0; // An index into rule_file::tunables.
};

// Raised when the rule fires and WHEN holds.
struct rule_warning
{
  std::string message;
  expr when;
};

// A rule with one choice of each iterator, operator, alternative, optional
// part and order of commuted operands.
struct instance
{
  std::string label; // "M = SI, op = +"; empty if there is no choice.
  std::vector<operand> operands;

  std::vector<instruction> match, emit; // RTL.
  expr pattern, replacement;            // GIMPLE.

  // The rule applies if all of these hold.  Test CONDITIONS first, in order.
  std::vector<expr> conditions;
  std::vector<side_condition> derived;

  std::vector<expr> assertions; // To be proved from the above.
  std::vector<cost_guard> guards;
  std::vector<rule_warning> warnings;
  std::string preparation; // RTL: C++ statements, which may FAIL.

  // Why no proof can speak for this instance, if the checker knows: its
  // preparation statements may change operands or emit code, say.
  std::optional<std::string> unmodelled;

  // True if an earlier instance differs only in the order of the operands of
  // commutative operators, so that its proof covers this one.
  bool is_commuted = false;

  // No condition is derived from what it reads and writes.
  bool is_verbatim = false;

  // Whether its author answers for all of it, so that it is emitted just as it
  // is written.  A proof takes some things for granted, which the emitters see
  // to for every other rule.
  bool is_taken_on_trust () const { return is_verbatim && unmodelled; }

  std::vector<std::string> operand_names () const;
};

struct rule
{
  std::string name;
  std::string comment; // The lines above it, without their `#`.
  source_place where;
  bool trusted = false;  // May be emitted although it cannot be modelled.
  bool verbatim = false; // Nothing is derived.
  bool early = false;    // Before the loop passes, or register allocation.
  std::vector<instance> instances; // In the order in which to try them.

  // If not empty, what to write to a .md file instead of INSTANCES: the same
  // with the back end's own iterators and `one of` operators left in.
  std::vector<instance> folded;

  std::string trust_reason; // From `trusted "REASON"`; may be empty.

  // It is proved as a pattern of rule_file::back_end, and TRUSTED until then.
  bool is_audited = false;
};

struct rule_file
{
  std::string path;
  std::string back_end; // From `backend "PATH"`; may be empty.
  target_facts target;
  std::vector<tunable> tunables;
  std::vector<rule> rules;
};

} // namespace peepx
