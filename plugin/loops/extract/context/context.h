/* The tables that the parts of extraction share.  None of them knows how to
   analyze a statement: each only keeps one kind of result.  */

#pragma once

#include "loops/extract/context/assumptions.h"
#include "loops/extract/context/domains.h"

namespace peepx::loops::modelling
{

/* One attempt to model a region.  */
struct context
{
  context (const region_graph &graph, const isl::context &isl)
      : graph (graph), isl (isl), symbols (graph, isl.get (), facts, refusals),
        assumptions (symbols, facts), domains (graph, isl.get ())
  {
  }
  context (const context &) = delete;

  const region_graph &graph;
  const isl::context &isl;
  refusal_log refusals;
  /* What is handed on to the check.  */
  preconditions facts;
  symbol_table symbols;
  assumption_list assumptions;
  domain_table domains;
};

/* The base of each class that works on a context; it only gives the tables
   short names.  A member function that returns nothing, null or false has
   called refuse, unless its comment says otherwise.  */
class analysis
{
protected:
  explicit analysis (context &shared)
      : m_context (shared), m_graph (shared.graph), m_domains (shared.domains),
        m_symbols (shared.symbols), m_assumptions (shared.assumptions),
        m_facts (shared.facts), m_refusals (shared.refusals)
  {
  }

  std::nullopt_t refuse (cause why, gimple *stmt)
  {
    return m_refusals.refuse (why, stmt);
  }

  context &m_context;
  const region_graph &m_graph;
  const domain_table &m_domains;
  symbol_table &m_symbols;
  assumption_list &m_assumptions;
  preconditions &m_facts;
  refusal_log &m_refusals;
};

} // namespace peepx::loops::modelling
