#include "audit/symbolic/path.h"

namespace peepx::audit
{

term
both (const term &a, const term &b)
{
  if (a.is_true () || b.is_false ())
    return b;
  return b.is_true () || a.is_false () ? a : term (a && b);
}

term
either (const term &a, const term &b)
{
  if (a.is_false () || b.is_true ())
    return b;
  return b.is_false () || a.is_true () ? a : term (a || b);
}

term
negated (const term &a)
{
  if (a.is_true () || a.is_false ())
    return a.ctx ().bool_val (a.is_false ());
  return a.is_not () ? a.arg (0) : !a;
}

term
chosen (const term &test, const term &a, const term &b)
{
  if (test.is_true () || z3::eq (a, b))
    return a;
  return test.is_false () ? b : term (z3::ite (test, a, b));
}

term
are_same (const term &a, const term &b)
{
  if (z3::eq (a, b) || (a.is_numeral () && b.is_numeral ()))
    return a.ctx ().bool_val (z3::eq (a, b));
  return a.id () < b.id () ? a == b : b == a;
}

term
unknown_function (const std::string &name, unsigned width,
                  const std::vector<term> &arguments)
{
  z3::context &z3 = arguments.front ().ctx ();
  std::vector<z3::sort> sorts;
  for (const term &argument : arguments)
    sorts.push_back (argument.get_sort ());
  const std::vector<z3::expr> values (arguments.begin (), arguments.end ());
  return z3.function (name.c_str (), sorts.size (), sorts.data (),
                      width ? z3.bv_sort (width)
                            : z3.bool_sort ()) (values.size (), values.data ());
}

path::path (z3::context &z3)
    : m_z3 (z3), m_solver (z3, z3::solver::simple ()),
      m_assumed (z3.bool_val (true))
{
  // In Z3's units of work.
  constexpr unsigned quick_search = 80'000;
  m_solver.set ("rlimit", quick_search);
  m_solver.set ("relevancy", 0u);
}

bool
path::advance ()
{
  while (!m_trail.empty ()
         && ++m_trail.back ().taken >= m_trail.back ().ways.size ())
    m_trail.pop_back ();
  if (m_asserted > 0)
    m_solver.pop ();
  m_assumed = m_z3.bool_val (true);
  m_has_run = !m_has_run || !m_trail.empty ();
  m_at = m_unknowns = m_asserted = m_example_covers = 0;
  m_assumptions.clear ();
  m_impossible.clear ();
  guesses.clear ();
  return m_has_run;
}

std::int64_t
path::take (const std::function<std::vector<std::int64_t> ()> &ways)
{
  if (m_at == m_trail.size ())
    m_trail.push_back ({ ways (), 0 });
  const fork &here = m_trail[m_at++];
  if (here.ways.empty ())
    throw dead_end{};
  return here.ways[here.taken];
}

std::size_t
path::choose (std::size_t alternatives)
{
  return take ([&] {
    std::vector<std::int64_t> ways;
    while (ways.size () < alternatives)
      ways.push_back (ways.size ());
    return ways;
  });
}

bool
path::decide (const term &test)
{
  if (test.is_true () || test.is_false ())
    return test.is_true ();
  const bool holds = take ([&] {
    std::vector<std::int64_t> ways;
    for (const bool way : { true, false })
      if (is_possible (way ? test : negated (test)))
        ways.push_back (way);
    return ways;
  });
  assume (holds ? test : negated (test));
  return holds;
}

std::int64_t
path::settle (const term &number, std::int64_t low, std::int64_t high)
{
  const auto value = [&] (std::int64_t n) { return m_z3.bv_val (n, 64); };
  const std::int64_t result = take ([&] {
    std::set<std::int64_t> found;
    term rest = number >= value (low) && number <= value (high);
    for (z3::check_result state; (state = search (rest)) != z3::unsat;)
      {
        if (state == z3::unknown)
          {
            for (std::int64_t n = low; n <= high; ++n)
              found.insert (n);
            break;
          }
        const std::int64_t n
            = m_example->eval (number, true).get_numeral_uint64 ();
        found.insert (n);
        rest = rest && number != value (n);
      }
    return std::vector (found.begin (), found.end ());
  });
  assume (number == value (result));
  return result;
}

void
path::assume (const term &fact)
{
  if (fact.is_false ())
    throw dead_end{};
  const term opposite = negated (fact);
  if (fact.is_true ()
      || !m_impossible.emplace (opposite.id (), opposite).second)
    return;
  m_assumptions.push_back (fact);
  m_assumed = m_assumed && fact;
}

z3::check_result
path::search (const term &test)
{
  // The last example often serves again.
  const auto holds
      = [&] (const term &t) { return m_example->eval (t, true).is_true (); };
  while (m_example && m_example_covers < m_assumptions.size ()
         && holds (m_assumptions[m_example_covers]))
    ++m_example_covers;
  if (m_example && m_example_covers == m_assumptions.size () && holds (test))
    return z3::sat;

  if (m_asserted == 0 && !m_assumptions.empty ())
    m_solver.push ();
  while (m_asserted < m_assumptions.size ())
    m_solver.add (m_assumptions[m_asserted++]);
  m_solver.push ();
  m_solver.add (test);
  const z3::check_result result = m_solver.check ();
  m_work += result == z3::unknown ? 50 : 1;
  if (result == z3::sat)
    {
      m_example = m_solver.get_model ();
      m_example_covers = m_assumptions.size ();
    }
  m_solver.pop ();
  return result;
}

bool
path::is_possible (const term &test)
{
  if (test.is_false () || m_impossible.count (test.id ()))
    return false;
  const term question = m_assumed && test;
  auto answer = m_answers.find (question.id ());
  if (answer == m_answers.end ())
    answer = m_answers
                 .try_emplace (question.id (), question,
                               search (test) != z3::unsat)
                 .first;
  if (!answer->second.second)
    m_impossible.emplace (test.id (), test);
  return answer->second.second;
}

z3::check_result
path::search_at_length (const term &test, unsigned work)
{
  const auto then = [&] (const char *name) { return z3::tactic (m_z3, name); };
  z3::solver engine
      = (then ("simplify") & then ("propagate-values") & then ("solve-eqs")
         & then ("simplify") & then ("qfufbv"))
            .mk_solver ();
  engine.set ("rlimit", work);
  engine.add (m_assumed && test);
  const z3::check_result result = engine.check ();
  m_work += result == z3::unknown ? 1000 : 20;
  if (result == z3::sat)
    {
      m_example = engine.get_model ();
      m_example_covers = 0;
    }
  return result;
}

term
path::reduced (const term &test)
{
  if (test.is_true () || test.is_false ())
    return test;
  if (!is_possible (test))
    return m_z3.bool_val (false);
  return is_possible (negated (test)) ? test : term (m_z3.bool_val (true));
}

term
path::fresh (unsigned width)
{
  const std::string name = "unknown " + std::to_string (m_unknowns++);
  return width ? m_z3.bv_const (name.c_str (), width)
               : m_z3.bool_const (name.c_str ());
}

} // namespace peepx::audit
