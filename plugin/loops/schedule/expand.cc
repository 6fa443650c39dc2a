/* Scalar expansion over a tile.

     for (i...)                        for each tile I, J
       for (j...) {                      for (i in I) for (j in J) t[i][j] = 0;
         t = 0;                          for (i in I) for (j in J) for (k...)
         for (k...) t += f (i, j, k);      t[i][j] += f (i, j, k);
         c[i][j] += t;                   for (i in I) for (j in J)
       }                                   c[i][j] += t[i][j];

   The three nests are then scheduled like any others.  */

#include "loops/schedule/kernel.h"
#include "loops/schedule/machine.h"
#include "loops/schedule/tactics.h"

namespace peepx::loops
{
namespace
{

constexpr unsigned slot_alignment = 64;

struct cramped
{
  const array *temporary;
  /* How many outer loops it has a cell for.  */
  unsigned rank;
};

std::vector<cramped>
find_cramped (const group &tasks)
{
  std::vector<cramped> found;
  for (const task &task : tasks)
    if (task.write.lacks_room ()
        && std::none_of (found.begin (), found.end (), [&] (const cramped &c) {
             return c.temporary == task.write.target;
           }))
      {
        unsigned rank = task.depth ();
        while (rank > 0 && !task.write.moves_with (rank - 1))
          rank--;
        found.push_back ({ task.write.target, rank });
      }
  return found;
}

/* The tile's size along each of the first RANK dimensions, for at most CELLS
   points; and the dimension along which they should be adjacent.  */
std::pair<std::vector<std::int64_t>, unsigned>
choose_tile (const task &main, unsigned rank, std::int64_t cells)
{
  std::vector<std::int64_t> sizes (rank, 1);
  std::optional<tile_design> design = design_tile (form_for_kernel (main).body);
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
  auto jumps = [&] (unsigned d) {
    auto places = main.references ();
    return std::count_if (places.begin (), places.end (), [&] (auto *place) {
      return place->target->kind == storage::memory && place->jumps_along (d);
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

class expander
{
public:
  expander (const graph &source, const site &where,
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

  void give_room (const cramped &one, const scop &scop);
  std::optional<outcome> finish ();

private:
  std::int64_t grain (unsigned d) const { return m_sizes[d] % 6 ? 1 : 6; }

  nest m_nest;
  std::vector<std::int64_t> m_sizes;
  unsigned m_inner;
  std::map<unsigned, symbol> m_origins;
};

void
expander::give_room (const cramped &one, const scop &scop)
{
  std::vector<std::int64_t> pitches (one.rank);
  std::int64_t cells = 1;
  if (m_inner < one.rank)
    pitches[m_inner] = std::exchange (cells, m_sizes[m_inner]);
  for (unsigned d = one.rank; d-- > 0;)
    if (d != m_inner)
      pitches[d] = std::exchange (cells, cells * m_sizes[d]);

  auto place = [&] (const task &task, reference &cell) {
    if (cell.target != one.temporary)
      return;
    cell.slot
        = isl_aff_zero_on_domain_space (isl_set_get_space (task.domain.get ()));
    for (unsigned d = 0; d < one.rank; d++)
      {
        isl_aff *offset = isl_aff_sub (
            task.coordinate (d).release (),
            m_nest.where.symbols->value_on (task.domain, m_origins[d])
                .release ());
        isl_ctx *ctx = scop.isl->get ();
        cell.slot = isl_aff_add (
            cell.slot.release (),
            isl_aff_scale_val (offset, isl_val_int_from_si (ctx, pitches[d])));
      }
  };
  for (task &task : m_nest.inside.tasks)
    {
      /* Gives the domain every origin as a parameter, as sums need.  */
      for (const auto &[d, origin] : m_origins)
        task.domain = isl_set_align_params (
            task.domain.release (),
            isl_aff_get_domain_space (
                m_nest.where.symbols->value (origin).get ()));
      place (task, task.write);
      for (reference &read : task.reads)
        place (task, read);
    }
  unsigned &used = m_nest.where.scratch_bytes;
  m_nest.add_step (
      { reserve_step{ unsigned (one.temporary - scop.arrays.data ()), used } });
  used += ROUND_UP (cells * int_size_in_bytes (one.temporary->element_type),
                    slot_alignment);
}

std::optional<outcome>
expander::finish ()
{
  group tasks = m_nest.inside.tasks;
  for (unsigned d = m_sizes.size (); d-- > 0;)
    if (m_sizes[d] == 1)
      for (task &task : tasks)
        task.fix (d, m_nest.where.symbols->value (m_origins[d]));
  site inside = m_nest.where;
  inside.wants_threads = false;
  outcome result = schedule_group (find_dependences (tasks), inside);
  if (!result.worthwhile)
    return std::nullopt;
  result.scratch_bytes = std::max (result.scratch_bytes, inside.scratch_bytes);
  result.note ("scalar expansion");
  return m_nest.around (std::move (result));
}

} // namespace

std::optional<outcome>
expand_temporaries (const graph &source, const site &where)
{
  std::vector<cramped> all = find_cramped (source.tasks);
  /* Those of inner loops are dealt with inside the tile.  */
  unsigned shared = common_loops (source.tasks);
  all.erase (
      std::remove_if (all.begin (), all.end (),
                      [&] (const cramped &one) { return one.rank > shared; }),
      all.end ());
  if (all.empty ())
    return std::nullopt;
  unsigned rank = 0;
  std::int64_t bytes = 0;
  for (const cramped &one : all)
    {
      rank = std::max (rank, one.rank);
      bytes += int_size_in_bytes (one.temporary->element_type);
    }
  std::int64_t room = std::int64_t (scratch_budget ()) - where.scratch_bytes
                      - slot_alignment * (all.size () - 1);
  if (rank == 0 || room < 16 * bytes)
    return std::nullopt;
  for (unsigned d = 0; d < rank; d++)
    if (!source.is_forward (d))
      return std::nullopt;

  auto [sizes, inner]
      = choose_tile (busiest (source.tasks), rank, room / bytes);
  expander expander (source, where, sizes, inner);
  for (const cramped &one : all)
    expander.give_room (one, where.symbols->model ());
  return expander.finish ();
}

} // namespace peepx::loops
