#include "audit/source/library.h"

#include "support/diagnostics.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

namespace peepx::audit
{
namespace
{

constexpr std::string_view name_characters
    = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

// Takes the name that TEXT starts with, after any blanks.
std::string
take_name (std::string_view &text)
{
  text.remove_prefix (std::min (text.find_first_not_of (" \t"), text.size ()));
  std::string name (text.substr (0, text.find_first_not_of (name_characters)));
  text.remove_prefix (name.size ());
  return name;
}

bool
is_source_name (const std::string &file)
{
  return has_suffix (file, ".cc") || has_suffix (file, ".c");
}

bool
is_assignment (const std::string &token)
{
  return token.back () == '=' && token != "==" && token != "!=" && token != "<="
         && token != ">=";
}

// Whether an #if with this TEST holds where patterns are matched, if we know.
std::optional<bool>
holds_in_compiler (const std::string &directive, std::string_view test)
{
  static const std::set<std::string> never
      = { "0",      "IN_LIBGCC2",      "IN_TARGET_LIBS",
          "IN_RTS", "USED_FOR_TARGET", "GENERATOR_FILE" };
  bool is_negated = directive == "ifndef";
  token_list rest;
  for (const std::string &token : tokens_of (test))
    if (token == "!")
      is_negated = !is_negated;
    else if (token != "defined" && token != "(" && token != ")")
      rest.push_back (token);
  if (rest.size () == 1 && never.count (rest[0]))
    return is_negated;
  // The guard of a header.
  if (rest.size () == 1 && is_negated && has_suffix (rest[0], "_H"))
    return true;
  return std::nullopt;
}

// CODE without the lines that an `#if 0`, or the like, leaves out.
std::string
without_dead_lines (const std::string &code)
{
  if (code.find ('#') == code.npos)
    return code;
  std::string result;
  std::vector<std::optional<bool>> open;
  std::istringstream lines (without_comments (code));
  for (std::string line; std::getline (lines, line);)
    {
      std::string_view rest = line;
      const bool is_directive
          = take_name (rest).empty () && has_prefix (rest, "#");
      rest.remove_prefix (is_directive);
      const std::string word = is_directive ? take_name (rest) : "";
      if (has_prefix (word, "if"))
        open.push_back (holds_in_compiler (word, rest));
      const bool is_settled
          = !open.empty () && open.back ()
            && (has_prefix (word, "if") || word == "else" || word == "endif");
      if (word == "elif")
        return code;
      if (is_settled && word == "else")
        open.back () = !*open.back ();
      if (!is_settled && std::count (open.begin (), open.end (), false) == 0)
        result += line + "\n";
      if (word == "endif" && !open.empty ())
        open.pop_back ();
    }
  return result;
}

// Whether TOKENS only ever read elements of the array NAME, once it is defined.
bool
only_reads (const token_list &tokens, const std::string &name)
{
  bool is_defined = false;
  for (std::size_t i = 1; i + 1 < tokens.size (); ++i)
    if (tokens[i] == name && std::exchange (is_defined, true))
      {
        const std::size_t end = after_brackets (tokens, i + 1);
        if (tokens[i + 1] != "[" || end == tokens.size ())
          return false;
        for (const std::string &next : { tokens[i - 1], tokens[end] })
          if (next == "&" || next == "++" || next == "--")
            return false;
        if (is_assignment (tokens[end]))
          return false;
      }
  return true;
}

macro
macro_of (const std::string &text)
{
  macro result{ std::nullopt, tokens_of (text) };
  if (text.empty () || text[0] != '(')
    return result;
  result.parameters.emplace ();
  for (const token_list &parameter : arguments_at (result.body, 0))
    result.parameters->push_back (parameter.empty () ? "" : parameter[0]);
  result.body.erase (result.body.begin (),
                     result.body.begin () + after_brackets (result.body, 0));
  return result;
}

// A macro that stands for any of VARIANTS, as the unknown SELECTOR chooses.
std::optional<macro>
any_of (const std::vector<macro> &variants, const std::string &selector)
{
  macro result{ variants[0].parameters, { "(" } };
  for (std::size_t i = 0; i < variants.size (); ++i)
    {
      const macro &each = variants[i];
      if (each.parameters.has_value () != result.parameters.has_value ()
          || (each.parameters
              && each.parameters->size () != result.parameters->size ()))
        return std::nullopt;
      if (i + 1 < variants.size ())
        result.body.insert (result.body.end (),
                            { selector, "==", std::to_string (i), "?" });
      result.body.emplace_back ("(");
      for (const std::string &token : each.body)
        {
          result.body.push_back (token);
          for (std::size_t n = 0;
               each.parameters && n < each.parameters->size (); ++n)
            if (token == (*each.parameters)[n])
              result.body.back () = (*result.parameters)[n];
        }
      result.body.insert (result.body.end (),
                          { ")", i + 1 < variants.size () ? ":" : ")" });
    }
  return result;
}

} // namespace

// Finds the definitions in one file, line by line, trusting GNU's layout.
class library::scanner
{
public:
  scanner (library &into, std::string_view text, origin from,
           const std::string &file)
      : m_into (into), m_text (text), m_from (from), m_file (file)
  {
  }

