/* The values of an assignment in a strip of lanes.

     y[j] = a[k] * sin (x[j]);       t = a[k];  v = load x[J];
                                     w = { sin (v[0]), sin (v[1]) };
                                     store y[J], { t, t } * w;  */

#include "loops/generate/function/operations.h"
#include "loops/generate/lanes/body.h"

namespace peepx::loops
{

using layout = lane_value::layout;

node_writer::node_writer (const lane_strip &strip, lane_storage &cells,
                          const run_step &run)
    : forms (forms_of (gcc_machine (strip.context.trees), strip.step, run)),
      m_strip (strip), m_cells (cells), m_context (strip.context),
      m_out (strip.out), m_run (run), m_what (*run.what)
{
  m_out.move_to (m_context.trees.statements[m_what.origin]);
}

void
node_writer::follow_guard (const node_writer &leader)
{
  for (unsigned n = 0; n <= *m_what.guard; n++)
    m_values.emplace (n, leader.m_values.at (n));
  m_mask = m_values.at (*m_what.guard);
  m_out.move_to (m_context.trees.statements[m_what.origin]);
}

const lane_value &
node_writer::value (unsigned n)
{
  if (const auto known = m_values.find (n); known != m_values.end ())
    return known->second;
  for (unsigned operand : m_what.nodes[n].operands)
    value (operand);
  return m_values[n] = compute (n);
}

lane_value
node_writer::compute (unsigned n)
{
  const node &one = m_what.nodes[n];
  if (one.kind == node_kind::read)
    {
      const cell place = located (m_what.reads[one.index], m_run);
      return m_mask ? m_cells.read (place, *m_mask) : m_cells.read (place);
    }
  if (forms[n] == lane_form::vectors)
    return one.kind == node_kind::iterator ? counter (one) : in_vectors (one);
  const bool is_uniform = forms[n] == lane_form::uniform;
  lane_value result{ is_uniform ? layout::uniform : layout::scalars,
                     type_of (one) };
  for (unsigned lane = 0; lane < (is_uniform ? 1 : m_strip.lanes ()); lane++)
    {
      std::map<unsigned, tree> done;
      result.parts.push_back (scalar (n, lane, done));
    }
  return result;
}

tree
node_writer::scalar (unsigned n, unsigned lane, std::map<unsigned, tree> &done)
{
  tree &result = done[n];
  if (result)
    return result;
  const node &one = m_what.nodes[n];
  if (const auto known = m_values.find (n); known != m_values.end ())
    return result = m_out.convert (type_of (one),
                                   m_strip.scalar (known->second, lane));
  std::vector<tree> operands;
  for (unsigned operand : one.operands)
    operands.push_back (scalar (operand, lane, done));
  if (one.kind != node_kind::read && one.kind != node_kind::iterator)
    return result = on_scalars (one, operands);
  m_strip.enter_lane (lane);
  return result = m_out.convert (
             type_of (one),
             one.kind == node_kind::read
                 ? m_context.load (located (m_what.reads[one.index], m_run))
                 : m_context.index (
                     located (m_what.counters[one.index], m_run)));
}

/* A counter that moves with the lane.  */
lane_value
node_writer::counter (const node &one)
{
  const index_expr position = located (m_what.counters[one.index], m_run);
  const auto rise = factor_of (m_strip.step.lane, position);
  tree type = type_of (one);
  const bool is_series = rise && TREE_CODE (type) == INTEGER_TYPE
                         && type_has_mode_precision_p (type)
                         && m_strip.has_vectors (type);
  lane_value result{ is_series ? layout::vectors : layout::scalars, type };
  for (unsigned lane = 0; lane < m_strip.lanes ();
       lane += is_series ? m_strip.width : 1)
    {
      m_strip.enter_lane (lane);
      tree part = m_out.convert (type, m_context.index (position));
      if (is_series)
        {
          tree bits = bits_of (m_strip.vector_of (type));
          std::vector<tree> steps;
          for (unsigned at = 0; at < m_strip.width; at++)
            steps.push_back (build_int_cst (TREE_TYPE (bits), *rise * at));
          part = m_out.convert (m_strip.vector_of (type),
                                m_out.fold (PLUS_EXPR, bits,
                                            m_out.splat (bits, part),
                                            m_out.vector_from (bits, steps)));
        }
      result.parts.push_back (part);
    }
  return result;
}

/* The parts of a sum may overflow where the source's whole does not, so they
   are unsigned.  Returns null if ONE is no such operation.  */
tree
node_writer::wrapping (const node &one, const std::vector<tree> &operands)
{
  if (home_of (m_strip.step, m_what.write) != lane_home::place::parts
      || one.type->kind != type_kind::signed_integer
      || (one.code != opcode::plus && one.code != opcode::minus))
    return NULL_TREE;
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (operands[0]));
  tree bits = unsigned_type_for (type), a = m_out.convert (bits, operands[0]);
  return m_out.convert (type,
                        m_out.verbatim (code_of (one), bits, a,
                                        m_out.convert (bits, operands[1])));
}

tree
node_writer::on_scalars (const node &one, const std::vector<tree> &operands)
{
  tree result = wrapping (one, operands);
  return result ? result : m_context.evaluate (m_what, one, operands);
}

