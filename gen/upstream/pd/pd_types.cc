#include "upstream/pd/pd_types.h"

#include "emit/spelling.h"

namespace peepx
{
namespace
{

std::string
with_cells (const std::string &text, const pd_cell_visitor &visit)
{
  std::string result;
  std::size_t at = 0;
  for (std::size_t start = 0;
       (start = text.find (pd_cell_start, at)) != text.npos;)
    {
      const std::size_t end = text.find (pd_cell_end, start);
      result += text.substr (at, start - at);
      result += visit (static_cast<pd_cell> (text[start + 1]),
                       text.substr (start + 2, end - start - 2));
      at = end + 1;
    }
  return result + text.substr (at);
}

// The cells that no type gives, by which rows have to be parted.
struct unexplained
{
  cell_column cells;
};

// Makes one row of several that differ only in their types.  Throws
// unexplained.
class type_merger
{
public:
  explicit type_merger (const pd_rows &rows) : m_rows (rows), m_result (rows[0])
  {
  }

  pd_row run ()
  {
    test_types ();
    std::vector<cell_column> columns;
    for (pd_row row : m_rows)
      {
        std::size_t column = 0;
        replace_cells (row.text, [&] (pd_cell, const std::string &cell) {
          columns.resize (std::max (columns.size (), column + 1));
          columns[column++].push_back (cell);
          return "";
        });
      }
    std::size_t column = 0;
    replace_cells (m_result.text, [&] (pd_cell kind, const std::string &) {
      return explain (kind, columns[column++]);
    });
    pd_text &text = m_result.text;
    for (const auto &[type, name] : m_names)
      {
        text.declarations.push_back ("tree " + name + " = NULL_TREE;");
        text.statements.insert (text.statements.begin (),
                                name + " = " + type + ";");
      }
    return std::move (m_result);
  }

private:
  static cell_column part_of (cell_column types, pd_cell part)
  {
    for (std::string &name : types)
      name = part == pd_cell::precision ? name.substr (1)
             : part != pd_cell::sign    ? name
             : name[0] == 's'           ? "SIGNED"
                                        : "UNSIGNED";
    return types;
  }

  cell_column types_of (std::size_t value) const
  {
    cell_column names;
    for (const pd_row &row : m_rows)
      names.push_back (row.text.typed[value].type.name);
    return names;
  }

  // The first of the values before END whose types have CELLS as their PART.
  std::optional<std::string> source_of (const cell_column &cells, pd_cell part,
                                        std::size_t end) const
  {
    for (std::size_t i = 0; i < end; ++i)
      if (part_of (types_of (i), part) == cells)
        return m_result.text.typed[i].tree;
    return std::nullopt;
  }

  // The test of one PART of the type of VALUE; empty if any will do.
  std::string test_part (std::size_t value, pd_cell part)
  {
    const cell_column cells = part_of (types_of (value), part),
                      choices = distinct_cells (cells);
    const bool is_sign = part == pd_cell::sign;
    const std::string macro = is_sign ? "TYPE_UNSIGNED (" : "TYPE_PRECISION (",
                      own = macro + m_result.text.typed[value].tree + ")";
    if (choices.size () == 1)
      return !is_sign ? own + " == " + cells[0]
                      : (cells[0] == "SIGNED" ? "!" : "") + own;
    if (const std::optional<std::string> same = source_of (cells, part, value))
      return own + " == " + macro + *same + ")";
    m_free.push_back (cells);
    std::vector<std::string> arms;
    for (const std::string &each : choices)
      arms.push_back (own + " == " + each);
    return is_sign ? "" : spelling::joined (arms, "||");
  }

