// What RTL and GIMPLE matchers have in common: a rule's identity, its cost
// guards and its warnings.
//
// The rules themselves are in plugin/gimple.rules and md/*.rules.  peepx-gen
// proves them and turns them into C++, which is declared in matchers.h.  This
// folder is what that code runs on:
//
//     gimple/      shows each value to the GIMPLE rules
//     dataflow/    facts about hard registers, bit by bit
//     rtl/         shows each run of insns to the RTL rules
//
// A matcher tests, then builds the new code aside, and only then commits.
// Until that point a rule that gives up has touched nothing.

#pragma once

#include "support/gcc.h"
#include "support/options.h"

namespace peepx::rules
{

class fact_list;

struct rule_info
{
  const char *name;
  const char *origin; // "i386.rules:12"
  unsigned number;    // From 0, through all the files of a plugin.
  const fact_list *facts = nullptr;
};

// Where a match starts.
struct rule_place
{
  const void *code; // Tells places apart; null if a miss here means nothing.
  location_t where;
};

// Notes that the shape of RULE matches at PLACE, and that its condition with
// that RANK and TEXT is the first to fail.  Always false.
bool near_miss (const rule_info &rule, const rule_place &place, unsigned rank,
                const char *text);

// A rule that has matched at some place, on its way to firing.
class firing
{
public:
  firing (const rule_info &rule, const rule_place &place)
      : m_rule (rule), m_place (place)
  {
  }

  // Whether COST is within LIMIT, of which 0 is no limit.  Says so if not.
  bool affords (std::uint64_t cost, const tuning &limit) const;

  // Raises MESSAGE if the rule goes on to fire.
  void warn (const char *message) { m_warnings.push_back (message); }
  bool has_warning () const { return !m_warnings.empty (); }

  // Asks for leave to make the change, and reports it if that is given.
  bool claim () const;

  // Says why the change is not made.  Always false.
  bool refuse (const std::string &reason) const;

private:
  std::string describe () const;

  const rule_info &m_rule;
  const rule_place m_place;
  std::vector<const char *> m_warnings;
};

// Rules feed one another, and may go round in a circle.
class rewrite_budget
{
public:
  // For a run of so many instructions or statements.
  explicit rewrite_budget (std::size_t length);

  // Counts a rewrite near WHERE.  False, with a remark, if it was the last.
  bool spend (location_t where);

private:
  std::size_t m_left;
};

} // namespace peepx::rules
