#include "upstream/md/folding.h"

#include "check/build.h"
#include "syntax/cxx_text.h"
#include "syntax/lexer.h"
#include "upstream/gnu_layout.h"
#include "upstream/product.h"

#include <cctype>
#include <functional>

namespace peepx
{
namespace
{

// What an iterator can change.
enum class cell_kind
{
  mode,
  code,
  number,
  cxx_mode,
  cxx_code,
  cxx_number,
  condition // Those of the target's that only some instances have.
};

// Is given a cell, with a code in lower case, and returns its new text.
using cell_visitor
    = std::function<std::string (cell_kind, const std::string &)>;

bool
is_operator_node (const md_node &n)
{
  static const std::set<std::string> others
      = { "set", "clobber", "use", "mem", "label_ref", "strict_low_part" };
  return !n.items.empty () && !others.count (n.text)
         && std::all_of (n.items.begin (), n.items.end (), [] (const auto &x) {
              return x.form == md_node::shape::rtx;
            });
}

void
visit_rtx_cells (md_node &n, const cell_visitor &visit)
{
  if (n.form == md_node::shape::rtx && n.text == "const_int")
    n.items[0].text = visit (cell_kind::number, n.items[0].text);
  if (n.form == md_node::shape::rtx && is_operator_node (n))
    n.text = visit (cell_kind::code, n.text);
  if (!n.mode.empty ())
    n.mode = visit (cell_kind::mode, n.mode);
  for (md_node &item : n.items)
    visit_rtx_cells (item, visit);
}

std::string
visit_word (const std::string &word, const cell_visitor &visit)
{
  const std::string maker = "gen_rtx_", ending = "mode";
  const auto first = static_cast<unsigned char> (word[0]);
  if (std::isdigit (first))
    return visit (cell_kind::cxx_number, word);
  if (word.rfind (maker, 0) == 0 && word.size () > maker.size ()
      && std::isupper (static_cast<unsigned char> (word[maker.size ()])))
    {
      const std::string code = lower_case (word.substr (maker.size ())),
                        now = visit (cell_kind::cxx_code, code);
      return now == code ? word : maker + now;
    }
  const std::size_t length = word.size () - ending.size ();
  if (word.size () > ending.size () && std::isupper (first)
      && word.substr (length) == ending)
    return visit (cell_kind::cxx_mode, word.substr (0, length)) + ending;
  return word;
}

void
visit_cxx_cells (std::string &cxx, const cell_visitor &visit)
{
  const std::string mask = gnu::masked (cxx);
  std::string result;
  for (std::size_t at = 0, end = 0; at < cxx.size (); at = end)
    {
      for (end = at; syntax::is_name_character (mask[end]);)
        ++end;
      const bool is_word = end > at && (at == 0 || mask[at - 1] != '[');
      end += end == at;
      const std::string piece = cxx.substr (at, end - at);
      result += is_word ? visit_word (piece, visit) : piece;
    }
  cxx = std::move (result);
}

void
visit_cells (peephole &pattern, const cell_visitor &visit)
{
  for (std::vector<md_node> *insns : { &pattern.match, &pattern.emit })
    for (md_node &insn : *insns)
      visit_rtx_cells (insn, visit);
  for (auto *texts : { &pattern.conditions, &pattern.preparation })
    for (std::string &cxx : *texts)
      visit_cxx_cells (cxx, visit);
}

std::string
flattened (const std::vector<md_node> &nodes)
{
  std::string text;
  for (const md_node &n : nodes)
    text += "(" + n.text + ":" + n.mode + flattened (n.items) + ")";
  return text;
}

struct pattern_row
{
  std::size_t index;
  std::vector<cell_kind> kinds;
  std::vector<std::string> cells;
};

using pattern_rows = std::vector<const pattern_row *>;

cell_column
column_of (const pattern_rows &rows, std::size_t column)
{
  cell_column cells;
  for (const pattern_row *row : rows)
    cells.push_back (row->cells[column]);
  return cells;
}

// The columns of ROWS over which to iterate.
struct iteration_plan
{
  std::vector<std::size_t> drivers;
  // For each column that varies, an index into DRIVERS.
  std::map<std::size_t, std::size_t> driver_of;
};

class pattern_folder
{
public:
  pattern_folder (std::vector<peephole> patterns, vocabulary &names)
      : m_patterns (std::move (patterns)), m_names (names)
  {
  }

