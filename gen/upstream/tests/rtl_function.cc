// Functions in the syntax of GCC's RTL front end, as gcc.dg/rtl has them.

#include "check/build.h"
#include "check/operators.h"
#include "upstream/md/early.h"
#include "upstream/tests/functions.h"

namespace peepx
{
namespace
{

md_node
dump_word (const std::string &text)
{
  return { md_node::shape::word, text, "", {} };
}

md_node
dump_rtx (std::string_view code, const std::string &mode,
          std::vector<md_node> items)
{
  return { md_node::shape::rtx, std::string (code), mode, std::move (items) };
}

md_node
dump_number (const mpz_class &value)
{
  return dump_rtx ("const_int", "", { dump_word (value.get_str ()) });
}

md_node
dump_set (md_node to, md_node from)
{
  return dump_rtx ("set", "", { std::move (to), std::move (from) });
}

class rtl_function
{
public:
  rtl_function (const instance &rule, const example &values,
                const test_machine &machine, bool has_pseudos)
      : m_rule (rule), m_values (values), m_machine (machine),
        m_has_pseudos (has_pseudos),
        m_word (machine.word_bits == 64 ? "DI" : "SI")
  {
  }

  md_node rtx_of (const expr &e) const
  {
    if (e.kind == op::literal)
      return dump_number (signed_value (e));
    if (e.kind == op::operand || e.kind == op::lowpart)
      return operand_rtx ((e.args.empty () ? e : e.args[0]).operand, e);
    if (e.kind == op::hard_reg && (e.text == "flags" || e.text == "sp"))
      return reg (e.type.name,
                  e.text == "sp" ? "sp" : m_machine.flags_register);
    if (e.kind == op::hard_reg || e.kind == op::chosen || e.kind == op::cxx
        || (e.kind == op::other
            && rtl_format (e.text).value_or ("").find_first_not_of ('e')
                   != std::string::npos))
      throw unwritable{ "its match has "
                        + in_quotes (to_text (e, m_rule.operand_names ()))
                        + ", which cannot be spelt in a test" };
    std::vector<md_node> items;
    for (const expr &arg : e.args)
      items.push_back (rtx_of (arg));
    if (e.kind == op::mem)
      return mem (e.type, std::move (items[0]));
    return dump_rtx (e.kind == op::other ? e.text : rtl_code (e.kind),
                     e.kind == op::strict_low_part ? "" : e.type.name,
                     std::move (items));
  }

  std::string for_peephole ()
  {
    open_block (2, { "entry" });
    for (const std::size_t index : operands_of_known_bits (m_rule))
      {
        const std::size_t own = m_values.operands[index].reg;
        const md_node whole = reg (m_word, m_machine.registers[own].name);
        add_insn (
            dump_set (whole, dump_number (m_values.registers[own].value)));
        add_insn (dump_rtx ("use", "", { whole }));
      }
    const bool jumps = add_match ();
    if (jumps)
      {
        m_text += "      (edge-to 4)\n";
        close_block ("3");
        open_block (3, { "2" });
        add_insn (dump_set (mem (type_named (m_word), base ()),
                            reg (m_word, m_machine.base)));
        close_block ("4");
        open_block (4, { "3", "2" });
      }
    for (std::size_t i = 0; i < m_values.registers.size (); ++i)
      read_afterwards (i);
    close_block ("exit");
    return wrapped ("peephole2", "");
  }

