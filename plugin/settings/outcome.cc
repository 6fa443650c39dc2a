#include "settings/outcome.h"

#include <algorithm>
#include <utility>

namespace peepx::settings
{
namespace
{

using word_list = std::vector<std::string_view>;

bool
begins_with (std::string_view text, std::string_view start)
{
  return text.substr (0, start.size ()) == start;
}

bool
is_body (std::string_view symbol)
{
  return begins_with (symbol, "peepx.");
}

/* The name under which SYMBOL is recorded.  The routines that save RISC-V's
   registers differ in a number, and lie together.  */
std::string
recorded_name (std::string_view symbol)
{
  if (begins_with (symbol, "__riscv_save_")
      || begins_with (symbol, "__riscv_restore_"))
    return "__riscv_save";
  return is_body (symbol) ? std::string (symbol) : origin_of (symbol);
}

word_list
words_of (std::string_view line)
{
  constexpr std::string_view separators = " \t,:+-*()[]{}@%#=!$\"";
  word_list words;
  for (size_t start = 0, end = 0;
       (start = line.find_first_not_of (separators, end)) != line.npos;)
    {
      end = line.find_first_of (separators, start);
      words.push_back (line.substr (start, end - start));
    }
  return words;
}

int
bytes_of_datum (std::string_view directive)
{
  static const std::map<std::string_view, int> sizes
      = { { ".byte", 1 }, { ".2byte", 2 }, { ".word", 4 },
          { ".long", 4 }, { ".quad", 8 },  { ".dword", 8 } };
  const auto found = sizes.find (directive);
  return found == sizes.end () ? 0 : found->second;
}

class assembly_reader
{
public:
  explicit assembly_reader (const object_size &size) : m_size (size) {}

  /* All lines are given to the first, and then to the second.  */
  void declare (const word_list &words);
  void read (const word_list &words);

  std::map<std::string, compiled_function> functions;

private:
  void follow_section (const word_list &words);
  void note_uses (const word_list &words);

  const object_size &m_size;
  /* The symbols that are functions.  */
  name_set m_code;
  /* The last is the current one.  */
  std::vector<std::string_view> m_sections = { ".text" };
  std::string_view m_previous_section;
  compiled_function *m_current = nullptr;
};

void
assembly_reader::follow_section (const word_list &words)
{
  const std::string_view operand = words.size () > 1 ? words[1] : "";
  if (words[0] == ".pushsection")
    m_sections.push_back (operand);
  else if (words[0] == ".popsection" && m_sections.size () > 1)
    m_sections.pop_back ();
  else if (words[0] == ".previous")
    std::swap (m_sections.back (), m_previous_section);
  else if (words[0] == ".section" || words[0] == ".text")
    m_previous_section = std::exchange (
        m_sections.back (), words[0] == ".text" ? words[0] : operand);
}

void
assembly_reader::note_uses (const word_list &words)
{
  for (auto word = words.begin () + 1; word != words.end (); ++word)
    {
      /* A range check calls a body by the name of its section.  */
      const size_t body = word->find ("peepx.");
      const std::string name (word->substr (body == word->npos ? 0 : body));
      if (const auto symbol = m_size.symbols.find (name);
          symbol != m_size.symbols.end ()
          && (symbol->second == 0 || m_code.count (name)))
        m_current->uses.insert (recorded_name (name));
    }
}

void
assembly_reader::declare (const word_list &words)
{
  if (words[0] == ".type" && words.back () == "function")
    m_code.emplace (words[1]);
}

void
assembly_reader::read (const word_list &words)
{
  follow_section (words);
  if (words[0] == ".type" && words.back () == "function")
    {
      const std::string symbol (words[1]), name = recorded_name (symbol);
      m_current = &functions[name];
      if (const auto size = m_size.symbols.find (symbol);
          size != m_size.symbols.end ())
        m_current->bytes += size->second;
      if (m_current->section.empty () || symbol == name)
        m_current->section = m_sections.back ();
    }
  else if (words[0] == ".size")
    m_current = nullptr;
  /* A jump table among the constants lies outside its function's symbol.  */
  else if (m_current && begins_with (m_sections.back (), ".rodata"))
    m_current->bytes += bytes_of_datum (words[0]);
  else if (m_current && words[0] != ".loc" && words[0] != ".file")
    note_uses (words);
}

template <typename Visit>
void
for_each_line (std::string_view text, Visit visit)
{
  for (size_t start = 0, end; start < text.size (); start = end + 1)
    {
      end = std::min (text.find ('\n', start), text.size ());
      if (const word_list words = words_of (text.substr (start, end - start));
          !words.empty ())
        visit (words);
    }
}

/* All that FUNCTION uses, through each function for which THROUGH holds.  */
template <typename Test>
name_set
reach (const std::string &function, const outcome &unit, Test through)
{
  name_set found;
  for (std::vector<std::string> pending = { function }; !pending.empty ();)
    {
      const auto user = unit.functions.find (pending.back ());
      pending.pop_back ();
      if (user != unit.functions.end ())
        for (const std::string &used : user->second.uses)
          if (found.insert (used).second && through (used))
            pending.push_back (used);
    }
  return found;
}

/* Counts the bytes of each body, and what it uses, towards its users.  Then
   drops the bodies, whose names differ between trials.  */
void
dissolve_bodies (outcome &unit)
{
  std::map<std::string, compiled_function> kept;
  std::map<std::string, std::vector<std::string>> users;
  for (const auto &[name, function] : unit.functions)
    if (!is_body (name))
      {
        kept[name] = { function.bytes, function.section, {} };
        for (const std::string &used : reach (name, unit, is_body))
          if (is_body (used))
            users[used].push_back (name);
          else if (used != name)
            kept[name].uses.insert (used);
      }
  for (const auto &[body, names] : users)
    for (const std::string &name : names)
      kept[name].bytes += unit.bytes_of (body) / long (names.size ());
  unit.functions = std::move (kept);
}

} // namespace

long
outcome::bytes_of (const std::string &function) const
{
  const auto found = functions.find (function);
  return found == functions.end () ? 0 : found->second.bytes;
}

outcome
read_outcome (const object_size &size, std::string_view assembly)
{
  assembly_reader reader (size);
  for_each_line (assembly, [&] (const auto &line) { reader.declare (line); });
  for_each_line (assembly, [&] (const auto &line) { reader.read (line); });
  outcome unit;
  unit.bytes = size.bytes;
  unit.functions = std::move (reader.functions);
  dissolve_bodies (unit);
  return unit;
}

bool
gains_dependence (const std::string &function, const outcome &trial,
                  const outcome &plain, bool firmware)
{
  /* One that is new is judged as a part of its callers.  */
  const auto is_new
      = [&] (const std::string &name) { return !plain.functions.count (name); };
  if (is_new (function) || !trial.functions.count (function))
    return false;
  const name_set uses = reach (function, trial, is_new);
  const name_set &direct = plain.functions.at (function).uses;
  if (std::includes (direct.begin (), direct.end (), uses.begin (),
                     uses.end ()))
    return false;
  const name_set before
      = reach (function, plain, [] (const std::string &) { return true; });
  return std::any_of (uses.begin (), uses.end (), [&] (const auto &used) {
    const auto callee = trial.functions.find (used);
    return !before.count (used) && used != function
           && (callee == trial.functions.end () || plain.sealed.count (function)
               || (firmware
                   && callee->second.section
                          != trial.functions.at (function).section));
  });
}

} // namespace peepx::settings
