#include "matchers/matcher.h"

#include "support/output.h"

#include <cctype>
#include <sstream>

namespace peepx
{

// A line break may be part of a raw or a continued string, and is then left as
// it is.
void
cxx_matcher::add (const std::string &statement)
{
  const bool may_indent = statement.find ("R\"") == std::string::npos
                          && statement.find ("\\\n") == std::string::npos;
  body += "  ";
  for (const char c : statement)
    body += c == '\n' && may_indent ? "\n  " : std::string (1, c);
  body += '\n';
}

void
cxx_matcher::require (const std::string &condition)
{
  add ("if (!(" + condition + "))\n  return false;");
}

void
cxx_matcher::require (const std::string &condition, const std::string &site,
                      const std::string &text)
{
  std::istringstream words (text);
  std::string line;
  for (std::string word; words >> word;)
    line += (line.empty () ? "" : " ") + word;
  add ("if (!(" + condition + "))\n  return near_miss (info, " + site
       + ".place (), " + std::to_string (conditions++) + ",\n    "
       + cxx_string (line) + ");");
}

void
cxx_matcher::add_firing (
    const instance &rule, const rule_file &file, const std::string &site,
    const std::function<std::string (const expr &)> &to_cxx)
{
  add ("firing peepx_firing (info, " + site + ".place ());");
  for (const cost_guard &guard : rule.guards)
    require ("peepx_firing.affords (" + to_cxx (guard.cost) + ", "
             + cxx_variable (file.tunables[guard.limit]) + ")");
  for (const rule_warning &warning : rule.warnings)
    add ("if (" + to_cxx (warning.when) + ")\n  peepx_firing.warn ("
         + cxx_string (warning.message) + ");");
}

// C++ is shown with the names of its operands.
static std::string
as_written (const expr &condition, const instance &rule)
{
  return with_names (to_text (condition, rule.operand_names ()), rule);
}

std::string
with_names (std::string cxx, const instance &rule)
{
  for (std::size_t i = 0; i < rule.operands.size (); i++)
    {
      const std::string slot = "operands[" + std::to_string (i) + "]",
                        name = "$" + rule.operands[i].name;
      for (std::size_t at = 0; (at = cxx.find (slot, at)) != cxx.npos;
           at += name.size ())
        cxx.replace (at, slot.size (), name);
    }
  return cxx;
}

std::string
explain (const expr &condition, const instance &rule)
{
  return "needs " + as_written (condition, rule);
}

std::string
explain (const side_condition &derived, const instance &rule)
{
  return explain (derived.test, rule) + ", since " + derived.reason;
}

std::string
cxx_identifier (std::string_view name)
{
  std::string result;
  for (const unsigned char c : name)
    result += std::isalnum (c) ? c : '_';
  return result;
}

std::string
upper_case (std::string_view text)
{
  std::string result;
  for (const unsigned char c : text)
    result += std::toupper (c);
  return result;
}

std::string
cxx_variable (const tunable &t)
{
  return "tunable_" + cxx_identifier (t.name);
}

} // namespace peepx
