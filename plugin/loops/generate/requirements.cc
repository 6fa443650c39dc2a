#include "loops/generate/requirements.h"

#include "loops/generate/contractions/products.h"
#include "loops/generate/tiles/vectors.h"
#include "loops/generate/walk.h"

namespace peepx::loops
{
namespace
{

/* Has a variable that is 1 until some test fails.  */
class requirement_writer
{
public:
  explicit requirement_writer (function_context &context)
      : m_context (context), m_out (context.out),
        m_is_met (m_out.variable (index_type ()))
  {
    m_out.store (m_is_met, index_constant (1));
  }

  void require (tree condition);
  void require_values (const code &steps);
  tree is_met ()
  {
    return m_out.compare (NE_EXPR, m_out.assign (m_is_met), index_constant (0));
  }

private:
  void require_value (const run_step &run);

  function_context &m_context;
  function_builder &m_out;
  tree m_is_met;
};

void
requirement_writer::require (tree condition)
{
  m_out.store (m_is_met, m_out.select (condition, m_out.assign (m_is_met),
                                       index_constant (0)));
}

void
requirement_writer::require_value (const run_step &run)
{
  for (unsigned d = 0; d < run.coordinates.size (); d++)
    m_context.known.symbols[d] = m_context.index (run.coordinates[d]);
  m_out.move_to (m_context.trees.statements[run.what->origin]);
  tree holds = value_of (m_context, *run.what, run.what->value);
  m_out.store (m_is_met,
               m_out.arithmetic (BIT_AND_EXPR, m_out.assign (m_is_met),
                                 m_out.convert (index_type (), holds)));
}

/* STEPS are loops and branches round assignments.  An innermost loop runs to
   its end, so that it can be vectorized; after a failure no other starts.  */
void
requirement_writer::require_values (const code &steps)
{
  for (const step &one : steps)
    if (auto *run = std::get_if<run_step> (&one.action))
      require_value (*run);
    else if (auto *branch = std::get_if<branch_step> (&one.action))
      m_out.branch (
          m_context.condition (branch->condition),
          [&] { require_values (branch->then); },
          [&] { require_values (branch->otherwise); });
    else
      {
        const auto &loop = std::get<loop_step> (one.action);
        m_out.branch (is_met (), [&] {
          tree low = m_context.index (loop.low);
          m_out.count (low, m_context.index (loop.high),
                       index_constant (loop.stride), loop_kind::plain,
                       [&] (tree counter) {
                         m_context.known.symbols[loop.counter] = counter;
                         require_values (loop.body);
                       });
        });
      }
}

} // namespace

bool
has_requirements (const code &steps)
{
  bool found = false;
  each_step (steps, [&] (const step &one) {
    found |= std::holds_alternative<requirement_step> (one.action);
  });
  return found;
}

tree
meets_requirements (function_context &context, const code &steps)
{
  if (!has_requirements (steps))
    return boolean_true_node;
  requirement_writer writer (context);
  each_step (steps, [&] (const step &one) {
    if (auto *required = std::get_if<requirement_step> (&one.action))
      {
        writer.require (context.condition (required->condition));
        writer.require_values (required->tests);
      }
    else if (auto *sums = std::get_if<contraction_step> (&one.action);
             sums && sums->tile->product)
      writer.require (has_small_offsets (context, *sums->tile));
  });
  return writer.is_met ();
}

} // namespace peepx::loops
