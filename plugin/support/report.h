/* The record of what was done to a unit, and its JSON file.  doc/reports.md
   describes the format.  */

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/pass-id.h"

namespace peepx
{

/* Where a pass acted, or declined to.  */
struct site
{
  pass_id pass;
  std::string function;
  std::string symbol;
  std::string file;
  int line;
  int column;
};

struct change_details
{
  /* Net of any shared body: a unit's figures add up to its saving.  */
  std::optional<long> bytes_saved;
  /* For an outlined copy, the symbol of the body that replaces it.  */
  std::string body;
  /* For a loop nest, its new schedule as text.  */
  std::string schedule;
  /* For a loop nest, the last line of its source.  */
  std::optional<int> last_line;
};

struct remark
{
  enum class outcome
  {
    done,
    missed
  };

  outcome kind;
  site where;
  std::string text;
  std::string advice;
  change_details details;
};

struct unit_report
{
  std::string source;
  std::string folder;
  /* Tells the outputs of one source file, and LTO partitions, apart.  */
  std::string output;
  std::string compiler;
  /* In the order that `limit' counts them.  */
  std::vector<site> changes;
  std::vector<remark> remarks;
  /* The size of the object, if it and the savings were measured.  */
  std::optional<long> bytes;

  /* The same from build to build, so that a rebuild replaces its report.  */
  std::string id () const;
};

/* Writes REPORT into FOLDER, whole or not at all.  Returns what went wrong, if
   anything did.  */
std::optional<std::string> write_report (const unit_report &report,
                                         const std::string &folder);

} // namespace peepx
