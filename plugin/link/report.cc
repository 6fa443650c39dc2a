/* Each byte that an image takes of the flash belongs to just one part, so that
   the parts add up.  An output section is cut into its input sections, and each
   of those into its symbols; what is left over at either level is a part too:

     .text    |          a.o           |         |    b.o     |
              | main | helper | .text  | padding | peepx.*    |  */

#include "link/report.h"

#include <regex>

#include <cxxabi.h>
#include <nlohmann/json.hpp>

#include "outline/machine/code/assembly.h"
#include "peepx-config.h"
#include "support/report.h"

namespace peepx::link
{
namespace
{

using nlohmann::json;

constexpr int image_format_version = 1;

/* Calls VISIT with each section that takes memory, and its index in the
   image.  */
template <typename Visit>
void
for_each_output (const trial_link &link, Visit visit)
{
  for (uint32_t index = 0; index < link.image.sections.size (); index++)
    if (const elf_section &section = link.image.sections[index];
        section.flags & SHF_ALLOC && section.size > 0)
      visit (section, index);
}

/* As --print-memory-usage counts: up to the end of the last section, with data
   that is copied at start-up in both of its regions.  */
std::map<std::string, uint64_t>
bytes_by_region (const trial_link &link)
{
  std::map<std::string, uint64_t> bytes;
  /* One that overflows comes first, since it may reach into its neighbour. Then
     come those that are part of a larger one.  */
  std::multimap<std::pair<bool, uint64_t>, memory_region> regions;
  for (memory_region region : link.map.regions)
    {
      const uint64_t excess = overflow_of (region, link);
      region.length += excess;
      bytes[region.name] = excess ? region.length : 0;
      regions.emplace (std::pair (excess == 0, region.length), region);
    }
  const auto place = [&] (uint64_t address, uint64_t size) {
    for (const auto &[rank, region] : regions)
      if (const uint64_t offset = address - region.origin;
          offset < region.length)
        {
          bytes[region.name] = std::max (
              bytes[region.name], std::min (offset + size, region.length));
          return;
        }
  };
  for_each_output (link, [&] (const elf_section &section, uint32_t) {
    place (section.address, section.size);
    for (const output_section &output : link.map.outputs)
      if (output.name == section.name && output.address == section.address
          && output.load_address && section.takes_flash ())
        place (*output.load_address, section.size);
  });
  return bytes;
}

/* The driver's objects have new names in each build.  Those of -flto all get
   one, since functions move between its partitions.  */
std::map<std::string, std::string>
names_for_temporaries (const inputs &files)
{
  const std::regex temporary (R"(cc[[:alnum:]]{6}\.o)");
  std::map<std::string, std::string> names;
  for (const object_file &object : files.objects)
    if (const std::string name = fs::path (object.name).filename ();
        machine::has (name, ".ltrans.o") || machine::has (name, ".lto.o"))
      names[object.name] = "(-flto)";
    else if (std::error_code fault;
             std::regex_match (name, temporary)
             && fs::equivalent (fs::path (object.name).parent_path (),
                                fs::temp_directory_path (fault), fault))
      {
        const std::vector<elf_symbol> &symbols = object.elf.symbols;
        const auto source = std::find_if (
            symbols.begin (), symbols.end (), [&] (const elf_symbol &symbol) {
              return symbol.type == STT_FILE && symbol.name != name;
            });
        names[object.name]
            = source == symbols.end () ? "(assembly)" : source->name;
      }
  return names;
}

/* Clones such as f.part.0 count for f, since the two compilations differ in
   which they make.  */
std::string
source_name_of (const std::string &symbol)
{
  const std::string name = symbol.substr (0, symbol.find ('.', 1));
  if (!machine::begins_with (name, "_Z"))
    return name;
  const std::unique_ptr<char, void (*) (void *)> demangled (
      abi::__cxa_demangle (name.c_str (), nullptr, nullptr, nullptr), free);
  return demangled ? demangled.get () : name;
}

/* What peepx has made belongs to no file, whichever object holds it.  NAME is
   that of a symbol or of a section.  */
const char *
kind_of_ours (std::string_view name)
{
  return machine::has (name, "peepx.literal") ? "literals"
         : machine::has (name, "peepx.relay") ? "relays"
         : machine::has (name, "peepx.")      ? "bodies"
                                              : nullptr;
}

/* Such as .rodata.main.str1.1 and .srodata.cst8.  */
bool
is_merged_section (const std::string &name)
{
  static const std::regex merged (R"(\.(str\d+\.|cst)\d+$)");
  return std::regex_search (name, merged);
}

/* The bytes of flash with our step, and with plain GCC.  */
class ledger
{
public:
  ledger (const inputs &files, const trial_link &chosen,
          const trial_link &plain)
      : m_temporaries (names_for_temporaries (files))
  {
    for (const trial_link *link : { &chosen, &plain })
      {
        count_image (*link);
        m_column++;
      }
  }

