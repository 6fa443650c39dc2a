#include "commands/command.h"

#include "support/output.h"

#include <iostream>

namespace peepx
{

std::string
arguments::option (const std::string &name, const std::string &otherwise) const
{
  const auto found = options.find (name);
  return found == options.end () ? otherwise : found->second;
}

void
deliver (const std::string &text, const arguments &given, diagnostics &faults)
{
  if (!given.output.empty ())
    write_files ({ { given.output, text } }, faults);
  else if (!(std::cout << text << std::flush))
    faults.error ("peepx-gen", "cannot write to the standard output");
}

} // namespace peepx
