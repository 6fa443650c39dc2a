#include "evidence/measure.h"

#include "emit/plugin.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <iostream>
#include <sstream>
#include <thread>

namespace peepx
{
namespace
{

namespace fs = std::filesystem;

// The code, constants, data and unwind tables of OBJECT.
std::optional<std::uint64_t>
loaded_bytes (const fs::path &object)
{
  const int file = open (object.c_str (), O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return std::nullopt;
  Elf *const elf = elf_begin (file, ELF_C_READ, nullptr);
  std::optional<std::uint64_t> bytes;
  if (elf_kind (elf) == ELF_K_ELF)
    {
      bytes = 0;
      GElf_Shdr header;
      for (Elf_Scn *section = nullptr; (section = elf_nextscn (elf, section));)
        if (gelf_getshdr (section, &header) && (header.sh_flags & SHF_ALLOC)
            && header.sh_type != SHT_NOBITS)
          *bytes += header.sh_size;
    }
  elf_end (elf);
  close (file);
  return bytes;
}

struct unit_fault
{
  std::string message, printed;
};

class unit_trial
{
public:
  // FOLDER is the trial's own.
  unit_trial (const compile_unit &unit, fs::path plugin, fs::path folder)
      : m_unit (unit), m_plugin (std::move (plugin)),
        m_folder (std::move (folder))
  {
  }

  // Throws unit_fault.
  evidence run (std::size_t rule_count) const
  {
    evidence found{ std::vector<rule_evidence> (rule_count), 1 };
    const std::uint64_t with_all
        = compile ("evidence.file=" + (m_folder / "counts").string ());
    read_counts (found.rules);
    std::vector<std::size_t> fired;
    for (std::size_t i = 0; i < rule_count; i++)
      if (found.rules[i].fired.count > 0)
        fired.push_back (i);

    std::string selection = "evidence.rules=";
    std::uint64_t bytes = fired.empty () ? with_all : compile (selection);
    found.bytes_before = bytes;
    for (const std::size_t rule : fired)
      {
        selection += std::to_string (rule) + ",";
        const std::uint64_t now
            = rule == fired.back () ? with_all : compile (selection);
        found.rules[rule].bytes_saved = bytes - now;
        bytes = now;
      }
    return found;
  }

private:
  bool run_compiler (process_words words) const
  {
    words.insert (words.begin (), m_unit.driver);
    words.insert (words.end (), m_unit.arguments.begin (),
                  m_unit.arguments.end ());
    words.insert (words.end (),
                  { "-fno-lto", "-g0", "-w", "-c", "-o", m_folder / "unit.o" });
    return run_process (words, m_folder / "printed",
                        { m_unit.folder, standard_error::to_output });
  }

  std::uint64_t compile (const std::string &option) const
  {
    const std::string prefix = "-fplugin-arg-" + m_plugin.stem ().string ();
    if (!run_compiler ({ "-fplugin=" + m_plugin.string (),
                         prefix + "-enable=rules", prefix + "-" + option }))
      {
        std::string printed = contents_of (m_folder / "printed");
        throw unit_fault{ "cannot compile this source, so it is left out",
                          std::move (printed) };
      }
    if (const auto bytes = loaded_bytes (m_folder / "unit.o"))
      return *bytes;
    throw unit_fault{ "the compiler makes no ELF object of this file", "" };
  }

  // See plugin/rules/evidence.h.
  void read_counts (std::vector<rule_evidence> &rules) const
  {
    std::istringstream lines (contents_of (m_folder / "counts"));
    std::size_t rule;
    occurrences seen;
    std::string reason;
    while (lines >> rule >> seen.count && rule < rules.size ()
           && std::getline (lines.ignore (), seen.first_place, '\t')
           && std::getline (lines, reason))
      (reason.empty () ? rules[rule].fired : rules[rule].misses[reason]) = seen;
  }

  const compile_unit &m_unit;
  const fs::path m_plugin, m_folder;
};

// The flags of UNIT that choose a processor.
process_words
machine_flags (const compile_unit &unit)
{
  process_words flags;
  for (const std::string &word : unit.arguments)
    if (word.substr (0, 2) == "-m" || word == "-EB" || word == "-EL")
      flags.push_back (word);
  return flags;
}

// The plugin for each driver of UNITS.  Those of one GCC, such as gcc and g++,
// share it.
std::map<std::string, fs::path>
build_plugins (const std::vector<rule_file> &files,
               const std::vector<compile_unit> &units, const fs::path &scratch,
               diagnostics &errors)
{
  std::map<std::string, fs::path> by_driver;
  std::map<fs::path, fs::path> by_headers;
  for (const compile_unit &unit : units)
    if (!by_driver.count (unit.driver))
      {
        const auto headers = find_gcc_headers (unit.driver, errors);
        if (!headers)
          break;
        const fs::path folder
            = scratch / ("plugin-" + std::to_string (by_headers.size ()));
        const auto [known, is_new]
            = by_headers.try_emplace (*headers, folder / "rules.so");
        std::error_code ignored;
        fs::create_directory (folder, ignored);
        if (is_new
            && !build_plugin (files, unit.driver, known->second, errors,
                              machine_flags (unit)))
          break;
        by_driver[unit.driver] = known->second;
      }
  return by_driver;
}

template <typename Job>
void
run_side_by_side (std::size_t count, Job job)
{
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i; (i = next++) < count;)
      job (i);
  };
  std::vector<std::thread> helpers;
  while (helpers.size () + 1
         < std::min<std::size_t> (count, std::thread::hardware_concurrency ()))
    helpers.emplace_back (work);
  work ();
  for (std::thread &helper : helpers)
    helper.join ();
}

void
add_unit (evidence &total, const evidence &unit)
{
  total.units += unit.units;
  total.bytes_before += unit.bytes_before;
  for (std::size_t i = 0; i < unit.rules.size (); i++)
    {
      total.rules[i].fired.add (unit.rules[i].fired);
      total.rules[i].bytes_saved += unit.rules[i].bytes_saved;
      for (const auto &[reason, seen] : unit.rules[i].misses)
        total.rules[i].misses[reason].add (seen);
    }
}

} // namespace

