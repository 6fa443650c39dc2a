/* Gives arrays the homes in which the lanes of each cell lie side by side.

     for (j...) {                          copy b[J][k] to t[k][J]
       for (k...) w[k] = ...;              for (k...) w[k][J] = ...;
       for (k...) b[j][k] -= w[k] * ...;   for (k...) t[k][J] -= w[k][J] * ...;
     }                                     copy t[k][J] to b[J][k]
                                           at the end, copy w[k][last] to w[k]

   A work array such as w is private if no value flows through it from one
   iteration to the next.  The copies visit only cells that the source does.  */

#pragma once

#include "loops/schedule/ast/context.h"

namespace peepx::loops
{

/* In all of these, BODY is one iteration of STRIPS, and runs at WHERE.  */

/* Finds the copies of the homes that find_sharing has asked for.  Fails if a
   value does flow through an array that was to be private.  */
bool plan_copies (lanes_step &strips, const group &body,
                  const ast_context &where);

/* Has the private arrays of STRIPS, whose code is written, copied out.  */
void plan_last_values (lanes_step &strips);

/* Moves to buffers the arrays that gain by it.  */
void transpose_arrays (lanes_step &strips, const group &body,
                       const ast_context &where);

/* Lays out the buffers, and returns the bytes that each lane takes.  Those are
   exact if they are under most_buffer_cells.  */
index_expr lay_out_buffers (lanes_step &strips, const group &body,
                            const ast_context &where);

/* The square of this fits in an index of 32 bits.  */
constexpr std::int64_t most_buffer_cells = 1 << 14;

} // namespace peepx::loops
