/* Prints scheduled code for people, with the source's names where it has any:

     for i1 in strips of 96, from 0 to n - 1
       for i2 from i1.first to i1.last
         c[i2] = ...  */

#include "loops/schedule/contraction-tile.h"

#include <map>

namespace peepx::loops
{
namespace
{

using op = index_expr::op;

struct notation
{
  const char *sign;
  /* Higher binds more tightly; 0 is a call.  */
  int precedence;
};

notation
notation_of (op code)
{
  static const std::map<op, notation> notations = {
    { op::select, { "?", 1 } },
    { op::either, { "||", 2 } },
    { op::both, { "&&", 3 } },
    { op::equal, { "==", 4 } },
    { op::at_most, { "<=", 4 } },
    { op::add, { "+", 5 } },
    { op::subtract, { "-", 5 } },
    { op::multiply, { "*", 6 } },
    { op::truncate_divide, { "/", 6 } },
    { op::remainder, { "%", 6 } },
    { op::min, { "min", 0 } },
    { op::max, { "max", 0 } },
    { op::floor_divide, { "floor_div", 0 } },
  };
  return notations.at (code);
}

class printer
{
public:
  explicit printer (const scop &model) : m_model (model)
  {
    for (unsigned i = 0; i < model.parameters.size (); i++)
      m_names[coordinate_symbols + i] = model.parameters[i].str ();
  }

  void block (const code &steps)
  {
    m_indent += 2;
    for (const step &one : steps)
      std::visit (*this, one.action);
    m_indent -= 2;
  }

  void operator() (const run_step &run)
  {
    for (unsigned d = 0; d < run.coordinates.size (); d++)
      m_coordinates[d] = run.coordinates[d];
    line (text (run.what->write) + " = ...");
  }

  void operator() (const branch_step &branch)
  {
    line ("if " + text (branch.condition));
    block (branch.then);
    if (!branch.otherwise.empty ())
      line ("else");
    block (branch.otherwise);
  }

  void operator() (const loop_step &loop)
  {
    m_names[loop.counter] = next_counter ();
    line ("for " + m_names[loop.counter] + range (loop.low, loop.high)
          + (loop.stride != 1 ? " by " + std::to_string (loop.stride) : "")
          + (loop.kind == loop_kind::independent ? ", independent" : "")
          + (loop.uses_threads ? ", on threads" : ""));
    loop_body (loop.body);
  }

  void operator() (const strips_step &strips)
  {
    line ("for " + name_strip (strips.strip) + " in strips of "
          + std::to_string (strips.size) + "," + range (strips.low, strips.high)
          + (strips.uses_threads ? ", on threads" : ""));
    loop_body (strips.body);
  }

  void operator() (const lanes_step &strips)
  {
    m_names[strips.lane] = next_counter ();
    line ("for " + m_names[strips.lane] + range (strips.low, strips.high) + ", "
          + std::to_string (strips.shapes.front ().vectors * strips.width)
          + " side by side");
    loop_body (strips.body);
  }

  /* Buffers are no part of the order.  */
  void operator() (const reserve_step &) {}
  void operator() (const new_panel_step &) {}

  void operator() (const register_tile_step &tile)
  {
    m_coordinates.clear ();
    for (auto [coordinate, counter] : tile.fixed)
      m_coordinates[coordinate] = index_expr::variable (counter);
    if (tile.row)
      m_names[*tile.row] = m_strips[tile.rows.first];
    if (tile.lane)
      m_names[*tile.lane] = m_strips[tile.lanes.first];
    for (const kernel &kernel : tile.kernels)
      for (const auto &[condition, first, last] : kernel.stretches)
        line (text (kernel.what->write) + " in registers, updated"
              + range (first, last)
              + (condition.is (1) ? "" : " if " + text (condition))
              + (kernel.ragged ? ", in ragged rows" : ""));
    if (tile.rest.empty ())
      return;
    line ("for " + name_strip (tile.rest_depths) + " in the strips left over");
    loop_body (tile.rest);
  }

  void operator() (const contraction_step &step)
  {
    const contraction_tile &tile = *step.tile;
    m_coordinates.clear ();
    for (auto [coordinate, counter] : tile.fixed)
      m_coordinates[coordinate] = index_expr::variable (counter);
    const unsigned indent = m_indent, loops = m_loops;
    auto enter = [&] (const axis &one, const std::string &part) {
      m_names[one.coordinate] = next_counter ();
      line ("for " + next_counter () + range (one.low, one.high) + part);
      m_loops++;
      m_indent += 2;
    };
    for (const axis &row : tile.rows)
      enter (row, ", in rows");
    enter (tile.lane, ", in lanes");
    for (const axis &term : tile.terms)
      enter (term, "");
    line (text (tile.update->write) + " in registers, updated");
    m_indent = indent;
    m_loops = loops;
  }

  void operator() (const requirement_step &required)
  {
    if (!required.condition.is (1))
      line ("require " + text (required.condition));
    if (!required.tests.empty ())
      line ("require that a guard always holds");
  }

  std::string result;

private:
  std::string text (const index_expr &e, int least_precedence = 0);
  std::string text (const cell &place);
  std::string next_counter () const;

  std::string range (const index_expr &low, const index_expr &high)
  {
    return " from " + text (low) + " to " + text (high);
  }

  std::string name_strip (span strip)
  {
    std::string name = m_strips[strip.first] = next_counter ();
    m_names[strip.first] = name + ".first";
    m_names[strip.last] = name + ".last";
    return name;
  }

  void loop_body (const code &steps)
  {
    m_loops++;
    block (steps);
    m_loops--;
  }

  void line (const std::string &words)
  {
    result += std::string (m_indent, ' ') + words + "\n";
  }

  const scop &m_model;
  std::map<symbol, std::string> m_names;
  /* By the symbol of a strip's first end.  */
  std::map<symbol, std::string> m_strips;
  /* Those of the assignment in hand.  */
  std::map<symbol, index_expr> m_coordinates;
  unsigned m_indent = 0, m_loops = 0;
};

/* Counters are named by depth, so that the text does not depend on how many
   symbols were used up by tactics that gave up.  */
std::string
printer::next_counter () const
{
  return "i" + std::to_string (m_loops + 1);
}

std::string
printer::text (const index_expr &e, int least_precedence)
{
  if (e.code == op::constant)
    return std::to_string (e.value);
  if (e.code == op::variable)
    return m_coordinates.count (e.value)
               ? text (m_coordinates[e.value], least_precedence)
               : m_names[e.value];

  auto [sign, precedence] = notation_of (e.code);
  index_expr right = e.operands[1];
  if (precedence == 0)
    return std::string (sign) + " (" + text (e.operands[0]) + ", "
           + text (right) + ")";
  if (e.code == op::add && right.code == op::constant && right.value < 0)
    sign = "-", right.value = -right.value;
  std::string words = text (e.operands[0], precedence + (e.code == op::select))
                      + " " + sign + " " + text (right, precedence + 1);
  if (e.code == op::select)
    words += " : " + text (e.operands[2]);
  return precedence < least_precedence ? "(" + words + ")" : words;
}

std::string
printer::text (const cell &place)
{
  const array &whole = m_model.arrays[place.array];
  std::string words = whole.name.empty () ? whole.id.str () : whole.name;
  if (place.where == cell::place::scratch)
    return words + "[tile]";
  for (const index_expr &subscript : place.subscripts)
    words += "[" + text (subscript) + "]";
  return words;
}

} // namespace

std::string
describe (const scop &model, const code &steps)
{
  printer out (model);
  out.block (steps);
  return out.result;
}

} // namespace peepx::loops