  std::string for_combine (combine_input input)
  {
    open_block (2, { "entry" });
    const instance merged = early_instance (m_rule);
    std::size_t count = 0;
    for_each_node (merged.match[0].parts[0].args[1], [&] (const expr &e) {
      const operand &o = merged.operands[e.operand.value_or (0)];
      if (e.kind == op::operand && o.kind == operand_kind::reg
          && m_inputs.insert (o.name).second)
        add_insn (dump_set (
            reg (e.type.name, pseudo_named (o.name)),
            reg (e.type.name,
                 m_machine.registers[count++ % m_machine.registers.size ()]
                     .name)));
    });
    if (input == combine_input::as_written)
      add_match ();
    else
      for (const instruction &insn : m_rule.match)
        add_operations (insn.parts[0].args[1], rtx_of (insn.parts[0].args[0]));
    md_node result = rtx_of (m_rule.match.back ().parts[0].args[0]);
    std::string returned;
    if (result.text == "reg")
      {
        const md_node hard = dump_rtx (
            "reg/i", result.mode, { dump_word (m_machine.registers[0].name) });
        add_insn (dump_set (hard, std::move (result)));
        add_insn (dump_rtx ("use", "", { hard }));
        returned = "\n  (crtl (return_rtx " + laid_out_rtx (hard, 20, 3) + "))";
      }
    close_block ("exit");
    return wrapped ("combine", returned);
  }

private:
  static md_node reg (const std::string &mode, const std::string &name)
  {
    return dump_rtx ("reg", mode, { dump_word (name) });
  }

  static md_node mem (const value_type &type, md_node address)
  {
    return dump_rtx (
        "mem", type.name,
        { std::move (address),
          dump_word ("[0  A" + std::to_string (std::max (type.bits, 8U))
                     + "]") });
  }

  static value_type type_named (const std::string &mode)
  {
    return find_type (mode, false).value_or (value_type{});
  }

  md_node base () const { return reg (m_word, m_machine.base); }

  std::string pseudo_named (const std::string &name) const
  {
    const std::vector<std::string> names = m_rule.operand_names ();
    return "<"
           + std::to_string (std::find (names.begin (), names.end (), name)
                             - names.begin ())
           + ">";
  }

  md_node operand_rtx (std::optional<std::size_t> index, const expr &e) const
  {
    if (!index)
      throw unwritable{ "its match has a part of a hard register" };
    const example::choice &own = m_values.operands[*index];
    value_type type = e.type;
    if (type.name.empty ())
      type = type_named (m_word);
    if (own.kind == operand_kind::label)
      return dump_word ("1");
    if (own.kind == operand_kind::constant)
      return dump_number (
          signed_value (make_literal (own.value, type, e.where)));
    if (own.kind == operand_kind::mem)
      return mem (
          type,
          *index == 0
              ? base ()
              : dump_rtx (
                  "plus", m_word,
                  { base (),
                    dump_number (*index * std::max (type.bits / 8, 1U)) }));
    if (m_has_pseudos)
      return reg (type.name, "<" + std::to_string (*index) + ">");
    return reg (type.name, register_name (type, own.reg));
  }

  std::string register_name (const value_type &type, std::size_t index) const
  {
    return type.kind == type_kind::flags ? m_machine.flags_register
           : is_integer (type) || type.name.empty ()
               ? m_machine.registers[index].name
               : m_machine.float_prefix + std::to_string (index);
  }

  void add_insn (const md_node &pattern, const std::string &kind = "cinsn",
                 std::optional<std::size_t> number = {})
  {
    const std::string head
        = "      (" + kind + " " + std::to_string (number ? *number : m_next++);
    const std::string beside = laid_out_rtx (pattern, head.size () + 1, 1);
    m_text += head
              + (beside.find ('\n') == beside.npos
                     ? " " + beside
                     : "\n\t" + laid_out_rtx (pattern, 8, 1))
              + ")\n";
  }

  // Returns whether the match ends in a jump.
  bool add_match ()
  {
    bool jumps = false;
    std::size_t number = first_matched_insn;
    for (const instruction &insn : m_rule.match)
      {
        md_node parts{ md_node::shape::vector, "", "", {} };
        for (const expr &part : insn.parts)
          {
            jumps |= part.kind == op::set && part.args[0].kind == op::pc;
            parts.items.push_back (rtx_of (part));
          }
        add_insn (insn.is_parallel ? dump_rtx ("parallel", "", { parts })
                                   : parts.items[0],
                  jumps ? "cjump_insn" : "cinsn", number++);
      }
    return jumps;
  }

