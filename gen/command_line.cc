#include "command_line.h"

#include "syntax/input_error.h"

#include <filesystem>
#include <ostream>

namespace peepx
{

const char help_text[] = R"(Usage: peepx-gen COMMAND FILE... [OPTION...]
Proves peephole rules and compiles them for GCC.

  check FILE...            read and prove; show a counterexample for a wrong rule
  md FILE [-o OUT]         write define_peephole2 patterns
  cxx FILE... -o DIR       write the plugin's generated sources
  plugin FILE... [--gcc=DRIVER] -o OUT.so
                           build a plugin that applies the rules
  import FILE.md [--target=NAME] [-o OUT]
                           turn define_peephole2 patterns into rules

  --help, --version

The exit status is 0 on success, 1 for a fault in the input and 2 for bad usage.
The rule language is described in doc/rules.md.
)";

namespace
{

enum class output_use
{
  none,
  allowed,
  required
};

struct command_form
{
  const char *name;
  command action;
  bool takes_many;
  output_use output;
};

constexpr command_form forms[] = {
  { "check", command::check, true, output_use::none },
  { "md", command::md, false, output_use::allowed },
  { "cxx", command::cxx, true, output_use::required },
  { "plugin", command::plugin, true, output_use::required },
  { "import", command::import, false, output_use::allowed },
};

struct usage_error
{
  std::string message;
};

const command_form &
form_named (const std::string &name)
{
  std::vector<std::string> known;
  for (const command_form &form : forms)
    if (name == form.name)
      return form;
    else
      known.emplace_back (form.name);
  throw usage_error{ unknown ("command", name, known) };
}

// Where the value of OPTION goes.
std::string &
setting (const std::string &option, const command_form &form,
         command_line &result)
{
  if (option == "-o" && form.output != output_use::none)
    return result.output;
  if (option == "--gcc" && form.action == command::plugin)
    return result.driver;
  if (option == "--target" && form.action == command::import)
    return result.target;
  throw usage_error{ in_quotes (form.name) + " has no option "
                     + in_quotes (option) };
}

void
check_files (const command_form &form, const command_line &line)
{
  const std::string name = in_quotes (form.name);
  if (line.inputs.empty () || (line.inputs.size () > 1 && !form.takes_many))
    throw usage_error{
      name + (form.takes_many ? " needs a file" : " takes one file")
    };
  if (line.output.empty () && form.output == output_use::required)
    throw usage_error{ name + " needs '-o'" };
  std::error_code missing;
  for (const std::string &input : line.inputs)
    if (std::filesystem::equivalent (input, line.output, missing))
      throw usage_error{ "the output would replace the input "
                         + in_quotes (input) };
}

command_line
read_words (const std::vector<std::string> &words)
{
  command_line result;
  for (const std::string &word : words)
    if (word == "--help" || word == "-h" || word == "--version")
      {
        result.action = word == "--version" ? command::version : command::help;
        return result;
      }
  if (words.empty ())
    throw usage_error{ "no command given" };
  const command_form &form = form_named (words[0]);
  result.action = form.action;
  for (std::size_t i = 1; i < words.size (); ++i)
    {
      const std::string &word = words[i];
      if (word.substr (0, 1) != "-")
        {
          result.inputs.push_back (word);
          continue;
        }
      const std::size_t equals = word.find ('=');
      std::string &value = setting (word.substr (0, equals), form, result);
      value = equals != std::string::npos ? word.substr (equals + 1)
              : ++i < words.size ()       ? words[i]
                                          : "";
      if (value.empty ())
        throw usage_error{ in_quotes (word) + " needs a value" };
    }
  check_files (form, result);
  return result;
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
             << "\nusage: peepx-gen check|md|cxx|plugin|import FILE...; "
                "see 'peepx-gen --help'\n";
      return std::nullopt;
    }
}

} // namespace peepx