  void run ()
  {
    for (std::size_t at = 0, previous = 0, end; at < m_text.size ();
         previous = at, at = end + 1)
      {
        end = std::min (m_text.find ('\n', at), m_text.size ());
        std::string_view line = m_text.substr (at, end - at);
        if (const std::size_t first = line.find_first_not_of (" \t");
            first != line.npos && line[first] == '#')
          directive (line.substr (first + 1));
        else if (first == 0 && !is_skipped ())
          declaration (line, previous, at);
      }
  }

private:
  struct condition
  {
    std::optional<bool> holds;
    std::string absent; // The macro of an #ifndef.
  };

  bool is_skipped () const
  {
    return std::any_of (m_open.begin (), m_open.end (),
                        [] (const condition &c) { return c.holds == false; });
  }

  void define (const std::string &name, std::string text)
  {
    definition made{ std::move (text), m_file, m_from };
    for (const condition &each : m_open)
      {
        made.is_conditional |= !each.holds;
        made.is_default |= each.absent == name;
      }
    m_into.m_definitions.emplace (name, std::move (made));
  }

  void directive (std::string_view rest)
  {
    const std::string word = take_name (rest);
    if (has_prefix (word, "if"))
      m_open.push_back ({ holds_in_compiler (word, rest),
                          word == "ifndef" ? take_name (rest) : "" });
    else if (word == "define" && !is_skipped ())
      {
        const std::string name = take_name (rest);
        define (name, std::string (rest));
      }
    else if (m_open.empty ())
      return;
    else if (word == "endif")
      m_open.pop_back ();
    else if (const std::optional<bool> held = m_open.back ().holds;
             word == "else" && held)
      m_open.back () = { !*held, "" };
    else if (word == "else" || word == "elif")
      m_open.back () = {};
  }

  void declaration (std::string_view line, std::size_t previous, std::size_t at)
  {
    std::string name = take_name (line);
    if (name == "typedef")
      name = take_name (line);
    const std::size_t brace = m_text.find_first_of (";{", at);
    if (name.empty () || brace == m_text.npos)
      return;
    if (m_text[brace] == ';'
        && (name == "const" || name == "static" || name == "constexpr"))
      constant (tokens_of (m_text.substr (at, brace - at)));
    if (m_text[brace] == ';')
      return;
    if (name == "enum" && m_text.find ('(', at) > brace)
      return enumeration (
          tokens_of (m_text.substr (brace, m_text.find (';', brace) - brace)));
    if (m_text.find ('[', at) < brace && m_text.find ('=', at) < brace)
      return table (tokens_of (m_text.substr (at, brace - at)), brace);
    const std::size_t end = m_text.find ("\n}", brace);
    if (take_name (line).empty () && line.substr (0, 1) == "("
        && m_text[brace - 1] == '\n' && end != m_text.npos)
      m_into.m_functions.emplace (
          name, function_text{ m_text.substr (previous, end + 2 - previous),
                               m_file, m_from, std::nullopt });
  }

