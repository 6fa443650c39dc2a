// The part of rtl_text that works out constants.  No operation may be undefined
// in C++, whatever the values: conditions are tested on any that match.

#include "emit/rtl_text.h"
#include "emit/spelling.h"

namespace peepx
{

using namespace spelling;

static const std::string unsigned_cast = "(unsigned HOST_WIDE_INT) ";

bool
rtl_text::is_host_wide (const value_type &type) const
{
  return type.bits == 64 && !m_spells_modes_alike;
}

std::string
rtl_text::as_signed (const expr &e) const
{
  if (const std::optional<plain_value> value = plain (e))
    return value->is_wide || e.kind == op::literal ? value->text
                                                   : value->widened ();
  if (e.kind == op::regno)
    return "(HOST_WIDE_INT) " + regno (e.args[0]);
  if (is_host_wide (e.type))
    return "(HOST_WIDE_INT) " + bits_of (e);
  return call ("sext_hwi", { bits_of (e), std::to_string (e.type.bits) });
}

// The type may be signed, where the value is known to fit that.
std::string
rtl_text::as_unsigned (const expr &e) const
{
  if (const std::optional<plain_value> value = plain (e);
      value && value->span.least >= 0)
    return value->text;
  if (e.kind == op::literal || is_host_wide (e.type))
    return bits_of (e);
  return call ("zext_hwi", { bits_of (e), std::to_string (e.type.bits) });
}

std::string
rtl_text::const_int (const expr &e) const
{
  if (const std::optional<plain_value> value = plain (e))
    return call ("GEN_INT", { value->text });
  return call ("gen_int_mode", { bits_of (e), mode_text (e.type) });
}

// An unsigned HOST_WIDE_INT whose low bits are those of E.
std::string
rtl_text::bits_of (const expr &e) const
{
  switch (e.kind)
    {
    case op::literal:
      if (signed_value (e) == -1 && e.type.bits)
        return call ("GET_MODE_MASK", { mode_text (e.type) });
      return call ("HOST_WIDE_INT_UC", { "0x" + e.value.get_str (16) });
    case op::operand:
      return call ("UINTVAL", { rtx (e) });
    case op::cxx:
    case op::symbol:
      return unsigned_cast + primary (e.text);
    case op::regno:
      return unsigned_cast + regno (e.args[0]);
    case op::truncate:
      return bits_of (e.args[0]);
    case op::zero_extend:
      return unsigned_cast + as_unsigned (e.args[0]);
    case op::sign_extend:
      return unsigned_cast + as_signed (e.args[0]);
    case op::neg:
    case op::bit_not:
      {
        const std::string value = bits_of (e.args[0]);
        return c_symbol (e.kind)
               + (value[0] == '-' ? "(" + value + ")" : value);
      }
    case op::abs:
      return call ("absu_hwi", { as_signed (e.args[0]) });
    case op::add:
    case op::sub:
    case op::mul:
    case op::bit_and:
    case op::bit_or:
    case op::bit_xor:
      {
        // One unsigned side is enough.
        const expr &a = e.args[0], &b = e.args[1];
        const auto is_signed = [&] (const expr &x) {
          return x.kind != op::operand && plain (x);
        };
        return infix (
            is_signed (a) && !is_signed (b) ? as_signed (a) : bits_of (a),
            c_symbol (e.kind), is_signed (b) ? as_signed (b) : bits_of (b));
      }
    case op::sdiv:
    case op::udiv:
    case op::smod:
    case op::umod:
      return division (e);
    case op::shl:
    case op::lshr:
    case op::ashr:
    case op::rotl:
    case op::rotr:
      return shift (e);
    case op::smin:
    case op::smax:
    case op::umin:
    case op::umax:
      {
        expr test = e;
        test.kind = e.kind <= op::smax ? op::slt : op::ult;
        const bool is_min = e.kind == op::smin || e.kind == op::umin;
        return choice (comparison (test), bits_of (e.args[!is_min]),
                       bits_of (e.args[is_min]));
      }
    case op::if_then_else:
      return choice (condition (e.args[0]), bits_of (e.args[1]),
                     bits_of (e.args[2]));
    case op::known_zero:
    case op::known_one:
    case op::sign_copies:
      return unsigned_cast + register_fact (e);
    default:
      return unsigned_cast
             + (is_comparison (e.kind) ? "(" + comparison (e) + ")"
                                       : bit_count (e));
    }
}

std::string
rtl_text::shift (const expr &e) const
{
  const expr &shifted_value = e.args[0];
  const std::optional<plain_value> known = plain (shifted_value);
  const bool is_one
      = shifted_value.kind == op::literal && shifted_value.value == 1;
  const std::string width = std::to_string (e.type.bits),
                    count = as_unsigned (e.args[1]),
                    value
                    = e.kind == op::ashr ? as_signed (shifted_value)
                      : is_one           ? "HOST_WIDE_INT_1U"
                      : e.kind == op::shl || (known && known->span.least >= 0)
                          ? bits_of (shifted_value)
                          : as_unsigned (shifted_value);
  if (e.kind == op::rotl || e.kind == op::rotr)
    {
      const std::string by = count + " % " + width,
                        back = "(" + width + " - " + by + ") % " + width;
      const bool left = e.kind == op::rotl;
      return "(" + value + " << (" + (left ? by : back) + ") | " + value
             + " >> (" + (left ? back : by) + "))";
    }
  const std::optional<plain_value> by = plain (e.args[1]);
  const bool in_range
      = by && by->span.least >= 0 && by->span.greatest < e.type.bits;
  if (e.kind == op::ashr)
    return unsigned_cast + "((HOST_WIDE_INT) " + value + " >> "
           + (in_range ? count : call ("MIN", { count, "63" })) + ")";
  const std::string shifted
      = infix (value, e.kind == op::shl ? "<<" : ">>", count);
  return in_range ? shifted
                  : choice (relation (count, "<", width), shifted, "0");
}

std::string
rtl_text::division (const expr &e) const
{
  const expr &a = e.args[0], &b = e.args[1];
  const bool is_signed = e.kind == op::sdiv || e.kind == op::smod,
             is_quotient = e.kind == op::sdiv || e.kind == op::udiv;
  std::string result
      = is_signed
            ? unsigned_cast
                  + joined ({ as_signed (a), as_signed (b) }, c_symbol (e.kind))
            : joined (
                { (plain (a) && plain (a)->span.least >= 0 ? unsigned_cast : "")
                      + as_unsigned (a),
                  as_unsigned (b) },
                c_symbol (e.kind));
  if (b.kind == op::literal && signed_value (b) > 0)
    return result;
  if (is_signed)
    result = choice (as_signed (b) + " == -1",
                     is_quotient ? "-" + bits_of (a) : "0", result);
  const std::string by_zero
      = !is_quotient ? bits_of (a)
        : is_signed  ? choice (as_signed (a) + " < 0", "1", "HOST_WIDE_INT_M1U")
                     : "HOST_WIDE_INT_M1U";
  return choice (as_unsigned (b) + " == 0", by_zero, result);
}

std::string
rtl_text::bit_count (const expr &e) const
{
  const std::string value = as_unsigned (e.args[0]),
                    width = std::to_string (e.type.bits);
  switch (e.kind)
    {
    case op::popcount:
      return call ("popcount_hwi", { value });
    case op::parity:
      return "(" + call ("popcount_hwi", { value }) + " & 1)";
    case op::clz:
      return "(" + width + " - 1 - " + call ("floor_log2", { value }) + ")";
    case op::ctz:
      return call ("MIN", { call ("ctz_hwi", { value }), width });
    case op::ffs:
      return call ("ffs_hwi", { value });
    case op::bswap:
      return "(" + call ("__builtin_bswap64", { value }) + " >> (64 - " + width
             + "))";
    default:
      return call ("floor_log2", { value });
    }
}

std::string
rtl_text::register_fact (const expr &e) const
{
  const std::string name (info_of (e.kind)->name);
  return call ((m_host == host::plugin ? "peepx_" : "peep2_") + name,
               { rtx (e.args[0]) });
}

} // namespace peepx
