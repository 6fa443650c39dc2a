// The interpreter's expressions.

#include "audit/symbolic/interpreter.h"
#include "audit/symbolic/relations.h"
#include "audit/symbolic/target.h"

namespace peepx::audit
{
namespace
{

// For all the C++ of one condition or one preparation.
constexpr std::size_t most_steps = 40'000;

bool
is_null (const value &v)
{
  const integer *number = std::get_if<integer> (&v);
  return number && !number->formula && number->number == 0;
}

// A member of a global variable by its whole name, or "".
std::string
dotted_name (const cxx_node &e)
{
  if (e.kind == construct::name)
    return e.text;
  const std::string base
      = e.kind == construct::member ? dotted_name (e.parts[0]) : "";
  return base.empty () ? "" : base + "." + e.text;
}

} // namespace

integer
register_number (const term &number)
{
  return integer_of (number.is_numeral () ? number
                                          : prove::resize (number, 64, false),
                     unsigned_type);
}

integer
interpreter::as_integer (const value &v)
{
  if (const integer *number = std::get_if<integer> (&v))
    return *number;
  return integer_of (s.way.fresh (64));
}

term
interpreter::as_truth (const value &v)
{
  if (const integer *number = std::get_if<integer> (&v))
    return truth_of (s.z3, *number);
  if (std::holds_alternative<rtx *> (v) || std::holds_alternative<pointer> (v))
    return s.z3.bool_val (true);
  return s.way.fresh (0);
}

std::optional<std::int64_t>
interpreter::as_known (const value &v)
{
  const integer *number = std::get_if<integer> (&v);
  if (!number)
    return std::nullopt;
  term bits = bits_of (s.z3, *number);
  while (bits.is_ite ())
    bits = bits.arg (decide (bits.arg (0)) ? 1 : 2);
  return bits.is_numeral () ? std::optional (integer_of (bits).number)
                            : std::nullopt;
}

value
interpreter::typed (value v, const c_type &type)
{
  if (type.bits == 0 || std::holds_alternative<choice *> (v))
    return v;
  return type.bits == 1 ? integer_of (as_truth (v))
                        : converted (as_integer (v), type);
}

const pointer *
interpreter::find_variable (const std::string &name) const
{
  for (std::size_t i = m_variables.size (); i-- > m_frame;)
    if (m_variables[i].first == name)
      return &m_variables[i].second;
  return nullptr;
}

// A global that nothing in the back end defines keeps one unknown value.
value
interpreter::option (const std::string &name)
{
  if (s.options_changed.count (name))
    return unknown{};
  s.options_read.insert (name);
  return integer_of (s.z3.bv_const (name.c_str (), 64));
}

value
interpreter::named (const std::string &name)
{
  if (const pointer *variable = find_variable (name))
    return cell (*variable);
  if (name[0] == '"')
    return s.code_choice (codes (name.substr (1, name.size () - 2)));
  if (has_suffix (name, "mode"))
    {
      const std::size_t start = has_prefix (name, "E_") ? 2 : 0;
      const std::string mode = name.substr (start, name.size () - 4 - start);
      if (s.sources.modes.find (mode))
        return s.mode_named (mode);
      if (mode.size () > 1 && mode == in_upper_case (mode)
          && mode.back () != '_')
        return s.mode_choice (name_set ().set (mode_table::unlisted_mode));
    }
  if (const std::string code = in_lower_case (name);
      name == in_upper_case (code) && find_code (code))
    return s.code_named (code);
  return option (name);
}

std::optional<pointer>
interpreter::place_of (const cxx_node &e)
{
  if (e.kind == construct::name)
    {
      const pointer *variable = find_variable (e.text);
      return variable ? std::optional (*variable) : std::nullopt;
    }
  if (e.kind != construct::index
      && (e.kind != construct::prefix || e.text != "*"))
    return std::nullopt;
  value at = evaluate (e.parts[0]);
  if (e.kind == construct::index)
    at = infix ("+", at, evaluate (e.parts[1]));
  const pointer *found = std::get_if<pointer> (&at);
  return found ? std::optional (*found) : std::nullopt;
}

value
interpreter::element (const cxx_node &e)
{
  const std::string array = dotted_name (e.parts[0]);
  if (array == "reg_renumber")
    return known_integer (-1);
  // A class stands for the set of its registers.
  if (array == "reg_class_contents")
    return evaluate (e.parts[1]);
  if (const cxx_node *table
      = find_variable (array) ? nullptr : s.sources.code.find_table (array))
    return look_up (*table, as_integer (evaluate (e.parts[1])));
  if (!array.empty () && !find_variable (array.substr (0, array.find ('.'))))
    {
      if (const cxx_node &name = e.parts[1];
          name.kind == construct::name && !find_variable (name.text))
        return option (array + "[" + name.text + "]");
      const integer index = as_integer (evaluate (e.parts[1]));
      return index.formula
                 ? guess (array)
                 : option (array + "[" + std::to_string (index.number) + "]");
    }
  const std::optional<pointer> place = place_of (e);
  return place ? cell (*place) : guess (array);
}

value
interpreter::look_up (const cxx_node &table, const integer &index)
{
  const term position = bits_of (s.z3, index);
  // Runs of equal elements keep the formula short.
  term result = unknown_function ("beyond a table", 64, { position });
  std::optional<term> next;
  for (std::size_t i = table.parts.size (); i-- > 0;)
    {
      const value entry = in_new_frame (
          "", origin::gcc, [&] { return evaluate (table.parts[i]); });
      if (!std::holds_alternative<integer> (entry))
        return guess ();
      // The type of the elements is not known, but any would keep these.
      const integer &number = std::get<integer> (entry);
      if (!number.formula && (number.number < 0 || number.number > 127))
        return guess ();
      if (const term bits = bits_of (s.z3, number);
          !next || !z3::eq (bits, *next))
        result = z3::ite (z3::ule (position, int (i)), *(next = bits), result);
    }
  return integer_of (index.formula ? result : term (result.simplify ()));
}

value
interpreter::assign (const cxx_node &target, const value &v)
{
  const std::string name = dotted_name (target);
  if (const std::optional<pointer> place = place_of (target))
    {
      store (*place, v);
      return cell (*place);
    }
  if (name.empty () || find_variable (name.substr (0, name.find ('.'))))
    throw gives_up{ "it assigns to "
                    + in_quotes (name.empty () ? target.text : name) };
  s.options_changed.insert (name);
  return v;
}

value
interpreter::stepped (const cxx_node &e)
{
  const std::optional<pointer> place = place_of (e.parts[0]);
  if (!place)
    return assign (e.parts[0], unknown{});
  const value before = cell (*place);
  store (*place, infix (e.text.substr (1), before, known_integer (1)));
  return e.kind == construct::postfix ? before : cell (*place);
}

value
interpreter::prefix (const cxx_node &e)
{
  if (e.text == "++" || e.text == "--")
    return stepped (e);
  if (e.text == "&" || e.text == "*")
    {
      const std::optional<pointer> place
          = place_of (e.text == "&" ? e.parts[0] : e);
      if (!place)
        return unknown{};
      return e.text == "&" ? *place : cell (*place);
    }
  const value operand = evaluate (e.parts[0]);
  if (e.text == "!")
    return integer_of (negated (as_truth (operand)));
  return e.text == "~" ? infix ("^", operand, known_integer (-1))
                       : infix (e.text, known_integer (0), operand);
}

value
interpreter::logical (const cxx_node &e)
{
  const bool is_and = e.text == "&&";
  const auto right = [&] () -> value {
    return integer_of (as_truth (evaluate (e.parts[1])));
  };
  const term left = as_truth (evaluate (e.parts[0]));
  if (!left.is_true () && !left.is_false ())
    if (const std::optional<value> rest = try_merge (right))
      return integer_of ((is_and ? both : either) (left, as_truth (*rest)));
  return decide (left) == is_and ? right ()
                                 : known_integer (!is_and, bool_type);
}

term
interpreter::is_equal (const value &a, const value &b)
{
  if (a.index () != b.index ())
    return is_null (a)   ? negated (as_truth (b))
           : is_null (b) ? negated (as_truth (a))
                         : as_truth (guess ());
  if (choice *const *name = std::get_if<choice *> (&a))
    return s.z3.bool_val ((*name)->is_mode == std::get<choice *> (b)->is_mode
                          && s.are_equal (*name, std::get<choice *> (b)));
  if (!std::holds_alternative<rtx *> (a))
    return s.way.fresh (0);
  // Only constants and the stack pointer are sure to be shared.
  rtx *x = std::get<rtx *> (a), *y = std::get<rtx *> (b);
  term same = are_equal (s, x, y);
  if (x == y || same.is_false () || is_fixed (x))
    return same;
  return both (same, s.has_code (x, "reg")
                         ? either (are_same (*x->number, stack_pointer (s)),
                                   s.way.fresh (0))
                         : s.way.fresh (0));
}

value
interpreter::infix (const std::string &symbol, const value &a, const value &b)
{
  if (symbol == ",")
    return b;
  if (std::holds_alternative<integer> (a)
      && std::holds_alternative<integer> (b))
    return calculated (s.way, symbol, std::get<integer> (a),
                       std::get<integer> (b));
  if (symbol == "==" || symbol == "!=")
    {
      const term same = is_equal (a, b);
      return integer_of (symbol == "==" ? same : negated (same));
    }
  const pointer *base = std::get_if<pointer> (&a);
  if (!base || (symbol != "+" && symbol != "-"))
    return unknown{};
  const std::optional<std::int64_t> step = as_known (b);
  if (!step || *step != static_cast<std::int16_t> (*step))
    throw gives_up{ "it indexes an array by an unknown" };
  return pointer{ base->to, base->index + (symbol == "+" ? *step : -*step) };
}

value
interpreter::evaluate (const cxx_node &e)
{
  ++s.setting.steps;
  if (++m_steps > most_steps)
    throw gives_up{ "its C++ runs too long" };
  switch (e.kind)
    {
    case construct::number:
      return known_integer (static_cast<std::int64_t> (e.number), e.type);
    case construct::name:
      return named (e.text);
    case construct::call:
      return call (e);
    case construct::index:
      return element (e);
    case construct::member:
      {
        const std::string name = dotted_name (e);
        if (!name.empty () && !find_variable (name.substr (0, name.find ('.'))))
          return option (name);
        evaluate (e.parts[0]);
        return unknown{};
      }
    case construct::prefix:
      return prefix (e);
    case construct::postfix:
      return stepped (e);
    case construct::infix:
      if (e.text == "&&" || e.text == "||")
        return logical (e);
      else
        {
          const value left = evaluate (e.parts[0]);
          return infix (e.text, left, evaluate (e.parts[1]));
        }
    case construct::assignment:
      {
        const value right = evaluate (e.parts[1]);
        return assign (e.parts[0],
                       e.text.empty ()
                           ? right
                           : infix (e.text, evaluate (e.parts[0]), right));
      }
    case construct::conditional:
      {
        const term test = as_truth (evaluate (e.parts[0]));
        const auto arm
            = [&] { return evaluate (e.parts[decide (test) ? 1 : 2]); };
        return test.is_true () || test.is_false () ? arm () : merged (arm);
      }
    case construct::cast:
      return typed (evaluate (e.parts[0]), e.type);
    default:
      throw gives_up{ "it has C++ that is not understood" };
    }
}

value
interpreter::evaluate_merged (const cxx_node &e)
{
  try
    {
      return merged ([&] { return evaluate (e); });
    }
  catch (const gives_up &)
    {
      return unknown{};
    }
}

void
interpreter::require (const cxx_node &e)
{
  if (e.kind != construct::infix || e.text != "&&")
    return s.way.assume (as_truth (evaluate (e)));
  require (e.parts[0]);
  require (e.parts[1]);
}

} // namespace peepx::audit