  void test_types ()
  {
    std::vector<std::string> &tests = m_result.type_tests;
    for (std::size_t i = 0; i < m_result.text.typed.size (); ++i)
      {
        const pd_typed_value &value = m_result.text.typed[i];
        const cell_column signs
            = distinct_cells (part_of (types_of (i), pd_cell::sign));
        if (const auto same = source_of (types_of (i), pd_cell::type, i))
          tests.push_back (
              *same == value.tree
                  ? ""
                  : spelling::call ("types_match", { value.tree, *same }));
        else
          tests.insert (tests.end (), { "INTEGRAL_TYPE_P (" + value.tree + ")",
                                        test_part (i, pd_cell::precision),
                                        test_part (i, pd_cell::sign) });
        // The proof takes signed overflow to be undefined.
        const std::string undefined
            = "TYPE_OVERFLOW_UNDEFINED (" + value.tree + ")";
        if (value.may_overflow && signs != cell_column{ "UNSIGNED" })
          tests.push_back (signs.size () == 1
                               ? undefined
                               : "(TYPE_UNSIGNED (" + value.tree + ") || "
                                     + undefined + ")");
      }
    tests.erase (std::remove (tests.begin (), tests.end (), ""), tests.end ());
    if (cell_column keys = keys_of_gaps (m_free); !keys.empty ())
      throw unexplained{ std::move (keys) };
  }

  std::string explain_type (const cell_column &cells)
  {
    if (auto same
        = source_of (cells, pd_cell::type, m_result.text.typed.size ()))
      return *same;
    const std::string bits
        = explain (pd_cell::precision, part_of (cells, pd_cell::precision)),
        sign = explain (pd_cell::sign, part_of (cells, pd_cell::sign));
    if (sign == "UNSIGNED" && (bits == "32" || bits == "64"))
      return "uint" + bits + "_type_node";
    return spelling::call ("build_nonstandard_integer_type",
                           { bits, sign == "UNSIGNED" ? "true"
                                   : sign == "SIGNED"
                                       ? "false"
                                       : sign + " == UNSIGNED" });
  }

  std::string variable_for (const std::string &type)
  {
    if (spelling::is_primary (type) && type.back () != ')')
      return type;
    return m_names.emplace (type, "itype" + std::to_string (m_names.size ()))
        .first->second;
  }

  std::string explain (pd_cell kind, const cell_column &cells)
  {
    if (kind == pd_cell::code)
      return pd_cell_text (kind, cells[0]);
    if (kind == pd_cell::type || kind == pd_cell::type_name)
      {
        const std::string type = explain_type (cells);
        return kind == pd_cell::type && type.rfind ("build", 0) != 0
                   ? type
                   : variable_for (type);
      }
    if (distinct_cells (cells).size () == 1)
      return cells[0];
    const std::size_t count = m_result.text.typed.size ();
    if (const auto same = source_of (cells, pd_cell::sign, count))
      return "TYPE_SIGN (" + *same + ")";
    if (const auto same = source_of (cells, pd_cell::precision, count))
      return "TYPE_PRECISION (" + *same + ")";
    cell_column next = cells;
    for (std::string &cell : next)
      if (mpz_class value; value.set_str (cell, 10) == 0)
        cell = mpz_class (value + 1).get_str ();
    if (const auto same = source_of (next, pd_cell::precision, count))
      return "(TYPE_PRECISION (" + *same + ") - 1)";
    throw unexplained{ cells };
  }

  const pd_rows &m_rows;
  pd_row m_result;
  std::vector<cell_column> m_free; // The parts of types that have a choice.
  std::map<std::string, std::string> m_names;
};

void
merge_types (const pd_rows &rows, pd_rows &merged)
try
  {
    merged.push_back (type_merger (rows).run ());
  }
catch (const unexplained &difference)
  {
    for (const pd_rows &part : grouped_by (rows, difference.cells))
      merge_types (part, merged);
  }

} // namespace

std::string
replace_cells (pd_text &text, const pd_cell_visitor &visit)
{
  std::string whole;
  for_each_piece (text, [&] (std::string &piece) {
    piece = with_cells (piece, visit);
    whole += piece + "\n";
  });
  return whole;
}

pd_rows
pd_rows_of (const rule &r, const rule_file &file)
{
  pd_rows rows, merged;
  cell_column shapes;
  for (const instance &each : r.instances)
    if (!each.is_commuted)
      {
        pd_text text = pd_text_of (each, file);
        rows.push_back ({ &r, &each, text, {} });
        shapes.push_back (
            replace_cells (text, [] (pd_cell kind, const std::string &cell) {
              return pd_cell_text (kind, kind == pd_cell::code ? cell : "");
            }));
        for (const pd_typed_value &value : text.typed)
          shapes.back () += value.tree;
      }
  for (const pd_rows &alike : grouped_by (rows, shapes))
    merge_types (alike, merged);
  return merged;
}

} // namespace peepx
