/* What the user has asked of the step, on the driver's command line.  */

#pragma once

#include <optional>

#include "link/system/process.h"

namespace peepx::link
{

struct request
{
  /* ARGUMENTS are the driver's for collect2.  Or they are our options, then
     --linker=PROGRAM, and the arguments for that.  */
  explicit request (const words &arguments);

  /* These go where -fopt-info says, and into the report.  */
  void remark_done (const std::string &text);
  void remark_missed (const std::string &text);

  /* Whether `exclude' names this function or file.  */
  bool excludes (const std::string &name) const;

  /* An input of the linker that is a pipe or a device, if there is one.  */
  std::optional<std::string> stream_input () const;

  words linker_command;
  std::string driver, output = "a.out";
  bool is_off = false, stress = false;
  /* The linker lists the files that it has read, which must all last.  */
  bool lists_dependencies = false;
  std::optional<std::string> report_folder, report_fault;
  words excluded, remarks;

private:
  void read_option (const std::string &word);
  void remark (const std::optional<std::string> &file, const char *kind,
               const std::string &text);

  /* Where each kind of remark goes.  Empty stands for the standard error.  */
  std::optional<std::string> done_file, missed_file;
};

} // namespace peepx::link
