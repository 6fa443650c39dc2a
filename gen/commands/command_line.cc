#include "commands/command_line.h"

#include "peepx-config.h"
#include "syntax/input_error.h"

#include <algorithm>
#include <filesystem>
#include <ostream>

namespace peepx
{
namespace
{

std::vector<const command *>
all_commands ()
{
  std::vector<const command *> all;
  for (const auto *group :
       { &check_commands, &plugin_commands, &mining_commands,
         &upstream_commands, &import_commands })
    for (const command &each : *group)
      all.push_back (&each);
  return all;
}

void
print_help (const arguments &given, diagnostics &faults)
{
  std::string text = "Usage: peepx-gen COMMAND FILE... [OPTION...]\n"
                     "Proves peephole rules and compiles them for GCC.\n\n";
  for (const command *each : all_commands ())
    text += std::string ("  ") + each->name + " " + each->synopsis + "\n      "
            + each->summary + "\n";
  deliver (text + R"(
  --help, --version

The exit status is 0 on success, 1 for a fault in the input and 2 for bad usage.
The rule language is described in doc/rules.md.
)",
           given, faults);
}

void
print_version (const arguments &given, diagnostics &faults)
{
  deliver ("peepx-gen " PEEPX_VERSION "\n", given, faults);
}

const command help_command
    = { "--help", "", "", input_use::many, output_use::none, {}, print_help };
const command version_command
    = { "--version",      "", "",           input_use::many,
        output_use::none, {}, print_version };

struct usage_error
{
  std::string message;
};

const command &
command_named (const std::string &name)
{
  std::vector<std::string> known;
  for (const command *each : all_commands ())
    if (name == each->name)
      return *each;
    else
      known.emplace_back (each->name);
  throw usage_error{ unknown ("command", name, known) };
}

bool
takes (const command &action, const std::string &option)
{
  return std::count (action.options.begin (), action.options.end (), option);
}

// Where the value of OPTION goes.
std::string &
setting (const std::string &option, const command &action, arguments &given)
{
  if (option == "-o" && action.output != output_use::none)
    return given.output;
  if (takes (action, option + "="))
    return given.options[option];
  throw usage_error{ in_quotes (action.name) + " has no option "
                     + in_quotes (option) };
}

void
check_files (const command &action, const arguments &given)
{
  const std::string name = in_quotes (action.name);
  const bool many = action.inputs == input_use::many;
  if (given.inputs.empty () || (given.inputs.size () > 1 && !many))
    throw usage_error{ name + (many ? " needs a file" : " takes one file") };
  if (given.output.empty () && action.output == output_use::required)
    throw usage_error{ name + " needs '-o'" };
  std::error_code missing;
  for (const std::string &input : given.inputs)
    if (std::filesystem::equivalent (input, given.output, missing))
      throw usage_error{ "the output would replace the input "
                         + in_quotes (input) };
}

command_line
read_words (const std::vector<std::string> &words)
{
  const auto end = std::find (words.begin (), words.end (), "--");
  for (auto word = words.begin (); word != end; ++word)
    if (*word == "--help" || *word == "-h" || *word == "--version")
      return { *word == "--version" ? &version_command : &help_command, {} };
  if (end == words.begin ())
    throw usage_error{ "no command given" };
  const command &action = command_named (words[0]);
  arguments given;
  for (auto next = words.begin () + 1; next != words.end ();)
    {
      const std::string &word = *next++;
      const std::size_t equals = word.find ('=');
      if (word.substr (0, 1) != "-")
        given.inputs.push_back (word);
      else if (word == "--" && takes (action, word))
        {
          given.rest.assign (next, words.end ());
          break;
        }
      else if (equals == std::string::npos && takes (action, word))
        given.options[word];
      else
        {
          std::string &value = setting (word.substr (0, equals), action, given);
          value = equals != std::string::npos ? word.substr (equals + 1)
                  : next != words.end ()      ? *next++
                                              : "";
          if (value.empty ())
            throw usage_error{ in_quotes (word) + " needs a value" };
        }
    }
  check_files (action, given);
  return { &action, given };
}

} // namespace

std::optional<command_line>
read_command_line (const std::vector<std::string> &words, std::ostream &errors)
{
  try
    {
      return read_words (words);
    }
  catch (const usage_error &error)
    {
      errors << "peepx-gen: error: " << error.message
             << "\nusage: peepx-gen COMMAND FILE...; see 'peepx-gen --help'\n";
      return std::nullopt;
    }
}

} // namespace peepx
