/* All routines of a unit laid end to end, for one round of the search.  Each
   ends with a fence, so no repeat runs from one into the next.

   The stream takes the code out of the routines, and `store' gives it back.  In
   between it does not change: replacements are only noted.  So positions stay
   valid for the whole round, and every check sees the same code.  */

#pragma once

#include "outline/machine/code/target.h"
#include "outline/repeats/repeats.h"

namespace peepx::machine
{

using repeats::position;

class stream
{
public:
  explicit stream (program &unit);

  const instruction &at (position place) const { return code[place]; }
  const operation &operation_at (position place) const
  {
    return unit.operation_of (code[place]);
  }
  routine_id owner_id (position place) const { return owners[place]; }
  const target &target_at (position place) const
  {
    return unit.target_of (owner (place));
  }
  routine &owner (position place) const { return unit.routines[owners[place]]; }
  bool starts_routine (position place) const
  {
    return place == 0 || owners[place - 1] != owners[place];
  }
  /* Whether PLACE is the fence that ends a routine.  */
  bool ends_routine (position place) const
  {
    return place + 1 == code.size () || owners[place + 1] != owners[place];
  }
  /* The size of a run, and how many literals it loads, in constant time.  */
  int bytes (position start, position length) const
  {
    return offsets[start + length] - offsets[start];
  }
  int offset_in_routine (position place) const
  {
    return offsets[place] - offsets[starts[owners[place]]];
  }
  int literals (position start, position length) const
  {
    return literal_counts[start + length] - literal_counts[start];
  }
  /* How many loads keep the word that PLACE loads; zero if it stays anyway.  */
  unsigned loads_holding_word (position place) const;

  /* The lowest and highest of the places that a branch goes to, or that the
     branches to a label come from.  */
  struct link
  {
    position low = UINT32_MAX, high = 0;
  };
  link link_at (position place) const { return links[place]; }

  /* Equal runs of symbols are equal code, with branches that match.  */
  std::vector<repeats::symbol> symbols () const;

  /* Puts SITE in place of the LENGTH instructions from START, once the stream
     is stored.  */
  void replace (position start, position length, const instruction &site);

  /* Writes the code back to its routines.  */
  void store ();

  program &unit;

private:
  void append (routine_id id);

  struct replacement
  {
    position length;
    instruction site;
  };

  std::vector<instruction> code;
  std::vector<routine_id> owners;
  /* By routine.  */
  std::vector<position> starts;
  /* Sums over all before each position.  */
  std::vector<uint32_t> offsets = { 0 }, literal_counts = { 0 };
  std::map<std::pair<routine_id, uint32_t>, unsigned> word_loads;
  std::vector<link> links;
  std::map<position, replacement> replacements;
};

} // namespace peepx::machine
