/* Scheduled code: loops, branches and assignments, free of isl and of GCC's
   control flow.  The scheduler writes it and the generator reads it.  */

#pragma once

#include "loops/scop/scop.h"
#include "loops/schedule/index.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <variant>

namespace peepx::loops
{

/* The first symbols stand for the coordinates of the assignment in hand; the
   SCoP's parameters follow, then those that the schedule binds.  */
constexpr symbol coordinate_symbols = 32;

struct cell
{
  enum class place
  {
    memory,
    /* A temporary expanded over a tile; its one subscript counts elements.  */
    scratch,
    /* A temporary in a scalar variable; it has no subscript.  */
    variable
  };

  unsigned array = 0;
  place where = place::memory;
  std::vector<index_expr> subscripts;
};

/* A statement of the model, in the coordinates of the loops around it.  */
struct assignment
{
  cell write;
  std::vector<cell> reads;
  /* What nodes of the kind `iterator' index.  */
  std::vector<index_expr> counters;
  std::vector<node> nodes;
  unsigned value = 0;
  std::optional<unsigned> guard;
  /* The statement of the SCoP that it comes from.  */
  unsigned origin = 0;
};

/* What GCC's later passes should do with a generated loop.  */
enum class loop_kind
{
  plain,
  /* No iteration depends on another, so it vectorizes without checks.  */
  independent,
  /* Already in its final shape, and where the time goes.  */
  hot,
  /* Runs a few iterations at the edge of a tile: not worth any code.  */
  brief
};

struct step;
using code = std::vector<step>;

/* The symbols for the two ends of a strip, both included.  */
struct span
{
  symbol first = 0, last = 0;
};

struct run_step
{
  std::shared_ptr<const assignment> what;
  std::vector<index_expr> coordinates;
};

struct branch_step
{
  index_expr condition;
  code then, otherwise;
};

struct loop_step
{
  symbol counter = 0;
  index_expr low, high;
  std::int64_t stride = 1;
  loop_kind kind = loop_kind::plain;
  /* Its one assignment writes the next cell each time.  */
  bool has_adjacent_stores = false;
  /* Its iterations are shared out among threads when this holds.  */
  std::optional<index_expr> uses_threads;
  code body;
};

/* Rows that lie a multiple of this many bytes apart compete for a few sets of
   the first cache.  */
constexpr int crowded_pitch = 512;

/* The size of a strip if the stride of DIMENSION of ARRAY is such a multiple.
 */
struct crowded_rows
{
  unsigned array = 0, dimension = 0;
  std::int64_t size = 1;
};

/* Cuts LOW to HIGH into strips of at most SIZE, and runs BODY for each.  */
struct strips_step
{
  span strip;
  index_expr low, high;
  std::int64_t size = 1;
  /* If not 0, strips are evened out, to a multiple of this that divides
     SIZE.  */
  std::int64_t grain = 0;
  std::optional<crowded_rows> crowding;
  std::optional<index_expr> uses_threads;
  code body;
};

/* From here on the temporary ARRAY lies OFFSET bytes into the scratch area.  */
struct reserve_step
{
  unsigned array = 0;
  unsigned offset = 0;
};

constexpr unsigned most_panels = 3;

/* From here on the panel for rows holds nothing of use, nor do the first few
   FOR_LANES.  */
struct new_panel_step
{
  unsigned for_lanes = 0;
};

/* How a node of a register tile's assignment varies: a set of these bits.  */
enum variation : unsigned
{
  by_row = 1,
  by_lane = 2,
  by_depth = 4,
  /* It depends on the running value of the cell.  */
  by_sum = 8
};

/* One way to run a stretch of a register tile at full speed.  */
struct kernel
{
  /* Where CONDITION holds, the depths from FIRST to LAST hold an instance of
     the assignment for each row and lane, and nothing else.  */
  struct stretch
  {
    index_expr condition, first, last;
  };

  /* The lanes at which diagonals cut a row, as affine functions.  */
  struct row_ends
  {
    std::optional<index_expr> first, last;
  };

  std::shared_ptr<const assignment> what;
  std::vector<stretch> stretches;
  /* If set, a row may lack its other lanes even in a stretch, as on the edge of
     a triangle.  The ends are in terms of the assignment's coordinates.  */
  std::optional<row_ends> ragged;
  /* By node.  */
  std::vector<unsigned> variations;
  /* The nodes that are computed once for all rows and kept in the panel.  */
  std::vector<unsigned> packed;
  /* Those that are computed once for all lanes, and kept in a panel too.  */
  std::vector<unsigned> packed_by_row;
  /* By node: it is a read of the next cell at each depth.  */
  std::vector<bool> is_adjacent_in_depth;
  /* By node: one vector operation or load gives it for adjacent lanes.  */
  std::vector<bool> is_vector;
  /* The reads for rows that reach a new cache line at each depth.  */
  std::vector<unsigned> jumping_reads;
  bool has_adjacent_sums = false;
  /* The source stores under a condition, so cells may be read-only.  */
  bool stores_only_changes = false;
  /* The assignment is exact only where no sum ends as a NaN.  */
  bool gives_up_on_nan = false;

