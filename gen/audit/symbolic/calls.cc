// The interpreter's calls, and the merging of the ways through pure code.

#include "audit/symbolic/interpreter.h"

#include "audit/symbolic/patterns.h"

#include <algorithm>

namespace peepx::audit
{
namespace
{

constexpr std::size_t most_merged_ways = 96, deepest_calls = 24;

// In tokens, with all that it calls.
constexpr std::size_t short_function = 700, long_function = 20'000;

// Thrown when code whose ways are being merged has an effect.
struct needs_fork
{
};

// By GCC's conventions, such a function only answers a question.
bool
is_named_as_test (const std::string &name)
{
  return has_suffix (name, "_p") || has_suffix (name, "_P")
         || has_suffix (name, "_operand") || has_suffix (name, "_operator")
         || has_prefix (name, "get_attr_")
         || has_prefix (name, "satisfies_constraint_");
}

using outcome = std::pair<term, value>;

// One value for all OUTCOMES, whose conditions leave no case out.
std::optional<value>
joined (z3::context &z3, const std::vector<outcome> &outcomes)
{
  if (outcomes.size () == 1)
    return outcomes[0].second;
  c_type type = bool_type;
  for (const auto &[when, result] : outcomes)
    if (const integer *number = std::get_if<integer> (&result))
      type = type.bits == 1 && number->type.bits == 1
                 ? type
                 : common_type (type, number->type);
    else
      return std::nullopt;
  std::optional<term> all;
  for (auto each = outcomes.rbegin (); each != outcomes.rend (); ++each)
    {
      const integer number = converted (std::get<integer> (each->second), type);
      const term one
          = type.bits == 1 ? truth_of (z3, number) : bits_of (z3, number);
      all = all ? chosen (each->first, one, *all) : one;
    }
  return integer_of (*all, type);
}

} // namespace

bool
interpreter::decide (const term &test)
{
  if (test.is_true () || test.is_false ())
    return test.is_true ();
  if (m_merges.empty ())
    return s.way.decide (test);
  merging &here = m_merges.back ();
  for (const auto &[earlier, held] : here.decided)
    if (z3::eq (earlier, test))
      return held;
  if (here.at == here.ways.size ())
    here.ways.push_back (true);
  const bool holds = here.ways[here.at++];
  here.decided.emplace_back (test, holds);
  return holds;
}

void
interpreter::store (const pointer &p, value v)
{
  if (!m_merges.empty () && p.to->birth < m_merges.back ().first_birth)
    throw needs_fork{};
  cell (p) = typed (std::move (v), p.to->type);
}

void
interpreter::emit (rtx *pattern)
{
  if (m_purpose != purpose::preparation)
    throw gives_up{ "its condition emits code" };
  if (!m_merges.empty ())
    throw needs_fork{};
  if (pattern->identity || !s.has_code (pattern, "sequence"))
    s.emitted.push_back (pattern);
  else
    s.emitted.insert (s.emitted.end (), pattern->parts.begin (),
                      pattern->parts.end ());
}

value
interpreter::guess (const std::string &what)
{
  if (m_purpose != purpose::fact)
    s.way.guesses.insert (!what.empty ()     ? what
                          : m_calls.empty () ? "its own C++"
                                             : m_calls.back ().first);
  return unknown{};
}

std::optional<value>
interpreter::try_merge (const std::function<value ()> &work)
{
  std::vector<outcome> outcomes;
  std::vector<bool> ways;
  std::size_t first_unknown = s.way.unknowns (), next_unknown = first_unknown;
  do
    {
      s.way.reuse_unknowns_from (first_unknown);
      const std::size_t revision = s.revision ();
      m_merges.push_back ({ ways, 0, {}, m_births });
      std::optional<value> result;
      try
        {
          result = work ();
        }
      catch (const compiler_stops &)
        {
          result = known_integer (0, bool_type);
        }
      catch (const needs_fork &)
        {
        }
      catch (...)
        {
          m_merges.pop_back ();
          s.way.reuse_unknowns_from (
              std::max (next_unknown, s.way.unknowns ()));
          throw;
        }
      const merging done = std::move (m_merges.back ());
      m_merges.pop_back ();
      next_unknown = std::max (next_unknown, s.way.unknowns ());
      s.way.reuse_unknowns_from (next_unknown);
      if (!result)
        return std::nullopt;
      if (outcomes.size () > most_merged_ways)
        throw gives_up{ "its C++ has too many ways through it" };
      term when = s.z3.bool_val (true);
      for (const auto &[test, held] : done.decided)
        when = both (when, held ? test : negated (test));
      outcomes.emplace_back (when, *result);
      ways = done.ways;
      // With more known of the operands, the ways may no longer be the same.
      if (s.revision () != revision && !ways.empty ())
        {
          first_unknown = next_unknown;
          outcomes.clear ();
          ways.clear ();
          continue;
        }
      while (!ways.empty () && !ways.back ())
        ways.pop_back ();
      if (!ways.empty ())
        ways.back () = false;
    }
  while (!ways.empty () || outcomes.empty ());
  return joined (s.z3, outcomes);
}

value
interpreter::merged (const std::function<value ()> &work)
{
  const std::optional<value> result = try_merge (work);
  return result ? *result : work ();
}

value
interpreter::in_new_frame (const std::string &name, origin from,
                           const std::function<value ()> &work)
{
  if (m_calls.size () > deepest_calls)
    throw gives_up{ "its calls nest too deeply" };
  const scope frame (*this);
  m_frame = m_variables.size ();
  m_calls.emplace_back (
      from == origin::gcc && !m_calls.empty () ? m_calls.back ().first : name,
      from);
  return work ();
}

value
interpreter::enter (const std::string &name, const library::function &called,
                    const std::vector<value> &arguments)
{
  const cxx_function &function = called.code;
  return in_new_frame (name, called.from, [&] {
    for (std::size_t i = 0; i < arguments.size (); ++i)
      if (const cxx_node &parameter = function.parameters[i];
          !parameter.type.is_reference)
        declare (parameter.text, arguments[i], parameter.type);
      else if (const pointer *place = std::get_if<pointer> (&arguments[i]))
        m_variables.emplace_back (parameter.text, *place);
      else
        declare (parameter.text, unknown{});
    return typed (run (function.body).value_or (unknown{}), function.result);
  });
}

// Whether NAME, a function of the back end that only gives answers, is not to
// be run.  One that another calls is mostly asked whether an instruction
// exists, which has many answers and no bearing on what the instruction does.
bool
interpreter::is_left_out (const std::string &name,
                          const std::vector<value> &arguments)
{
  if (s.setting.reach < depth::functions)
    return s.skipped_detail = true;
  const bool is_nested
      = std::any_of (m_calls.begin (), m_calls.end (), [] (const auto &each) {
          return each.second == origin::back_end;
        });
  const bool sets_variables
      = std::any_of (arguments.begin (), arguments.end (), [] (const value &v) {
          return std::holds_alternative<pointer> (v);
        });
  return is_nested
         && (!sets_variables || m_calls.back ().second == origin::description)
         && s.sources.code.outline_of (name, short_function).tokens
                > short_function;
}

// Whether the function NAME can neither emit code nor change any.
bool
interpreter::is_harmless (const std::string &name)
{
  const auto only_answers = [] (const std::string &called) {
    return is_named_as_test (called) || is_pure_primitive (called)
           || called == "add_reg_note" || called == "for_each_inc_dec";
  };
  if (only_answers (name))
    return true;
  const library::outline &text
      = s.sources.code.outline_of (name, long_function);
  return text.tokens <= long_function && !text.assigns_to_call
         && std::all_of (text.outside_calls.begin (), text.outside_calls.end (),
                         only_answers);
}

// The function may change whatever it is given a pointer to.
value
interpreter::unknown_call (const std::string &name,
                           const std::vector<value> &arguments)
{
  if (m_purpose == purpose::preparation && !is_harmless (name))
    throw gives_up{ "it calls " + in_quotes (name)
                    + ", which is not understood" };
  for (const value &argument : arguments)
    if (const pointer *place = std::get_if<pointer> (&argument))
      for (std::size_t i = 0; i < place->to->cells.size (); ++i)
        store ({ place->to, std::int64_t (i) }, unknown{});
  return arguments.empty () ? unknown{} : guess (name);
}

value
interpreter::call (const std::string &name, std::vector<value> arguments)
{
  if (std::optional<value> result = call_primitive (*this, name, arguments))
    return *result;
  const library::function *found
      = s.sources.code.find_function (name, arguments.size ());
  if (!found)
    {
      if (std::optional<value> made = call_generator (*this, name, arguments))
        return *made;
      return unknown_call (name, arguments);
    }
  const bool may_skip
      = m_purpose != purpose::preparation || is_named_as_test (name);
  if (found->from == origin::back_end && m_purpose != purpose::fact && may_skip
      && is_left_out (name, arguments))
    return unknown_call (name, arguments);
  try
    {
      return merged ([&] { return enter (name, *found, arguments); });
    }
  catch (const gives_up &why)
    {
      if (may_skip || is_harmless (name))
        return unknown_call (name, arguments);
      if (found->from == origin::gcc || has_prefix (why.reason, "in '"))
        throw;
      throw gives_up{ "in " + in_quotes (name) + ", " + why.reason };
    }
}

value
interpreter::call (const cxx_node &e)
{
  const library::function *found
      = s.sources.code.find_function (e.text, e.parts.size ());
  std::vector<value> arguments;
  for (const cxx_node &argument : e.parts)
    if (e.text != "std::swap"
        && (!found
            || !found->code.parameters[arguments.size ()].type.is_reference))
      arguments.push_back (evaluate (argument));
    else if (const std::optional<pointer> place = place_of (argument))
      arguments.emplace_back (*place);
    else
      arguments.emplace_back (unknown{});
  value result = call (e.text, std::move (arguments));
  // It may have changed its argument, of which the result is only a copy here.
  if (e.text == "replace_rtx" && !e.parts.empty ())
    assign (e.parts[0], unknown{});
  return result;
}

} // namespace peepx::audit
