#include "loops/schedule/lanes/unroll.h"

#include "loops/schedule/lanes/cells.h"

namespace peepx::loops
{
namespace
{

constexpr std::int64_t most_trips = 8;
/* In one unrolled loop.  */
constexpr std::size_t most_nodes = 400;

/* Puts VALUE in the place of NAME throughout STEPS.  */
void
replace_in (code &steps, symbol name, const index_expr &value)
{
  for (step &one : steps)
    if (auto *run = std::get_if<run_step> (&one.action))
      for (index_expr &coordinate : run->coordinates)
        coordinate = replaced (coordinate, name, value);
    else if (auto *branch = std::get_if<branch_step> (&one.action))
      {
        branch->condition = replaced (branch->condition, name, value);
        replace_in (branch->then, name, value);
        replace_in (branch->otherwise, name, value);
      }
    else
      {
        loop_step &loop = std::get<loop_step> (one.action);
        loop.low = replaced (loop.low, name, value);
        loop.high = replaced (loop.high, name, value);
        replace_in (loop.body, name, value);
      }
}

code unrolled (code steps);

/* The iterations of LOOP in a row, if they are few and hold no loop.  */
std::optional<code>
iterations_of (const loop_step &loop)
{
  const auto reach = constant_value (loop.high - loop.low);
  if (!reach || *reach >= most_trips * loop.stride)
    return std::nullopt;
  code all;
  for (std::int64_t at = 0; at <= *reach; at += loop.stride)
    {
      code one = loop.body;
      replace_in (one, loop.counter, loop.low + index_expr::constant (at));
      append (all, unrolled (std::move (one)));
      std::size_t nodes = 0;
      each_run (
          all, [&] (const run_step &run) { nodes += run.what->nodes.size (); });
      if (nodes > most_nodes || has_loop (all))
        return std::nullopt;
    }
  return all;
}

code
unrolled (code steps)
{
  code result;
  for (step &one : steps)
    {
      if (auto *branch = std::get_if<branch_step> (&one.action))
        {
          branch->then = unrolled (std::move (branch->then));
          branch->otherwise = unrolled (std::move (branch->otherwise));
        }
      else if (auto *loop = std::get_if<loop_step> (&one.action))
        {
          if (auto flat = iterations_of (*loop))
            {
              append (result, std::move (*flat));
              continue;
            }
          loop->body = unrolled (std::move (loop->body));
        }
      result.push_back (std::move (one));
    }
  return result;
}

/* How many cells of array NUMBER the PARTS touch, if all are known.  */
std::optional<unsigned>
constant_cells (unsigned number, std::initializer_list<const code *> parts)
{
  std::vector<cell> seen;
  bool are_known = true;
  for (const code *part : parts)
    each_run (*part, [&] (const run_step &run) {
      for (const cell &place : cells_of (run))
        if (place.array == number
            && std::none_of (seen.begin (), seen.end (), [&] (const cell &c) {
                 return is_same_cell (c, place);
               }))
          {
            for (const index_expr &subscript : place.subscripts)
              are_known &= constant_value (subscript).has_value ();
            seen.push_back (place);
          }
    });
  return are_known ? std::optional<unsigned> (seen.size ()) : std::nullopt;
}

} // namespace

void
keep_in_variables (lanes_step &strips, unsigned most_cells)
{
  strips.body = unrolled (std::move (strips.body));
  for (unsigned a = 0; a < strips.homes.size (); a++)
    if (lane_home &home = strips.homes[a]; home.is_private)
      {
        code in = unrolled (home.copy_in), out = unrolled (home.copy_out);
        const auto cells = constant_cells (a, { &strips.body, &in, &out });
        if (!cells || *cells > most_cells)
          continue;
        most_cells -= *cells;
        home.where = lane_home::place::variables;
        home.copy_in = std::move (in);
        home.copy_out = std::move (out);
      }
}

} // namespace peepx::loops
