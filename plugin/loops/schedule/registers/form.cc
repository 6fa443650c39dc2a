/* Rewrites a statement so that vectors can compute it.  A guard becomes a
   selection, and complex arithmetic becomes real:

     if (x < c) c = x;                     c = x < c ? x : c;
     re += creal (a * b);                  re += a.re * b.re - a.im * b.im;

   Neither is exact by itself.  The flags of kernel_form tell the generator what
   to make up for.  */

#include "loops/schedule/registers/kernel.h"

#include <map>

namespace peepx::loops
{
namespace
{

node
operation (opcode code, const type_ref &type, std::vector<unsigned> operands)
{
  node result;
  result.kind = node_kind::operation;
  result.code = code;
  result.type = type;
  result.operands = std::move (operands);
  return result;
}

bool
are_alike (const scalar_type &a, const scalar_type &b)
{
  return a.bytes == b.bytes
         && (a.kind == b.kind || (a.is_integral () && b.is_integral ()));
}

bool
has_nans (const scalar_type &type)
{
  return (type.part ? *type.part : type).has_nans;
}

/* Possible where STMT reads its cell anyway, and has computed the value by the
   time that it tests the guard.  */
bool
select_for_guard (poly_stmt &stmt)
{
  auto is_cell = [&] (const node &one) {
    return one.kind == node_kind::read
           && stmt.reads[one.index].is_same_cell (stmt.write ());
  };
  auto is_safe = [] (const node &one) {
    return one.operands.empty () && one.kind != node_kind::read;
  };
  auto guarded = stmt.nodes.begin () + *stmt.guard + 1;
  auto old = std::find_if (stmt.nodes.begin (), guarded, is_cell);
  if (old == guarded || !std::all_of (guarded, stmt.nodes.end (), is_safe)
      || !are_alike (*old->type, *stmt.nodes[stmt.value].type))
    return false;
  stmt.nodes.push_back (operation (
      opcode::cond, old->type,
      { *stmt.guard, stmt.value, unsigned (old - stmt.nodes.begin ()) }));
  stmt.guard.reset ();
  stmt.writes = std::exchange (stmt.may_writes, {});
  stmt.value = stmt.nodes.size () - 1;
  return true;
}

/* Whether ONE is a NaN whenever one of its operands is.  */
bool
passes_nans_on (const node &one)
{
  return one.code == opcode::plus || one.code == opcode::minus
         || one.code == opcode::mult || one.code == opcode::negate
         || one.code == opcode::paren;
}

/* Whether a NaN in the cell of STMT is still there after the next update.
   If so, one test at the end of a tile finds a NaN in any of its products,
   and the tile can be done again by the full rules.  */
bool
keeps_nans (const poly_stmt &stmt)
{
  std::vector<bool> is_nan;
  for (const node &one : stmt.nodes)
    is_nan.push_back (
        one.kind == node_kind::read
            ? stmt.reads[one.index].is_same_cell (stmt.write ())
            : passes_nans_on (one)
                  && std::any_of (one.operands.begin (), one.operands.end (),
                                  [&] (unsigned n) { return is_nan[n]; }));
  return is_nan[stmt.value];
}

/* Copies a graph, with the same formulas as GCC's own lowering.  */
class complex_lowering
{
public:
  explicit complex_lowering (const std::vector<node> &old) : m_old (old) {}

  /* The new node for the old node N.  */
  unsigned whole (unsigned n);

  std::vector<node> nodes;
  /* By new node: it depends on a complex product.  */
  std::vector<bool> has_product;
  /* A NaN in such a product could fail to reach the result.  */
  bool hides_nans = false;

private:
  unsigned part (unsigned n, bool is_imaginary);
  unsigned lower_part (const node &one, unsigned n, bool is_imaginary);
  unsigned add (node one, bool is_product = false);

  const std::vector<node> &m_old;
  std::map<unsigned, unsigned> m_wholes;
  std::map<std::pair<unsigned, bool>, unsigned> m_parts;
};

unsigned
complex_lowering::add (node one, bool is_product)
{
  bool follows
      = std::any_of (one.operands.begin (), one.operands.end (),
                     [&] (unsigned operand) { return has_product[operand]; });
  hides_nans |= follows && !passes_nans_on (one);
  has_product.push_back (follows || is_product);
  nodes.push_back (std::move (one));
  return nodes.size () - 1;
}

unsigned
complex_lowering::whole (unsigned n)
{
  node one = m_old[n];
  if (one.code == opcode::realpart || one.code == opcode::imagpart)
    return part (one.operands[0], one.code == opcode::imagpart);
  if (!m_wholes.count (n))
    {
      for (unsigned &operand : one.operands)
        operand = whole (operand);
      m_wholes.emplace (n, add (one));
    }
  return m_wholes[n];
}

unsigned
complex_lowering::part (unsigned n, bool is_imaginary)
{
  if (!m_parts.count ({ n, is_imaginary }))
    m_parts.emplace (std::pair (n, is_imaginary),
                     lower_part (m_old[n], n, is_imaginary));
  return m_parts[{ n, is_imaginary }];
}

/* One part of ONE, which is the old node N.  An operation without a formula
   here stays complex, and its part is taken afterwards.  */
unsigned
complex_lowering::lower_part (const node &one, unsigned n, bool is_imaginary)
{
  const type_ref &type = one.type->part;
  auto of = [&] (unsigned operand, bool which) {
    return part (one.operands[operand], which);
  };
  auto product = [&] (bool left, bool right) {
    return add (operation (opcode::mult, type, { of (0, left), of (1, right) }),
                true);
  };
  auto extract = [&] {
    return add (operation (is_imaginary ? opcode::imagpart : opcode::realpart,
                           type, { whole (n) }));
  };
  if (!one.code)
    return extract ();
  switch (*one.code)
    {
    case opcode::complex:
      return whole (one.operands[is_imaginary]);
    case opcode::plus:
    case opcode::minus:
      return add (operation (*one.code, type,
                             { of (0, is_imaginary), of (1, is_imaginary) }));
    case opcode::conj:
      if (!is_imaginary)
        return of (0, false);
      [[fallthrough]];
    case opcode::negate:
      return add (operation (opcode::negate, type, { of (0, is_imaginary) }));
    case opcode::mult:
      return add (operation (
          is_imaginary ? opcode::plus : opcode::minus, type,
          { product (false, is_imaginary), product (true, !is_imaginary) }));
    default:
      return extract ();
    }
}

} // namespace

kernel_form
form_for_kernel (const poly_stmt &source)
{
  kernel_form form{ source };
  if (source.guard)
    {
      form.stores_only_changes = select_for_guard (form.body);
      return form;
    }
  complex_lowering lowering (source.nodes);
  unsigned value = lowering.whole (source.value);
  /* C rescues a product whose parts are both NaN.  */
  bool may_rescue = lowering.has_product[value]
                    && source.rules.recovers_infinities
                    && has_nans (source.write ().type ());
  if (lowering.hides_nans && source.rules.recovers_infinities)
    return form;
  form.body.nodes = lowering.nodes;
  form.body.value = value;
  form.gives_up_on_nan = may_rescue;
  return may_rescue && !keeps_nans (form.body) ? kernel_form{ source } : form;
}

} // namespace peepx::loops
