#include "audit/audit.h"

#include "audit/model/claim.h"
#include "audit/model/example.h"
#include "audit/symbolic/patterns.h"
#include "import/description.h"

#include <algorithm>

namespace peepx::audit
{
namespace
{

// For all the instances of a pattern, at one depth.
constexpr unsigned most_runs = 6000, most_cases = 800, most_work = 6000,
                   most_steps = 1'000'000;

// In Z3's units of work.
constexpr unsigned short_search = 1'000'000, long_search = 6'000'000;

verdict
no_answer (const std::string &reason)
{
  return { outcome::undecided, reason, "", {}, {} };
}

// Thrown when a quick search gives no answer.
struct needs_patience
{
};

// A constant operand, and each value that it can have.
using small_constant = std::pair<term, std::vector<term>>;

// One run of one instance.
class trial
{
public:
  trial (audit_setting &setting, path &way) : s (setting, way), m_meanings (s)
  {
  }

  scene s;
  bool fires = false;

  // Nothing if no fault can occur in this run.
  std::optional<verdict> hear (const pattern_instance &instance)
  {
    try
      {
        try
          {
            m_operands = apply_peephole (s, instance);
            if (s.setting.is_patient)
              s.assume_details ();
            s.keep_promises ();
            if (!s.way.is_possible (s.z3.bool_val (true)))
              return std::nullopt;
            const std::vector<fault> faults = faults_of (s, m_meanings);
            s.keep_promises ();
            fires = s.way.is_possible (s.z3.bool_val (true));
            return judge (faults);
          }
        catch (const gives_up &why)
          {
            s.assume_details ();
            if (s.way.is_possible (s.z3.bool_val (true)))
              return no_answer (why.reason);
          }
      }
    catch (const gives_up &why)
      {
        return no_answer (why.reason);
      }
    catch (const dead_end &)
      {
      }
    catch (const compiler_stops &)
      {
      }
    return std::nullopt;
  }

private:
  std::optional<verdict> judge (const std::vector<fault> &faults)
  {
    for (const fault &each : faults)
      {
        if (!s.way.is_possible (each.occurs))
          continue;
        s.assume_details ();
        term exact = m_meanings.made_exact (each.occurs);
        z3::check_result found = search (exact);
        if (found == z3::sat)
          found = search (exact = both (exact, m_meanings.equations ()));
        if (found == z3::sat)
          return refutation (each, exact);
        if (found == z3::unknown)
          return no_answer ("Z3 used up its budget");
      }
    return std::nullopt;
  }

  // Some values, among which NUMBER is sure to be; nothing if it has many.
  std::optional<std::vector<term>> few_values (const term &number)
  {
    const term one = s.z3.bv_val (1, 64);
    const bool is_small = !s.way.is_possible (z3::uge (number, 64));
    if (!is_small
        && s.way.is_possible (number == 0 || (number & (number - 1)) != 0))
      return std::nullopt;
    std::vector<term> values;
    for (int n = 0; n < 64; ++n)
      values.emplace_back (is_small ? s.z3.bv_val (n, 64)
                                    : z3::shl (one, n).simplify ());
    return values;
  }

  static term with_value (term formula, const term &number, const term &value)
  {
    z3::expr_vector from (formula.ctx ()), to (formula.ctx ());
    from.push_back (number);
    to.push_back (value);
    return formula.substitute (from, to).simplify ();
  }

  // The assumptions that are about CONSTANTS alone.
  term bounds_on (const std::vector<small_constant> &constants) const
  {
    term result = s.z3.bool_val (true);
    for (term rest = s.way.assumed (); rest.is_and (); rest = rest.arg (0))
      {
        term left = rest.arg (1);
        for (const auto &[number, values] : constants)
          left = with_value (left, number, values[0]);
        if (left.is_true () || left.is_false ())
          result = both (result, rest.arg (1));
      }
    return result;
  }

