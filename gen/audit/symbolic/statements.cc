// The interpreter's variables and statements.

#include "audit/symbolic/interpreter.h"

namespace peepx::audit
{
namespace
{

constexpr unsigned most_rounds = 64, cost_of_a_fork = 5, largest_array = 256;

} // namespace

pointer
interpreter::make_array (std::size_t size, c_type type)
{
  return { std::make_shared<storage> (
               storage{ std::vector<value> (size), type, m_births++ }),
           0 };
}

void
interpreter::declare (const std::string &name, value first, c_type type)
{
  const pointer made = make_array (1, type);
  if (!std::holds_alternative<unknown> (first) || type.bits)
    cell (made) = typed (std::move (first), type);
  m_variables.emplace_back (name, made);
}

value &
interpreter::cell (const pointer &p)
{
  if (p.index < 0 || std::size_t (p.index) >= p.to->cells.size ())
    throw gives_up{ "it indexes past the end of an array" };
  return p.to->cells[p.index];
}

void
interpreter::define (const cxx_node &variable)
{
  if (variable.type.is_reference)
    throw gives_up{ "it declares a reference" };
  const std::vector<cxx_node> &parts = variable.parts;
  if (variable.kind == construct::variable)
    return declare (variable.text,
                    parts.empty () ? unknown{} : evaluate (parts[0]),
                    variable.type);
  const bool has_list = parts.size () > 1;
  const std::optional<std::int64_t> size
      = has_list && parts[0].kind == construct::unreadable
            ? parts[1].parts.size ()
            : as_known (evaluate (parts[0]));
  if (!size || *size < 0 || *size > largest_array)
    throw gives_up{ "it declares an array of unknown size" };
  const pointer array = make_array (*size, variable.type);
  for (std::int64_t i = 0;
       has_list && parts[1].kind == construct::list && i < *size; ++i)
    store ({ array.to, i }, std::size_t (i) < parts[1].parts.size ()
                                ? evaluate (parts[1].parts[i])
                                : known_integer (0));
  declare (variable.text, array);
}

interpreter::flow
interpreter::execute_from (const cxx_node &block, std::size_t first)
{
  const scope inner (*this);
  // A jump to a label passes declarations, but they still hold.
  for (std::size_t i = 0; i < first; ++i)
    if (block.parts[i].kind == construct::declarations)
      for (const cxx_node &variable : block.parts[i].parts)
        declare (variable.text, unknown{}, variable.type);
  flow next = flow::onward;
  for (std::size_t i = first; i < block.parts.size () && next == flow::onward;
       ++i)
    if (block.parts[i].kind != construct::label)
      next = execute (block.parts[i]);
  return next;
}

interpreter::flow
interpreter::repeat (const cxx_node &loop)
{
  for (unsigned round = 0; round < most_rounds; ++round)
    {
      if (round > 0 || loop.kind == construct::loop)
        {
          const term test = as_truth (evaluate (loop.parts[0])).simplify ();
          if ((round > most_rounds / 2 && !s.way.is_possible (test))
              || !decide (test))
            return flow::onward;
          round += test.is_true () ? 0 : cost_of_a_fork;
        }
      if (const flow next = execute (loop.parts[1]);
          next == flow::broke || next == flow::returned)
        return next == flow::broke ? flow::onward : next;
      evaluate (loop.parts[2]);
    }
  throw gives_up{ "it has a loop that may not end" };
}

// Whether SUBJECT has the value of one of the labels that start at AT, which is
// moved past them.
term
interpreter::selects (const value &subject, const cxx_node &block,
                      std::size_t &at)
{
  choice *const *name = std::get_if<choice *> (&subject);
  name_set names;
  term result = s.z3.bool_val (false);
  for (; at < block.parts.size () && block.parts[at].kind == construct::label;
       ++at)
    for (const cxx_node &label : block.parts[at].parts)
      if (const value wanted = evaluate (label); !name)
        result = either (result, as_truth (infix ("==", subject, wanted)));
      else if (choice *const *other = std::get_if<choice *> (&wanted))
        names |= s.options (*other);
      else
        result = either (result, as_truth (guess (label.text)));
  return name ? either (s.z3.bool_val (s.is_among (*name, names)), result)
              : result;
}

interpreter::flow
interpreter::select (const cxx_node &statement)
{
  const value subject = evaluate (statement.parts[0]);
  const cxx_node &block = statement.parts[1];
  const std::vector<cxx_node> &all = block.parts;
  if (block.kind != construct::block
      || (!all.empty () && all.back ().kind == construct::unreadable))
    throw gives_up{ "it has a switch that is not understood" };
  std::size_t start = all.size ();
  for (std::size_t i = 0; i < all.size (); ++i)
    if (all[i].kind == construct::label && all[i].parts.empty ())
      start = i;
  for (std::size_t at = 0; at < all.size (); ++at)
    if (all[at].kind == construct::label
        && decide (selects (subject, block, at)))
      {
        start = at;
        break;
      }
  const flow next = execute_from (block, start);
  return next == flow::broke ? flow::onward : next;
}

interpreter::flow
interpreter::execute (const cxx_node &statement)
{
  const std::vector<cxx_node> &parts = statement.parts;
  switch (statement.kind)
    {
    case construct::block:
      return execute_from (statement, 0);
    case construct::declarations:
      for (const cxx_node &variable : parts)
        define (variable);
      return flow::onward;
    case construct::if_else:
      return execute (parts[decide (as_truth (evaluate (parts[0]))) ? 1 : 2]);
    case construct::loop:
    case construct::do_loop:
      return repeat (statement);
    case construct::switch_on:
      return select (statement);
    case construct::return_with:
      m_returned = parts.empty () ? unknown{} : evaluate (parts[0]);
      return flow::returned;
    case construct::break_out:
      return flow::broke;
    case construct::go_on:
      return flow::continued;
    default:
      evaluate (statement);
      return flow::onward;
    }
}

std::optional<value>
interpreter::run (const cxx_node &statements)
{
  return execute (statements) == flow::returned ? std::optional (m_returned)
                                                : std::nullopt;
}

} // namespace peepx::audit