  std::vector<folded_pattern> run ()
  {
    const std::vector<std::string> own_conditions = take_own_conditions ();
    std::vector<pattern_row> table (m_patterns.size ());
    pattern_rows rows;
    cell_column shapes;
    for (std::size_t i = 0; i < table.size (); ++i)
      {
        pattern_row &row = table[i];
        row = { i, { cell_kind::condition }, { own_conditions[i] } };
        shapes.push_back (shape_of (m_patterns[i], row));
        rows.push_back (&row);
      }
    for (const pattern_rows &alike : grouped_by (rows, shapes))
      fold (alike);
    std::stable_sort (
        m_result.begin (), m_result.end (),
        [] (const auto &a, const auto &b) { return a.first < b.first; });
    return std::move (m_result);
  }

private:
  // Takes out of each pattern the conditions that ask nothing about operands,
  // unless all have them.  They can go with a value of an iterator.
  std::vector<std::string> take_own_conditions ()
  {
    std::map<std::string, std::size_t> counts;
    for (const peephole &pattern : m_patterns)
      for (const std::string &condition : distinct_cells (pattern.conditions))
        ++counts[condition];
    std::vector<std::string> taken;
    for (peephole &pattern : m_patterns)
      {
        std::string &own = taken.emplace_back ();
        std::vector<std::string> kept;
        for (const std::string &condition : pattern.conditions)
          if (counts[condition] == m_patterns.size ()
              || mentions_word (condition, "operands")
              || condition.find ("peep2_") != condition.npos
              || gnu::is_delicate (condition) || condition.size () > 60)
            kept.push_back (condition);
          else
            own += (own.empty () ? "" : " && ") + condition;
        pattern.conditions = std::move (kept);
      }
    return taken;
  }

  // The text of PATTERN without its cells, which go into ROW.
  static std::string shape_of (peephole pattern, pattern_row &row)
  {
    visit_cells (pattern, [&] (cell_kind kind, const std::string &cell) {
      row.kinds.push_back (kind);
      row.cells.push_back (cell);
      return "\1" + std::to_string (static_cast<int> (kind));
    });
    std::string shape
        = flattened (pattern.match) + "->" + flattened (pattern.emit);
    for (const auto *texts : { &pattern.conditions, &pattern.preparation })
      for (const std::string &cxx : *texts)
        shape += "\2" + cxx;
    return shape;
  }

  static std::vector<std::size_t> choose_drivers (const pattern_rows &rows)
  {
    std::vector<std::size_t> drivers;
    cell_column so_far (rows.size ());
    for (std::size_t i = 0; i < rows[0]->cells.size (); ++i)
      if (const cell_kind kind = rows[0]->kinds[i];
          (kind == cell_kind::mode || kind == cell_kind::code)
          && !determines (so_far, column_of (rows, i)))
        {
          drivers.push_back (i);
          so_far = paired_cells (so_far, column_of (rows, i));
        }
    return drivers;
  }

  static bool can_follow (const pattern_rows &rows, std::size_t driver,
                          std::size_t column)
  {
    const cell_kind kind = rows[0]->kinds[column];
    if (kind == cell_kind::code || kind == cell_kind::cxx_code)
      return column_of (rows, driver) == column_of (rows, column);
    return determines (column_of (rows, driver), column_of (rows, column));
  }

  void fold (const pattern_rows &rows)
  {
    iteration_plan plan{ choose_drivers (rows), {} };
    std::vector<cell_column> driving;
    for (const std::size_t driver : plan.drivers)
      driving.push_back (column_of (rows, driver));
    cell_column keys = keys_of_gaps (driving);
    for (std::size_t i = 0; keys.empty () && i < rows[0]->cells.size (); ++i)
      if (distinct_cells (column_of (rows, i)).size () > 1)
        {
          const auto driver = std::find_if (
              plan.drivers.begin (), plan.drivers.end (),
              [&] (std::size_t each) { return can_follow (rows, each, i); });
          if (driver == plan.drivers.end ())
            keys = column_of (rows, i);
          plan.driver_of[i] = driver - plan.drivers.begin ();
        }
    if (keys.empty ())
      return merge (rows, plan);
    for (const pattern_rows &part : grouped_by (rows, keys))
      fold (part);
  }