  // As in `const unsigned int NAME = 4`.
  void constant (const token_list &words)
  {
    const auto equals = std::find (words.begin (), words.end (), "=");
    const auto has = [&] (const char *word) {
      return std::find (words.begin (), equals, word) != equals;
    };
    if (equals == words.end () || !has ("int")
        || !(has ("const") || has ("constexpr"))
        || !std::all_of (words.begin (), equals, is_identifier))
      return;
    std::string text = " ((";
    for (auto word = words.begin (); word != words.end (); ++word)
      text += word == equals                               ? ") ("
              : word + 1 == equals || *word == "constexpr" ? ""
                                                           : *word + " ";
    define (equals[-1], text + "))");
  }

  void table (const token_list &head, std::size_t brace)
  {
    const auto open = std::find (head.begin (), head.end (), "[");
    const bool is_const = std::find (head.begin (), open, "const") != open;
    if (open != head.begin () && (is_const || head[0] == "static")
        && std::count (head.begin (), head.end (), "[") == 1)
      m_into.m_tables.emplace (
          open[-1],
          table_text{ m_text.substr (brace, m_text.find (';', brace) - brace),
                      m_text, m_file, is_const });
  }

  void enumeration (const token_list &tokens)
  {
    std::string base = "0";
    unsigned count = 0;
    for (const token_list &member : arguments_at (tokens, 0))
      {
        if (member.empty () || !is_identifier (member[0])
            || (member.size () > 1 && member[1] != "="))
          return;
        if (member.size () > 1)
          base.clear (), count = 0;
        for (std::size_t i = 2; i < member.size (); ++i)
          base += member[i] + " ";
        define (member[0],
                " ((" + base + ") + " + std::to_string (count++) + ")");
      }
  }

