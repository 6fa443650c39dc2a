#include "policy/policy.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "support/output.h"

namespace peepx
{
namespace
{

using names = std::vector<std::string_view>;

/* The words of one line, taken from left to right.  After the first fault
   the rest of the line is passed over in silence.  */
class line_reader
{
public:
  line_reader (const source_file &file, unsigned line, diagnostics *faults)
      : m_file (file), m_rest (file.line_text (line)), m_faults (faults)
  {
    m_rest = m_rest.substr (0, m_rest.find ('#'));
    skip_blanks ();
  }

  bool at_end () const { return m_failed || m_rest.empty (); }
  bool failed () const { return m_failed; }
  std::string_view next () const
  {
    return m_rest.substr (0, m_rest.find_first_of (" \t"));
  }
  source_place place () const
  {
    return { &m_file, size_t (m_rest.data () - m_file.text ().data ()) };
  }

  bool accept (std::string_view keyword)
  {
    return next () == keyword && !take ().empty ();
  }

  std::string word (const std::string &what)
  {
    require (!at_end (), what);
    return std::string (take ());
  }

  /* A name such as gimple-rules, spelt as C++ needs it.  */
  std::string identifier (const std::string &what)
  {
    const std::string_view text = next ();
    require (std::all_of (text.begin (), text.end (),
                          [] (unsigned char c) {
                            return std::isalnum (c) || c == '-' || c == '_';
                          }),
             what);
    return as_identifier (word (what));
  }

  std::string one_of (const names &known)
  {
    if (std::find (known.begin (), known.end (), next ()) == known.end ())
      {
        std::string list;
        for (const std::string_view name : known)
          list += (list.empty () ? "" : " or ") + in_quotes (name);
        require (false, list, suggestion (next (), known));
      }
    return as_identifier (std::string (take ()));
  }

  std::string number ()
  {
    const std::string_view text = next ();
    unsigned char value = 0;
    const char *end = text.data () + text.size ();
    require (std::from_chars (text.data (), end, value).ptr == end && value > 0,
             "a number from 1 to 255");
    take ();
    return std::to_string (value);
  }

  /* The rest of the line as a braced list of at least one number.  */
  std::string numbers ()
  {
    std::string list = "{ " + number ();
    while (!at_end ())
      list += ", " + number ();
    return list + " }";
  }

  void require (bool holds, const std::string &what,
                const std::string &hint = {})
  {
    if (!holds && !m_failed && m_faults)
      m_faults->error (
          place (),
          "expected " + what
              + (m_rest.empty () ? "" : ", not " + in_quotes (next ())) + hint);
    m_failed |= !holds;
  }

private:
  static std::string as_identifier (std::string name)
  {
    std::replace (name.begin (), name.end (), '-', '_');
    return name;
  }

  void skip_blanks ()
  {
    m_rest.remove_prefix (
        std::min (m_rest.find_first_not_of (" \t"), m_rest.size ()));
  }

  std::string_view take ()
  {
    const std::string_view text = next ();
    m_rest.remove_prefix (text.size ());
    skip_blanks ();
    return text;
  }

  const source_file &m_file;
  std::string_view m_rest;
  diagnostics *m_faults;
  bool m_failed = false;
};

class fact_reader
{
public:
  explicit fact_reader (policy &rules) : m_rules (rules) {}

  void read (line_reader &line)
  {
    m_place = line.place ();
    const std::string keyword
        = line.one_of ({ "pass", "stage", "scop-call", "lanewise",
                         "never-outline", "constant-argument" });
    if (keyword == "pass")
      read_pass (line);
    else if (keyword == "stage")
      read_stage (line);
    else if (keyword == "scop_call")
      read_functions (line, policy_table::scop_calls);
    else if (keyword == "lanewise")
      read_lanewise (line);
    else if (keyword == "never_outline")
      read_functions (line, policy_table::never_outlined_calls);
    else if (keyword == "constant_argument")
      add (policy_table::calls_with_constant_arguments,
           { function_name (line), line.numbers () });
    line.require (line.at_end (), "the end of the line");
  }

private:
  static std::string function_name (line_reader &line)
  {
    return cxx_string (line.word ("the name of a function"));
  }

  void add (policy_table table, const std::vector<std::string> &fields)
  {
    std::string value;
    for (const std::string &field : fields)
      value += (value.empty () ? "{ " : ", ") + field;
    m_rules.tables[table].push_back ({ value + " }", m_place });
  }

  /* pass NAME [at LEVEL...]  */
  void read_pass (line_reader &line)
  {
    m_pass = "pass_id::"
             + line.one_of ({ "rules", "scalarize", "outline-early",
                              "outline-late", "outline-machine", "loops",
                              "settings", "constants", "registers" });
    if (line.accept ("at"))
      do
        add (policy_table::default_levels,
             { m_pass, "optimization_level::"
                           + line.one_of ({ "O1", "O2", "O3", "Os", "Oz" }) });
      while (!line.at_end ());
  }

  /* stage NAME before|after GCC_PASS [INSTANCE]  */
  void read_stage (line_reader &line)
  {
    line.require (!m_pass.empty (), "a 'pass' line before the stage");
    const std::string factory
        = "make_" + line.identifier ("the name of a stage") + "_pass";
    m_rules.factories.push_back (factory);
    add (policy_table::stages,
         { m_pass, factory,
           line.one_of ({ "before", "after" }) == "before"
               ? "PASS_POS_INSERT_BEFORE"
               : "PASS_POS_INSERT_AFTER",
           cxx_string (line.word ("the name of one of GCC's passes")),
           line.at_end () ? "1" : line.number () });
  }

  /* lanewise NAME as SCALAR [keep N...]  */
  void read_lanewise (line_reader &line)
  {
    const std::string name = function_name (line);
    line.one_of ({ "as" });
    add (policy_table::lanewise_calls,
         { name, function_name (line),
           line.accept ("keep") ? line.numbers () : "{}" });
  }

  void read_functions (line_reader &line, policy_table table)
  {
    do
      add (table, { function_name (line) });
    while (!line.at_end ());
  }

  policy &m_rules;
  std::string m_pass;
  source_place m_place;
};

/* The first line with more than a comment, or the last line.  */
unsigned
opening_line (const source_file &file)
{
  unsigned line = 1;
  while (line < file.line_count ()
         && line_reader (file, line, nullptr).at_end ())
    line++;
  return line;
}

} // namespace

bool
is_policy_file (const source_file &file)
{
  line_reader line (file, opening_line (file), nullptr);
  return line.accept ("target") && line.accept ("policy") && line.at_end ();
}

void
read_policy (const source_file &file, policy &rules, diagnostics &faults)
{
  fact_reader facts (rules);
  for (unsigned n = opening_line (file) + 1; n <= file.line_count (); n++)
    if (line_reader line (file, n, &faults); !line.at_end ())
      facts.read (line);
}

} // namespace peepx
