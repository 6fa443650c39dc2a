/* The panels and the kernel of an integer product.

   Each row of a tile is copied to one line of narrow operands, with a neutral
   value for each term that it lacks.  The lanes are interleaved in groups of
   four bytes, which is what one lane of the instruction takes.  The kernel is
   then one flat loop, whatever the window was:

     lanes    | o0: w0 w1 | o1: w0 w1 | ... | o0: w2 w3 | o1: w2 w3 | ...
     row r    | a0 a1 | a2 a3 | ...

     s[r] += dot (splat (a0 a1), first group of all lanes);  ...

   All arithmetic is modulo 2^32, which gives the source's sum in any order.  */

#pragma once

#include "loops/generate/contractions/cells.h"

namespace peepx::loops
{

/* Whether the offsets of the factors of TILE suit its instruction.  This needs
   only the invariants.  */
tree has_small_offsets (function_context &context,
                        const contraction_tile &tile);

class product_writer
{
public:
  /* The panels are to hold ALL_TERMS.  */
  product_writer (contraction_site &site, index_box all_terms);

  /* What one tile's worth of lanes takes.  */
  tree panel_bytes () const;
  /* LINES is the panel of the rows.  Packing the lanes spoils it.  */
  void pack_lanes (index_range lanes, tree panel, tree lines);
  void pack_rows (const tile_rows &rows, tree lines);
  /* Adds all the products to the variables SUMS.  */
  void add (const std::vector<tree> &sums, tree panel, tree lines);

private:
  tree operand_type (bool is_signed) const;
  bool needs_correction () const;
  tree excess ();
  void fill_line (const product_factor &factor, tree type,
                  const index_box &window, tree line, tree total);
  tree multiply_add (tree row, tree lanes, tree sum);

  contraction_site &m_site;
  function_builder &m_out;
  const contraction_tile &m_tile;
  const integer_product &m_product;
  const dot_product &m_instruction;
  index_box m_all_terms;
  /* How many terms there are, and the bytes of their whole groups.  */
  tree m_terms, m_line_bytes;
};

} // namespace peepx::loops
