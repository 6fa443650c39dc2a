#include "link/report.h"

#include <set>

#include <nlohmann/json.hpp>

#include "peepx-config.h"
#include "support/report.h"

namespace peepx::link
{
namespace
{

using nlohmann::json;

constexpr int image_format_version = 1;

bool
takes_flash (const trial_link &link, const std::string &output_section)
{
  const elf_section *section = link.image.section_named (output_section);
  return section && section->takes_flash ();
}

/* Data that is copied at start-up counts in both of its regions.  */
uint64_t
bytes_in (const memory_region &region, const trial_link &link)
{
  const auto holds = [&] (uint64_t address) {
    return address - region.origin < region.length;
  };
  uint64_t bytes = 0;
  for (const output_section &output : link.map.outputs)
    if (const elf_section *section = link.image.section_named (output.name);
        section && section->flags & SHF_ALLOC)
      /* What overflows a region begins where its last section has ended.  */
      if (holds (output.address) || output.address == region.origin + bytes
          || (section->takes_flash () && output.load_address
              && (holds (*output.load_address)
                  || *output.load_address - region.origin - bytes
                         < section->alignment)))
        bytes += output.size;
  return bytes;
}

/* The bytes of flash with our step, and with plain GCC.  */
using byte_pair = std::array<uint64_t, 2>;

struct accounts
{
  std::map<std::string, byte_pair> files;
  /* By file, name and whether it is code.  */
  std::map<std::tuple<std::string, std::string, bool>, byte_pair> symbols;
};

void
count_bytes (const trial_link &link, size_t column, accounts &books)
{
  std::map<std::string, bool> is_loaded;
  std::map<uint64_t, const input_section *> by_address;
  for (const input_section &section : link.map.sections)
    {
      const std::string &output
          = link.map.statement_of (section).output_section;
      if (!is_loaded.count (output))
        is_loaded[output] = takes_flash (link, output);
      if (section.size == 0 || !is_loaded[output])
        continue;
      books.files[section.file][column] += section.size;
      by_address[section.address] = &section;
    }
  /* Aliases would count twice.  */
  std::set<uint64_t> seen;
  for (const elf_symbol &symbol : link.image.symbols)
    if (const auto after = by_address.upper_bound (symbol.value);
        symbol.size > 0 && link.image.sections[symbol.section].takes_flash ()
        && after != by_address.begin ()
        && symbol.name.rfind ("peepx.twin.", 0) != 0
        && seen.insert (symbol.value).second)
      books.symbols[{ std::prev (after)->second->file, symbol.name,
                      symbol.type == STT_FUNC }][column]
          += symbol.size;
}

json
describe_image (const request &asked, const inputs &files,
                const trial_link &chosen, const trial_link &plain)
{
  accounts books;
  count_bytes (chosen, 0, books);
  count_bytes (plain, 1, books);
  std::map<std::string, json> facts;
  for (const object_file &object : files.objects)
    facts[object.name]["carries_unit"] = object.unit.has_value ();
  for (const auto &[name, needed_by, symbol] : chosen.map.members)
    facts[name].update (
        { { "needed_by", needed_by }, { "needed_for", symbol } });
  json regions = json::array (), rows = json::array (),
       symbols = json::array ();
  for (const memory_region &region : chosen.map.regions)
    regions.push_back ({ { "name", region.name },
                         { "origin", region.origin },
                         { "length", region.length },
                         { "bytes", bytes_in (region, chosen) },
                         { "plain_bytes", bytes_in (region, plain) } });
  for (const auto &[name, bytes] : books.files)
    {
      facts[name].update ({ { "name", name },
                            { "bytes", bytes[0] },
                            { "plain_bytes", bytes[1] } });
      rows.push_back (facts[name]);
    }
  for (const auto &[key, bytes] : books.symbols)
    symbols.push_back ({ { "file", std::get<0> (key) },
                         { "name", std::get<1> (key) },
                         { "kind", std::get<2> (key) ? "function" : "data" },
                         { "bytes", bytes[0] },
                         { "plain_bytes", bytes[1] } });
  return { { "format", "peepx-image" },
           { "version", image_format_version },
           { "peepx", PEEPX_VERSION },
           { "target", PEEPX_TRIPLE },
           { "image", asked.output },
           { "folder", fs::current_path () },
           { "linked", chosen.succeeded },
           { "bytes", chosen.image.flash_bytes () },
           { "plain_bytes", plain.image.flash_bytes () },
           { "regions", regions },
           { "files", rows },
           { "symbols", symbols },
           { "remarks", asked.remarks } };
}

} // namespace

std::optional<std::string>
write_reports (const request &asked, const inputs &files,
               const trial_link &chosen, const trial_link &plain)
{
  std::optional<fs::path> folder = asked.report_folder;
  for (const object_file &object : files.objects)
    if (object.unit && !object.unit->report_folder.empty () && !folder)
      folder = object.unit->report_folder;
  if (!folder)
    return std::nullopt;
  std::error_code fault;
  fs::create_directories (*folder, fault);
  for (const object_file &object : files.objects)
    if (object.unit && !object.unit->report_name.empty () && !fault)
      fault = write_whole (
          *folder / fs::path (object.unit->report_name).filename (),
          object.unit->report_text);
  unit_report name;
  name.source = asked.output;
  name.folder = fs::current_path ();
  name.output = "image";
  if (!fault)
    fault = write_whole (
        *folder / report_file_name (name),
        describe_image (asked, files, chosen, plain)
                .dump (1, ' ', false, json::error_handler_t::replace)
            + '\n');
  if (fault)
    return "cannot write a report into " + folder->string () + ": "
           + fault.message ();
  return std::nullopt;
}

} // namespace peepx::link
