#include "loops/schedule/lanes/jam.h"

#include "loops/schedule/ast/scan.h"

#include <array>

namespace peepx::loops
{
namespace
{

/* The instances of a statement that run before the jammed loop, in it, and
   after it.  */
using phases = std::array<isl::set, 3>;
constexpr unsigned before = 0, jammed = 1, after = 2;

/* One full block of the outer loop.  */
class block
{
public:
  block (const dependence_graph &source, const ast_context &where,
         unsigned factor);

  /* Finds phases that keep the dependences.  */
  bool divide ();
  std::vector<const array *> expand_temporaries ();
  /* The loop over the blocks from LOW, which end by HIGH.  */
  step loop (const index_expr &low, const index_expr &high) const;
  /* Whether the inner loop grows from one copy to the next.  */
  bool grows () const
  {
    return isl::is_subset (copy (m_inner.front (), 0).domain,
                           copy (m_inner.front (), 1).domain);
  }

private:
  poly_stmt copy (unsigned position, unsigned number) const;
  void assign_phases (unsigned late);
  bool keeps_dependences () const;
  code scan_phase (unsigned which) const;

  dependence_graph m_source;
  ast_context m_where;
  unsigned m_factor;
  symbol m_first;
  /* The positions of the statements of the inner loop.  */
  std::vector<unsigned> m_inner;
  /* The iterations of that loop that all their copies have.  */
  isl::set m_common;
  std::vector<phases> m_phases;
};

block::block (const dependence_graph &source, const ast_context &where,
              unsigned factor)
    : m_factor (factor)
{
  nest blocks (source, where);
  const span ends = blocks.add_strips (0, factor);
  m_source = blocks.inside;
  m_where = blocks.where;
  m_first = ends.first;
  const symbol_table &symbols = *where.symbols;
  const isl::set is_full = isl_pw_aff_eq_set (
      isl_pw_aff_from_aff (symbols.value (ends.last).release ()),
      isl_pw_aff_from_aff (isl_aff_add_constant_si (
          symbols.value (m_first).release (), factor - 1)));
  auto make_full = [&] (isl::set &some) {
    some = isl_set_project_out_param_id (
        isl_set_intersect_params (some.release (), is_full.copy ()),
        symbols.id (ends.last).copy ());
  };
  make_full (m_where.context);
  for (poly_stmt &stmt : m_source.stmts)
    {
      make_full (stmt.domain);
      stmt.domain = isl_set_intersect_params (stmt.domain.release (),
                                              m_where.context.copy ());
    }
  for (unsigned at = 0; at < source.stmts.size (); at++)
    if (common_loops (source.stmts[at], dominant (source.stmts)) == 2)
      m_inner.push_back (at);
}

/* Copy NUMBER of the statement at POSITION.  */
poly_stmt
block::copy (unsigned position, unsigned number) const
{
  poly_stmt result = m_source.stmts[position];
  result.fix (0, isl_aff_add_constant_si (
                     m_where.symbols->value (m_first).release (), number));
  return result;
}

/* LATE has a bit for each inner statement whose other instances go after.  */
void
block::assign_phases (unsigned late)
{
  m_phases.clear ();
  for (unsigned at = 0; at < m_source.stmts.size (); at++)
    {
      const isl::set &domain = m_source.stmts[at].domain;
      phases own;
      own.fill (isl_set_empty (isl_set_get_space (domain.get ())));
      if (at < m_inner.front () || at > m_inner.back ())
        own[at < m_inner.front () ? before : after] = domain;
      else
        {
          const isl::set common
              = isl_set_insert_dims (m_common.copy (), isl_dim_set, 0, 1);
          own[jammed] = isl_set_intersect (domain.copy (), common.copy ());
          own[late >> (at - m_inner.front ()) & 1 ? after : before]
              = isl_set_coalesce (
                  isl_set_subtract (domain.copy (), common.copy ()));
        }
      m_phases.push_back (own);
    }
}

/* Within a phase the order is the source's, except that in the jammed one the
   inner loop is outermost.  */
bool
block::keeps_dependences () const
{
  for (const dependence &edge : m_source.dependences)
    for (unsigned from = jammed; from <= after; from++)
      for (unsigned to = before; to <= jammed; to++)
        {
          const isl::set &early = m_phases[edge.from][from],
                         &late = m_phases[edge.to][to];
          if (isl_set_plain_is_empty (early.get ()) == isl_bool_true
              || isl_set_plain_is_empty (late.get ()) == isl_bool_true)
            continue;
          isl::map wrong = isl_map_intersect_range (
              isl_map_intersect_domain (edge.pairs.copy (), early.copy ()),
              late.copy ());
          if (from == to)
            wrong = isl_map_order_gt (wrong.release (), isl_dim_in, 1,
                                      isl_dim_out, 1);
          if (!isl::is_empty (wrong))
            return false;
        }
  return true;
}

bool
block::divide ()
{
  for (unsigned at : m_inner)
    for (unsigned number = 0; number < m_factor; number++)
      {
        isl::set own = copy (at, number).domain;
        m_common = m_common ? isl_set_coalesce (
                       isl_set_intersect (m_common.release (), own.release ()))
                            : own.release ();
      }
  if (isl_set_n_basic_set (m_common.get ()) != 1 || isl::is_empty (m_common)
      || m_inner.size () > 16)
    return false;
  /* Statements that pass a scalar along must stay together.  */
  const bool can_part
      = m_inner.size () == 2
        && std::none_of (m_inner.begin (), m_inner.end (), [&] (unsigned at) {
             const reference &stored = m_source.stmts[at].write ();
             return !stored.is_in_memory () && stored.moves_with (1);
           });
  for (unsigned late : { ~0U, 0U, 1U, 2U })
    if (can_part || (late != 1 && late != 2))
      if (assign_phases (late); keeps_dependences ())
        return true;
  return false;
}

std::vector<const array *>
block::expand_temporaries ()
{
  std::vector<const array *> found;
  for (const poly_stmt &stmt : m_source.stmts)
    if (const reference &stored = stmt.write ();
        !stored.is_in_memory () && stored.moves_with (0)
        && (stmt.depth () == 1 || !stored.moves_with (1))
        && !std::count (found.begin (), found.end (), stored.target))
      found.push_back (stored.target);
  for (poly_stmt &stmt : m_source.stmts)
    for (reference *place : stmt.references ())
      if (std::count (found.begin (), found.end (), place->target))
        place->slot = isl_aff_sub (
            stmt.coordinate (0).release (),
            m_where.symbols->value_on (stmt.domain, m_first).release ());
  return found;
}

code
block::scan_phase (unsigned which) const
{
  group stmts;
  if (which == jammed)
    for (unsigned number = 0; number < m_factor; number++)
      for (unsigned at : m_inner)
        {
          stmts.push_back (copy (at, number));
          stmts.back ().domain = m_common;
        }
  else
    for (unsigned at = 0; at < m_phases.size (); at++)
      if (!isl::is_empty (m_phases[at][which]))
        {
          stmts.push_back (m_source.stmts[at]);
          stmts.back ().domain = m_phases[at][which];
        }
  if (stmts.empty ())
    return {};
  return scan_in_source_order ({ stmts, {} }, m_where,
                               which == jammed ? loop_kind::hot
                                               : loop_kind::brief);
}

step
block::loop (const index_expr &low, const index_expr &high) const
{
  loop_step all;
  all.counter = m_first;
  all.low = low;
  all.high = high - index_expr::constant (m_factor - 1);
  all.stride = m_factor;
  for (unsigned which : { before, jammed, after })
    append (all.body, scan_phase (which));
  return { std::move (all) };
}

/* STMTS under one loop, which isl is not left to cut into pieces.  */
loop_step
plain_loop (group stmts, const ast_context &where)
{
  nest outer ({ stmts, {} }, where);
  const isl::aff counter = where.symbols->value (outer.add_loop (0));
  for (poly_stmt &stmt : stmts)
    stmt.fix (0, counter);
  candidate all = outer.around (
      { scan_in_source_order ({ stmts, {} }, outer.where, loop_kind::brief) });
  return std::get<loop_step> (all.steps.front ().action);
}

} // namespace

std::optional<jammed_loop>
unroll_and_jam (const group &stmts, const ast_context &where, unsigned factor)
{
  block full (find_dependences (stmts), where, factor);
  if (!full.divide ())
    return std::nullopt;
  jammed_loop result;
  result.expanded = full.expand_temporaries ();
  loop_step rest = plain_loop (stmts, where);
  result.plain = { { rest } };
  /* The iterations that fill no block are those with the least work.  */
  const index_expr one
      = index_expr::constant (1),
      low = rest.low, high = rest.high,
      odd = index_expr::binary (index_expr::op::remainder, high - low + one,
                                index_expr::constant (factor));
  if (full.grows ())
    {
      rest.high = low + odd - one;
      result.steps = { { rest }, full.loop (low + odd, high) };
    }
  else
    {
      rest.low = high - odd + one;
      result.steps = { full.loop (low, high), { rest } };
    }
  return result;
}

} // namespace peepx::loops
