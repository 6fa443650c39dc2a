/* The address of a memory reference, as a polynomial.

     s->cells[i][j].im        s + offsetof (cells) + 800 * i + 8 * j + 4

   Arrays and their dimensions are recovered from these later, so it does not
   matter whether the source has subscripts or pointer arithmetic.  */

#pragma once

#include "loops/extract/evolution/idiom.h"

namespace peepx::loops::modelling
{

class address_analysis : analysis
{
public:
  address_analysis (context &shared, evolver &values, const idiom_list &idioms)
      : analysis (shared), m_evolver (values), m_idioms (idioms)
  {
  }

  /* Where REFERENCE lies when USER runs, modulo the size of an address.  */
  std::optional<address> address_of (tree reference, gimple *user);

private:
  std::optional<polynomial> subscript_bytes (tree reference, gimple *user);

  evolver &m_evolver;
  const idiom_list &m_idioms;
};

} // namespace peepx::loops::modelling
