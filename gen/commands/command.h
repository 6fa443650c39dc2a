// What each of peepx-gen's commands is given, and how it describes itself.

#pragma once

#include "support/diagnostics.h"

#include <map>
#include <string>
#include <vector>

namespace peepx
{

struct arguments
{
  std::vector<std::string> inputs;
  std::string output; // Empty for the standard output.
  // By name, as in "--gcc". A switch has the empty value.
  std::map<std::string, std::string> options;
  std::vector<std::string> rest; // The words after "--".

  std::string option (const std::string &name,
                      const std::string &otherwise = "") const;
};

enum class input_use
{
  one,
  many
};

enum class output_use
{
  none,
  allowed,
  required
};

struct command
{
  const char *name;
  const char *synopsis;
  const char *summary;
  input_use inputs;
  output_use output;
  // "--gcc=" takes a value, "--quiet" none, and "--" the rest of the line.
  std::vector<std::string> options;
  void (*run) (const arguments &given, diagnostics &faults);
};

extern const std::vector<command> check_commands, plugin_commands,
    mining_commands, upstream_commands, import_commands;

// Writes TEXT where the user asked for it.
void deliver (const std::string &text, const arguments &given,
              diagnostics &faults);

} // namespace peepx
