// The part of the typer that deals with calls of RTL codes and tree codes.

#include "check/build.h"
#include "check/typer.h"
#include "syntax/cxx_text.h"
#include "syntax/lexer.h"

#include <algorithm>
#include <utility>

namespace peepx
{

using syntax::node_kind;

expr
typer::type_call (const node &n)
{
  if (!syntax::is_name_character (n.text.back ()))
    {
      const bool may_be_unary = n.text == "-" || n.text == "~";
      if (n.args.size () != (may_be_unary && n.args.size () < 2 ? 1 : 2))
        throw input_error{ n.where, in_quotes (n.text) + " does not take "
                                        + std::to_string (n.args.size ())
                                        + " operands" };
      node operation = n;
      operation.kind = node_kind::operation;
      return type_operation (operation);
    }
  if (const std::optional<std::size_t> index = find_operand (n.text);
      index && m_rule.operands[*index].kind == operand_kind::operation)
    return type_chosen (*index, n);
  // GCC's sources spell codes in capitals.
  if (const std::string lower = lower_case (n.text);
      lower != n.text && !m_scope.iterators.count (n.text)
      && (is_gimple () ? lower.find ("_expr") != lower.npos
                       : rtl_format (lower).has_value ()))
    {
      node respelt = n;
      respelt.text = lower;
      return type_call (respelt);
    }
  if (n.text == "bits" || n.text == "is_signed" || n.text == "present")
    return type_query (n);

  const operator_info *info
      = operator_named (n.text == "convert_expr" ? "convert" : n.text);
  const bool is_rtl_only = info && info->is_rtl && info->tree.empty ()
                           && info->shape == signature::special;
  if (is_gimple () && is_rtl_only)
    throw input_error{ n.where, in_quotes (n.text) + " is RTL, not GIMPLE"
                                    + (n.text == "set"
                                           ? "; a GIMPLE rule matches a value"
                                           : "; widths change by 'convert'") };
  if (info && info->shape == signature::special)
    return type_special (*info, n);
  if (info)
    return apply (*info, n,
                  type_arguments (n, info->shape == signature::unary ? 1 : 2));
  if (is_gimple ())
    return type_tree_code (n);
  if (const std::optional<std::string_view> format = rtl_format (n.text))
    return type_other_rtl (n, *format);
  if (m_scope.iterators.count (n.text))
    return type_other_rtl (n, std::string (n.args.size (), 'e'));

  std::vector<std::string> known = callable_names (false);
  for (const auto &entry : m_scope.defines)
    known.push_back (entry.first);
  for (const operand &each : m_rule.operands)
    if (each.kind == operand_kind::operation)
      known.push_back (each.name);
  throw input_error{ n.where, unknown ("operator", n.text, known) };
}

expr
typer::type_special (const operator_info &info, const node &n)
{
  const op kind = info.kind;
  switch (kind)
    {
    case op::if_then_else:
      return type_choice (n);
    case op::set:
      return type_set (n);
    case op::pc:
      return make (kind, {}, type_arguments (n, 0), n.where);
    case op::zero_extend:
    case op::sign_extend:
    case op::truncate:
    case op::convert:
      return type_extension (kind, n);
    case op::zero_extract:
    case op::sign_extract:
      return type_extraction (kind, n);
    case op::lowpart:
      return type_lowpart (std::move (type_arguments (n, 1)[0]),
                           required_mode (n), n);
    case op::clobber:
    case op::use:
    case op::label_ref:
    case op::strict_low_part:
      {
        expr arg = std::move (type_arguments (n, 1)[0]);
        if (kind == op::label_ref && arg.kind == op::label_ref)
          return arg;
        if (kind == op::clobber || kind == op::strict_low_part)
          check_destination (arg);
        const value_type type = mode_of (n).value_or (
            kind == op::strict_low_part ? arg.type : value_type{});
        return make (kind, type, { std::move (arg) }, n.where);
      }
    case op::compare:
      {
        std::vector<expr> args = type_arguments (n, 2);
        unify (args[0], args[1], n.where);
        return make (kind,
                     mode_of (n).value_or (value_type{ type_kind::flags, "" }),
                     std::move (args), n.where);
      }
    default:
      break;
    }
  if (kind == op::mem || is_auto_increment (kind))
    return type_memory (kind, n);
  if (kind >= op::dead && kind <= op::only_low)
    return type_relation (kind, n);
  return type_fact (kind, n);
}

value_type
typer::required_mode (const node &n) const
{
  if (std::optional<value_type> mode = mode_of (n))
    return *mode;
  throw input_error{
    n.where, in_quotes (n.text) + " needs the "
                 + (is_gimple () ? "type" : "mode") + " of its result, as in "
                 + in_quotes (n.text + (is_gimple () ? ".u64" : ".DI"))
  };
}

bool
typer::may_be (const expr &e, operand_kind kind) const
{
  if (e.kind == op::operand)
    {
      const operand_kind actual = m_rule.operands[e.operand.value_or (0)].kind;
      return actual == kind || actual == operand_kind::any
             || (m_context != context::test
                 && (actual == operand_kind::prepared
                     || (actual == operand_kind::scratch
                         && kind == operand_kind::reg)));
    }
  if (kind == operand_kind::mem)
    return e.kind == op::mem;
  return e.kind == op::hard_reg
         || (e.kind == op::lowpart && may_be (e.args[0], kind));
}

void
typer::require (const expr &e, operand_kind kind) const
{
  if (!may_be (e, kind))
    throw input_error{
      e.where, describe (e) + " is not "
                   + (kind == operand_kind::mem ? "memory" : "a register")
                   + (m_context == context::test ? " of the match" : "")
    };
}

void
typer::check_destination (const expr &e)
{
  if (!may_be (e, operand_kind::reg) && !may_be (e, operand_kind::mem)
      && e.kind != op::pc && e.kind != op::strict_low_part
      && e.kind != op::zero_extract && e.kind != op::other)
    mismatch (e.where, describe (e) + " cannot be set");
}

expr
typer::type_set (const node &n)
{
  std::vector<expr> args = type_arguments (n, 2);
  check_destination (args[0]);
  if (args[1].kind != op::label_ref)
    unify (args[0], args[1], n.where);
  if (args[1].kind == op::chosen && args[1].type.kind == type_kind::boolean)
    throw input_error{ n.where, "this operator cannot be left in" };
  return make (op::set, {}, std::move (args), n.where);
}

expr
typer::type_extension (op kind, const node &n)
{
  const value_type to = required_mode (n);
  expr arg = std::move (type_arguments (n, 1)[0]);
  if (kind == op::convert)
    {
      if (!is_gimple ())
        throw input_error{ n.where, "RTL changes widths by zero_extend, "
                                    "sign_extend, truncate and lowpart" };
      coerce (arg, to);
      return converted (std::move (arg), to);
    }
  if (is_untyped (arg.type))
    throw input_error{ arg.where, describe (arg) + " has no mode to change" };
  const value_type from = arg.type;
  expr result = make (kind, to, { std::move (arg) }, n.where);
  if (!is_integer (from) || !is_integer (to))
    {
      result.kind = op::other;
      result.text = rtl_code (kind);
      return result;
    }
  if (kind == op::truncate ? to.bits >= from.bits : to.bits <= from.bits)
    mismatch (n.where, in_quotes (n.text) + " cannot make " + to.name + " from "
                           + from.name);
  result.is_constant = result.args[0].is_constant;
  return folded (std::move (result));
}

expr
typer::type_extraction (op kind, const node &n)
{
  std::vector<expr> args = type_arguments (n, 3);
  const value_type type = mode_of (n).value_or (args[0].type);
  if (is_untyped (type))
    required_mode (n);
  for (expr &arg : args)
    coerce (arg, type);
  return make (kind, type, std::move (args), n.where);
}

expr
typer::type_lowpart (expr of, const value_type &type, const node &n)
{
  if (is_gimple ())
    throw input_error{ n.where, "GIMPLE changes widths by 'convert'" };
  coerce (of, type);
  if (of.type == type)
    return of;
  if (of.is_constant && is_integer (type) && type.bits < of.type.bits)
    {
      expr result = make (op::truncate, type, { std::move (of) }, n.where);
      result.is_constant = true;
      return folded (std::move (result));
    }
  require (of, operand_kind::reg);
  needs_size (type);
  if (of.kind == op::hard_reg)
    {
      of.type = type;
      return of;
    }
  if (type.kind == type_kind::none || of.kind == op::lowpart)
    throw input_error{ n.where, "'lowpart' takes a register and a mode" };
  needs_size (of.type);
  return make (op::lowpart, type, { std::move (of) }, n.where);
}

expr
typer::type_memory (op kind, const node &n)
{
  const bool modifies = kind == op::pre_modify || kind == op::post_modify;
  std::vector<expr> args = type_arguments (n, modifies ? 2 : 1);
  if (kind == op::mem)
    {
      settle (args[0]);
      needs_size (required_mode (n));
      return make (kind, required_mode (n), std::move (args), n.where);
    }
  require (args[0], operand_kind::reg);
  if (modifies)
    unify (args[0], args[1], n.where);
  const value_type type = mode_of (n).value_or (args[0].type);
  return make (kind, type, std::move (args), n.where);
}

// reg.SI(3) or reg.SI(BX_REG).
expr
typer::type_numbered_register (const node &n)
{
  const node &id = n.args[0];
  std::optional<unsigned> number;
  if (id.kind == node_kind::number && read_number (id) >= 0
      && read_number (id) < 10000)
    number = read_number (id).get_ui ();
  else if (id.kind != node_kind::name)
    throw input_error{ id.where, "expected a register's number" };
  const std::string spelling = number ? std::to_string (*number) : id.text;
  if (!number)
    number = built_in_number (m_target, spelling);

  auto &known = m_target.registers;
  auto found = std::find_if (known.begin (), known.end (), [&] (const auto &r) {
    return r.spelling == spelling || (number && r.number == number);
  });
  expr result = make (op::hard_reg, required_mode (n), {}, n.where);
  if (found == known.end () && known.size () == limits::declarations)
    throw input_error{ id.where, "there are too many hard registers" };
  if (found == known.end ())
    found = known.insert (
        found, { "reg(" + spelling + ")", spelling, number, result.type });
  result.text = found->name;
  return result;
}

// Whether the RTL code CODE gives a value in the mode of its first operand.
static bool
keeps_mode (std::string_view code)
{
  if (code.substr (0, 3) == "ss_" || code.substr (0, 3) == "us_")
    return code.substr (3) != "truncate";
  for (const std::string_view each :
       { "sqrt", "fma", "copysign", "clrsb", "bitreverse", "smul_highpart",
         "umul_highpart", "lo_sum", "vec_merge" })
    if (code == each)
      return true;
  return false;
}

expr
typer::type_other_rtl (const node &n, std::string_view format)
{
  const bool has_vector = format.substr (0, 1) == "E";
  if (has_vector ? n.args.size () < format.size ()
                 : n.args.size () != format.size ())
    throw input_error{ n.where, in_quotes (n.text) + " takes "
                                    + (has_vector ? "at least " : "")
                                    + std::to_string (format.size ())
                                    + " argument"
                                    + (format.size () == 1 ? "" : "s") };
  if (n.text == "reg")
    return type_numbered_register (n);
  if (n.text == "const_int" && n.args[0].kind != node_kind::name)
    return type (n.args[0]);

  expr result
      = make (op::other, mode_of (n).value_or (value_type{}), {}, n.where);
  result.text = n.text;
  for (const node &arg : n.args)
    {
      const char field = &arg == &n.args.back () ? format.back () : 'e';
      const node_kind word = field == 's' ? node_kind::string : node_kind::name;
      if ((field == 'i' || field == 's') && arg.kind == word)
        {
          result.args.push_back (make (op::symbol, {}, {}, arg.where));
          result.args.back ().text = arg.text;
          continue;
        }
      result.args.push_back (type (arg));
      if (field == 's'
          || (field == 'i' && result.args.back ().kind != op::literal))
        throw input_error{ arg.where, field == 's'
                                          ? "expected a string"
                                          : "expected a number or its name" };
    }
  if (n.mode.empty () && !m_verbatim && keeps_mode (n.text)
      && !is_untyped (result.args[0].type))
    result.type = result.args[0].type;
  return result;
}

// The type of the tree code CODE, which must be one that GCC's verifier allows.
value_type
typer::result_type (const std::string &code, const node &n,
                    const std::vector<expr> &args) const
{
  const value_type &first = args[0].type;
  if (code.substr (0, 5) == "widen" || code == "bit_insert_expr")
    return mode_of (n).value_or (first);
  const bool is_absu = code == "absu_expr";
  for (const expr &arg : args)
    if (!is_integer (arg.type) || arg.type != first
        || (is_absu && !first.is_signed))
      throw input_error{ arg.where, in_quotes (n.text) + " takes "
                                        + (is_absu ? "a signed integer"
                                                   : "integers of one type") };
  const value_type type = is_absu ? gimple_type (first.bits, false) : first;
  if (mode_of (n).value_or (type) != type)
    throw input_error{ n.where,
                       in_quotes (n.text) + " gives " + type.name + " here" };
  return type;
}

expr
typer::type_tree_code (const node &n)
{
  if (const operator_info *info = tree_operator (n.text, true))
    {
      if (info->shape == signature::special)
        return type_special (*info, n);
      std::vector<expr> args
          = type_arguments (n, info->shape == signature::unary ? 1 : 2);
      const expr &typed
          = args[is_untyped (args[0].type) ? args.size () - 1 : 0];
      if (const operator_info *other = tree_operator (n.text, false);
          other && is_integer (typed.type) && !typed.type.is_signed)
        info = other;
      return apply (*info, n, std::move (args));
    }
  for (const std::string &code : { n.text, n.text + "_expr" })
    if (const std::optional<std::size_t> arity = other_tree_arity (code))
      {
        std::vector<expr> args = type_arguments (n, *arity);
        settle (args[0]);
        for (expr &arg : args)
          coerce (arg, value_type (args[0].type));
        const value_type type = result_type (code, n, args);
        expr result = make (op::other, type, std::move (args), n.where);
        result.text = code;
        return result;
      }
  std::vector<std::string> known = callable_names (true);
  for (const auto &entry : m_scope.defines)
    known.push_back (entry.first);
  throw input_error{ n.where, unknown ("operator", n.text, known) };
}

} // namespace peepx