  bool loads_lanes_in_order () const
  {
    return std::count (is_vector.begin (), is_vector.end (), false) == 0;
  }
};

/* ROWS by VECTORS registers of WIDTH lanes each.  */
struct tile_shape
{
  unsigned rows = 1, vectors = 1, width = 1;

  unsigned lanes () const { return vectors * width; }
};

/* A block of cells that stay in registers while a reduction runs over them.
   The longest stretch of DEPTHS that a kernel can take goes to it, and what
   lies before and after goes to REST, with REST_DEPTHS bound to it.  */
struct register_tile_step
{
  tile_shape shape;
  /* Coordinates of the kernels' assignments.  */
  symbol depth = 0;
  std::optional<symbol> row, lane;
  /* Their other coordinates, and the symbols that hold them.  */
  std::vector<std::pair<symbol, symbol>> fixed;
  span rows, lanes, depths, rest_depths;
  /* What each step takes of a panel, and how many steps that holds.  */
  unsigned panel_row_bytes = 0, panel_steps = 0;
  /* If there are several panels, each serves one tile of PANEL_LANES.  */
  unsigned panels = 1;
  span panel_lanes;
  std::vector<kernel> kernels;
  code rest;
};

struct contraction_tile;

/* See contraction-tile.h.  */
struct contraction_step
{
  std::shared_ptr<const contraction_tile> tile;
};

/* The plan is right only if CONDITION, on the parameters, holds, and the value
   of each assignment that TESTS would run is true.  They store nothing.  Both
   are tested before the first step of the plan, and else the source runs.  */
struct requirement_step
{
  index_expr condition;
  code tests;
};

/* Where the cells of an array lie while a strip of lanes runs.  */
struct lane_home
{
  enum class place
  {
    unmoved,
    /* Unmoved, and all lanes update one cell, each in its turn.  */
    shared,
    /* Each cell has vector variables.  */
    variables,
    /* The same, but each lane keeps a part of one result of COMBINER.  */
    parts,
    /* The lanes of each cell lie side by side, in the space of the panels.  */
    buffer
  };

  place where = place::unmoved;
  /* In the source all lanes use the same cells, so only the last copies out. */
  bool is_private = false;
  /* The source stores under a condition, so cells may be read-only.  */
  bool stores_only_changes = false;
  opcode combiner = opcode::plus;
  /* In a buffer, the bytes that each lane has before the first cell; and by
     subscript, its least value and the cells from one value to the next.  */
  index_expr start;
  std::vector<index_expr> lows, pitches;
  /* A temporary has so many cells there, for the iterations of a jammed loop.
   */
  unsigned jammed_cells = 0;
  /* These visit the cells to fetch before the body, and to put back after.  */
  code copy_in, copy_out;
};

/* Strips of VECTORS vectors, taken while FITS holds and at least LEAST
   iterations are left.  In a strip that is not full, the vectors overlap.  */
struct strip_shape
{
  unsigned vectors = 1;
  std::int64_t least = 1;
  index_expr fits = index_expr::constant (1);
  /* If at least so many iterations are then left, one more full strip ends with
     the loop and repeats a few.  Not if this is 0.  */
  std::int64_t least_to_step_back = 0;
};

/* Runs BODY for each value of LANE from LOW to HIGH, a strip at a time and in
   lock step.  No bound or condition of BODY mentions LANE.  The iterations that
   no shape takes run REST, one by one.  */
struct lanes_step
{
  symbol lane = 0;
  index_expr low, high;
  /* A vector has WIDTH lanes, each with room for a WIDEST.  */
  unsigned width = 1;
  type_ref widest;
  std::vector<strip_shape> shapes;
  /* By array.  */
  std::vector<lane_home> homes;
  bool has_buffers = false;
  code body, rest;
};

struct step
{
  std::variant<run_step, branch_step, loop_step, strips_step, reserve_step,
               new_panel_step, register_tile_step, contraction_step,
               requirement_step, lanes_step>
      action;
};

inline void
append (code &to, code more)
{
  std::move (more.begin (), more.end (), std::back_inserter (to));
}

/* Whether the bounds, conditions and dividends of STEPS fit a signed type of
 * BITS, if no parameter exceeds MAGNITUDE in size.  */
bool cannot_overflow (const code &steps, std::int64_t magnitude, unsigned bits);

/* STEPS in the manner of C, for dumps and reports.  */
std::string describe (const scop &model, const code &steps);

} // namespace peepx::loops
