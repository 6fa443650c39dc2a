#include "emit/cxx-matcher.h"

#include "support/output.h"

#include <cctype>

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
cxx_matcher::add_firing (
    const instance &rule, const rule_file &file, const std::string &site,
    const std::function<std::string (const expr &)> &to_cxx)
{
  add ("firing peepx_firing (info, " + site + ".location ());");
  for (const cost_guard &guard : rule.guards)
    require ("peepx_firing.affords (" + to_cxx (guard.cost) + ", "
             + cxx_variable (file.tunables[guard.limit]) + ")");
  for (const rule_warning &warning : rule.warnings)
    add ("if (" + to_cxx (warning.when) + ")\n  peepx_firing.warn ("
         + cxx_string (warning.message) + ");");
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
