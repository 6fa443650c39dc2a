/* Rewrites a task so that vectors can compute it: a guard becomes a selection,
   and complex arithmetic becomes real.  */

#include "loops/schedule/kernel.h"

namespace peepx::loops
{
namespace
{

node
operation (tree_code code, tree type, std::vector<unsigned> operands)
{
  node result;
  result.kind = node_kind::operation;
  result.code = code;
  result.type = type;
  result.operands = std::move (operands);
  return result;
}

/* Possible where TASK reads its cell anyway, and has computed the value by the
   time that it tests the guard.  */
bool
select_for_guard (task &task)
{
  auto is_cell = [&] (const node &one) {
    return one.kind == node_kind::read
           && task.reads[one.index].is_same_cell (task.write);
  };
  auto is_safe = [] (const node &one) {
    return one.operands.empty () && one.kind != node_kind::read;
  };
  auto guarded = task.nodes.begin () + *task.guard + 1;
  auto old = std::find_if (task.nodes.begin (), guarded, is_cell);
  if (old == guarded || !std::all_of (guarded, task.nodes.end (), is_safe)
      || !useless_type_conversion_p (old->type, task.nodes[task.value].type))
    return false;
  task.nodes.push_back (operation (
      COND_EXPR, old->type,
      { *task.guard, task.value, unsigned (old - task.nodes.begin ()) }));
  task.guard.reset ();
  task.value = task.nodes.size () - 1;
  return true;
}

/* Whether ONE is a NaN whenever one of its operands is.  */
bool
passes_nans_on (const node &one)
{
  return one.code == PLUS_EXPR || one.code == MINUS_EXPR
         || one.code == MULT_EXPR || one.code == NEGATE_EXPR
         || one.code == PAREN_EXPR;
}

/* Whether a NaN in the cell of TASK is still there after the next update.  */
bool
keeps_nans (const task &task)
{
  std::vector<bool> is_nan;
  for (const node &one : task.nodes)
    is_nan.push_back (
        one.kind == node_kind::read
            ? task.reads[one.index].is_same_cell (task.write)
            : passes_nans_on (one)
                  && std::any_of (one.operands.begin (), one.operands.end (),
                                  [&] (unsigned n) { return is_nan[n]; }));
  return is_nan[task.value];
}

/* Copies a graph, with the same formulas as GCC's own lowering.  */
class complex_lowering
{
public:
  explicit complex_lowering (const std::vector<node> &old) : m_old (old) {}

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
  if (one.code == REALPART_EXPR || one.code == IMAGPART_EXPR)
    return part (one.operands[0], one.code == IMAGPART_EXPR);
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

unsigned
complex_lowering::lower_part (const node &one, unsigned n, bool is_imaginary)
{
  tree type = TREE_TYPE (one.type);
  auto of = [&] (unsigned operand, bool which) {
    return part (one.operands[operand], which);
  };
  auto product = [&] (bool left, bool right) {
    return add (operation (MULT_EXPR, type, { of (0, left), of (1, right) }),
                true);
  };
  switch (one.code)
    {
    case COMPLEX_EXPR:
      return whole (one.operands[is_imaginary]);
    case PLUS_EXPR:
    case MINUS_EXPR:
      return add (operation (one.code, type,
                             { of (0, is_imaginary), of (1, is_imaginary) }));
    case CONJ_EXPR:
      if (!is_imaginary)
        return of (0, false);
      [[fallthrough]];
    case NEGATE_EXPR:
      return add (operation (NEGATE_EXPR, type, { of (0, is_imaginary) }));
    case MULT_EXPR:
      return add (operation (
          is_imaginary ? PLUS_EXPR : MINUS_EXPR, type,
          { product (false, is_imaginary), product (true, !is_imaginary) }));
    default:
      return add (operation (is_imaginary ? IMAGPART_EXPR : REALPART_EXPR, type,
                             { whole (n) }));
    }
}

} // namespace

kernel_form
form_for_kernel (const task &source)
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
  constexpr int c99_rules = 2;
  bool may_rescue = lowering.has_product[value]
                    && flag_complex_method == c99_rules
                    && HONOR_NANS (source.write.target->element_type);
  if (lowering.hides_nans && flag_complex_method == c99_rules)
    return form;
  form.body.nodes = lowering.nodes;
  form.body.value = value;
  form.gives_up_on_nan = may_rescue;
  return may_rescue && !keeps_nans (form.body) ? kernel_form{ source } : form;
}

} // namespace peepx::loops