void
occurrences::add (const occurrences &more)
{
  if (count == 0)
    first_place = more.first_place;
  count += more.count;
}

evidence
measure (const std::vector<rule_file> &files,
         const std::vector<compile_unit> &units, diagnostics &errors)
{
  evidence total;
  for (const rule_file &file : files)
    total.rules.resize (total.rules.size () + file.rules.size ());
  const temporary_folder scratch;
  if (scratch.path.empty ())
    errors.error ("peepx-gen", "cannot make a temporary folder");
  if (errors.error_count () > 0)
    return total;
  const auto plugins = build_plugins (files, units, scratch.path, errors);
  if (errors.error_count () > 0)
    return total;

  elf_version (EV_CURRENT);
  std::vector<evidence> found (units.size ());
  std::vector<unit_fault> faults (units.size ());
  run_side_by_side (units.size (), [&] (std::size_t i) {
    const fs::path folder = scratch.path / std::to_string (i);
    std::error_code ignored;
    fs::create_directory (folder, ignored);
    try
      {
        found[i] = unit_trial (units[i], plugins.at (units[i].driver), folder)
                       .run (total.rules.size ());
      }
    catch (const unit_fault &fault)
      {
        faults[i] = fault;
      }
    fs::remove_all (folder, ignored);
  });
  for (std::size_t i = 0; i < units.size (); i++)
    {
      add_unit (total, found[i]);
      if (faults[i].message.empty ())
        continue;
      if (errors.error_count () < diagnostics::most_printed)
        std::cerr << faults[i].printed;
      errors.error (units[i].source, faults[i].message);
    }
  return total;
}

} // namespace peepx