  const std::string &lasting_name (const std::string &file) const
  {
    const auto other = m_temporaries.find (file);
    return other == m_temporaries.end () ? file : other->second;
  }

  json parts () const;

private:
  using symbols_by_address = std::map<uint64_t, const elf_symbol *>;

  void count_image (const trial_link &);
  void count_input (const input_section &, uint64_t end,
                    const symbols_by_address &);
  void add (const std::string &file, const char *kind, const std::string &name,
            uint64_t bytes)
  {
    if (bytes)
      m_parts[{ file, kind, name }][m_column] += bytes;
  }

  const std::map<std::string, std::string> m_temporaries;
  /* By file, kind and name.  */
  std::map<std::array<std::string, 3>, std::array<uint64_t, 2>> m_parts;
  size_t m_column = 0;
};

/* For each section.  Of several names for one thing, both links must take the
   same.  */
std::map<uint32_t, std::map<uint64_t, const elf_symbol *>>
sized_symbols (const elf_file &image)
{
  const auto rank = [] (const elf_symbol &symbol) {
    return std::tuple (kind_of_ours (symbol.name) != nullptr,
                       symbol.binding != STB_GLOBAL, symbol.name.size (),
                       std::string_view (symbol.name));
  };
  std::map<uint32_t, std::map<uint64_t, const elf_symbol *>> symbols;
  for (const elf_symbol &symbol : image.symbols)
    if (symbol.size > 0 && !symbol.name.empty () && symbol.type != STT_TLS)
      {
        const bool is_thumb = image.machine == EM_ARM && symbol.type == STT_FUNC
                              && symbol.value & 1;
        const elf_symbol *&best
            = symbols[symbol.section][symbol.value - is_thumb];
        if (!best || rank (symbol) < rank (*best))
          best = &symbol;
      }
  return symbols;
}

/* The map gives some merged sections the size that they had before, at the
   address of the next.  So a section ends where another begins.  */
void
ledger::count_image (const trial_link &link)
{
  std::map<std::string, std::map<uint64_t, const input_section *>> contents;
  for (const input_section &section : link.map.sections)
    if (section.size > 0)
      contents[link.map.statement_of (section).output_section][section.address]
          = &section;
  auto symbols = sized_symbols (link.image);
  for_each_output (link, [&] (const elf_section &output, uint32_t index) {
    if (!output.takes_flash ())
      return;
    const auto &all = contents[output.name];
    const uint64_t limit = output.address + output.size;
    uint64_t left = output.size;
    for (auto at = all.lower_bound (output.address);
         at != all.end () && at->first < limit;)
      {
        const input_section &input = *at++->second;
        const uint64_t end
            = std::min ({ input.address + input.size, limit,
                          at == all.end () ? limit : at->first });
        count_input (input, end, symbols[index]);
        left -= end - input.address;
      }
    add ("", "padding", "", left);
  });
}

void
ledger::count_input (const input_section &input, uint64_t end,
                     const symbols_by_address &symbols)
{
  const std::string &file = lasting_name (input.file);
  uint64_t left = end - input.address;
  for (auto at = symbols.lower_bound (input.address);
       at != symbols.end () && at->first < end;)
    {
      const auto &[address, symbol] = *at++;
      const uint64_t bytes
          = std::min ({ symbol->size, end - address,
                        (at == symbols.end () ? end : at->first) - address });
      if (const char *kind = kind_of_ours (symbol->name))
        add ("", kind, "", bytes);
      else
        add (file, symbol->type == STT_FUNC ? "function" : "data",
             source_name_of (symbol->name), bytes);
      left -= bytes;
    }
  if (const char *kind = kind_of_ours (input.name))
    add ("", kind, "", left);
  else if (left)
    add (file, is_merged_section (input.name) ? "merged" : "unnamed", "", left);
}

json
ledger::parts () const
{
  json rows = json::array ();
  for (const auto &[key, bytes] : m_parts)
    rows.push_back ({ { "file", key[0] },
                      { "kind", key[1] },
                      { "name", key[2] },
                      { "bytes", bytes[0] },
                      { "plain_bytes", bytes[1] } });
  return rows;
}

json
describe_regions (const trial_link &chosen, const trial_link &plain)
{
  std::map<std::string, uint64_t> bytes = bytes_by_region (chosen),
                                  plain_bytes = bytes_by_region (plain);
  json rows = json::array ();
  for (const memory_region &region : chosen.map.regions)
    rows.push_back ({ { "name", region.name },
                      { "origin", region.origin },
                      { "length", region.length },
                      { "bytes", bytes[region.name] },
                      { "plain_bytes", plain_bytes[region.name] } });
  return rows;
}

json
describe_members (const ledger &books, const trial_link &link)
{
  /* The map has this after the name of an object of -flto.  */
  constexpr std::string_view from_lto = "symbol from plugin) (";
  json rows = json::array ();
  for (const auto &[name, needed_by, symbol] : link.map.members)
    rows.push_back (
        { { "name", name },
          { "needed_by", books.lasting_name (needed_by) },
          { "needed_for", symbol.substr (machine::begins_with (symbol, from_lto)
                                             ? from_lto.size ()
                                             : 0) } });
  return rows;
}

json
describe_image (const request &asked, const inputs &files,
                const trial_link &chosen, const trial_link &plain)
{
  const ledger books (files, chosen, plain);
  return { { "format", "peepx-image" },
           { "version", image_format_version },
           { "peepx", PEEPX_VERSION },
           { "target", PEEPX_TRIPLE },
           { "image", asked.output },
           { "folder", fs::current_path () },
           { "linked", chosen.succeeded },
           { "bytes", chosen.image.flash_bytes () },
           { "plain_bytes", plain.image.flash_bytes () },
           { "regions", describe_regions (chosen, plain) },
           { "parts", books.parts () },
           { "members", describe_members (books, chosen) },
           { "remarks", asked.remarks } };
}

/* A library may have been built long ago, with a folder that has gone.  */
std::optional<fs::path>
report_folder_of (const request &asked, const inputs &files)
{
  if (asked.report_folder)
    return *asked.report_folder;
  for (const object_file &object : files.objects)
    if (object.unit && object.member.empty ()
        && !object.unit->report_folder.empty ())
      return object.unit->report_folder;
  return std::nullopt;
}

std::string
image_report_name (const request &asked)
{
  unit_report name;
  name.source = asked.output;
  name.folder = fs::current_path ();
  name.output = "image";
  return report_file_name (name);
}

} // namespace

void
withdraw_report (const request &asked)
{
  if (std::error_code ignored; asked.report_folder)
    fs::remove (fs::path (*asked.report_folder) / image_report_name (asked),
                ignored);
}

std::optional<std::string>
write_reports (const request &asked, const inputs &files,
               const trial_link &chosen, const trial_link &plain)
{
  const std::optional<fs::path> folder = report_folder_of (asked, files);
  if (!folder)
    return std::nullopt;
  std::error_code fault;
  fs::create_directories (*folder, fault);
  for (const object_file &object : files.objects)
    if (object.unit && !object.unit->report_name.empty () && !fault)
      fault = write_whole (
          *folder / fs::path (object.unit->report_name).filename (),
          object.unit->report_text);
  if (!fault)
    fault = write_whole (
        *folder / image_report_name (asked),
        describe_image (asked, files, chosen, plain)
                .dump (1, ' ', false, json::error_handler_t::replace)
            + '\n');
  if (fault)
    return "cannot write a report into " + folder->string () + ": "
           + fault.message ();
  return std::nullopt;
}

} // namespace peepx::link
