#include "evidence/units.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>
#include <optional>

namespace peepx
{
namespace
{

namespace fs = std::filesystem;

bool
is_among (std::string_view word, std::initializer_list<std::string_view> list)
{
  return std::find (list.begin (), list.end (), word) != list.end ();
}

bool
starts_with_any (std::string_view word,
                 std::initializer_list<std::string_view> list)
{
  return std::any_of (list.begin (), list.end (), [&] (std::string_view start) {
    return word.substr (0, start.size ()) == start;
  });
}

// The words of COMMAND, with quotes and backslashes as a shell takes them.
std::optional<process_words>
split_command (const std::string &command)
{
  process_words words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size (); i++)
    {
      const char c = command[i];
      if (!quote && std::strchr (" \t\r\n", c))
        {
          is_in_word = false;
          continue;
        }
      if (!is_in_word)
        words.emplace_back ();
      is_in_word = true;
      if (c == '\\' && quote != '\'' && i + 1 < command.size ()
          && (!quote || std::strchr ("\"\\$`", command[i + 1])))
        words.back () += command[++i];
      else if (quote ? c == quote : c == '"' || c == '\'')
        quote = quote ? '\0' : c;
      else
        words.back () += c;
    }
  return quote ? std::nullopt : std::optional (words);
}

// WORDS with the text of each @FILE in its place, since that may name outputs.
process_words
with_response_files (const process_words &words, const fs::path &folder,
                     unsigned depth = 0)
{
  const unsigned max_depth = 4;
  process_words all;
  for (const std::string &word : words)
    {
      std::optional<process_words> inside;
      if (std::error_code ignored;
          depth < max_depth && starts_with_any (word, { "@" })
          && fs::is_regular_file (folder / word.substr (1), ignored))
        inside = split_command (contents_of (folder / word.substr (1)));
      for (std::string &each :
           inside ? with_response_files (*inside, folder, depth + 1)
                  : process_words{ word })
        all.push_back (std::move (each));
    }
  return all;
}

// The user's build folder must stay as it is.
process_words
without_outputs (const process_words &words)
{
  process_words kept;
  for (std::size_t i = 0; i < words.size (); i++)
    {
      const std::string &word = words[i];
      if (is_among (word, { "-o", "--output", "-MF", "-MT", "-MQ", "-aux-info",
                            "-dumpdir", "-dumpbase", "-dumpbase-ext" }))
        i++;
      else if (is_among (word, { "-Xassembler", "-Xlinker", "-Xpreprocessor" })
               && i + 1 < words.size ())
        kept.insert (kept.end (), { word, words[++i] });
      else if (!is_among (word, { "-c", "-S", "-E", "-fsyntax-only" })
               && !starts_with_any (word, { "-o", "--output=", "-M", "-Wp,-M",
                                            "-Wa,-a", "-save-temps", "-fdump-",
                                            "-fopt-info", "-fprofile-note",
                                            "-fplugin-arg-peepx-report",
                                            "-fplugin-arg-peepx-count" }))
        kept.push_back (word);
    }
  return kept;
}

// A driver that is named by a path must be found from any folder.
std::string
driver_from (const fs::path &folder, const std::string &driver)
{
  return driver.find ('/') == std::string::npos ? driver
                                                : (folder / driver).string ();
}

bool
is_level (const std::string &word)
{
  return starts_with_any (word, { "-O" });
}

// Throws std::exception for an entry that is not as the format has it.
compile_unit
read_entry (const nlohmann::json &entry, const fs::path &database_folder)
{
  const auto text_of = [&] (const char *key) {
    if (!entry.contains (key) || !entry[key].is_string ())
      throw std::invalid_argument ("has no string " + in_quotes (key));
    return entry[key].get<std::string> ();
  };
  compile_unit unit;
  unit.source = text_of ("file");
  unit.folder = database_folder / text_of ("directory");
  process_words words;
  if (entry.contains ("arguments"))
    for (const nlohmann::json &word : entry["arguments"])
      if (word.is_string ())
        words.push_back (word.get<std::string> ());
      else
        throw std::invalid_argument ("has an argument that is not a string");
  else if (const auto split = split_command (text_of ("command")))
    words = *split;
  else
    throw std::invalid_argument ("has a command whose quote is not closed");

  const auto compiler
      = std::find_if (words.begin (), words.end (), [] (const fs::path &word) {
          return !is_among (word.filename ().string (),
                            { "ccache", "sccache", "distcc", "icecc" });
        });
  if (compiler == words.end ())
    throw std::invalid_argument ("names no compiler");
  unit.driver = driver_from (unit.folder, *compiler);
  unit.arguments.assign (compiler + 1, words.end ());
  return unit;
}

// The place of the byte with the index OFFSET in TEXT, as ":LINE:COLUMN".
std::string
place_in (std::string_view text, std::size_t offset)
{
  const std::string_view before = text.substr (0, offset);
  return ":"
         + std::to_string (std::count (before.begin (), before.end (), '\n')
                           + 1)
         + ":"
         + std::to_string (before.size () - (before.rfind ('\n') + 1) + 1);
}

void
read_database (const fs::path &path, std::vector<compile_unit> &units,
               diagnostics &errors)
{
  const std::string text = contents_of (path);
  nlohmann::json entries;
  try
    {
      entries = nlohmann::json::parse (text);
    }
  catch (const nlohmann::json::parse_error &fault)
    {
      return errors.error (path.string () + place_in (text, fault.byte - 1),
                           "this is not JSON");
    }
  catch (const nlohmann::json::out_of_range &)
    {
      return errors.error (path, "it holds a number that is too large");
    }
  if (!entries.is_array ())
    return errors.error (path, "this is not a list of compile commands");
  for (std::size_t i = 0; i < entries.size (); i++)
    try
      {
        compile_unit unit
            = read_entry (entries[i], fs::absolute (path).parent_path ());
        if (!is_among (fs::path (unit.source).extension ().string (),
                       { ".s", ".S", ".sx", ".asm", ".h", ".hpp", ".hxx" }))
          units.push_back (std::move (unit));
      }
    catch (const std::invalid_argument &fault)
      {
        errors.error (path,
                      "entry " + std::to_string (i + 1) + " " + fault.what ());
      }
}

} // namespace

bool
compile_unit::is_optimized () const
{
  const auto level
      = std::find_if (arguments.rbegin (), arguments.rend (), is_level);
  return level != arguments.rend () && !is_among (*level, { "-O0", "-Og" });
}

std::vector<compile_unit>
read_units (const std::vector<std::string> &inputs, const std::string &driver,
            const process_words &flags, diagnostics &errors)
{
  std::error_code ignored;
  const fs::path here = fs::current_path (ignored);
  std::vector<compile_unit> units;
  for (const std::string &input : inputs)
    {
      const fs::path path = fs::is_directory (input, ignored)
                                ? fs::path (input) / "compile_commands.json"
                                : fs::path (input);
      if (!fs::is_regular_file (path, ignored))
        errors.error (path, "there is no such file");
      else if (path.extension () == ".json")
        read_database (path, units, errors);
      else
        units.push_back ({ input, here, "gcc", { "-Os", input } });
    }
  for (compile_unit &unit : units)
    {
      if (!driver.empty ())
        unit.driver = driver_from (here, driver);
      unit.arguments.insert (unit.arguments.end (), flags.begin (),
                             flags.end ());
      unit.arguments
          = without_outputs (with_response_files (unit.arguments, unit.folder));
    }
  return units;
}

} // namespace peepx