  library &m_into;
  const std::string_view m_text;
  const origin m_from;
  const std::string &m_file;
  std::vector<condition> m_open;
};

bool
library::add_folder (const std::filesystem::path &folder,
                     const std::string &target)
{
  std::error_code failure;
  if (!std::filesystem::is_regular_file (folder / (target + ".h"), failure))
    return false;
  m_main_header = target + ".h";
  std::set<std::filesystem::path> paths;
  for (const auto &entry : std::filesystem::directory_iterator (
           folder.empty () ? "." : folder, failure))
    paths.insert (entry.path ());
  std::ostringstream unheard;
  diagnostics silent (unheard);
  for (const std::filesystem::path &path : paths)
    if (const std::string name = path.filename ();
        path.extension () == ".h" || is_source_name (name))
      // Headers of intrinsics are for users' programs.
      if (name.find ("intrin") == name.npos && !has_prefix (name, "arm_"))
        if (const auto source = source_file::read (path, silent))
          add_text (std::string (source->text ()), origin::back_end, name);
  return true;
}

void
library::add_text (const std::string &text, origin from,
                   const std::string &file)
{
  m_texts.push_back (std::make_unique<std::string> (without_comments (text)));
  scanner (*this, *m_texts.back (), from, file).run ();
}

void
library::add_function (const std::string &name, const std::string &text,
                       origin from)
{
  m_texts.push_back (std::make_unique<std::string> (text));
  m_functions.emplace (
      name, function_text{ *m_texts.back (), "", from, std::nullopt });
}

bool
library::defines_macro (const std::string &name) const
{
  return m_definitions.count (name) > 0;
}

bool
library::speaks_of (std::string_view word) const
{
  return std::any_of (m_texts.begin (), m_texts.end (), [&] (const auto &text) {
    return text->find (word) != text->npos;
  });
}

const library::function *
library::find_function (const std::string &name, std::size_t arguments)
{
  const function *best = nullptr;
  bool is_tied = false;
  for (auto [at, end] = m_functions.equal_range (name); at != end; ++at)
    {
      function_text &each = at->second;
      if (!each.parsed)
        each.parsed = { parse_function (
                            expand (std::string (each.text), each.file), name),
                        each.from };
      if (each.parsed->code.parameters.size () != arguments
          || (best && best->from < each.from))
        continue;
      is_tied = best && best->from == each.from;
      best = &*each.parsed;
    }
  return is_tied ? nullptr : best;
}

void
library::add_outline (const std::string &name, std::size_t limit, outline &into)
{
  if (!m_functions.count (name))
    into.outside_calls.insert (name);
  for (auto [at, end] = m_functions.equal_range (name);
       at != end && into.tokens <= limit; ++at)
    {
      const token_list all
          = expand (std::string (at->second.text), at->second.file);
      into.tokens += all.size ();
      for (std::size_t i = 1; i + 1 < all.size (); ++i)
        {
          into.assigns_to_call |= all[i] == ")" && is_assignment (all[i + 1]);
          const bool is_declared
              = is_identifier (all[i - 1]) && all[i - 1] != "return"
                && all[i - 1] != "else" && all[i - 1] != "do";
          if (!is_identifier (all[i]))
            continue;
          into.words.insert (all[i]);
          if (all[i + 1] == "(" && !is_declared
              && into.words.insert (all[i] + " (").second)
            add_outline (all[i], limit, into);
        }
    }
}

const library::outline &
library::outline_of (const std::string &name, std::size_t limit)
{
  const auto [at, is_new] = m_outlines.try_emplace ({ name, limit });
  if (is_new)
    add_outline (name, limit, at->second);
  for (const char *keyword :
       { "if", "for", "while", "switch", "return", "sizeof", "case", "else" })
    at->second.outside_calls.erase (keyword);
  return at->second;
}

token_list
library::words_of (const std::string &name) const
{
  return m_functions.count (name) == 1
             ? tokens_of (m_functions.find (name)->second.text)
             : token_list ();
}

const cxx_node *
library::find_table (const std::string &name)
{
  if (m_tables.count (name) != 1)
    return nullptr;
  const auto [at, is_new] = m_lists.try_emplace (name);
  if (const table_text &found = m_tables.find (name)->second;
      is_new
      && (found.is_const || only_reads (tokens_of (found.file_text), name)))
    at->second
        = parse_expression (expand (std::string (found.list), found.file));
  return at->second.kind == construct::list ? &at->second : nullptr;
}

std::string
library::hook (const std::string &name) const
{
  const auto found = m_definitions.find (name);
  if (found == m_definitions.end ())
    return "";
  const token_list words = tokens_of (found->second.text);
  // A name that nothing defines stands for a function that we cannot read.
  return m_definitions.count (name) == 1 && words.size () == 1 ? words[0]
                                                               : name;
}

// A macro with several definitions may be any of them.  An option that the
// main header leaves open may be defined outside the folder, so it stays a
// name.
std::optional<macro>
library::resolve (const std::string &name, const std::string &file) const
{
  std::vector<const definition *> found;
  for (auto [at, end] = m_definitions.equal_range (name); at != end; ++at)
    if (const definition &each = at->second;
        each.file == file || !is_source_name (each.file))
      {
        if (!found.empty () && each.from < found[0]->from)
          found.clear ();
        if (found.empty () || each.from == found[0]->from)
          found.push_back (&each);
      }
  const bool is_option
      = has_prefix (name, "TARGET_") || has_prefix (name, "HAVE_");
  std::vector<macro> variants;
  std::string files;
  bool is_by_file = true;
  for (const definition *each : found)
    {
      if (each->is_default
          || (is_option && each->from == origin::back_end
              && (each->is_conditional || each->file != m_main_header)))
        return std::nullopt;
      variants.push_back (macro_of (each->text));
      is_by_file
          &= !each->is_conditional && files.find (each->file) == files.npos;
      files += " " + each->file;
    }
  if (variants.size () < 2)
    return variants.empty () ? std::nullopt : std::optional (variants[0]);
  return any_of (variants, "choice of" + (is_by_file ? files : " " + name));
}

const macro *
library::find_macro (const std::string &name, const std::string &file)
{
  if (!defines_macro (name))
    return nullptr;
  const auto [at, is_new] = m_macros.try_emplace ({ name, file });
  if (is_new)
    at->second = resolve (name, file);
  return at->second ? &*at->second : nullptr;
}

token_list
library::expand (const std::string &code, const std::string &file)
{
  return expanded (
      tokens_of (without_dead_lines (code)),
      [&] (const std::string &name) { return find_macro (name, file); });
}

const cxx_node &
library::expression (const std::string &code)
{
  const auto [at, is_new] = m_expressions.try_emplace (code);
  if (is_new)
    at->second = parse_expression (expand (code));
  return at->second;
}

const cxx_node &
library::statements (const std::string &code)
{
  const auto [at, is_new] = m_statements.try_emplace (code);
  if (is_new)
    at->second = parse_statements (expand (code));
  return at->second;
}

} // namespace peepx::audit
