/* Constants cost fewer bytes as data than as instructions.  Where many copies
   differ in several, each passes only the address of its row in a table:

       body (&a, 3, 700);     body (&rows[0]);     rows = { 700, 0, 3,
       body (&b, 9, 800);  => body (&rows[1]);              800, 1, 9 };
                                                   addresses = { &a, &b };

   A number takes the narrowest field that holds its column, and an address is
   an index into a list of those that occur.  In a long table, fields take
   only the bits that tell their numbers apart.

   Unless the code itself holds absolute addresses, the list holds distances
   from its start, which the loader need not touch.  */

#pragma once

#include "outline/gimple/rewrite/values.h"
#include "outline/gimple/search/columns.h"

namespace peepx::outline
{

class table
{
public:
  /* Lays out the parameters of CHOSEN that are in its table, and adds the
     variables to the unit.  */
  table (const listing &code, const plan &chosen);

  unsigned row_bytes () const { return m_row_bytes; }
  const argument &row (unsigned copy) const { return m_rows[copy]; }

  /* Reads parameter number INDEX from the row at ROW.  */
  tree load (gimple_builder &out, tree row, unsigned index) const;

private:
  /* A field of WIDTH bits, for the number LEAST + (BITS << SCALE).  */
  struct packing
  {
    HOST_WIDE_INT least;
    unsigned scale, width, first_bit = 0;
  };

  struct field
  {
    tree type;
    unsigned offset = 0;
    std::optional<packing> bits = {};
  };

  static std::optional<packing> packing_of (const std::vector<HOST_WIDE_INT> &);
  std::vector<HOST_WIDE_INT> numbers_of (unsigned index) const;
  void pack ();
  static tree unpack (gimple_builder &out, tree row, const packing &,
                      tree type);
  void list_addresses ();
  void lay_out ();
  void define_rows (const listing &code);
  tree load_address (gimple_builder &out, tree index) const;

  const plan &m_plan;
  const addressing m_model;
  std::map<unsigned, field> m_fields;
  /* By the number and the offset of each address.  */
  std::map<std::pair<unsigned, HOST_WIDE_INT>, unsigned> m_address_indices;
  unsigned m_row_bytes = 0, m_alignment = 1;
  /* The address of each copy's row.  */
  std::vector<argument> m_rows;
  tree m_addresses = NULL_TREE;
};

} // namespace peepx::outline
