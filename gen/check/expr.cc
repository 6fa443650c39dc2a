#include "check/operators.h"
#include "check/rules.h"

#include <algorithm>

namespace peepx
{
namespace
{

std::string
argument_text (const expr &e, const std::vector<std::string> &names)
{
  const operator_info *info = info_of (e.kind);
  const bool is_infix = info && !info->symbol.empty () && e.args.size () > 1;
  return is_infix ? "(" + to_text (e, names) + ")" : to_text (e, names);
}

std::string
infix_text (const expr &e, std::string_view symbol,
            const std::vector<std::string> &names)
{
  std::string text = argument_text (e.args[0], names);
  if (e.args.size () == 1)
    return std::string (symbol) + text;
  for (std::size_t i = 1; i < e.args.size (); ++i)
    text += " " + std::string (i == 2 && symbol == "?" ? ":" : symbol) + " "
            + argument_text (e.args[i], names);
  return text;
}

std::string
call_text (const expr &e, std::string text,
           const std::vector<std::string> &names)
{
  const bool has_own_mode = e.kind != op::regno && e.kind != op::uses;
  if (has_own_mode && !e.type.name.empty ()
      && (e.args.empty () || e.type != e.args[0].type))
    text += "." + e.type.name;
  text += "(";
  for (const expr &arg : e.args)
    text += (&arg == e.args.data () ? "" : ", ") + to_text (arg, names);
  return text + ")";
}

} // namespace

bool
equal (const expr &a, const expr &b)
{
  return a.kind == b.kind && a.type == b.type && a.value == b.value
         && a.text == b.text
         && (a.kind != op::operand || a.operand == b.operand)
         && (a.kind != op::chosen || a.chooser == b.chooser)
         && std::equal (
             a.args.begin (), a.args.end (), b.args.begin (), b.args.end (),
             [] (const expr &x, const expr &y) { return peepx::equal (x, y); });
}

mpz_class
signed_value (const expr &literal)
{
  const unsigned bits = literal.type.bits;
  if (literal.type.kind == type_kind::integer && bits
      && mpz_tstbit (literal.value.get_mpz_t (), bits - 1))
    return literal.value - (mpz_class (1) << bits);
  return literal.value;
}

std::string
to_text (const expr &e, const std::vector<std::string> &names)
{
  switch (e.kind)
    {
    case op::literal:
      return signed_value (e).get_str ();
    case op::operand:
      return names.at (e.operand.value_or (0));
    case op::hard_reg:
    case op::symbol:
      return e.text;
    case op::cxx:
      return "`" + e.text + "`";
    case op::pc:
      return "pc";
    case op::label_ref:
      return to_text (e.args[0], names);
    case op::set:
      return to_text (e.args[0], names) + " = " + to_text (e.args[1], names);
    case op::clobber:
      return "clobber " + to_text (e.args[0], names);
    case op::chosen:
      return call_text (e, names.at (e.chooser.value_or (0)), names);
    case op::other:
      return call_text (e, e.text, names);
    default:
      break;
    }
  const operator_info &info = *info_of (e.kind);
  return info.symbol.empty () ? call_text (e, std::string (info.name), names)
                              : infix_text (e, info.symbol, names);
}

std::vector<std::string>
instance::operand_names () const
{
  std::vector<std::string> names;
  names.reserve (operands.size ());
  for (const operand &each : operands)
    names.push_back (each.name);
  return names;
}

} // namespace peepx
