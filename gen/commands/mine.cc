// The commands that find rules.

#include "mine/mine.h"
#include "commands/command.h"

#include <charconv>

namespace peepx
{
namespace
{

int
count_option (const arguments &given, const std::string &name, int otherwise,
              diagnostics &faults)
{
  const std::string text = given.option (name, std::to_string (otherwise));
  const char *const end = text.data () + text.size ();
  int value = 0;
  if (std::from_chars (text.data (), end, value).ptr != end || value < 1)
    faults.error ("peepx-gen", in_quotes (name)
                                   + " needs a positive number, not "
                                   + in_quotes (text));
  return value;
}

void
run_mine (const arguments &given, diagnostics &faults)
{
  const mine::effort limits
      = { std::size_t (count_option (given, "--windows", 2000, faults)),
          count_option (given, "--least", 8, faults) };
  const temporary_folder scratch;
  std::error_code fault;
  const std::filesystem::path folder = std::filesystem::absolute (
      given.option ("--keep", scratch.path), fault);
  const std::vector<compile_unit> units
      = read_units (given.inputs, given.option ("--gcc"), given.rest, faults);
  for (const compile_unit &unit : units)
    if (!unit.is_optimized ())
      faults.error (unit.source,
                    "rules do not apply without optimization; add '-- -Os'");
  if (faults.error_count () > 0 || units.empty ())
    return;
  if (std::filesystem::create_directories (folder, fault); fault)
    return faults.error (given.option ("--keep", "peepx-gen"),
                         "cannot make a folder: " + fault.message ());

  mine::compiler gcc (units.front (), folder, faults);
  if (!gcc.build_probe ())
    return;
  mine::survey program;
  for (const compile_unit &unit : units)
    if (!gcc.add_windows (unit, program))
      return;
  deliver (mine::find_rules (program, gcc, limits), given, faults);
}

} // namespace

const std::vector<command> mining_commands = {
  { "mine",
    "SOURCE... [--gcc=DRIVER] [--windows=N] [--least=BYTES] [--keep=DIR]\n"
    "       [-o OUT] [-- FLAG...]",
    "find and prove rules that make these sources smaller",
    input_use::many,
    output_use::allowed,
    { "--gcc=", "--windows=", "--least=", "--keep=", "--" },
    run_mine },
};

} // namespace peepx
