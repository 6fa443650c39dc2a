/* The record of what was done to a unit, and its JSON file.  doc/reports.md
   describes the format.  */

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <system_error>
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

/* One way in which the attempt to run a version of a loop nest can end.  */
struct check_outcome
{
  /* Counted from 0, in the order in which they are tried.  */
  unsigned version;
  /* What was required and not true.  Empty if the version has run.  */
  std::string failed;

  bool operator== (const check_outcome &other) const
  {
    return version == other.version && failed == other.failed;
  }
};

/* A file in which the program counts: the stamp, and then a word for each
   outcome, in the target's byte order.  */
struct count_file
{
  static constexpr unsigned word_bytes = 8;

  /* Absolute.  */
  std::string path;
  /* Differs between builds in which the words mean different things.  */
  std::uint64_t stamp;
  bool is_big_endian;
  std::vector<check_outcome> outcomes;

  unsigned bytes () const { return (outcomes.size () + 1) * word_bytes; }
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
  /* For a loop nest under the option `count', one of these.  */
  std::optional<count_file> counts;
  std::string why_not_counted;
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

/* The absolute path of the count file NUMBER of REPORT, in FOLDER.  */
std::string count_path (const unit_report &report, const std::string &folder,
                        unsigned number);

/* The name of the file for REPORT, and its JSON.  */
std::string report_file_name (const unit_report &report);
std::string report_text (const unit_report &report);

/* Gives PATH the contents BYTES, whole or not at all.  */
std::error_code write_whole (const std::string &path, const std::string &bytes);

/* Writes REPORT and its count files into FOLDER, each whole or not at all.
   Returns what went wrong, if anything did.  */
std::optional<std::string> write_report (const unit_report &report,
                                         const std::string &folder);

} // namespace peepx