  // Sets TARGET to E, with an insn for each operator.
  void add_operations (const expr &e, const md_node &target)
  {
    md_node value = rtx_of (e);
    for (std::size_t i = 0; i < e.args.size (); ++i)
      if (const expr &arg = e.args[i]; !arg.args.empty ())
        {
          value.items[i] = reg (
              arg.type.name,
              "<" + std::to_string (m_rule.operands.size () + m_pseudos++)
                  + ">");
          add_operations (arg, value.items[i]);
        }
    const bool sets_flags = m_machine.back_end == "i386"
                            && (e.args.size () == 2 || e.kind == op::neg);
    const md_node set = dump_set (target, value),
                  clobber = dump_rtx ("clobber", "",
                                      { reg ("CC", m_machine.flags_register) });
    add_insn (sets_flags ? dump_rtx (
                  "parallel", "",
                  { { md_node::shape::vector, "", "", { set, clobber } } })
                         : set);
  }

  void read_afterwards (std::size_t index)
  {
    const unsigned bits = m_values.registers[index].bits_read;
    // No more is read than is set, which would rely on the rest of the word.
    value_type type = type_named (m_word);
    for_each_part (m_rule.match, [&] (const expr &part) {
      if (part.kind == op::set && part.args[0].kind == op::operand
          && m_values.operands[part.args[0].operand.value_or (0)].kind
                 == operand_kind::reg
          && m_values.operands[part.args[0].operand.value_or (0)].reg == index)
        type = part.args[0].type;
    });
    if (bits == 0)
      return;
    if (bits < type.bits)
      type = type_named (bits == 8 ? "QI" : bits == 16 ? "HI" : "SI");
    const md_node value = reg (type.name, register_name (type, index));
    add_insn (type.bits < m_machine.word_bits
                  ? dump_set (mem (type, base ()), value)
                  : dump_rtx ("use", "", { value }));
  }

  // The first of SOURCES falls through; a second one jumps.
  void open_block (int number, const std::vector<std::string> &sources)
  {
    const std::string name = std::to_string (number);
    m_text += "    (block " + name + "\n      (edge-from " + sources[0]
              + " (flags \"FALLTHRU\"))\n";
    if (sources.size () > 1)
      m_text += "      (edge-from " + sources[1] + ")\n      (clabel 1 100)\n";
    m_text += "      (cnote " + std::to_string (m_next++) + " [bb " + name
              + "] NOTE_INSN_BASIC_BLOCK)\n";
  }

  void close_block (const std::string &next)
  {
    m_text += "      (edge-to " + next + " (flags \"FALLTHRU\")))\n";
  }

  std::string wrapped (const std::string &pass, const std::string &more) const
  {
    return "void __RTL (startwith (\"" + pass
           + "\"))\nf (void)\n{\n(function \"f\"\n  (insn-chain\n"
           + m_text.substr (0, m_text.size () - 1) + ")" + more + ")\n}\n";
  }

  const instance &m_rule;
  const example &m_values;
  const test_machine &m_machine;
  const bool m_has_pseudos;
  const std::string m_word;
  std::set<std::string> m_inputs;
  std::size_t m_next = 2, m_pseudos = 0;
  std::string m_text;
};

} // namespace

std::string
peephole_function (const instance &rule, const example &values,
                   const test_machine &machine)
{
  return rtl_function (rule, values, machine, false).for_peephole ();
}

std::string
combine_function (const instance &rule, const example &values,
                  const test_machine &machine, combine_input input)
{
  return rtl_function (rule, values, machine, true).for_combine (input);
}

std::string
combined_set (const instance &rule, const example &values,
              const test_machine &machine)
{
  const instance merged = early_instance (rule);
  const std::vector<std::string> names = rule.operand_names ();
  expr set = merged.match[0].parts[0];
  for_each_node (set, [&] (expr &e) {
    if (e.kind == op::operand)
      e.operand = std::find (names.begin (), names.end (),
                             merged.operands[e.operand.value_or (0)].name)
                  - names.begin ();
  });
  return laid_out_rtx (rtl_function (rule, values, machine, true).rtx_of (set),
                       0, 0);
}

} // namespace peepx
