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

#include <set>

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

/* Whether node N holds unless a value that is USED equals a constant, as dense
   data seldom does.  */
bool
excludes_a_value (const poly_stmt &stmt, unsigned n,
                  const std::vector<bool> &is_used)
{
  const node &test = stmt.nodes[n];
  if (test.code == opcode::bit_and && test.type->kind == type_kind::boolean)
    return excludes_a_value (stmt, test.operands[0], is_used)
           && excludes_a_value (stmt, test.operands[1], is_used);
  return test.code == opcode::ne
         && stmt.nodes[test.operands[1]].kind == node_kind::constant
         && is_used[test.operands[0]];
}

/* Whether node TEST of STMT can be computed ahead of STMTS.  */
bool
is_known_early (const group &stmts, const poly_stmt &stmt, unsigned test)
{
  const std::vector<bool> is_needed = needed_for (stmt, test);
  auto may_change = [&] (const reference &read) {
    return !read.is_in_memory ()
           || std::any_of (stmts.begin (), stmts.end (),
                           [&] (const poly_stmt &other) {
                             return other.write ().target == read.target;
                           });
  };
  for (unsigned n = 0; n <= test; n++)
    if (const node &one = stmt.nodes[n];
        is_needed[n]
        && (one.kind == node_kind::call
            || (one.kind == node_kind::read
                && may_change (stmt.reads[one.index]))))
      return false;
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

/* Loops whose one assignment has node TEST of STMT as its value, once for each
   value that it can have, and along memory if that is possible.  */
code
scan_test (const poly_stmt &stmt, unsigned test, const ast_context &where)
{
  poly_stmt alone = reduced_to (stmt, test);
  std::vector<unsigned> order;
  for (unsigned d = 0; d < stmt.depth (); d++)
    {
      order.push_back (d);
      if (!stmt.nodes_moving_with (d)[test])
        alone.domain = isl_set_fix_si (
            isl_set_eliminate (alone.domain.release (), isl_dim_set, d, 1),
            isl_dim_set, d, 0);
    }
  std::stable_partition (order.begin (), order.end (), [&] (unsigned d) {
    return alone.reads.empty () || alone.reads.front ().jumps_along (d);
  });
  return scan_band ({ { alone }, {} }, order, where);
}

bool
sets_errno (const poly_stmt &stmt)
{
  return std::any_of (stmt.nodes.begin (), stmt.nodes.end (),
                      [] (const node &one) { return one.sets_errno; });
}

/* A test for zeros that is enough for the guard of STMT to hold, and that a
   whole loop shares.  Of `a != 0 || b != 0' that is the first half.  STMT must
   be a sum, which could have register tiles without its guard.  */
std::optional<unsigned>
test_for_zeros (const group &stmts, const poly_stmt &stmt)
{
  if (!stmt.guard || reduction_dimensions (stmt, stmt.depth ()).empty ()
      || sets_errno (stmt))
    return std::nullopt;
  unsigned test = *stmt.guard, moving = 0;
  while (stmt.nodes[test].code == opcode::bit_ior)
    test = stmt.nodes[test].operands.front ();
  for (unsigned d = 0; d < stmt.depth (); d++)
    moving += stmt.nodes_moving_with (d)[test];
  if (moving == 0 || moving == stmt.depth ()
      || !excludes_a_value (stmt, test, needed_for (stmt, stmt.value))
      || !is_known_early (stmts, stmt, test))
    return std::nullopt;
  return test;
}

/* Drops the stores to scalars that only a guard has read.  */
void
drop_unread_scalars (group &stmts)
{
  std::set<const array *> read;
  for (const poly_stmt &stmt : stmts)
    for (const reference &place : stmt.reads)
      read.insert (place.target);
  auto is_idle = [&] (const poly_stmt &stmt) {
    return !stmt.write ().is_in_memory () && !read.count (stmt.write ().target)
           && !sets_errno (stmt);
  };
  stmts.erase (std::remove_if (stmts.begin (), stmts.end (), is_idle),
               stmts.end ());
}

} // namespace

code
assume_guards (group &stmts, const ast_context &where)
{
  code requirements;
  for (poly_stmt &stmt : stmts)
    if (const std::optional<unsigned> test = test_for_zeros (stmts, stmt))
      {
        requirements.push_back ({ requirement_step{
            index_expr::constant (1), scan_test (stmt, *test, where) } });
        stmt = reduced_to (stmt, stmt.value);
      }
  if (!requirements.empty ())
    drop_unread_scalars (stmts);
  return requirements;
}

} // namespace peepx::loops
