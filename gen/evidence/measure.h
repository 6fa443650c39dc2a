// What a set of rules does to the user's sources.
//
// Each unit is compiled with all the rules, to see which fire.  It is then
// compiled with none, and again as each rule that fired is added, in the order
// of the files.  A rule is credited with the bytes that its turn takes off the
// object, so the rules' savings add up to the whole.

#pragma once

#include "check/rules.h"
#include "evidence/units.h"

#include <cstdint>
#include <map>

namespace peepx
{

struct occurrences
{
  std::uint64_t count = 0;
  std::string first_place; // "a.c:12"

  void add (const occurrences &);
};

struct rule_evidence
{
  occurrences fired;
  std::int64_t bytes_saved = 0;
  std::map<std::string, occurrences> misses; // By reason.
};

struct evidence
{
  std::vector<rule_evidence> rules; // Through all the files, in order.
  std::size_t units = 0;            // Those that were measured.
  std::uint64_t bytes_before = 0;
};

// A unit that cannot be compiled is an error, and is left out.
evidence measure (const std::vector<rule_file> &,
                  const std::vector<compile_unit> &, diagnostics &);

} // namespace peepx
