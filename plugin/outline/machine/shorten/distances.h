/* Bounds the distances between the functions of one unit, by reading GCC's text
   and adding the bodies that will be written between them.  A directive whose
   size is not known, and inline assembly, put what follows out of reach.  */

#pragma once

#include "outline/machine/shorten/tail-calls.h"
#include "outline/machine/write/layout.h"

namespace peepx::machine
{

class unit_distances
{
public:
  /* MACHINE measures the instructions in TEXT.  */
  unit_distances (std::string_view text, const program &unit,
                  const std::vector<cluster> &clusters, const target &machine);

  /* Whether SYMBOL is a function that lies in the section of the function ID,
     within REACH of all of it.  It must be private to the unit: a short jump
     has no relocation, so no linker could put another in its place.  */
  bool is_within (int reach, routine_id id, std::string_view symbol) const;

private:
  struct point
  {
    std::string_view section;
    long address;
  };

  void read_line (std::string_view line);
  void read_directive (std::string_view line);
  point here () { return { section, sizes[section] }; }

  const target &machine;
  std::string_view section = ".text";
  std::map<std::string_view, long> sizes;
  /* Where the last symbol is, and whether the next is for MACHINE's code.  */
  point last_symbol = {};
  bool next_is_function = false;
  std::unordered_map<std::string_view, point> functions;
  std::set<std::string_view> exported;
  /* The start and the end of each function, by its routine_id.  */
  std::vector<std::pair<point, point>> extents;
};

/* The answer that tail-calls.h needs.  TEXT is read at the first question.  */
reach_test reach_in_unit (std::string_view text, const program &unit,
                          std::vector<cluster> clusters);

} // namespace peepx::machine
