#include "loops/schedule/contractions/products.h"

namespace peepx::loops
{
namespace
{

constexpr unsigned sum_bytes = 4;

bool
is_integer (const scalar_type &type)
{
  return type.kind == type_kind::signed_integer
         || type.kind == type_kind::unsigned_integer;
}

bool
is_signed (const node &one)
{
  return one.type->kind == type_kind::signed_integer;
}

/* The operand of node N, if N converts one integer to another.  */
const node *
converted (const std::vector<node> &nodes, unsigned n)
{
  const node &one = nodes[n];
  if (one.code != opcode::nop && one.code != opcode::convert)
    return nullptr;
  const node &from = nodes[one.operands[0]];
  return is_integer (*one.type) && is_integer (*from.type) ? &from : nullptr;
}

/* The first node from N down that is more than a change of sign.  */
unsigned
without_casts (const std::vector<node> &nodes, unsigned n)
{
  while (const node *from = converted (nodes, n))
    {
      if (from->type->bytes != nodes[n].type->bytes)
        break;
      n = from - nodes.data ();
    }
  return n;
}

/* Whether node N can be computed before the nest, whatever its sizes.  */
bool
is_known_early (const std::vector<node> &nodes, unsigned n)
{
  if (const node *from = converted (nodes, n))
    return is_known_early (nodes, from - nodes.data ());
  return nodes[n].kind == node_kind::constant
         || nodes[n].kind == node_kind::invariant
         || nodes[n].kind == node_kind::parameter;
}

/* The narrowest node that has the value of node N.  */
unsigned
narrowest (const std::vector<node> &nodes, unsigned n)
{
  while (const node *from = converted (nodes, n))
    {
      /* Only modulo 2^32 is a negative number the same as unsigned.  */
      const bool keeps_sign = is_signed (nodes[n]) || !is_signed (*from)
                              || nodes[n].type->bytes == sum_bytes;
      if (from->type->bytes >= nodes[n].type->bytes || !keeps_sign)
        break;
      n = from - nodes.data ();
    }
  return n;
}

product_factor
factor_at (const std::vector<node> &nodes, unsigned whole)
{
  product_factor found;
  found.whole = whole;
  for (unsigned n = without_casts (nodes, whole);; n = without_casts (nodes, n))
    {
      const node &one = nodes[n];
      const bool is_sum = one.code == opcode::plus;
      if (is_sum && is_known_early (nodes, one.operands[0]))
        {
          found.added.push_back (one.operands[0]);
          n = one.operands[1];
        }
      else if ((is_sum || one.code == opcode::minus)
               && is_known_early (nodes, one.operands[1]))
        {
          (is_sum ? found.added : found.subtracted).push_back (one.operands[1]);
          n = one.operands[0];
        }
      else
        {
          found.core = narrowest (nodes, n);
          return found;
        }
    }
}

/* Whether FACTOR fits 16 signed bits, unless its offset is very large.  */
bool
fits_short (const std::vector<node> &nodes, const product_factor &factor)
{
  const node &core = nodes[factor.core];
  return core.type->bytes == 1
         || (core.type->bytes == 2 && is_signed (core)
             && !factor.has_offset ());
}

/* The rows can take either sign, since 128 more or less is only another
   offset.  */
dot_product
best_instruction (const machine &target, const std::vector<node> &nodes,
                  const integer_product &product, unsigned width)
{
  const node &row = nodes[product.row.core], &lane = nodes[product.lane.core];
  std::vector<dot_product> possible;
  if (row.type->bytes == 1 && lane.type->bytes == 1
      && !product.lane.has_offset ())
    for (bool has_signed_rows : { is_signed (row), !is_signed (row) })
      possible.push_back ({ 1, has_signed_rows, is_signed (lane) });
  if (fits_short (nodes, product.row) && fits_short (nodes, product.lane))
    possible.push_back ({ 2, true, true });
  for (const dot_product &one : possible)
    if (target.has_dot_product (one, width))
      return one;
  return {};
}

} // namespace

std::optional<integer_product>
find_product (const machine &target, const poly_stmt &update,
              const std::vector<unsigned> &variations, unsigned width)
{
  const std::vector<node> &nodes = update.nodes;
  const scalar_type &type = update.write ().type ();
  const node &sum = nodes[without_casts (nodes, update.value)];
  if (!is_integer (type) || type.bytes != sum_bytes || sum.code != opcode::plus
      || sum.type->bytes != sum_bytes)
    return std::nullopt;
  unsigned old = without_casts (nodes, sum.operands[0]),
           term = without_casts (nodes, sum.operands[1]);
  if (variations[term] & by_sum)
    std::swap (old, term);
  if (nodes[old].kind != node_kind::read || !(variations[old] & by_sum)
      || nodes[term].code != opcode::mult
      || !target.has_vector_form (nodes[term], nodes, width, type))
    return std::nullopt;
  unsigned row = nodes[term].operands[0], lane = nodes[term].operands[1];
  if (variations[row] & by_lane)
    std::swap (row, lane);
  if ((variations[row] & by_lane) || (variations[lane] & by_row))
    return std::nullopt;
  integer_product product{ factor_at (nodes, row),
                           factor_at (nodes, lane),
                           {} };
  product.instruction = best_instruction (target, nodes, product, width);
  return product;
}

} // namespace peepx::loops
