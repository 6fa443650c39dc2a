/* Scalar expansion over a tile.

     for (i...)                        for each tile I, J
       for (j...) {                      for (i in I) for (j in J) t[i][j] = 0;
         t = 0;                          for (i in I) for (j in J) for (k...)
         for (k...) t += f (i, j, k);      t[i][j] += f (i, j, k);
         c[i][j] += t;                   for (i in I) for (j in J)
       }                                   c[i][j] += t[i][j];

   One scalar ties the three statements to one order.  With a cell for each
   point they fall into three nests, which are scheduled like any others.  The
   tile keeps the memory for `t' bounded whatever the sizes.  */

#include "loops/schedule/registers/kernel.h"
#include "loops/schedule/tactics/tactic.h"

#include <map>

namespace peepx::loops
{
namespace
{

/* A cache line, and the widest vector.  */
constexpr unsigned slot_alignment = 64;

struct unexpanded
{
  const array *temporary;
  /* How many outer loops it has a cell for.  */
  unsigned rank;
};

/* Each temporary of STMTS that is still one scalar, once.  */
std::vector<unexpanded>
find_unexpanded (const group &stmts)
{
  std::vector<unexpanded> found;
  for (const poly_stmt &stmt : stmts)
    if (stmt.write ().is_unexpanded ()
        && std::none_of (found.begin (), found.end (),
                         [&] (const unexpanded &c) {
                           return c.temporary == stmt.write ().target;
                         }))
      {
        unsigned rank = stmt.depth ();
        while (rank > 0 && !stmt.write ().moves_with (rank - 1))
          rank--;
        found.push_back ({ stmt.write ().target, rank });
      }
  return found;
}

/* The tile's size along each of the first RANK dimensions, for at most CELLS
   points; and the dimension along which they should be adjacent.  */
std::pair<std::vector<std::int64_t>, unsigned>
choose_tile (const environment &env, const poly_stmt &main, unsigned rank,
             std::int64_t cells)
{
  std::vector<std::int64_t> sizes (rank, 1);
  std::optional<tile_design> design
      = design_tile (env, form_for_kernel (main).body);
  /* If the sum will get register tiles, make this one tile wide and as tall
     as it can be: each packed panel then serves the most rows.  */
  if (design && design->parts.packs () && *design->parts.lane < rank
      && *design->parts.row < rank)
    {
      const roles &parts = design->parts;
      const tile_shape &shape = design->shape;
      sizes[*parts.lane] = std::min<std::int64_t> (shape.lanes (), cells);
      std::int64_t rows = cells / sizes[*parts.lane];
      sizes[*parts.row] = rows > shape.rows ? rows - rows % shape.rows : rows;
      return { sizes, *parts.lane };
    }
  /* Plain loops want their cells in the first cache.  */
  cells = std::min<std::int64_t> (cells, 1024);
  auto jumps = [&] (unsigned d) {
    auto places = main.references ();
    return std::count_if (places.begin (), places.end (), [&] (auto *place) {
      return place->is_in_memory () && place->jumps_along (d);
    });
  };
  unsigned inner = rank - 1;
  for (unsigned d = rank - 1; d-- > 0;)
    if (jumps (d) < jumps (inner))
      inner = d;
  /* Where no loop walks all arrays in order, a square tile serves best.  */
  if (rank > 1 && jumps (inner) > 0 && cells >= 256)
    sizes[inner == rank - 1 ? rank - 2 : rank - 1] = 16;
  sizes[inner] = cells / *std::max_element (sizes.begin (), sizes.end ());
  if (sizes[inner] > 16)
    sizes[inner] -= sizes[inner] % 16;
  return { sizes, inner };
}

/* Adds the loops over tiles of SIZES, in which dimension INNER is adjacent.  */
class expander
{
public:
  expander (const dependence_graph &source, const ast_context &where,
            std::vector<std::int64_t> sizes, unsigned inner)
      : m_nest (source, where), m_sizes (std::move (sizes)), m_inner (inner)
  {
    for (unsigned d = 0; d < m_sizes.size (); d++)
      if (m_sizes[d] == 1)
        m_origins[d] = m_nest.add_loop (d);
    for (unsigned d = 0; d < m_sizes.size (); d++)
      if (m_sizes[d] > 1)
        m_origins[d]
            = m_nest.add_strips (d, m_sizes[d], d == inner ? 0 : grain (d))
                  .first;
  }

  void expand (const unexpanded &one, const scop &scop);
  candidates finish ();

private:
  /* Strips of rows are evened out to whole register tiles.  */
  std::int64_t grain (unsigned d) const { return m_sizes[d] % 6 ? 1 : 6; }

