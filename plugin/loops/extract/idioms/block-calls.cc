/* Makes the loops that stand in for memset, memcpy and memmove (see
   canonicalize/block-calls.cc) mean what the calls do.  They do so if

     - the block is a whole number of the rows that were guessed for it;
     - it is aligned for its cells, which a call does not ask; and
     - for memmove, the source and the target are different arrays, which
       the check will therefore find apart.  */

#include "loops/extract/idioms/idioms.h"

namespace peepx::loops::modelling
{

namespace
{

class block_calls : public source_idiom
{
public:
  explicit block_calls (const idiom_environment &around)
      : source_idiom (around), m_stores (around.form.block_stores)
  {
  }
  bool confirm (const std::vector<array_use> &uses) override;

private:
  bool assume_set (tree flag, gimple *user);

  /* Those of the whole function.  */
  const std::vector<block_store> &m_stores;
};

/* Assumes that the boolean FLAG, which must not vary, is set if USER runs.  */
bool
block_calls::assume_set (tree flag, gimple *user)
{
  if (TREE_CODE (flag) != SSA_NAME || !m_graph.contains (gimple_bb (user)))
    {
      refuse (cause::call, user);
      return false;
    }
  const auto value = m_evolver.evolve_invariant (flag);
  const auto clear = value ? m_symbols.where ({ value->value, EQ_EXPR }, user)
                           : std::nullopt;
  if (clear)
    m_assumptions.exclude (isl_set_intersect (
        clear->copy (), m_domains.runs (gimple_bb (user)).domain.copy ()));
  return clear.has_value ();
}

bool
block_calls::confirm (const std::vector<array_use> &uses)
{
  auto use_by = [&uses] (const gassign *stmt) {
    return *std::find_if (
        uses.begin (), uses.end (),
        [stmt] (const array_use &use) { return use.statement == stmt; });
  };
  for (const auto &[store, load, is_move, is_whole, start] : m_stores)
    {
      if (!m_graph.contains (gimple_bb (store)))
        continue;
      if (is_whole && !assume_set (is_whole, start))
        return false;
      const array_use to = use_by (store), from = load ? use_by (load) : to;
      if (is_move && from.array == to.array)
        {
          refuse (cause::call, store);
          return false;
        }
      for (footprint &each : m_facts.footprints)
        for (const array_use &use : { to, from })
          if (each.array == use.array)
            each.alignment = use.alignment;
    }
  return true;
}

} // namespace

std::unique_ptr<idiom>
make_block_calls (const idiom_environment &around)
{
  return std::make_unique<block_calls> (around);
}

} // namespace peepx::loops::modelling
