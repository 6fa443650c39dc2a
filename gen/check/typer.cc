#include "check/typer.h"

#include "check/build.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <utility>

namespace peepx
{

using syntax::node_kind;

namespace
{

std::string
type_text (const value_type &type)
{
  return !type.name.empty ()               ? type.name
         : type.kind == type_kind::boolean ? "a condition"
         : type.kind == type_kind::integer ? "a number"
         : type.kind == type_kind::flags   ? "a comparison"
                                           : "without a mode";
}

} // namespace

typer::typer (const file_scope &scope, target_facts &target, instance &rule,
              bool verbatim)
    : m_scope (scope), m_target (target), m_rule (rule), m_verbatim (verbatim)
{
}

value_type
typer::type_named (const std::string &name, source_place where) const
{
  const auto is_allowed = [] (char c) {
    return syntax::is_name_character (c) || c == '<' || c == '>' || c == ':';
  };
  if (!std::all_of (name.begin (), name.end (), is_allowed))
    throw input_error{ where, in_quotes (name) + " is not a name" };
  if (std::optional<value_type> type = find_type (name, is_gimple ()))
    return *type;
  if (!is_gimple () && (m_scope.iterators.count (name) || name[0] == '<'))
    return { type_kind::opaque, name };
  throw input_error{ where, unknown (is_gimple () ? "type" : "mode", name,
                                     type_names (is_gimple ())) };
}

std::optional<value_type>
typer::mode_of (const node &n) const
{
  if (n.mode.empty ())
    return std::nullopt;
  return type_named (n.mode, n.mode_where);
}

value_type
typer::default_type () const
{
  return type_named (is_gimple () ? "s64" : "DI", {});
}

std::string
typer::describe (const expr &e) const
{
  return in_quotes (to_text (e, m_rule.operand_names ()));
}

void
typer::cannot_model (const std::string &reason)
{
  if (!m_rule.unmodelled)
    m_rule.unmodelled = reason;
}

void
typer::needs_size (const value_type &type)
{
  if (!type.bits && type.kind != type_kind::flags)
    cannot_model ("the size of mode " + type.name + " is not known");
}

// A back end's own patterns need not be well typed.
void
typer::mismatch (const source_place &where, const std::string &message)
{
  if (!m_verbatim)
    throw input_error{ where, message };
  cannot_model (message);
}

std::optional<std::size_t>
typer::find_operand (const std::string &name) const
{
  for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
    if (m_rule.operands[i].name == name)
      return i;
  return std::nullopt;
}

expr
typer::pattern (const node &n)
{
  m_context = context::pattern;
  return type (n);
}

expr
typer::replacement (const node &n, const value_type &wanted)
{
  m_context = context::replacement;
  expr result = type (n);
  coerce (result, wanted);
  if (result.type != wanted)
    throw input_error{ result.where, "the match is " + type_text (wanted)
                                         + ", but this is "
                                         + type_text (result.type) };
  return result;
}

expr
typer::statement (const node &n, context where)
{
  m_context = where;
  expr result = type (n);
  if (result.kind != op::set && result.kind != op::clobber
      && result.kind != op::use && result.kind != op::other)
    mismatch (result.where, "expected an instruction, such as 'a = b' or "
                            "'clobber a'");
  return result;
}

expr
typer::condition (const node &n)
{
  m_context = context::test;
  return as_condition (type (n));
}

expr
typer::constant (const node &n)
{
  m_context = context::test;
  expr result = type (n);
  settle (result);
  if (!result.is_constant || !is_integer (result.type))
    throw input_error{ result.where, describe (result)
                                         + " is not a number that is known at "
                                           "compile time" };
  return result;
}

expr
typer::register_named (const node &n)
{
  m_context = context::test;
  expr result = type (n);
  require (result, operand_kind::reg);
  return result;
}

std::size_t
typer::tunable_named (const node &n) const
{
  std::vector<std::string> known;
  for (const tunable &each : m_scope.tunables)
    if (each.name == n.text)
      return known.size ();
    else
      known.push_back (each.name);
  throw input_error{ n.where, unknown ("tunable", n.text, known) };
}

std::string
typer::cxx_text (const node &n)
{
  const context outer = std::exchange (m_context, context::test);
  std::string text;
  const node *next = n.args.data ();
  for (const char c : n.text)
    {
      if (c != syntax::cxx_hole)
        {
          text += c;
          continue;
        }
      const node &name = *next++;
      if (name.kind == node_kind::string || name.kind == node_kind::cxx)
        text += name.kind == node_kind::cxx ? cxx_text (name) : name.text;
      else if (find_operand (name.text) && name.mode.empty ())
        text += "operands["
                + std::to_string (type_operand (*find_operand (name.text), name)
                                      .operand.value_or (0))
                + "]";
      else if (!is_gimple () && find_type (name.text, false))
        text += name.text + "mode";
      else if (const expr value = type (name); value.kind == op::literal)
        text += value.value < 0 || signed_value (value) < 0
                    ? "(" + signed_value (value).get_str () + ")"
                    : value.value.get_str ();
      else
        throw input_error{ name.where, "'$' takes an operand, a mode or a "
                                       "number" };
    }
  m_context = outer;
  return text;
}

expr
typer::type (const node &n)
{
  switch (n.kind)
    {
    case node_kind::name:
      return type_name (n);
    case node_kind::call:
      return type_call (n);
    case node_kind::operation:
      return type_operation (n);
    case node_kind::number:
      return make_literal (read_number (n), mode_of (n).value_or (untyped ()),
                           n.where);
    case node_kind::cxx:
      {
        if (m_context == context::pattern)
          throw input_error{ n.where, "C++ cannot stand in a match" };
        expr result = make (op::cxx, untyped (), {}, n.where);
        result.text = cxx_text (n);
        result.is_constant = true;
        return result;
      }
    default:
      throw input_error{ n.where, "expected a value" };
    }
}

expr
typer::type_name (const node &n)
{
  if (const std::optional<std::size_t> index = find_operand (n.text))
    {
      const operand_kind kind = m_rule.operands[*index].kind;
      if (kind == operand_kind::operation && !m_verbatim)
        throw input_error{ n.where, in_quotes (n.text) + " is an operator" };
      expr result = type_operand (*index, n);
      if (kind == operand_kind::label)
        return make (op::label_ref, {}, { std::move (result) }, n.where);
      const std::optional<value_type> mode = mode_of (n);
      return mode ? type_lowpart (std::move (result), *mode, n) : result;
    }
  if (const hard_register *reg = find_register (m_target, n.text))
    {
      expr result
          = make (op::hard_reg, mode_of (n).value_or (reg->type), {}, n.where);
      result.text = first_name_of (*reg, m_target).name;
      if (result.type.kind == type_kind::none)
        cannot_model (in_quotes (reg->name) + " has no mode");
      return result;
    }
  if (n.text == "pc" && !is_gimple ())
    return make (op::pc, {}, {}, n.where);
  if (n.text == "word_bits" && !is_gimple ())
    return make_macro ("BITS_PER_WORD", default_type (), n.where);
  if (n.text == "big_endian" && !is_gimple ())
    return make_macro ("BYTES_BIG_ENDIAN", boolean_type (), n.where);
  if (n.text == "strict_alignment" && !is_gimple ())
    return make_macro ("STRICT_ALIGNMENT", boolean_type (), n.where);
  if (n.text == "true" || n.text == "false")
    return make_literal (n.text == "true", boolean_type (), n.where);
  if (n.text == "flags" && !is_gimple ())
    throw input_error{ n.where, in_quotes (m_target.name)
                                    + " has no flags register; one is declared "
                                      "as in 'register flags: CC = 17'" };

  std::vector<std::string> known = m_rule.operand_names ();
  if (!is_gimple ())
    known.insert (known.end (),
                  { "pc", "word_bits", "big_endian", "strict_alignment" });
  for (const hard_register &reg : m_target.registers)
    known.push_back (reg.name);
  for (const auto &entry : m_scope.defines)
    known.push_back (entry.first);
  throw input_error{ n.where, unknown ("name", n.text, known) };
}

expr
typer::type_operand (std::size_t index, const node &n)
{
  const operand &used = m_rule.operands[index];
  const bool is_made = used.kind == operand_kind::scratch
                       || used.kind == operand_kind::prepared;
  if (m_context == context::pattern && is_made)
    throw input_error{ n.where, in_quotes (used.name)
                                    + " does not exist until the rule has "
                                      "matched" };
  if (m_context == context::pattern)
    m_bound[index] = true;
  else if (!is_made && !m_bound[index])
    throw input_error{ n.where,
                       in_quotes (used.name) + " is not in the match" };
  if (used.type.kind == type_kind::none && used.kind != operand_kind::label
      && used.kind != operand_kind::operation)
    cannot_model (in_quotes (used.name) + " has no mode");
  return make_operand (m_rule, index, n.where);
}

std::vector<expr>
typer::type_arguments (const node &n)
{
  std::vector<expr> args;
  args.reserve (n.args.size ());
  for (const node &arg : n.args)
    args.push_back (type (arg));
  return args;
}

std::vector<expr>
typer::type_arguments (const node &n, std::size_t count)
{
  if (n.args.size () != count)
    throw input_error{ n.where, in_quotes (n.text) + " takes "
                                    + std::to_string (count) + " argument"
                                    + (count == 1 ? "" : "s") };
  return type_arguments (n);
}

// Gives E the type TYPE, if it has none yet and can take that one.
void
typer::coerce (expr &e, const value_type &type)
{
  if (e.type.kind == type_kind::boolean && is_integer (type) && !is_gimple ()
      && is_comparison (e.kind) && !e.is_constant)
    e.type = type;
  if (!is_untyped (e.type) || is_untyped (type))
    return;
  if (e.kind == op::compare && type.kind == type_kind::flags)
    e.type = type;
  if (e.type.kind != type_kind::integer || !is_integer (type))
    return;
  if (e.kind == op::literal)
    {
      const mpz_class limit = mpz_class (1) << type.bits;
      if (e.value >= limit || e.value < -limit / 2)
        throw input_error{ e.where, e.value.get_str () + " does not fit in "
                                        + type.name };
      e = make_literal (e.value, type, e.where);
      return;
    }
  e.type = type;
  for (expr &arg : e.args)
    if (is_untyped (arg.type))
      coerce (arg, type);
}

void
typer::settle (expr &e)
{
  if (e.type.kind == type_kind::integer)
    coerce (e, default_type ());
}

// Whether A and B have, or can be given, one type.
bool
typer::unify (expr &a, expr &b, const source_place &where)
{
  coerce (a, b.type);
  coerce (b, a.type);
  const auto fits_any = [] (const expr &e) {
    return e.type.kind == type_kind::none
           || (e.kind == op::literal && is_untyped (e.type));
  };
  const auto is_symbolic = [&] (const expr &e) {
    return e.type.kind == type_kind::opaque
           && !find_type (e.type.name, is_gimple ());
  };
  if (a.type == b.type)
    return true;
  if (!fits_any (a) && !fits_any (b) && !is_symbolic (a) && !is_symbolic (b))
    mismatch (where, describe (a) + " is " + type_text (a.type) + ", but "
                         + describe (b) + " is " + type_text (b.type));
  return false;
}

expr
typer::as_condition (expr e)
{
  if (e.kind == op::cxx && is_untyped (e.type))
    e.type = boolean_type ();
  if (e.kind == op::if_then_else && is_untyped (e.type))
    {
      e.type = boolean_type ();
      for (std::size_t arm = 1; arm < 3; ++arm)
        e.args[arm] = as_condition (std::move (e.args[arm]));
    }
  if (e.type.kind != type_kind::boolean)
    throw input_error{ e.where, describe (e)
                                    + " is not a condition; compare it with "
                                      "something" };
  if (!e.is_constant)
    throw input_error{ e.where,
                       describe (e)
                           + " is not known at compile time; see same, "
                             "known_zero and range_max" };
  return e;
}

expr
typer::converted (expr e, const value_type &type) const
{
  if (e.type == type)
    return e;
  expr result = make (op::convert, type, {}, e.where);
  result.is_constant = e.is_constant;
  result.args.push_back (std::move (e));
  return folded (std::move (result));
}

} // namespace peepx
