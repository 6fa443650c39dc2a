/* Takes out a test that only skips work where a factor is zero.

     for (i...) for (k...)                 require a[i][k] != 0 for all i, k
       if (a[i][k] != 0)                   for (i...) for (k...)
         for (j...)                          for (j...)
           c[i][j] += a[i][k] * b[k][j];       c[i][j] += a[i][k] * b[k][j];

   The skipped updates cannot simply be made too: they would read cells that the
   source does not, and 0 * inf is no zero.  So the new loops run only if the
   guard holds everywhere.  That is cheap to find out, since one test serves a
   whole loop, and sparse data fails at once and runs the source.  */

#include "loops/schedule/prepare/prepare.h"

#include "loops/schedule/ast/scan.h"

namespace peepx::loops
{
namespace
{

/* For each node of STMT, whether node LAST is computed from it.  */
std::vector<bool>
needed_for (const poly_stmt &stmt, unsigned last)
{
  std::vector<bool> is_needed (stmt.nodes.size ());
  is_needed[last] = true;
  for (unsigned n = last + 1; n-- > 0;)
    for (unsigned operand : stmt.nodes[n].operands)
      is_needed[operand] = is_needed[operand] || is_needed[n];
  return is_needed;
}

/* Whether node N holds unless some of the values that are USED equal a
   constant, as dense data seldom does.  It is NEGATED if its opposite counts.
 */
bool
excludes_a_value (const poly_stmt &stmt, unsigned n,
                  const std::vector<bool> &is_used, bool is_negated)
{
  const node &test = stmt.nodes[n];
  auto holds_for = [&] (unsigned operand) {
    return excludes_a_value (stmt, operand, is_used,
                             is_negated != (test.code == opcode::bit_not));
  };
  if (test.type->kind != type_kind::boolean)
    return false;
  if (test.code == opcode::bit_ior || test.code == opcode::bit_and
      || test.code == opcode::bit_not)
    return std::all_of (test.operands.begin (), test.operands.end (),
                        holds_for);
  return test.code == (is_negated ? opcode::eq : opcode::ne)
         && stmt.nodes[test.operands[1]].kind == node_kind::constant
         && is_used[test.operands[0]];
}

/* Whether the nodes up to the guard of STMT can be computed ahead of STMTS.  */
bool
has_early_guard (const group &stmts, const poly_stmt &stmt)
{
  const std::vector<bool> is_needed = needed_for (stmt, *stmt.guard);
  for (unsigned n = 0; n <= *stmt.guard; n++)
    {
      const node &one = stmt.nodes[n];
      if (!is_needed[n])
        continue;
      if (one.kind == node_kind::call)
        return false;
      if (one.kind == node_kind::read
          && (!stmt.reads[one.index].is_in_memory ()
              || std::any_of (stmts.begin (), stmts.end (),
                              [&] (const poly_stmt &other) {
                                return other.write ().target
                                       == stmt.reads[one.index].target;
                              })))
        return false;
    }
  return true;
}

/* STMT without the nodes that node LAST is not computed from, nor their reads.
   LAST becomes its value.  */
poly_stmt
reduced_to (poly_stmt stmt, unsigned last)
{
  const std::vector<bool> is_needed = needed_for (stmt, last);
  const std::vector<node> nodes = std::exchange (stmt.nodes, {});
  const std::vector<reference> reads = std::exchange (stmt.reads, {});
  std::vector<unsigned> moved (nodes.size ());
  for (unsigned n = 0; n <= last; n++)
    if (is_needed[n])
      {
        moved[n] = stmt.nodes.size ();
        node &copy = stmt.nodes.emplace_back (nodes[n]);
        for (unsigned &operand : copy.operands)
          operand = moved[operand];
        if (copy.kind == node_kind::read)
          {
            stmt.reads.push_back (reads[copy.index]);
            copy.index = stmt.reads.size () - 1;
          }
      }
  stmt.value = moved[last];
  stmt.guard.reset ();
  stmt.writes = std::exchange (stmt.may_writes, {});
  return stmt;
}

/* Loops whose one assignment has the guard of STMT as its value, once for each
   value that it can have, and along memory if that is possible.  */
code
scan_guard (const poly_stmt &stmt, const ast_context &where)
{
  poly_stmt test = reduced_to (stmt, *stmt.guard);
  std::vector<unsigned> order;
  for (unsigned d = 0; d < stmt.depth (); d++)
    {
      order.push_back (d);
      if (!stmt.guard_moves_with (d))
        test.domain = isl_set_fix_si (
            isl_set_eliminate (test.domain.release (), isl_dim_set, d, 1),
            isl_dim_set, d, 0);
    }
  std::stable_partition (order.begin (), order.end (), [&] (unsigned d) {
    return test.reads.empty () || test.reads.front ().jumps_along (d);
  });
  return scan_band ({ { test }, {} }, order, where);
}

/* Whether the guard of STMT is shared by a loop and is tested often, around a
   sum that could have register tiles without it.  */
bool
skips_zeros (const poly_stmt &stmt)
{
  unsigned moving = 0;
  for (unsigned d = 0; d < stmt.depth (); d++)
    moving += stmt.guard_moves_with (d);
  return moving > 0 && moving < stmt.depth ()
         && !reduction_dimensions (stmt, stmt.depth ()).empty ()
         && excludes_a_value (stmt, *stmt.guard, needed_for (stmt, stmt.value),
                              false);
}

} // namespace

code
assume_guards (group &stmts, const ast_context &where)
{
  code requirements;
  for (poly_stmt &stmt : stmts)
    if (stmt.guard && skips_zeros (stmt) && has_early_guard (stmts, stmt))
      {
        requirements.push_back ({ requirement_step{
            index_expr::constant (1), scan_guard (stmt, where) } });
        stmt = reduced_to (stmt, stmt.value);
      }
  return requirements;
}

} // namespace peepx::loops
