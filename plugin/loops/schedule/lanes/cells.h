/* What the subscripts of scheduled code show of its cells, without isl.

     for (k = i + 1; k < n; k++)           x[i] is never x[k], so it can stay
       x[i] -= u[k] * x[k];                in a register while the loop runs

   Each answer errs on the side of caution.  The cells must be located.  */

#pragma once

#include "loops/schedule/code.h"

#include <functional>

namespace peepx::loops
{

/* The most lanes that are transposed as a block.  A wider one has more rows
   than there are registers.  */
constexpr unsigned widest_block = 16;

/* E with VALUE in the place of NAME.  */
index_expr replaced (const index_expr &e, symbol name, const index_expr &value);
/* The value of E, if it is the same for all values of the symbols.  */
std::optional<std::int64_t> constant_value (const index_expr &e);

/* The factor of NAME in E, unless a division or the like hides it.  */
std::optional<std::int64_t> factor_of (symbol name, const index_expr &e);

/* Parts of the assignment of RUN, in terms of the symbols around RUN.  */
index_expr located (index_expr e, const run_step &run);
cell located (const cell &place, const run_step &run);
/* The located cells of RUN: its store, and then its reads.  */
std::vector<cell> cells_of (const run_step &run);

bool moves_with (const cell &place, symbol name);
/* How many elements further on PLACE lies for each step of NAME, if known.  */
std::optional<std::int64_t> step_along (const scop &model, const cell &place,
                                        symbol name);

bool is_same_cell (const cell &a, const cell &b);
/* Whether A and B differ for all values of the symbols.  */
bool are_apart (const cell &a, const cell &b);
/* Whether OTHER differs from FIXED in every iteration of LOOP.  */
bool stay_apart (const cell &fixed, const cell &other, const loop_step &loop);

/* Visits the assignments of STEPS, which holds only loops and branches.  */
void each_run (const code &steps,
               const std::function<void (const run_step &)> &visit);
/* Visits the loops of such STEPS that hold no other.  */
void each_inner_loop (const code &steps,
                      const std::function<void (const loop_step &)> &visit);
bool has_loop (const code &steps);

} // namespace peepx::loops
