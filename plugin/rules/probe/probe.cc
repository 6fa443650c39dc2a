// What `peepx-gen mine' puts in the place of the RTL matchers.  It is shown the
// very windows that rules would be, and does one of two jobs:
//
//     survey.cc      writes the windows down
//     questions.cc   puts proposed insns into empty functions, to be measured
//
// Both use one notation, which gen/mine/term.h describes.  The environment
// names the files, so that the user's flags stay as they are.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "rules/probe/questions.cc"
#include "rules/probe/survey.cc"
// NOLINTEND(bugprone-suspicious-include)

#include "rules/matchers.h"

namespace peepx::rules
{

const std::size_t longest_rtl_match = probe::longest_window;

bool
apply_rtl_rule (window &shown)
{
  static const char *const questions = getenv ("PEEPX_PROBE_QUESTIONS");
  static const char *const output = getenv ("PEEPX_PROBE_OUTPUT");
  static FILE *const out = output ? fopen (output, "a") : nullptr;
  if (!out || shown.is_second_look ())
    return false;
  if (questions)
    probe::fill_function (questions, out);
  else
    probe::write_windows (shown, out);
  return false;
}

} // namespace peepx::rules
