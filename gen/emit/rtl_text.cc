#include "emit/rtl_text.h"

#include "check/operators.h"
#include "check/scope.h"
#include "emit/spelling.h"
#include "syntax/cxx_text.h"

namespace peepx
{

using namespace spelling;

namespace
{

const expr &
whole_register (const expr &e)
{
  return e.kind == op::lowpart ? e.args[0] : e;
}

// Appends to FOUND the rtx of each occurrence of WANTED in E, whose own rtx
// is PATH.
void
find_occurrences (const expr &e, const std::string &path, const expr &wanted,
                  std::vector<std::string> &found)
{
  if (equal (e, wanted))
    return found.push_back (path);
  // A low part is a register of its own, with nothing inside it.
  if (e.kind == op::lowpart)
    return;
  const bool is_vector
      = e.kind == op::other
        && rtl_format (e.text).value_or ("").substr (0, 1) == "E";
  for (std::size_t i = 0; i < e.args.size (); ++i)
    find_occurrences (
        e.args[i],
        e.kind == op::set ? call (i ? "SET_SRC" : "SET_DEST", { path })
        : is_vector       ? call ("XVECEXP", { path, "0", std::to_string (i) })
                          : call ("XEXP", { path, std::to_string (i) }),
        wanted, found);
}

} // namespace

std::string
operand_text (std::size_t index)
{
  return "operands[" + std::to_string (index) + "]";
}

std::string
mode_text (const value_type &type)
{
  return (type.name.empty () ? "VOID" : type.name) + "mode";
}

std::vector<std::string>
rtl_text::occurrences (const expr &e) const
{
  std::vector<std::string> found;
  for (std::size_t step = 0; step < m_rule.match.size (); ++step)
    {
      const instruction &insn = m_rule.match[step];
      const std::string pattern = call (
          "PATTERN", { call ("peep2_next_insn", { std::to_string (step) }) });
      for (std::size_t i = 0; i < insn.parts.size (); ++i)
        find_occurrences (insn.parts[i],
                          insn.is_parallel ? call (
                              "XVECEXP", { pattern, "0", std::to_string (i) })
                                           : pattern,
                          e, found);
    }
  return found;
}

bool
rtl_text::is_any (const expr &e) const
{
  return e.kind == op::operand && !m_rule.is_taken_on_trust ()
         && m_rule.operands[e.operand.value_or (0)].kind == operand_kind::any;
}

std::string
rtl_text::rtx (const expr &e) const
{
  if (e.kind == op::operand)
    return operand_text (e.operand.value_or (0));
  if (e.kind == op::mem)
    return occurrences (e).at (0);
  return call ("gen_rtx_REG", { mode_text (e.type), regno (e) });
}

std::string
rtl_text::regno (const expr &e) const
{
  if (e.kind == op::hard_reg)
    return find_register (m_target, e.text)->spelling;
  const std::string reg = rtx (whole_register (e));
  return is_any (whole_register (e)) ? choice (
             call ("REG_P", { reg }), call ("REGNO", { reg }), "INVALID_REGNUM")
                                     : call ("REGNO", { reg });
}

std::string
rtl_text::is_lowpart (const std::string &narrow, const expr &part) const
{
  const std::string wide
      = rtx (part.args[0]),
      ours = call ("REG_NREGS", { narrow }),
      theirs = call ("REG_NREGS", { wide }),
      start = call ("REGNO", { narrow }) + " == " + call ("REGNO", { wide });
  if (part.type.bits == 0 || part.type.bits > part.args[0].type.bits)
    return start + " && "
           + choice ("REG_WORDS_BIG_ENDIAN", ours + " == " + theirs,
                     ours + " <= " + theirs);
  if (!m_target.may_have (fact::reg_words_big_endian, "1")
      && !m_target.may_have (fact::words_big_endian, "1")
      && !m_target.may_have (fact::bytes_big_endian, "1"))
    return start;
  return start + " && "
         + joined ({ "!REG_WORDS_BIG_ENDIAN", theirs + " == " + ours }, "||");
}

std::string
rtl_text::negated (const expr &e) const
{
  static constexpr std::pair<op, op> opposites[] = { { op::eq, op::ne },
                                                     { op::slt, op::sge },
                                                     { op::sle, op::sgt },
                                                     { op::ult, op::uge },
                                                     { op::ule, op::ugt } };
  if (e.kind == op::is_volatile || e.kind == op::address_space)
    return memory_property (e, false);
  const std::string text = e.kind == op::cxx ? e.text : condition (e);
  for (const auto &[one, other] : opposites)
    if ((e.kind == one || e.kind == other) && !is_primary (text))
      {
        expr opposite = e;
        opposite.kind = e.kind == one ? other : one;
        return comparison (opposite);
      }
  const bool is_enclosed = e.kind != op::cxx && bare (text) != text;
  return "!" + (is_enclosed ? text : primary (text));
}

std::string
rtl_text::condition (const expr &e) const
{
  switch (e.kind)
    {
    case op::literal:
      return e.value != 0 ? "true" : "false";
    case op::symbol:
      return e.text;
    case op::cxx:
      return binds_as_and (e.text) ? closed (e.text)
                                   : "(" + closed (e.text) + ")";
    case op::logical_not:
      return negated (e.args[0]);
    case op::logical_and:
    case op::logical_or:
      {
        std::vector<std::string> arms;
        for (const expr &arg : e.args)
          {
            const std::string arm = condition (arg);
            const bool mixes
                = e.kind == op::logical_or
                  && split_outside_brackets (arm, "&&").size () > 1;
            arms.push_back (mixes ? "(" + arm + ")" : arm);
          }
        return joined (arms, c_symbol (e.kind));
      }
    case op::if_then_else:
      return choice (condition (e.args[0]), condition (e.args[1]),
                     condition (e.args[2]));
    case op::is_pow2:
      return call ("pow2p_hwi", { as_unsigned (e.args[0]) });
    case op::dead:
    case op::only_low:
    case op::same:
    case op::overlap:
      return register_relation (e);
    case op::may_alias:
      return may_alias (e);
    case op::is_volatile:
    case op::auto_inc:
    case op::address_space:
    case op::aligned:
      return memory_property (e, true);
    default:
      return comparison (e);
    }
}

// Such registers are the same if their numbers are, though no rtx_equal_p.
bool
rtl_text::are_registers_in_two_modes (const expr &a, const expr &b) const
{
  const auto is_register = [&] (const expr &e) {
    if (e.kind != op::operand)
      return e.kind != op::mem;
    const operand_kind kind = m_rule.operands[e.operand.value_or (0)].kind;
    return kind == operand_kind::reg || kind == operand_kind::any;
  };
  return is_register (a) && is_register (b)
         && (a.type != b.type || a.kind == op::lowpart
             || b.kind == op::lowpart);
}

std::string
rtl_text::register_relation (const expr &e) const
{
  const expr &a = e.args[0], &b = e.args.back ();
  if (e.kind == op::overlap)
    return call ("reg_overlap_mentioned_p", { rtx (a), rtx (b) });
  std::vector<std::string> tests;
  if (e.kind == op::same && !are_registers_in_two_modes (a, b))
    return call ("rtx_equal_p", { rtx (a), rtx (b) });
  for (const expr &arg : e.args)
    if (is_any (whole_register (arg)))
      tests.push_back (call ("REG_P", { rtx (whole_register (arg)) }));

  const std::string length = std::to_string (m_rule.match.size ());
  if (e.kind == op::same)
    tests.push_back (regno (a) + " == " + regno (b));
  else if (e.kind == op::only_low)
    tests.push_back (
        call (m_host == host::plugin ? "peepx_only_low_p" : "peep2_only_low_p",
              { length, rtx (a), as_unsigned (b) }));
  else if (a.kind == op::hard_reg
           && (!a.type.bits || m_rule.is_taken_on_trust ()
               || (m_rule.is_verbatim
                   && (a.text == "flags" || a.text == "sp"))))
    tests.push_back (
        call ("peep2_regno_dead_p", { e.value.get_str (), regno (a) }));
  else
    tests.push_back (
        call ("peep2_reg_dead_p", { e.value.get_str (), rtx (a) }));
  return joined (tests, "&&");
}

// The test that E HOLDS, or for is_volatile and address_space that it does not.
std::string
rtl_text::memory_property (const expr &e, bool holds) const
{
  const expr &mem = e.args[0];
  const std::string first = rtx (mem);
  if (e.kind == op::auto_inc)
    return joined (
        { call ("side_effects_p",
                { is_any (mem) ? first : call ("XEXP", { first, "0" }) }) },
        "");
  // A match_dup takes a volatile mem for equal to a plain one.
  std::vector<std::string> all = occurrences (mem), tests;
  if (all.empty () || m_rule.is_taken_on_trust ())
    all.resize (1);
  all[0] = first;
  for (const std::string &each : all)
    if (e.kind == op::aligned)
      tests.push_back ((is_any (mem) ? call ("MEM_P", { each }) + " && " : "")
                       + call ("MEM_ALIGN", { each })
                       + " >= " + mpz_class (8 * e.args[1].value).get_str ());
    else if (e.kind == op::is_volatile)
      tests.push_back (
          (holds ? "" : "!")
          + call (is_any (mem) ? "volatile_refs_p" : "MEM_VOLATILE_P",
                  { each }));
    else
      {
        const std::string test = (holds ? "!" : "")
                                 + call ("ADDR_SPACE_GENERIC_P",
                                         { call ("MEM_ADDR_SPACE", { each }) });
        tests.push_back (
            is_any (mem)
                ? joined ({ call (holds ? "MEM_P" : "!MEM_P", { each }), test },
                          holds ? "&&" : "||")
                : test);
      }
  return joined (tests, e.kind == op::aligned || !holds ? "&&" : "||");
}

// GCC's alias analysis is not set up during peephole2, so only two offsets
// from one base are known to be apart.
std::string
rtl_text::may_alias (const expr &e) const
{
  const std::string a = rtx (e.args[0]), b = rtx (e.args[1]);
  std::vector<std::string> doubts, sizes;
  for (const expr &mem : e.args)
    {
      const bool has_size = mem.type.bits && !is_any (mem);
      const std::string mode
          = has_size ? mode_text (mem.type) : call ("GET_MODE", { rtx (mem) });
      if (!has_size)
        doubts.push_back (mode + " == BLKmode");
      sizes.push_back (call ("GET_MODE_SIZE", { mode }));
    }
  const auto base = [] (const std::string &mem, const char *offset) {
    return call ("strip_offset", { call ("XEXP", { mem, "0" }), offset });
  };
  doubts.push_back (call ("MEM_ADDR_SPACE", { a })
                    + " != " + call ("MEM_ADDR_SPACE", { b }));
  doubts.push_back (
      call ("!rtx_equal_p", { base (a, "&offset1"), base (b, "&offset2") }));
  doubts.push_back (call ("ranges_maybe_overlap_p",
                          { "offset1", sizes[0], "offset2", sizes[1] }));
  std::string test = joined (doubts, "||");
  const auto is_mem = [&] (const expr &arg) {
    return arg.kind == op::mem
           || m_rule.operands[arg.operand.value_or (0)].kind
                  == operand_kind::mem;
  };
  if (!is_mem (e.args[0]) || !is_mem (e.args[1]))
    test = choice (call ("MEM_P", { a }) + " && " + call ("MEM_P", { b }), test,
                   call ("contains_mem_rtx_p", { a }) + " && "
                       + call ("contains_mem_rtx_p", { b }));
  return m_host == host::back_end
             ? test
             : "[&] { " + offset_declaration + " return " + test + "; } ()";
}

} // namespace peepx
