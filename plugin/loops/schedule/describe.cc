/* Prints scheduled code.  */

#include "loops/schedule/code.h"

namespace peepx::loops
{
namespace
{

std::string
text (symbol name)
{
  return (name < coordinate_symbols ? "x" : "%") + std::to_string (name);
}

std::string
text (span strip)
{
  return text (strip.first) + ".." + text (strip.last);
}

std::string
text (const index_expr &e)
{
  static const char *const signs[]
      = { "",  "",  "+",  "-",  "*",  "min", "max", "//",
          "/", "%", "==", "<=", "&&", "||",  "?" };
  if (e.code == index_expr::op::constant)
    return std::to_string (e.value);
  if (e.code == index_expr::op::variable)
    return text (symbol (e.value));
  std::string result = "(" + text (e.operands[0]) + " " + signs[int (e.code)]
                       + " " + text (e.operands[1]);
  if (e.operands.size () > 2)
    result += " : " + text (e.operands[2]);
  return result + ")";
}

std::string
text (const cell &place)
{
  std::string result = place.where == cell::place::memory ? "A" : "T";
  result += std::to_string (place.array);
  for (const index_expr &subscript : place.subscripts)
    result += "[" + text (subscript) + "]";
  return result;
}

class printer
{
public:
  void block (const code &steps)
  {
    m_indent += 2;
    for (const step &one : steps)
      std::visit (*this, one.action);
    m_indent -= 2;
  }

  void operator() (const run_step &run)
  {
    std::string place = text (run.what->write) + " at";
    for (const index_expr &coordinate : run.coordinates)
      place += " " + text (coordinate);
    line (place);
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
    line ("for " + text (loop.counter) + " from " + text (loop.low) + " to "
          + text (loop.high) + " by " + std::to_string (loop.stride)
          + (loop.kind == loop_kind::independent ? ", independent" : "")
          + (loop.uses_threads ? ", on threads" : ""));
    block (loop.body);
  }

  void operator() (const strips_step &strips)
  {
    line ("for " + text (strips.strip) + " from " + text (strips.low) + " to "
          + text (strips.high) + " in strips of " + std::to_string (strips.size)
          + (strips.uses_threads ? ", on threads" : ""));
    block (strips.body);
  }

  void operator() (const reserve_step &reserve)
  {
    line ("T" + std::to_string (reserve.array) + " at byte "
          + std::to_string (reserve.offset) + " of scratch");
  }

  void operator() (const new_panel_step &) { line ("new panel"); }

  void operator() (const register_tile_step &tile)
  {
    for (const kernel &kernel : tile.kernels)
      for (const kernel::stretch &stretch : kernel.stretches)
        line (text (kernel.what->write) + " in registers, " + text (tile.depth)
              + " from " + text (stretch.first) + " to " + text (stretch.last)
              + " if " + text (stretch.condition));
    if (!tile.rest.empty ())
      line ("other depths " + text (tile.rest_depths));
    block (tile.rest);
  }

  std::string result;

private:
  void line (const std::string &words)
  {
    result += std::string (m_indent, ' ') + words + "\n";
  }

  unsigned m_indent = 0;
};

} // namespace

std::string
describe (const code &steps)
{
  printer out;
  out.block (steps);
  return out.result;
}

} // namespace peepx::loops
