/* Loads and stores the cells of a strip, wherever each has its home.

     a[k][j]      one vector load           a[j][k]     a load for each lane
     w[k]         a load from the buffer    t           a variable

   The model repeats a load in each assignment that needs it.  GCC cannot always
   see that the stores between them are to other cells, so values are kept here
   for as long as the code runs straight.  All cells must be located.  */

#pragma once

#include "loops/generate/lanes/values.h"
#include "loops/schedule/lanes/forms.h"

namespace peepx::loops
{

class lane_storage
{
public:
  explicit lane_storage (const lane_strip &strip)
      : m_strip (strip), m_context (strip.context), m_out (strip.out)
  {
  }

  lane_value read (const cell &place);
  void write (const cell &place, const lane_value &value);
  /* Likewise in the lanes of MASK.  The others touch no cell of the source's,
     and read any value.  These are for the body of `store_if', on a condition
     that some lane is in MASK.  */
  lane_value read (const cell &place, const lane_value &mask);
  void write (const cell &place, const lane_value &value,
              const lane_value &mask);

  /* Gives PLACE variables that start as VALUE, unless it has some.  */
  void declare (const cell &place, const lane_value &value);
  /* Runs BODY with the CELLS in registers.  */
  void hold (const std::vector<held_cell> &cells,
             const std::function<void ()> &body);

  /* Control flow parts or joins here, so only held values stay known.  */
  void forget ();
  /* Runs BODY if CONDITION holds.  It stores to no cells but PLACES.  */
  void store_if (tree condition, const std::vector<cell> &places,
                 const std::function<void ()> &body);

  /* The address of the first lane of PLACE, which is in a buffer.  */
  tree buffer_address (const cell &place) const;
  /* The TYPE that lies BYTES_ON past such an ADDRESS.  */
  static tree in_buffer (const cell &place, tree address, tree type,
                         unsigned bytes_on);

private:
  struct entry
  {
    cell place;
    lane_value value;
  };

  static const lane_value *find (const std::vector<entry> &list,
                                 const cell &place);
  void forget (const cell &stored);
  lane_value load (const cell &place);
  void store (const cell &place, const lane_value &value);
  /* Calls VISIT for each reference that makes up PLACE, and returns whether
     those are vectors.  */
  bool each_part (const cell &place,
                  const std::function<void (tree, unsigned)> &visit);
  void each_active_lane (const cell &place, const lane_value &mask,
                         const std::function<void (tree, unsigned)> &visit);
  lane_value load_by_lanes (const cell &place, const lane_value &mask);
  lane_value values_of (lane_value variables) const;
  bool is_own (const cell &place) const;
  bool has_masked_vectors (const cell &place) const;
  bool is_in_vectors (const cell &place) const;
  bool runs_backwards (const cell &place) const;
  tree reversed (tree vector) const;

  const lane_strip &m_strip;
  function_context &m_context;
  function_builder &m_out;
  /* The parts of these are variables.  */
  std::vector<entry> m_variables;
  /* Values that no store of the present loop changes, and others.  */
  std::vector<entry> m_held, m_known;
};

} // namespace peepx::loops
