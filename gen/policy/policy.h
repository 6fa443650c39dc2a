/* Policy rules: the files that open with `target policy'.  Each line is one
   fact, a keyword and some words, and becomes rows of a table that an engine
   of the plugin declares.  */

#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/diagnostics.h"

namespace peepx
{

enum class policy_table
{
  default_levels,
  stages,
  scop_calls,
  lanewise_calls,
  never_outlined_calls,
  calls_with_constant_arguments
};

struct policy_row
{
  /* A C++ initializer.  */
  std::string value;
  source_place place;
};

struct policy
{
  std::map<policy_table, std::vector<policy_row>> tables;
  /* The functions that make the stages.  */
  std::vector<std::string> factories;
};

bool is_policy_file (const source_file &);

/* Adds the facts of FILE to RULES.  */
void read_policy (const source_file &file, policy &rules, diagnostics &);

/* The text of policy.cc.  */
std::string write_policy (const policy &);

/* The same with the levels and stages alone, for a user's plugin.  */
std::string write_placement (const policy &);

} // namespace peepx