  nest m_nest;
  std::vector<std::int64_t> m_sizes;
  unsigned m_inner;
  /* By dimension: the first value in the tile.  */
  std::map<unsigned, symbol> m_origins;
};

/* Lays out ONE in scratch, from the origin of the tile.  */
void
expander::expand (const unexpanded &one, const scop &scop)
{
  std::vector<std::int64_t> pitches (one.rank);
  std::int64_t cells = 1;
  if (m_inner < one.rank)
    pitches[m_inner] = std::exchange (cells, m_sizes[m_inner]);
  for (unsigned d = one.rank; d-- > 0;)
    if (d != m_inner)
      pitches[d] = std::exchange (cells, cells * m_sizes[d]);

  auto place = [&] (const poly_stmt &stmt, reference &cell) {
    if (cell.target != one.temporary)
      return;
    cell.slot
        = isl_aff_zero_on_domain_space (isl_set_get_space (stmt.domain.get ()));
    for (unsigned d = 0; d < one.rank; d++)
      {
        isl_aff *offset = isl_aff_sub (
            stmt.coordinate (d).release (),
            m_nest.where.symbols->value_on (stmt.domain, m_origins[d])
                .release ());
        isl_ctx *ctx = scop.isl->get ();
        cell.slot = isl_aff_add (
            cell.slot.release (),
            isl_aff_scale_val (offset, isl_val_int_from_si (ctx, pitches[d])));
      }
  };
  for (poly_stmt &stmt : m_nest.inside.stmts)
    {
      /* Gives the domain every origin as a parameter, as sums need.  */
      for (const auto &[d, origin] : m_origins)
        stmt.domain = isl_set_align_params (
            stmt.domain.release (),
            isl_aff_get_domain_space (
                m_nest.where.symbols->value (origin).get ()));
      for (reference *cell : stmt.references ())
        place (stmt, *cell);
    }
  unsigned &used = m_nest.where.scratch_bytes;
  m_nest.add_step (
      { reserve_step{ unsigned (one.temporary - scop.arrays.data ()), used } });
  used += next_multiple (cells * one.temporary->element->bytes, slot_alignment);
}

candidates
expander::finish ()
{
  group stmts = m_nest.inside.stmts;
  for (unsigned d = m_sizes.size (); d-- > 0;)
    if (m_sizes[d] == 1)
      for (poly_stmt &stmt : stmts)
        stmt.fix (d, m_nest.where.symbols->value (m_origins[d]));
  ast_context inside = m_nest.where;
  /* All threads of an inner loop would share this one scratch area.  */
  inside.wants_threads = false;
  auto result = schedule_group (find_dependences (stmts), inside);
  if (!result)
    return {};
  result->scratch_bytes
      = std::max (result->scratch_bytes, inside.scratch_bytes);
  result->note ("scalar expansion");
  return { m_nest.around (std::move (*result)) };
}

} // namespace

candidates
expand_temporaries (problem &given)
{
  const dependence_graph &source = given.source;
  const ast_context &where = given.where;
  std::vector<unexpanded> all = find_unexpanded (source.stmts);
  /* Those of inner loops are dealt with inside the tile.  */
  unsigned shared = common_loops (source.stmts);
  all.erase (std::remove_if (
                 all.begin (), all.end (),
                 [&] (const unexpanded &one) { return one.rank > shared; }),
             all.end ());
  if (all.empty ())
    return {};
  unsigned rank = 0;
  std::int64_t bytes = 0;
  for (const unexpanded &one : all)
    {
      rank = std::max (rank, one.rank);
      bytes += one.temporary->element->bytes;
    }
  std::int64_t room = std::int64_t (where.env->scratch_budget ())
                      - where.scratch_bytes
                      - slot_alignment * (all.size () - 1);
  /* A smaller tile would not fill a vector.  */
  if (rank == 0)
    return {};
  if (room < 16 * bytes)
    return given.decline ("there is no buffer for it");
  /* Only a permutable band may be cut into tiles.  */
  for (unsigned d = 0; d < rank; d++)
    if (!source.is_forward (d))
      return given.decline ("dependences forbid tiles");

  auto [sizes, inner]
      = choose_tile (*where.env, dominant (source.stmts), rank, room / bytes);
  expander expander (source, where, sizes, inner);
  for (const unexpanded &one : all)
    expander.expand (one, where.symbols->model ());
  return expander.finish ();
}

} // namespace peepx::loops
