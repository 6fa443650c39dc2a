// Rules with one match share one `simplify', since genmatch warns of a pattern
// that it has seen.  Those that then differ only in operators share a `for'.

#include "upstream/pd/match_pd.h"

#include "emit/spelling.h"
#include "upstream/description.h"
#include "upstream/gnu_layout.h"
#include "upstream/pd/pd_types.h"

#include <iterator>
#include <numeric>

namespace peepx
{
namespace
{

// TEXT with each name or capture replaced by what CHANGE makes of it.
template <typename Change>
std::string
with_words (const std::string &text, Change change)
{
  const std::string mask = gnu::masked (text);
  std::string result;
  for (std::size_t at = 0, end = 0; at < text.size (); at = end)
    {
      for (end = at + (mask[at] == '@'); syntax::is_name_character (mask[end]);)
        ++end;
      end += end == at;
      result += change (text.substr (at, end - at));
    }
  return result;
}

template <typename Change>
void
change_words (pd_row &row, Change change)
{
  const auto visit
      = [&] (std::string &text) { text = with_words (text, change); };
  for_each_piece (row.text, visit);
  std::for_each (row.type_tests.begin (), row.type_tests.end (), visit);
}

// Takes the captures that nothing uses off the operators of the match of ROWS,
// and numbers the others in order.
void
drop_unused_captures (pd_rows &rows)
{
  std::map<std::string, std::size_t> uses;
  for (pd_row &row : rows)
    change_words (row, [&] (const std::string &word) {
      ++uses[word];
      return word;
    });
  std::map<std::string, std::string> names;
  std::size_t count = 0;
  std::string last;
  with_words (rows[0].text.pattern, [&] (const std::string &word) {
    const bool is_needed = last == " " || uses[word] > rows.size ();
    if (word[0] == '@' && !names.count (word))
      names[word] = is_needed ? "@" + std::to_string (count++) : "";
    return last = word;
  });
  for (pd_row &row : rows)
    change_words (row, [&] (const std::string &word) {
      return names.count (word) ? names[word] : word;
    });
}

// The expression TEXT of match.pd, with a line for each operand if need be.
std::string
pd_laid_out (const std::string &text, std::size_t column, std::size_t tail)
{
  // GCC's style checker wants no brace after a parenthesis.
  if (column + text.size () + tail <= gnu::line_width
      && text.find (") {") == text.npos)
    return text;
  const std::string inside (trimmed (text.substr (1, text.size () - 2)));
  if (text[0] == '{')
    return "{ "
           + gnu::expression (inside.substr (0, inside.size () - 1), column + 2,
                              tail + 3)
           + "; }";
  if (text[0] != '(')
    return text;
  const std::vector<std::string> items = gnu::words_outside_brackets (inside);
  std::string result = "(" + items[0];
  for (std::size_t i = 1; i < items.size (); ++i)
    result += gnu::new_line (column + 1)
              + pd_laid_out (items[i], column + 1,
                             i + 1 == items.size () ? tail + 1 : 0);
  return result + ")";
}

std::string
pd_if (const std::vector<std::string> &conditions, std::size_t column)
{
  std::vector<std::string> arms;
  for (const std::string &condition : conditions)
    for (const std::string &arm : gnu::conjuncts (condition))
      arms.push_back (arm);
  std::string text;
  for (const std::string &arm : distinct_cells (arms))
    text += text.empty () ? gnu::expression (arm, column + 5, 1)
                          : gnu::new_line (column + 5) + "&& "
                                + gnu::expression (arm, column + 8, 1);
  return gnu::new_line (column) + "(if (" + text + ")";
}

// The head of a `for' over the operators in which GROUPS differ, or "".  The
// first of them gets the names of its variables.
std::string
pd_for (std::vector<pd_rows> &groups)
{
  std::vector<cell_column> columns, lists;
  for (pd_rows group : groups)
    {
      std::size_t column = 0;
      for (pd_row &row : group)
        replace_cells (row.text, [&] (pd_cell, const std::string &cell) {
          columns.resize (std::max (columns.size (), column + 1));
          columns[column++].push_back (cell);
          return "";
        });
    }
  std::string head;
  std::size_t column = 0;
  const auto name_operator = [&] (pd_cell, const std::string &cell) {
    const cell_column &codes = columns[column++];
    if (distinct_cells (codes).size () == 1)
      return cell;
    const std::size_t n
        = std::find (lists.begin (), lists.end (), codes) - lists.begin ();
    std::string name = n ? "op" + std::to_string (n + 1) : "op", list;
    if (n < lists.size ())
      return name;
    lists.push_back (codes);
    for (std::size_t i = 0; i < codes.size (); ++i)
      list += (i == 0  ? ""
               : i % 6 ? " "
                       : gnu::new_line (7 + name.size ()))
              + codes[i];
    head += (n ? "\n     " : "(for ") + name + " (" + list + ")";
    return name;
  };
  for (pd_row &row : groups[0])
    replace_cells (row.text, name_operator);
  return head;
}

std::string
joined_lines (const std::vector<std::string> &lines)
{
  return std::accumulate (lines.begin (), lines.end (), std::string ());
}

std::string
pd_with (const std::string &statements, std::size_t column)
{
  return gnu::new_line (column) + "(with" + gnu::new_line (column + 1) + "{"
         + gnu::statements (statements, column + 3) + gnu::new_line (column + 1)
         + "}";
}

// The result of ROW under TESTS and its conditions, and TAIL parentheses.
std::string
pd_outcome (const pd_row &row, std::vector<std::string> tests,
            std::size_t column, std::size_t tail)
{
  tests.insert (tests.end (), row.text.conditions.begin (),
                row.text.conditions.end ());
  const std::size_t more = !tests.empty ();
  return (more ? pd_if (tests, column) : "") + gnu::new_line (column + more)
         + pd_laid_out (row.text.result, column + more, tail + more)
         + std::string (tail + more, ')');
}

std::string
pd_comment (const pd_row &row, const rule_file &file, bool is_first,
            std::size_t column)
{
  std::string text = is_first ? rule_comment (*row.owner) : "";
  text += (text.empty () ? "" : "\n") + change_text (*row.first) + "From "
          + origin_text (*row.owner, file, "");
  text.back () = '.';
  return gnu::new_line (column) + gnu::c_comment (text, column);
}

std::string
pd_only_case (const pd_row &row, std::size_t depth)
{
  if (row.text.statements.empty ())
    return pd_outcome (row, row.type_tests, depth, depth);
  return pd_if (row.type_tests, depth)
         + pd_with (joined_lines (row.text.declarations)
                        + joined_lines (row.text.statements),
                    depth + 1)
         + pd_outcome (row, {}, depth + 2, depth + 2);
}

// Gives the variables of ROW numbers that come after those in COUNTS.
void
renumber_variables (pd_row &row, std::map<std::string, std::size_t> &counts)
{
  std::map<std::string, std::string> names;
  with_words (joined_lines (row.text.declarations),
              [&] (const std::string &word) {
                const std::string stem
                    = word.substr (0, word.find_first_of ("0123456789"));
                if (stem != word)
                  names[word] = stem + std::to_string (counts[stem]++);
                return word;
              });
  change_words (row, [&] (const std::string &word) {
    return names.count (word) ? names[word] : word;
  });
}

// A `switch' does not go on to the next case once it has entered one, so all
// that the cases need is worked out before it.
std::string
pd_cases (pd_rows &rows, const rule_file &file, std::size_t depth)
{
  struct shared_work
  {
    std::string flag;
    std::map<std::string, std::size_t> counts_before;
  };
  std::map<std::string, shared_work> done;
  std::map<std::string, std::size_t> counts;
  std::string statements, cases;
  const rule *last = nullptr;
  for (pd_row &row : rows)
    {
      const auto [entry, is_new] = done.emplace (
          joined_lines (row.type_tests) + joined_lines (row.text.statements),
          shared_work{ "types" + std::to_string (done.size ()) + "_p",
                       counts });
      const std::string &flag = entry->second.flag;
      std::map<std::string, std::size_t> again = entry->second.counts_before;
      renumber_variables (row, is_new ? counts : again);
      if (is_new)
        statements += "bool " + flag + " = "
                      + spelling::joined (row.type_tests, "&&") + ";"
                      + joined_lines (row.text.declarations);
      if (is_new && !row.text.statements.empty ())
        statements
            += "if (" + flag + ") {" + joined_lines (row.text.statements) + "}";
      cases += pd_comment (row, file, row.owner != last, depth + 2)
               + pd_outcome (row, { flag }, depth + 2,
                             &row == &rows.back () ? depth + 2 : 0);
      last = row.owner;
    }
  return pd_with (statements, depth) + gnu::new_line (depth + 1) + "(switch"
         + cases;
}

// One `simplify' for GROUPS, each of which has the rows of one match.
std::string
pd_simplify (std::vector<pd_rows> groups, const rule_file &file)
{
  const std::string loop = pd_for (groups);
  pd_rows &rows = groups[0];
  drop_unused_captures (rows);
  const std::size_t depth = loop.empty () ? 1 : 2;
  return (rows.size () == 1 ? pd_comment (rows[0], file, true, 0) : "") + "\n"
         + loop + (loop.empty () ? "" : "\n ") + "(simplify"
         + gnu::new_line (depth) + pd_laid_out (rows[0].text.pattern, depth, 0)
         + (rows.size () == 1 ? pd_only_case (rows[0], depth)
                              : pd_cases (rows, file, depth))
         + "\n";
}

// The text of ROWS but for their operators.
std::string
pd_shape (pd_rows rows)
{
  std::string shape;
  for (pd_row &row : rows)
    shape += row.owner->name + joined_lines (row.type_tests)
             + replace_cells (row.text,
                              [] (pd_cell, const std::string &) { return ""; });
  return shape;
}

} // namespace

std::optional<std::string>
why_not_match_pd (const rule &r, const rule_file &rules)
try
  {
    for (const instance &each : r.instances)
      pd_text_of (each, rules);
    return std::nullopt;
  }
catch (const pd_obstacle &obstacle)
  {
    return obstacle.reason;
  }

std::string
emit_match_pd (const rule_file &rules)
{
  std::string text
      = gnu::c_comment (
            "Simplifications for match.pd.\n" + generated_text (rules), 0)
        + "\n\n#if GIMPLE\n";
  pd_rows rows;
  cell_column matches, shapes;
  for (const rule &each : rules.rules)
    if (const std::optional<std::string> reason
        = why_not_match_pd (each, rules))
      text += "\n" + gnu::c_comment (left_out_text (each, *reason), 0) + "\n";
    else
      for (pd_row &row : pd_rows_of (each, rules))
        {
          matches.push_back (row.text.pattern);
          rows.push_back (std::move (row));
        }
  const std::vector<pd_rows> groups = grouped_by (rows, matches);
  std::transform (groups.begin (), groups.end (), std::back_inserter (shapes),
                  pd_shape);
  for (const std::vector<pd_rows> &alike : grouped_by (groups, shapes))
    text += pd_simplify (alike, rules);
  return text + "\n#endif\n";
}

} // namespace peepx
