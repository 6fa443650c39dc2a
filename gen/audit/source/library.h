// The C++ that a back end's patterns can call on: the macros, enumerations and
// functions in its folder.  Only what is used is parsed.

#pragma once

#include "audit/source/parser.h"

#include <filesystem>
#include <map>
#include <memory>
#include <set>

namespace peepx::audit
{

// Where a definition comes from.  An earlier origin hides a later one.
enum class origin
{
  gcc,         // Our account of GCC's own helpers.
  description, // The .md files: constants, predicates and constraints.
  back_end,
  fallback // What GCC takes if a back end says nothing.
};

class library
{
public:
  struct function
  {
    cxx_function code;
    origin from;
  };

  // Reads the .h and .cc files in FOLDER.  Returns false, having read nothing,
  // if TARGET.h is not among them.
  bool add_folder (const std::filesystem::path &folder,
                   const std::string &target);

  // A function is found if its name and its braces each start a line.
  void add_text (const std::string &text, origin from,
                 const std::string &file = "");
  void add_function (const std::string &name, const std::string &text,
                     origin from);

  bool defines_macro (const std::string &name) const;

  // Whether some name in the back end's sources has WORD in it.
  bool speaks_of (std::string_view word) const;

  // Null unless just one function of that name takes so many arguments.
  const function *find_function (const std::string &name,
                                 std::size_t arguments);

  // What can be told of a function, and of those that it calls, from their
  // words.
  struct outline
  {
    std::size_t tokens = 0;
    std::set<std::string> words;
    std::set<std::string> outside_calls; // Of functions that have no text here.
    bool assigns_to_call = false;        // As in XEXP (x, 0) = y.
  };

  // Stops a little after LIMIT tokens.
  const outline &outline_of (const std::string &name, std::size_t limit);

  // The text of the function NAME, with its macros; empty unless there is one.
  token_list words_of (const std::string &name) const;

  // The braced list of a global array that never changes, or null.
  const cxx_node *find_table (const std::string &name);

  // The function that the back end gives for HOOK, or "".
  std::string hook (const std::string &name) const;

  token_list expand (const std::string &code, const std::string &file = "");
  const cxx_node &expression (const std::string &code);
  const cxx_node &statements (const std::string &code);

private:
  struct definition
  {
    std::string text; // What follows the name.
    std::string file;
    origin from;
    bool is_conditional = false;
    bool is_default = false; // It stands under an #ifndef of its own name.
  };

  struct function_text
  {
    std::string_view text;
    std::string file;
    origin from;
    std::optional<function> parsed;
  };

  struct table_text
  {
    std::string_view list, file_text;
    std::string file;
    bool is_const;
  };

  class scanner;

  void add_outline (const std::string &name, std::size_t limit, outline &into);

  const macro *find_macro (const std::string &name, const std::string &file);
  std::optional<macro> resolve (const std::string &name,
                                const std::string &file) const;

  std::string m_main_header;
  std::vector<std::unique_ptr<const std::string>> m_texts;
  std::multimap<std::string, definition> m_definitions;
  std::multimap<std::string, function_text> m_functions;
  std::map<std::pair<std::string, std::string>, std::optional<macro>> m_macros;
  std::map<std::string, cxx_node> m_expressions, m_statements, m_lists;
  std::multimap<std::string, table_text> m_tables;
  std::map<std::pair<std::string, std::size_t>, outline> m_outlines;
};

} // namespace peepx::audit
