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
file_name (const unit_report &report)
{
  constexpr size_t longest_stem = 100;
  const std::string stem = fs::path (report.source).filename ();
  return stem.substr (0, longest_stem) + '-' + report.id () + ".json";
}

} // namespace

std::string
unit_report::id () const
{
  return std::to_string (
      std::hash<std::string> () (folder + '\n' + source + '\n' + output));
}

std::optional<std::string>
write_report (const unit_report &report, const std::string &folder)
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

  std::error_code fault;
  fs::create_directories (folder, fault);
  if (fault)
    return fault.message ();

  const fs::path path = fs::path (folder) / file_name (report);
  const fs::path draft = path.string () + '.' + std::to_string (getpid ());
  std::ofstream out (draft);
  out << document.dump (1, ' ', false, json::error_handler_t::replace) << '\n';
  out.close ();
  if (out)
    fs::rename (draft, path, fault);
  else
    fault.assign (errno, std::generic_category ());
  if (!fault)
    return std::nullopt;
  std::error_code ignored;
  fs::remove (draft, ignored);
  return fault.message ();
}

} // namespace peepx
