// The instances of a rule as the rows of a table, with a column for each mode,
// code, type or number in their text.  Rows that are every combination of the
// values in a few columns can be written as one pattern.

#pragma once

#include <algorithm>
#include <map>

#include <set>
#include <string>
#include <vector>

namespace peepx
{

// TEXT with each FROM replaced by TO.
inline std::string
with_replaced (std::string text, std::string_view from, std::string_view to)
{
  for (std::size_t at = 0; (at = text.find (from, at)) != text.npos;
       at += to.size ())
    text.replace (at, from.size (), to);
  return text;
}

using cell_column = std::vector<std::string>;

// The values of COLUMN, in the order in which they first occur.
inline cell_column
distinct_cells (const cell_column &column)
{
  cell_column values;
  std::set<std::string_view> seen;
  for (const std::string &cell : column)
    if (seen.insert (cell).second)
      values.push_back (cell);
  return values;
}

// A column that differs wherever A or B does.
inline cell_column
paired_cells (cell_column a, const cell_column &b)
{
  for (std::size_t row = 0; row < a.size (); ++row)
    a[row] += '\n' + b[row];
  return a;
}

// Whether rows that agree in CAUSE agree in EFFECT.
inline bool
determines (const cell_column &cause, const cell_column &effect)
{
  return distinct_cells (paired_cells (cause, effect)).size ()
         == distinct_cells (cause).size ();
}

// Keys that part the rows where they are not every combination of the values in
// COLUMNS, or none.  Values stay together if they occur with the same others.
inline cell_column
keys_of_gaps (const std::vector<cell_column> &columns)
{
  for (const cell_column &own : columns)
    {
      cell_column others (own.size ()), keys;
      for (const cell_column &other : columns)
        if (&other != &own)
          others = paired_cells (others, other);
      std::map<std::string, std::set<std::string>> company;
      for (std::size_t row = 0; row < own.size (); ++row)
        company[own[row]].insert (others[row]);
      std::map<std::set<std::string>, std::size_t> numbers;
      std::map<std::string, std::string> key_of;
      for (const auto &[cell, its] : company)
        key_of[cell] = std::to_string (
            numbers.emplace (its, numbers.size ()).first->second);
      for (const std::string &cell : own)
        keys.push_back (key_of[cell]);
      if (distinct_cells (keys).size () > 1)
        return keys;
    }
  return {};
}

// ROWS in groups that agree in KEYS, which has a cell for each.
template <typename Row>
std::vector<std::vector<Row>>
grouped_by (const std::vector<Row> &rows, const cell_column &keys)
{
  std::map<std::string_view, std::size_t> numbers;
  std::vector<std::vector<Row>> groups;
  for (std::size_t i = 0; i < rows.size (); ++i)
    {
      const std::size_t number
          = numbers.emplace (keys[i], numbers.size ()).first->second;
      groups.resize (numbers.size ());
      groups[number].push_back (rows[i]);
    }
  return groups;
}

} // namespace peepx