  // Whether FORMULA is plainly false for each value, within BOUNDS, of the
  // constants from FIRST on.
  static bool vanishes (const term &formula, const term &bounds,
                        const std::vector<small_constant> &constants,
                        std::size_t first)
  {
    if (formula.is_false () || first == constants.size ())
      return formula.is_false ();
    const term &number = constants[first].first;
    const std::vector<term> &values = constants[first].second;
    return std::all_of (values.begin (), values.end (), [&] (const term &each) {
      const term rest = with_value (bounds, number, each);
      return rest.is_false ()
             || vanishes (with_value (formula, number, each), rest, constants,
                          first + 1);
    });
  }

  z3::check_result search (const term &occurs)
  {
    if (const z3::check_result found = s.way.search (occurs);
        found != z3::unknown)
      return found;
    // Shifts and products are easy once their constants are known.
    std::vector<small_constant> constants;
    for (const auto &[index, x] : m_operands)
      if (x->number && s.has_code (x, "const_int") && constants.size () < 2)
        if (const auto values = few_values (*x->number))
          constants.emplace_back (*x->number, *values);
    if (vanishes (occurs, bounds_on (constants), constants, 0))
      return z3::unsat;
    if (s.setting.reach == depth::patterns && s.skipped_detail)
      return z3::unknown;
    if (!s.setting.is_patient)
      throw needs_patience{};
    if (constants.empty ())
      return s.way.search_at_length (occurs, long_search);
    z3::check_result found = z3::unsat;
    for (const term &each : constants[0].second)
      if (found == z3::unsat)
        found = s.way.search_at_length (occurs && constants[0].first == each,
                                        short_search);
    return found;
  }

  verdict refutation (const fault &found, term occurs)
  {
    z3::model example = s.way.example ();
    if (!s.skipped_detail)
      for (const term &wish : ordinary_circumstances (s))
        if (s.way.search (occurs && wish) == z3::sat)
          {
            occurs = occurs && wish;
            example = s.way.example ();
          }
    return { s.way.guesses.empty () ? outcome::refuted : outcome::doubtful,
             found.message, "", s.way.guesses,
             describe_example (s, m_operands, found, example) };
  }

  operations m_meanings;
  std::map<unsigned, rtx *> m_operands;
};

// MAY_IMPROVE tells whether a greater depth could give another verdict.
verdict
audit_at (audit_setting setting, const std::vector<pattern_instance> &instances,
          z3::context &z3, bool &may_improve)
{
  unsigned runs = 0, cases = 0;
  may_improve = false;
  path way (z3);
  for (const pattern_instance &instance : instances)
    while (way.advance ())
      {
        trial one (setting, way);
        std::optional<verdict> failure = one.hear (instance);
        cases += one.fires;
        if (++runs > most_runs || cases > most_cases || way.work () > most_work
            || setting.steps > most_steps)
          return no_answer ("its operands can take too many forms");
        if (!failure)
          continue;
        may_improve = one.s.skipped_detail;
        failure->instance = instance.label;
        return *failure;
      }
  may_improve = false;
  verdict result = cases ? verdict{} : no_answer (never_applies);
  result.cases = cases;
  return result;
}

} // namespace

verdict
audit_peephole (const md_node &peephole, back_end_sources &sources)
{
  if (!is_peephole_shaped (peephole))
    return no_answer (
        "it lacks its patterns, its condition or its replacement");
  const std::vector<pattern_instance> instances
      = sources.iterators.instances_of (peephole);
  if (instances.empty ())
    return no_answer ("its iterators have too many values, or none");
  verdict result;
  try
    {
      z3::context z3;
      bool may_improve = true;
      for (const depth reach :
           { depth::patterns, depth::predicates, depth::functions })
        try
          {
            if (may_improve)
              result = audit_at ({ sources, reach, false, {} }, instances, z3,
                                 may_improve);
          }
        catch (const needs_patience &)
          {
            result = audit_at ({ sources, reach, true, {} }, instances, z3,
                               may_improve);
          }
    }
  catch (const z3::exception &error)
    {
      result = no_answer (std::string ("Z3 says: ") + error.msg ());
    }
  result.instances = instances.size ();
  return result;
}

} // namespace peepx::audit
