// The part of the typer that deals with operators.

#include "check/build.h"
#include "check/typer.h"
#include "syntax/lexer.h"

#include <algorithm>

namespace peepx
{
namespace
{

bool
is_number (const value_type &type)
{
  return type.kind == type_kind::integer;
}

bool
all_constant (const std::vector<expr> &args)
{
  return std::all_of (args.begin (), args.end (),
                      [] (const expr &arg) { return arg.is_constant; });
}

// E as an RTL code that nothing is known about.
expr
as_other (expr e)
{
  e.text = rtl_code (e.kind);
  e.kind = op::other;
  e.is_constant = false;
  return e;
}

} // namespace

expr
typer::type_operation (const node &n)
{
  if (n.text == "?")
    return type_choice (n);
  if (n.text == "&&" || n.text == "||" || n.text == "!")
    return type_logical (operator_spelt (n.text, n.args.size ())->kind, n);
  if (syntax::is_name_character (n.text.back ()))
    return type_call (n);
  std::vector<expr> args = type_arguments (n);
  const operator_info &info = with_sign (n, args);
  return apply (info, n, std::move (args));
}

const operator_info &
typer::with_sign (const node &n, const std::vector<expr> &args)
{
  if (const operator_info *info = operator_spelt (n.text, args.size ()))
    return *info;
  const operator_info *with_s = operator_spelt ("s" + n.text, args.size ());
  if (!with_s)
    throw input_error{ n.where, in_quotes (n.text) + " does not take "
                                    + std::to_string (args.size ())
                                    + " operands" };
  const bool by_first = !is_untyped (args[0].type) || n.text == ">>";
  const value_type &type = args[by_first ? 0 : 1].type;
  // The modes of floating values, and of their vectors, end in F.
  if (is_untyped (type)
      || (is_gimple () ? type.is_signed
                       : !type.name.empty () && type.name.back () == 'F'))
    return *with_s;
  if (!is_gimple ())
    throw input_error{ n.where, "the sign matters here; write 'u" + n.text
                                    + "' or 's" + n.text + "'" };
  return *operator_spelt ("u" + n.text, args.size ());
}

// What can be decided at once is, so that `present(c) && c != 0` is sound.
expr
typer::type_logical (op kind, const node &n)
{
  expr result = make_condition (kind, {}, n.where);
  if (kind == op::logical_not)
    return folded (negation (as_condition (type (n.args[0]))));
  const bool decisive = kind == op::logical_or;
  for (const node &written : n.args)
    {
      expr arg = as_condition (type (written));
      if (arg.kind == op::literal && (arg.value != 0) == decisive)
        return arg;
      if (arg.kind == kind)
        std::move (arg.args.begin (), arg.args.end (),
                   std::back_inserter (result.args));
      else if (arg.kind != op::literal)
        result.args.push_back (std::move (arg));
    }
  if (result.args.size () > 1)
    return result;
  return result.args.empty ()
             ? make_literal (!decisive, boolean_type (), n.where)
             : std::move (result.args[0]);
}

expr
typer::type_choice (const node &n)
{
  if (n.args.size () != 3)
    type_arguments (n, 3);
  expr test = type (n.args[0]);
  if (test.kind == op::literal && test.type.kind == type_kind::boolean)
    return type (n.args[test.value != 0 ? 1 : 2]);
  if (test.is_constant)
    test = as_condition (std::move (test));
  else if (test.type.kind != type_kind::boolean
           && test.type.kind != type_kind::none)
    mismatch (test.where, describe (test) + " is not a condition");

  expr yes = type (n.args[1]), no = type (n.args[2]);
  const std::optional<value_type> mode = mode_of (n);
  if (mode)
    coerce (yes, *mode);
  if (yes.type.kind == type_kind::boolean && no.kind == op::cxx)
    no = as_condition (std::move (no));
  if (no.type.kind == type_kind::boolean && yes.kind == op::cxx)
    yes = as_condition (std::move (yes));
  unify (yes, no, n.where);
  const value_type type
      = mode.value_or (is_untyped (yes.type) ? no.type : yes.type);
  if (test.is_constant && !(yes.is_constant && no.is_constant) && !is_gimple ())
    throw input_error{ n.where, "a condition that is known at compile time can "
                                "choose only between constants; write two "
                                "rules" };
  expr result = make (op::if_then_else, type, { test, yes, no }, n.where);
  result.is_constant = all_constant (result.args);
  return result;
}

expr
typer::type_chosen (std::size_t index, const node &n)
{
  const bool is_first = !m_bound[index] && m_context == context::pattern;
  type_operand (index, n);
  expr result = make (op::chosen, {}, type_arguments (n), n.where);
  result.chooser = index;
  operand &chooser = m_rule.operands[index];
  if (result.args.empty () || m_context == context::test)
    throw input_error{ n.where, "a matched operator can only be applied, in "
                                "'match' and 'emit'" };
  if (!chooser.choices.empty ())
    {
      // Only a folded rule comes here.  It is typed as its first choice is.
      node first = n;
      first.text = info_of (chooser.choices[0])->name;
      result = apply (*info_of (chooser.choices[0]), first, result.args);
      if (result.is_constant || result.kind == op::literal
          || (m_context == context::pattern && !is_first)
          || (!is_first && result.type != chooser.type))
        throw input_error{ n.where, "this operator cannot be left in" };
      result.kind = op::chosen;
      result.text.clear ();
      result.chooser = index;
      if (is_first)
        chooser.type = result.type;
      return result;
    }
  result.type = mode_of (n).value_or (chooser.type);
  if (result.args.size () == 2)
    {
      coerce (result.args[0], result.args[1].type);
      coerce (result.args[1], result.args[0].type);
    }
  return result;
}

// In GIMPLE the type gives the sign, so an operator of the other sign works
// on converted values.
expr
typer::in_other_sign (const operator_info &info, const node &n,
                      std::vector<expr> args)
{
  const value_type type = args[0].type;
  if (m_context == context::pattern && !all_constant (args))
    throw input_error{ n.where, describe (args[0]) + " is " + type.name
                                    + ", so GIMPLE never applies "
                                    + in_quotes (n.text) + " to it" };
  const value_type other = gimple_type (type.bits, !type.is_signed);
  for (std::size_t i = 0; i < args.size (); ++i)
    if (i == 0 || info.shape != signature::shift)
      args[i] = converted (std::move (args[i]), other);
  node plain = n;
  plain.mode.clear ();
  expr result = apply (info, plain, std::move (args));
  return info.shape == signature::comparison
             ? result
             : converted (std::move (result), type);
}

// Types a unary, binary, shift or comparison operator.
expr
typer::apply (const operator_info &info, const node &n, std::vector<expr> args)
{
  const bool compares = info.shape == signature::comparison;
  const std::optional<value_type> mode = mode_of (n);
  if (mode && !compares)
    coerce (args[0], *mode);
  const bool needs_width = info.signedness == sign::is_unsigned
                           || (info.symbol.empty () && args.size () == 1)
                           || info.kind == op::rotl || info.kind == op::rotr;
  bool well_typed = true;
  if (info.shape == signature::shift)
    {
      if (is_untyped (args[0].type) && args[0].kind != op::literal)
        coerce (args[0], args[1].type);
      coerce (args[1], args[0].type);
      well_typed = is_number (args[1].type);
    }
  else if (args.size () == 2)
    well_typed = unify (args[0], args[1], n.where);
  const bool is_literal
      = std::all_of (args.begin (), args.end (),
                     [] (auto &a) { return a.kind == op::literal; });
  if ((needs_width && is_literal) || (compares && !is_literal))
    for (expr &arg : args)
      if (is_number (args[0].type) && is_number (args.back ().type))
        settle (arg);

  const value_type type
      = is_untyped (args[0].type) && info.shape != signature::shift
            ? args.back ().type
            : args[0].type;
  if (is_gimple () && is_integer (type) && info.signedness != sign::either
      && type.is_signed != (info.signedness == sign::is_signed))
    return in_other_sign (info, n, std::move (args));
  if (compares && type.kind == type_kind::flags)
    well_typed = args[1].kind == op::literal && args[1].value == 0;
  else
    well_typed &= is_number (type);
  if (mode && !compares && *mode != type && is_integer (type)
      && is_integer (*mode))
    mismatch (n.where,
              describe (args[0]) + " is " + type.name + ", not " + mode->name);
  well_typed &= compares || !mode || *mode == type;

  expr result
      = make (info.kind, mode.value_or (compares ? boolean_type () : type),
              std::move (args), n.where);
  if (result.type.kind == type_kind::none && compares)
    result.type = boolean_type ();
  if (!n.chooser.empty ())
    result.chooser = find_operand (n.chooser);
  if (!well_typed && (is_gimple () || type.kind == type_kind::boolean))
    throw input_error{ n.where, in_quotes (n.text) + " takes integers" };
  if (!well_typed)
    return as_other (std::move (result));
  // In a back end's own patterns, an operator is an rtx whatever it is applied
  // to.
  result.is_constant = all_constant (result.args)
                       && (!m_verbatim || m_context == context::test || !mode);
  return folded (std::move (result));
}

} // namespace peepx
