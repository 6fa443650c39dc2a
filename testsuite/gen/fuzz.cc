// A libFuzzer entry for both readers and all that follows them but the prover.
// Input that starts with `;` or `(` is a machine description.

#include "check/check.h"
#include "emit/md.h"
#include "import/import.h"
#include "import/md_reader.h"

#include <cstdint>
#include <cstdlib>
#include <sstream>

using namespace peepx;

namespace
{

// Whatever the rules hold, what is written must read as a machine description.
void
write_and_reread (const rule_file &rules, diagnostics &faults)
{
  if (rules.target.is_gimple ())
    return;
  read_md (source_file ("out.md", emit_md (rules)), faults);
  if (faults.error_count () > 0)
    std::abort ();
}

} // namespace

extern "C" int
LLVMFuzzerTestOneInput (const std::uint8_t *data, std::size_t size)
{
  std::string text (data, data + size);
  std::ostringstream messages;
  diagnostics faults (messages);
  if (text[0] == ';' || text[0] == '(')
    {
      // The fuzzer has no business with other files.
      if (text.find ("include") != std::string::npos)
        return -1;
      if (const auto files = read_description (
              std::make_unique<source_file> ("in.md", text), "i386", faults))
        text = import_md (*files, {}, faults).text;
      if (faults.error_count () > 0)
        return 0;
    }
  const source_file source ("in.rules", text);
  if (const std::optional<rule_file> rules = read_rules (source, faults))
    write_and_reread (*rules, faults);
  else if (faults.error_count () == 0)
    std::abort ();
  return 0;
}
