#include "import/md_reader.h"

#include "syntax/input_error.h"
#include "syntax/limits.h"

#include <cctype>
#include <filesystem>
#include <set>

namespace peepx
{
namespace
{

namespace fs = std::filesystem;

class form_reader
{
public:
  explicit form_reader (const source_file &source)
      : m_source (source), m_text (source.text ())
  {
  }

  // Null at the end of the file.
  std::optional<md_form> next ()
  {
    m_comment.clear ();
    skip_space ();
    if (m_at == m_text.size ())
      return std::nullopt;
    md_form form{ {}, here (), m_comment };
    if (peek () != '(')
      throw input_error{ here (), "expected '('" };
    form.body = item (0);
    return form;
  }

  // Goes on at the next line that starts with a parenthesis.
  void recover ()
  {
    m_at = std::min (m_text.find ("\n(", m_at), m_text.size ());
  }

private:
  char peek () const { return m_at < m_text.size () ? m_text[m_at] : '\0'; }
  source_place here () const { return { &m_source, m_at }; }

  void skip_space ()
  {
    while (m_at < m_text.size ())
      if (peek () == ';')
        line_comment ();
      else if (m_text.substr (m_at, 2) == "/*")
        {
          const source_place start = here ();
          const std::size_t end = m_text.find ("*/", m_at + 2);
          m_at = end == m_text.npos ? m_text.size () : end + 2;
          if (end == m_text.npos)
            throw input_error{ start, "this comment is not closed" };
        }
      else if (std::isspace (static_cast<unsigned char> (peek ())))
        {
          if (m_text[m_at++] == '\n')
            m_comment.clear ();
        }
      else
        return;
  }

  void line_comment ()
  {
    const std::size_t end = m_text.find ('\n', m_at);
    const std::size_t begin = m_text.find_first_not_of (';', m_at);
    m_comment += std::string (m_text.substr (begin, end - begin)) + "\n";
    m_at = end + 1;
  }

  md_node item (std::size_t depth)
  {
    if (depth > limits::nesting)
      throw input_error{ here (), "a pattern may nest at most "
                                      + std::to_string (limits::nesting)
                                      + " deep" };
    if (peek () == '"' || peek () == '{')
      return string ();
    if (peek () == '(' || peek () == '[')
      return list (depth);
    return word ();
  }

  md_node word ()
  {
    const std::size_t begin = m_at;
    while (std::isgraph (static_cast<unsigned char> (peek ()))
           && std::string_view ("()[]\";{").find (peek ()) == m_text.npos)
      ++m_at;
    if (m_at == begin)
      throw input_error{ here (), "this character does not belong here" };
    return { md_node::shape::word,
             std::string (m_text.substr (begin, m_at - begin)),
             "",
             {} };
  }

  md_node list (std::size_t depth)
  {
    const source_place start = here ();
    const bool is_vector = m_text[m_at++] == '[';
    md_node result;
    result.form = is_vector ? md_node::shape::vector : md_node::shape::rtx;
    for (skip_space (); peek () != (is_vector ? ']' : ')'); skip_space ())
      {
        if (m_at == m_text.size ())
          throw input_error{ start, "this bracket is not closed" };
        md_node next = item (depth + 1);
        if (is_vector || !result.text.empty () || !result.items.empty ()
            || next.form != md_node::shape::word)
          {
            result.items.push_back (std::move (next));
            continue;
          }
        // A code may be an attribute, as in <ITERATOR:NAME>:MODE.
        const std::size_t colon = next.text.find (
            ':', next.text[0] == '<' ? next.text.find ('>') : 0);
        result.text = next.text.substr (0, colon);
        result.mode = colon == m_text.npos ? "" : next.text.substr (colon + 1);
      }
    ++m_at;
    // A string may stand in parentheses.
    if (!is_vector && result.text.empty () && result.items.size () == 1)
      return std::move (result.items[0]);
    return result;
  }

  md_node string ()
  {
    const source_place start = here ();
    const bool is_braced = m_text[m_at++] == '{';
    md_node result{ md_node::shape::string, is_braced ? "{" : "", "", {} };
    for (std::size_t depth = 1; depth > 0;)
      {
        if (m_at == m_text.size ())
          throw input_error{ start, "this string is not closed" };
        const char c = m_text[m_at++];
        if (c == '\\')
          result.text += escape ();
        else if (c == '"' && !is_braced)
          break;
        else
          {
            result.text += c;
            depth += is_braced ? (c == '{') - (c == '}') : 0;
          }
      }
    return result;
  }

  // The text ends in a newline, so there is a character after any backslash.
  std::string escape ()
  {
    const char c = m_text[m_at++];
    if (c == '\n')
      return "";
    if (c == ';')
      return "\\n\\t";
    return c == '\\' || c == '"' || c == '\'' ? std::string{ c }
                                              : std::string{ '\\', c };
  }

  const source_file &m_source;
  std::string_view m_text;
  std::size_t m_at = 0;
  std::string m_comment;
};

class description_reader
{
public:
  description_reader (const source_file &top, diagnostics &report)
      : m_folder (fs::path (top.name ()).parent_path ()), m_report (report)
  {
    is_new (top.name ());
    read (top);
  }

  machine_description result;

private:
  bool is_new (const fs::path &path)
  {
    std::error_code missing;
    return m_seen.insert (fs::weakly_canonical (path, missing)).second;
  }

  void read (const source_file &source)
  {
    if (!source.is_plain_text (m_report))
      return;
    form_reader reader (source);
    for (bool more = true; more;)
      try
        {
          std::optional<md_form> form = reader.next ();
          more = form.has_value ();
          if (form && form->body.text == "include"
              && form->body.items.size () == 1)
            include (*form);
          else if (form)
            result.forms.push_back (std::move (*form));
        }
      catch (const input_error &error)
        {
          m_report.error (error.where, error.message);
          reader.recover ();
        }
  }

  void include (const md_form &form)
  {
    const fs::path path = m_folder / form.body.items[0].text;
    std::error_code missing;
    if (!fs::is_regular_file (path, missing))
      return m_report.warning (form.where, "there is no file "
                                               + in_quotes (path.string ())
                                               + " to import from");
    if (m_seen.size () > limits::declarations)
      throw input_error{ form.where, "too many files are included" };
    if (!is_new (path))
      return;
    if (std::unique_ptr<source_file> source
        = source_file::read (path, m_report))
      {
        result.included.push_back (std::move (source));
        read (*result.included.back ());
      }
  }

  fs::path m_folder;
  diagnostics &m_report;
  std::set<fs::path> m_seen;
};

} // namespace

machine_description
read_md (const source_file &source, diagnostics &report)
{
  return description_reader (source, report).result;
}

} // namespace peepx
