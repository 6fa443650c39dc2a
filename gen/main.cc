/* peepx-gen, the rule compiler.  */

#include <filesystem>
#include <iostream>

#include "policy/policy.h"
#include "support/output.h"

int
main (int argc, char **argv)
{
  using namespace peepx;
  const std::vector<std::string> words (argv + 1, argv + argc);
  if (words.size () < 4 || words[0] != "cxx" || words.end ()[-2] != "-o")
    {
      std::cerr << "usage: peepx-gen cxx FILE... -o DIR\n";
      return 2;
    }

  diagnostics faults (std::cerr);
  std::vector<std::unique_ptr<source_file>> files;
  policy rules;
  for (size_t i = 1; i < words.size () - 2; i++)
    if (auto file = source_file::read (words[i], faults))
      {
        if (is_policy_file (*file))
          read_policy (*file, rules, faults);
        else
          faults.error ({ file.get (), 0 }, "expected 'target policy'");
        files.push_back (std::move (file));
      }
  if (faults.error_count () > 0)
    return 1;

  std::error_code ignored;
  std::filesystem::create_directories (words.back (), ignored);
  return !write_files (
      { { words.back () + "/policy.cc", write_policy (rules) } }, faults);
}
