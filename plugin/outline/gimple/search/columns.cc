#include "support/gcc.h"

#include "outline/gimple/search/columns.h"

namespace peepx::outline
{

HOST_WIDE_INT
number_in (const argument &what)
{
  return what.kind == value_kind::number && TREE_CODE (what.base) == INTEGER_CST
             ? int_cst_value (what.base) + what.offset
             : what.offset;
}

std::pair<unsigned, signop>
narrowest (HOST_WIDE_INT least, HOST_WIDE_INT most)
{
  for (unsigned bits = 8; bits < 64; bits *= 2)
    if (least >= 0 && most >> bits == 0)
      return { bits, UNSIGNED };
    else if (least == sext_hwi (least, bits) && most == sext_hwi (most, bits))
      return { bits, SIGNED };
  return { 64, SIGNED };
}

std::pair<unsigned, signop>
narrowest (const std::vector<argument> &column)
{
  const auto [least, most]
      = std::minmax_element (column.begin (), column.end (),
                             [] (const argument &a, const argument &b) {
                               return number_in (a) < number_in (b);
                             });
  return narrowest (number_in (*least), number_in (*most));
}

bool
lists_addresses (const std::vector<argument> &column)
{
  return std::any_of (column.begin (), column.end (), [] (const argument &a) {
    return a.kind == value_kind::global;
  });
}

bool
fits_table (tree type, const std::vector<argument> &column,
            const addressing &model)
{
  const bool is_listed = lists_addresses (column);
  return std::all_of (column.begin (), column.end (), [&] (const argument &a) {
    if (a.kind == value_kind::global)
      return a.has_constant_address;
    if (a.kind != value_kind::absolute
        && (a.kind != value_kind::number || INTEGRAL_TYPE_P (type)))
      return false;
    /* A number, such as null, is at no known distance from a table.  */
    return !is_listed
           || (model.is_absolute
               && number_in (a)
                      == sext_hwi (number_in (a), 8 * model.address_bytes));
  });
}

unsigned
field_bytes (tree type, const std::vector<argument> &column)
{
  if (lists_addresses (column))
    return 1;
  return FLOAT_TYPE_P (type) ? int_size_in_bytes (type)
                             : narrowest (column).first / BITS_PER_UNIT;
}

} // namespace peepx::outline
