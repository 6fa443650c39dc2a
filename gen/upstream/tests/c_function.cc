// A GIMPLE match as C.  Each operation is a statement of its own, which keeps
// the front end from folding them.

#include "check/build.h"
#include "emit/spelling.h"
#include "upstream/tests/functions.h"

#include <map>
#include <set>

namespace peepx
{
namespace
{

class c_writer
{
public:
  c_writer (const instance &rule, const example &values)
      : m_rule (rule), m_values (values)
  {
  }

  std::string run (bool loads)
  {
    std::string parameters;
    for (std::size_t i = 0; i < m_rule.operands.size (); ++i)
      if (const operand &o = m_rule.operands[i]; o.kind == operand_kind::value)
        {
          const std::string name = "x" + std::to_string (i),
                            type = type_name (o.type);
          const mpz_class &mask = m_values.operands[i].value;
          parameters += (parameters.empty () ? "" : ", ") + type
                        + (loads ? " *p" : " ") + name;
          if (loads)
            m_body += "  " + type + " " + name + " = *p" + name + ";\n";
          if (mask != 0 && asks_for_ranges ())
            m_body += "  " + name + " &= " + mask.get_str () + ";\n";
        }
    const std::string result = value (m_rule.pattern),
                      type = type_name (m_rule.pattern.type);
    std::string text;
    for (const std::string &name : m_types)
      text += "typedef "
              + (name.size () > 3
                     ? name[0] == 'u' ? "unsigned __int128" : "__int128"
                     : (name[0] == 'u' ? "__UINT" : "__INT") + name.substr (1)
                           + "_TYPE__")
              + " " + name + ";\n";
    return text + "\n" + type + "\nf (" + parameters + ")\n{\n" + m_body
           + "  return " + result + ";\n}\n";
  }

private:
  bool asks_for_ranges () const
  {
    bool asks = false;
    for_each_test (m_rule, [&] (const expr &test) {
      for_each_node (test, [&] (const expr &e) {
        asks |= e.kind == op::no_wrap
                || (e.kind >= op::known_zero && e.kind <= op::range_max);
      });
    });
    return asks;
  }

  std::string type_name (const value_type &type)
  {
    return type.kind == type_kind::boolean ? "_Bool"
                                           : *m_types.insert (type.name).first;
  }

  std::string number (const mpz_class &given, const expr &e)
  {
    const expr exact = make_literal (given, e.type, e.where);
    const mpz_class value
        = e.type.is_signed ? signed_value (exact) : exact.value;
    if (!value.fits_slong_p () && !value.fits_ulong_p ())
      throw unwritable{ "its match has a number that C cannot spell" };
    return "(" + type_name (e.type) + ") "
           + (signed_value (exact).fits_sint_p ()
                  ? signed_value (exact).get_str ()
                  : value.get_str () + (value < 0 ? "LL" : "ULL"));
  }

  static std::string operation (const expr &e,
                                const std::vector<std::string> &args)
  {
    const std::string &a = args[0], &b = args.back ();
    const std::string back
        = " (-" + b + " & " + std::to_string (e.type.bits - 1) + ")";
    const operator_info *info = info_of (e.kind);
    if (e.kind == op::convert)
      return a;
    if (e.kind == op::if_then_else)
      return a + " ? " + args[1] + " : " + b;
    if (e.kind == op::abs)
      return a + " < 0 ? -" + a + " : " + a;
    if (e.kind >= op::smin && e.kind <= op::umax)
      return a + (e.kind == op::smin || e.kind == op::umin ? " < " : " > ") + b
             + " ? " + a + " : " + b;
    if (e.kind == op::rotl)
      return a + " << " + b + " | " + a + " >>" + back;
    if (e.kind == op::rotr)
      return a + " >> " + b + " | " + a + " <<" + back;
    if (!info || info->symbol.empty ())
      throw unwritable{ "its match has an operation that C cannot spell" };
    return (args.size () > 1 ? a + " " : "") + spelling::c_symbol (e.kind)
           + (args.size () > 1 ? " " : "") + b;
  }

  std::string value (const expr &e)
  {
    const std::size_t index = e.operand.value_or (0);
    if (e.is_constant)
      return number (
          e.kind == op::literal ? e.value : m_values.operands[index].value, e);
    if (e.kind == op::operand)
      return "x" + std::to_string (index);
    if (const auto known = m_names.find (index); known != m_names.end ())
      return known->second;
    std::vector<std::string> args;
    for (const expr &arg : e.args)
      args.push_back (value (arg));
    const std::string name = "t" + std::to_string (m_names.size () + 1);
    m_body += "  " + type_name (e.type) + " " + name + " = "
              + operation (e, args) + ";\n";
    return m_names[index] = name;
  }

  const instance &m_rule;
  const example &m_values;
  std::set<std::string> m_types;
  std::map<std::size_t, std::string> m_names;
  std::string m_body;
};

} // namespace

std::string
c_function (const instance &rule, const example &values, bool loads)
{
  return c_writer (rule, values).run (loads);
}

} // namespace peepx
