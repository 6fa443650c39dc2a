/* The idioms that extraction knows.  To add one, derive a class from
   source_idiom in a file of its own, declare its maker here, and give that a
   place in make_idioms.  */

#pragma once

#include "loops/canonicalize/canonicalize.h"
#include "loops/extract/evolution/integers.h"
#include "loops/extract/survey/usual-values.h"

namespace peepx::loops::modelling
{

/* All that an idiom may ask.  It must outlive the idioms.  */
struct idiom_environment
{
  context &shared;
  integer_analysis &values;
  const canonical_form &form;
  const usual_values &guessed;
};

/* The base of each idiom, with the analyses under their usual names.  */
class source_idiom : public idiom, protected analysis
{
public:
  explicit source_idiom (const idiom_environment &around)
      : analysis (around.shared), m_evolver (around.values),
        m_addresses (around.values.addresses ()),
        m_conditions (around.values.conditions ()),
        m_invariants (around.values.invariants ())
  {
  }

protected:
  evolver &m_evolver;
  address_analysis &m_addresses;
  condition_analysis &m_conditions;
  invariant_analysis &m_invariants;
};

std::unique_ptr<idiom> make_block_calls (const idiom_environment &);
std::unique_ptr<idiom> make_toggles (const idiom_environment &);
std::unique_ptr<idiom> make_swapped_pointers (const idiom_environment &);
std::unique_ptr<idiom> make_alternating_pointers (const idiom_environment &);
std::unique_ptr<idiom> make_swapped_members (const idiom_environment &);
std::unique_ptr<idiom> make_row_tables (const idiom_environment &);
std::unique_ptr<idiom> make_simd_lanes (const idiom_environment &);
std::unique_ptr<idiom> make_fortran_descriptors (const idiom_environment &);
std::unique_ptr<idiom> make_guessed_values (const idiom_environment &);

/* One of each, in the order in which they are asked.  That matters only where
   two could claim one name: a swapped pointer in an array would pass for a row
   of a table.  */
inline idiom_list
make_idioms (const idiom_environment &around)
{
  idiom_list all;
  for (auto *make :
       { make_block_calls, make_toggles, make_swapped_pointers,
         make_alternating_pointers, make_swapped_members, make_row_tables,
         make_simd_lanes, make_fortran_descriptors, make_guessed_values })
    all.push_back (make (around));
  return all;
}

} // namespace peepx::loops::modelling