/* The first of OPERANDS is a mask.  */
tree
node_writer::on_masks (const node &one, const std::vector<tree> &operands)
{
  tree type = m_strip.mask_type ();
  switch (const tree_code code = code_of (one))
    {
    case COND_EXPR:
      return m_strip.blend (operands[0], operands[1], operands[2]);
    case NOP_EXPR:
      return one.type->kind == type_kind::boolean
                 ? operands[0]
                 : m_out.convert (m_strip.vector_of (type_of (one)),
                                  m_out.fold (NEGATE_EXPR, type, operands[0]));
    case EQ_EXPR:
      return m_out.fold (
          BIT_NOT_EXPR, type,
          m_out.fold (BIT_XOR_EXPR, type, operands[0], operands[1]));
    default:
      return m_out.verbatim (code == NE_EXPR ? BIT_XOR_EXPR : code, type,
                             operands);
    }
}

tree
node_writer::on_vectors (const node &one, const std::vector<tree> &operands)
{
  tree type = m_strip.vector_of (type_of (one));
  if (one.kind == node_kind::call)
    {
      node quiet = one;
      quiet.sets_errno = false;
      return m_out.call (internal_form (m_context.trees, quiet), type,
                         operands);
    }
  if (tree result = wrapping (one, operands))
    return result;
  const tree_code code = code_of (one);
  if (CONVERT_EXPR_CODE_P (code)
      && tree_int_cst_equal (TYPE_SIZE (type),
                             TYPE_SIZE (TREE_TYPE (operands[0]))))
    return m_out.convert (type, operands[0]);
  if (CONVERT_EXPR_CODE_P (code) || code == FLOAT_EXPR
      || code == FIX_TRUNC_EXPR)
    return m_strip.converted (code, type, operands[0]);
  if (TREE_CODE_CLASS (code) == tcc_comparison)
    type = truth_type_for (TREE_TYPE (operands[0]));
  return apply_operation (m_out, code, type, operands);
}

/* Whether node N is a real that was computed under the mask.  Zeros make zeros,
   of either sign.  */
bool
node_writer::is_zero_if_idle (unsigned n) const
{
  const node &one = m_what.nodes[n];
  return n > *m_what.guard && forms[n] == lane_form::vectors && one.code
         && one.type->kind == type_kind::real
         && m_what.nodes[one.operands.back ()].type->kind == type_kind::real;
}

/* Under a mask, idle lanes get zeros, and ones to divide by.  No operation with
   a vector form raises an exception on those.  */
std::vector<tree>
node_writer::vector_operands (const node &one, unsigned number)
{
  std::vector<tree> operands;
  for (unsigned operand : one.operands)
    {
      const bool is_constant
          = m_what.nodes[operand].kind == node_kind::constant;
      const bool is_count
          = !operands.empty () && is_constant
            && (one.code == opcode::lshift || one.code == opcode::rshift);
      if (is_count)
        return { operands.front (), m_values.at (operand).parts.front () };
      tree own
          = m_out.convert (m_strip.vector_of (type_of (m_what.nodes[operand])),
                           m_strip.vector (m_values.at (operand), number));
      const bool is_divisor = operands.size () == 1 && one.code >= opcode::rdiv
                              && one.code <= opcode::round_mod;
      if (m_mask && !(is_constant && one.type->is_integral ())
          && (is_divisor || !is_zero_if_idle (operand)))
        own = m_strip.blend (m_strip.vector (*m_mask, number), own,
                             is_divisor ? build_one_cst (TREE_TYPE (own))
                                        : NULL_TREE);
      operands.push_back (own);
    }
  return operands;
}

lane_value
node_writer::in_vectors (const node &one)
{
  lane_value result{ layout::vectors, type_of (one) };
  const lane_value &first = m_values.at (one.operands.front ());
  const bool takes_mask = TREE_CODE (first.type) == BOOLEAN_TYPE;
  const bool is_selection
      = one.code == opcode::cond && !first.tests.empty ()
        && gcc_machine (m_context.trees)
               .has_vector_form (one, m_what.nodes, m_strip.width,
                                 *m_strip.step.widest);
  for (unsigned number = 0; number < m_strip.vectors; number++)
    {
      const std::vector<tree> operands = vector_operands (one, number);
      tree part = is_selection ? m_out.verbatim (
                      VEC_COND_EXPR, m_strip.vector_of (result.type),
                      first.tests[number], operands[1], operands[2])
                  : takes_mask ? on_masks (one, operands)
                               : on_vectors (one, operands);
      if (VECTOR_BOOLEAN_TYPE_P (TREE_TYPE (part)))
        {
          result.tests.push_back (part);
          part = m_strip.mask_of (part, TREE_TYPE (operands[0]));
        }
      result.parts.push_back (part);
    }
  if (one.sets_errno)
    set_errno (one, result);
  return result;
}

/* Calls the library for each lane whose RESULT is a NaN.  */
void
node_writer::set_errno (const node &one, const lane_value &result)
{
  lane_value failed{ layout::vectors, boolean_type_node };
  for (tree part : result.parts)
    failed.parts.push_back (m_out.verbatim (
        UNORDERED_EXPR, truth_type_for (TREE_TYPE (part)), part, part));
  tree bits = bits_of (TREE_TYPE (result.parts.front ()));
  for (tree &part : failed.parts)
    part = m_out.verbatim (VEC_COND_EXPR, bits, part,
                           build_minus_one_cst (bits), build_zero_cst (bits));
  auto call_for_each_lane = [&] {
    lane_value argument{ layout::vectors, result.type };
    for (unsigned number = 0; number < m_strip.vectors; number++)
      argument.parts.push_back (vector_operands (one, number).front ());
    for (unsigned lane = 0; lane < m_strip.lanes (); lane++)
      on_scalars (one, { m_strip.scalar (argument, lane) });
  };
  m_out.branch (m_strip.any_lane (failed, true), call_for_each_lane, {},
                profile_probability::very_unlikely ());
}

} // namespace peepx::loops
