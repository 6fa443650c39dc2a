/* The pieces that stand for each vector value of a function.

   A value is defined in one form, its home, but its uses may want the
   other.  The change is emitted once, right after the definition, where it
   dominates them all:

     v = a + b;   as words      w0 = ...; w1 = ...;
                                l0 = (u16) w0; l1 = (u16) (w0 >> 16); ...
     x = v * v;   as lanes      x0 = l0 * l0; x1 = l1 * l1; ...  */

#pragma once

#include "scalarize/emit/lane-builder.h"

namespace peepx::scalarize
{

class value_table
{
public:
  explicit value_table (lane_builder &out) : m_out (out) {}

  /* Records that the definition of NAME has been split into PARTS, which are in
     form F.  */
  void define (tree name, form f, pieces parts);

  /* Emits, where NAME is defined, whatever it takes for every use to find it in
     form F.  */
  void prepare (tree name, form f);

  /* VALUE in form F.  A form that was not prepared is computed on the spot.  */
  pieces get (tree value, form f);

  /* The form in which VALUE costs nothing: that of its definition.  */
  form home_of (tree value) const;

  /* A new vector that equals NAME, whose definition has been split.  */
  tree gather (tree name);

private:
  struct entry
  {
    std::optional<form> home; /* Unset if the definition was left whole.  */
    std::map<form, pieces> forms;
  };

  pieces split_whole (tree value, form f);
  pieces change_form (const layout &shape, const pieces &parts, form to);

  lane_builder &m_out;
  std::unordered_map<tree, entry> m_entries;
};

} // namespace peepx::scalarize
