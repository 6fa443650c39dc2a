// What the proofs of a file's rules took to be true of the target.
//
// Many such facts hang on options, as the byte order does, and some on a
// function's attributes.  So they are tested at each match, and a rule does not
// fire where one is false.  `peepx-gen plugin' also asks once for those that
// are false, to tell the author.

#pragma once

#include "rules/rule.h"

namespace peepx::rules
{

struct declared_fact
{
  const char *text; // "bytes_big_endian = 0"
  bool (*holds) ();
};

// Defining one at namespace scope adds it to those that `false_facts' tests.
class fact_list
{
public:
  fact_list (std::initializer_list<declared_fact>);
  fact_list (const fact_list &) = delete;

  // The first that is false, or null.
  const declared_fact *first_false () const;

  // The text of each that is false, in any list, a line for each.
  static std::string false_facts ();

private:
  const std::vector<declared_fact> m_facts;
};

// Whether the facts of RULE hold.  Says so if not.
bool facts_hold (const rule_info &rule, const rule_place &);

} // namespace peepx::rules