  static value_table table_for (const pattern_rows &rows, std::size_t driver,
                                std::optional<std::size_t> column)
  {
    value_table table;
    for (const pattern_rows &same : grouped_by (rows, column_of (rows, driver)))
      table.emplace_back (same[0]->cells[driver],
                          column ? same[0]->cells[*column] : "");
    return table;
  }

  struct chosen_iterator
  {
    std::size_t column;
    iterator_kind kind;
    std::string name;
    std::string prefix; // "<", or "<NAME:" if there are several.
  };

  std::vector<chosen_iterator> name_iterators (const pattern_rows &rows,
                                               const iteration_plan &plan)
  {
    std::vector<chosen_iterator> all;
    std::set<std::string> in_use;
    const auto conditional = plan.driver_of.find (0);
    for (const std::size_t column : plan.drivers)
      {
        const iterator_kind kind = rows[0]->kinds[column] == cell_kind::mode
                                       ? iterator_kind::mode
                                       : iterator_kind::code;
        std::optional<std::size_t> conditions;
        if (conditional != plan.driver_of.end ()
            && conditional->second == all.size ())
          conditions = 0;
        const std::string name = m_names.iterator (
            kind, table_for (rows, column, conditions), in_use);
        in_use.insert (name);
        all.push_back ({ column, kind, name, "<" });
      }
    for (chosen_iterator &each : all)
      for (const chosen_iterator &other : all)
        if (&each != &other && each.kind == other.kind)
          each.prefix = "<" + each.name + ":";
    return all;
  }

  // Whether each number in TABLE is LESS than the width of its mode.
  static bool is_width (const value_table &table, unsigned less)
  {
    return std::all_of (table.begin (), table.end (), [&] (const auto &entry) {
      const std::optional<value_type> type = find_type (entry.first, false);
      return type && is_integer (*type)
             && std::to_string (type->bits - less) == entry.second;
    });
  }

  std::string varying_text (const pattern_rows &rows, std::size_t column,
                            const chosen_iterator &by)
  {
    const cell_kind kind = rows[0]->kinds[column];
    const value_table table = table_for (rows, by.column, column);
    if (column_of (rows, column) == column_of (rows, by.column))
      return kind == cell_kind::cxx_mode   ? by.prefix + "MODE>"
             : kind == cell_kind::cxx_code ? by.prefix + "CODE>"
                                           : by.name;
    const std::string width = "GET_MODE_BITSIZE (" + by.prefix + "MODE>mode)";
    if (kind == cell_kind::cxx_number && is_width (table, 0))
      return width;
    if (kind == cell_kind::cxx_number && is_width (table, 1))
      return "(" + width + " - 1)";
    return by.prefix
           + m_names.attribute (by.kind, table,
                                kind == cell_kind::mode
                                    || kind == cell_kind::cxx_mode)
           + ">";
  }

  void merge (const pattern_rows &rows, const iteration_plan &plan)
  {
    const std::vector<chosen_iterator> iterators = name_iterators (rows, plan);
    folded_pattern result{ m_patterns[rows[0]->index], rows[0]->index, "" };
    std::size_t column = 0;
    visit_cells (result.parts, [&] (cell_kind, const std::string &cell) {
      const auto driver = plan.driver_of.find (++column);
      return driver == plan.driver_of.end ()
                 ? cell
                 : varying_text (rows, column, iterators[driver->second]);
    });
    if (!plan.driver_of.count (0) && !rows[0]->cells[0].empty ())
      {
        const std::vector<std::string> own = gnu::conjuncts (rows[0]->cells[0]);
        result.parts.conditions.insert (result.parts.conditions.begin (),
                                        own.begin (), own.end ());
      }
    for (const chosen_iterator &each : iterators)
      result.suffix += "_" + each.prefix
                       + (each.kind == iterator_kind::mode ? "mode>" : "code>");
    m_result.push_back (std::move (result));
  }

  std::vector<peephole> m_patterns;
  vocabulary &m_names;
  std::vector<folded_pattern> m_result;
};

} // namespace

std::vector<folded_pattern>
fold_patterns (std::vector<peephole> patterns, vocabulary &names)
{
  return pattern_folder (std::move (patterns), names).run ();
}

} // namespace peepx
