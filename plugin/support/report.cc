#include "support/report.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include "peepx-config.h"

namespace peepx
{
namespace
{

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int format_version = 1;

json
describe (const site &where)
{
  return { { "pass", pass_name (where.pass) },
           { "function", where.function },
           { "symbol", where.symbol },
           { "file", where.file },
           { "line", where.line },
           { "column", where.column } };
}

json
describe (const count_file &file)
{
  json outcomes = json::array ();
  for (const auto &[version, failed] : file.outcomes)
    outcomes.push_back ({ { "version", version }, { "failed", failed } });
  return { { "file", fs::path (file.path).filename () },
           { "stamp", file.stamp },
           { "byte_order", file.is_big_endian ? "big" : "little" },
           { "outcomes", outcomes } };
}

json
describe (const remark &entry)
{
  json object = describe (entry.where);
  object["kind"] = entry.kind == remark::outcome::done ? "done" : "missed";
  object["text"] = entry.text;
  const change_details &details = entry.details;
  if (!entry.advice.empty ())
    object["advice"] = entry.advice;
  if (details.bytes_saved)
    object["bytes_saved"] = *details.bytes_saved;
  if (!details.body.empty ())
    object["body"] = details.body;
  if (!details.schedule.empty ())
    object["schedule"] = details.schedule;
  if (details.last_line)
    object["last_line"] = *details.last_line;
  if (details.counts)
    object["counts"] = describe (*details.counts);
  if (!details.why_not_counted.empty ())
    object["not_counted"] = details.why_not_counted;
  return object;
}

template <typename Item>
json
describe_each (const std::vector<Item> &items)
{
  json array = json::array ();
  for (const Item &item : items)
    array.push_back (describe (item));
  return array;
}

std::string
file_stem (const unit_report &report)
{
  constexpr size_t longest_stem = 100;
  const std::string stem = fs::path (report.source).filename ();
  return stem.substr (0, longest_stem) + '-' + report.id ();
}

/* FILE before anything has been counted.  */
std::string
first_contents (const count_file &file)
{
  std::string bytes (file.bytes (), '\0');
  for (unsigned i = 0; i < count_file::word_bytes; i++)
    bytes[file.is_big_endian ? count_file::word_bytes - 1 - i : i]
        = char (file.stamp >> 8 * i);
  return bytes;
}

} // namespace

std::error_code
write_whole (const std::string &path, const std::string &bytes)
{
  std::error_code fault, ignored;
  const fs::path draft = path + '.' + std::to_string (getpid ());
  std::ofstream out (draft, std::ios::binary);
  out << bytes;
  out.close ();
  if (out)
    fs::rename (draft, path, fault);
  else
    fault.assign (errno, std::generic_category ());
  if (fault)
    fs::remove (draft, ignored);
  return fault;
}

std::string
unit_report::id () const
{
  return std::to_string (
      std::hash<std::string> () (folder + '\n' + source + '\n' + output));
}

std::string
count_path (const unit_report &report, const std::string &folder,
            unsigned number)
{
  return fs::path (report.folder) / folder
         / (file_stem (report) + '.' + std::to_string (number) + ".counts");
}

std::string
report_file_name (const unit_report &report)
{
  return file_stem (report) + ".json";
}

std::string
report_text (const unit_report &report)
{
  json document = { { "format", "peepx-report" },
                    { "version", format_version },
                    { "peepx", PEEPX_VERSION },
                    { "compiler", report.compiler },
                    { "target", PEEPX_TRIPLE },
                    { "id", report.id () },
                    { "source", report.source },
                    { "folder", report.folder },
                    { "output", report.output },
                    { "changes", describe_each (report.changes) },
                    { "remarks", describe_each (report.remarks) } };
  if (report.bytes)
    document["bytes"] = *report.bytes;
  return document.dump (1, ' ', false, json::error_handler_t::replace) + '\n';
}

std::optional<std::string>
write_report (const unit_report &report, const std::string &folder)
{
  std::error_code fault;
  fs::create_directories (folder, fault);
  for (const remark &entry : report.remarks)
    if (const auto &file = entry.details.counts; file && !fault)
      fault = write_whole (file->path, first_contents (*file));
  if (!fault)
    fault = write_whole (fs::path (folder) / report_file_name (report),
                         report_text (report));
  return fault ? std::optional (fault.message ()) : std::nullopt;
}

} // namespace peepx
