/* A quick look at a region, before isl is asked anything.

     for (y = 0; y < h; y++)          tested:  y * s + v - h
       for (v = 0; v < k; v++)        bound of v:  k
         if (y * s + v < h)           load:  in + 4 * s * y + 4 * v
           sum += in[y * s + v];

   A sketch takes no heed of wrapping, of aliases or of when a block runs, and
   it never refuses.  So it serves only to choose which models to try.  */

#pragma once

#include "loops/extract/context/graph.h"
#include "loops/extract/context/polynomial.h"

namespace peepx::loops::modelling
{

class sketch
{
public:
  /* What a symbol of the polynomials stands for.  */
  struct unknown
  {
    /* The innermost loop of the region in which it changes, if any.  */
    loop_p loop = nullptr;
    /* It counts the trips of LOOP.  */
    bool is_iterator = false;
    /* It is picked from several sums by a test, as a clamped index is.  */
    bool is_choice = false;
    /* Otherwise, the SSA names that hold it, or the object whose address it
       is.  */
    std::vector<tree> names = {};

    bool is_data () const { return loop && !is_iterator && !is_choice; }
  };

  struct access
  {
    gimple *statement;
    polynomial address;
    int64_t bytes;

    loop_p loop () const { return gimple_bb (statement)->loop_father; }
    bool is_store () const { return gimple_store_p (statement); }
  };

  struct quotient
  {
    symbol_id result;
    polynomial dividend, divisor;
  };

  explicit sketch (const region_graph &graph);

  const unknown &operator[] (symbol_id id) const { return m_unknowns[id]; }
  const std::vector<access> &accesses () const { return m_accesses; }
  const std::vector<quotient> &quotients () const { return m_quotients; }
  /* The differences that branches, minima and maxima compare with zero.  */
  const std::vector<polynomial> &tests () const { return m_tests; }
  /* The same for the exit test of each loop, by its iterator.  */
  const std::map<symbol_id, polynomial> &exits () const { return m_exits; }

  /* What each iterator in VALUE is multiplied by.  */
  std::map<symbol_id, polynomial> steps (const polynomial &value) const;
  /* Whether VALUE changes from one trip of LOOP to the next.  */
  bool moves_with (const polynomial &value, const class loop *loop) const;
  /* The pointer or object from which ONE is reached, if that is known.  */
  std::optional<symbol_id> base_of (const access &one) const;

private:
  void add_statement (gimple *stmt);
  polynomial value_of (tree value);
  polynomial define (tree name);
  std::optional<polynomial> from_assignment (gassign *stmt);
  polynomial from_load (gassign *load);
  std::optional<polynomial> from_counter (gphi *phi);
  polynomial from_choice (tree name, const std::vector<tree> &options);
  polynomial address_of (tree reference);
  polynomial iterator_of (loop_p loop);
  polynomial fresh (unknown what);
  loop_p innermost_loop (const polynomial &value) const;

  const region_graph &m_graph;
  std::vector<unknown> m_unknowns;
  /* By SSA version.  */
  std::map<unsigned, polynomial> m_values;
  /* The symbols of the loads that do not move, by their addresses.  */
  std::vector<std::pair<polynomial, symbol_id>> m_loads;
  unsigned m_recursion = 0;
  std::vector<access> m_accesses;
  std::vector<quotient> m_quotients;
  std::vector<polynomial> m_tests;
  std::map<symbol_id, polynomial> m_exits;
};

/* Whether VALUE holds the symbol ID.  */
inline bool
mentions (const polynomial &value, symbol_id id)
{
  return value.mentions ([id] (symbol_id other) { return other == id; });
}

} // namespace peepx::loops::modelling
