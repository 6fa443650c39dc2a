#include "audit/source/sources.h"

#include "audit/source/options.h"
#include "check/scope.h"

#include <sstream>

namespace peepx::audit
{
namespace
{

const std::map<std::string, std::string_view> standard_predicates
    = { { "register_operand", "reg" },
        { "pmode_register_operand", "reg" },
        { "scratch_operand", "reg scratch" },
        { "memory_operand", "mem" },
        { "indirect_operand", "mem" },
        { "push_operand", "mem" },
        { "pop_operand", "mem" },
        { "const_int_operand", "const_int" },
        { "const_scalar_int_operand", "const_int const_wide_int" },
        { "const_double_operand", "const_double const_int" },
        { "immediate_operand", "CONSTANT" },
        { "nonmemory_operand", "reg CONSTANT" },
        { "nonimmediate_operand", "reg mem" },
        { "general_operand", "reg mem CONSTANT" },
        { "comparison_operator", "COMPARISON" },
        { "ordered_comparison_operator", "ORDERED" } };

// Members of a name_set stand between commas in a match_code.
std::string
codes_as_arguments (const std::string &list)
{
  std::string result;
  for (const std::string &word : tokens_of (list))
    if (find_code (word))
      result += ", " + in_upper_case (word);
  return result;
}

// The part of `op` that the second field of a match_code leads to.
std::string
part_at (const std::string &steps)
{
  std::string result = "op";
  for (const char c : steps)
    result = c >= 'a' ? "XVECEXP (" + result + ", 0, "
                            + std::to_string (c - 'a') + ")"
                      : "XEXP (" + result + ", " + c + ")";
  return result;
}

// The test of a predicate or a constraint as C++.  Each match_test stands in a
// call of WRAPPER.
std::string
test_as_cxx (const md_node &test, const std::string &wrapper)
{
  const std::vector<md_node> &items = test.items;
  const auto arm
      = [&] (std::size_t i) { return test_as_cxx (items[i], wrapper); };
  if (test.text == "match_code" && !items.empty ())
    return "__has_code (" + part_at (items.size () > 1 ? items[1].text : "")
           + codes_as_arguments (items[0].text) + ")";
  if (test.text == "match_test" && items.size () == 1)
    return wrapper + " ((" + items[0].text + "\n))";
  if (test.text == "match_operand" && items.size () >= 2)
    return items[1].text + " (op, " + (test.mode.empty () ? "" : test.mode)
           + "mode)";
  if (test.text == "not" && items.size () == 1)
    return "!" + arm (0);
  if (test.text == "if_then_else" && items.size () == 3)
    return "(" + arm (0) + " ? " + arm (1) + " : " + arm (2) + ")";
  if ((test.text != "and" && test.text != "ior") || items.empty ())
    return "__guess ()";
  std::string result = "(" + arm (0);
  for (std::size_t i = 1; i < items.size (); ++i)
    result += (test.text == "and" ? " && " : " || ") + arm (i);
  return result + ")";
}

// A macro for a fact that has one of VALUES, as an unknown option chooses.
std::string
open_fact (const std::string &name, const std::vector<std::string> &values)
{
  std::string text = "#define " + name + " (";
  for (std::size_t i = 0; i + 1 < values.size (); ++i)
    text += "__" + name + " == " + std::to_string (i) + " ? " + values[i]
            + " : ";
  return text + values.back () + ")\n";
}

// The macros of a back end whose headers are not at hand.
std::string
built_in_macros (const target_facts &facts)
{
  const auto values = [&] (fact which,
                           std::map<std::string, std::string> spellings) {
    std::vector<std::string> result;
    for (const fact_value *each : facts.possible_values (which))
      result.push_back (
          spellings.try_emplace (each->spelling, each->spelling).first->second);
    return result;
  };
  const auto extension = [&] (const std::string &name, fact which) {
    return open_fact (name, values (which, { { "none", "UNKNOWN" },
                                             { "zero", "ZERO_EXTEND" },
                                             { "sign", "SIGN_EXTEND" } }));
  };
  std::vector<std::string> words;
  for (const unsigned bits : facts.word_bits)
    words.push_back (std::to_string (bits / 8));
  std::string text = open_fact ("UNITS_PER_WORD", words)
                     + extension ("EXTEND_QI", fact::load_extend_qi)
                     + extension ("EXTEND_HI", fact::load_extend_hi)
                     + extension ("EXTEND_SI", fact::load_extend_si)
                     + "#define LOAD_EXTEND_OP(m) (m == SImode ? EXTEND_SI : m "
                       "== HImode ? EXTEND_HI : EXTEND_QI)\n";
  for (const fact which : { fact::bytes_big_endian, fact::words_big_endian,
                            fact::reg_words_big_endian, fact::bits_big_endian,
                            fact::strict_alignment, fact::store_flag_value,
                            fact::stack_grows_downward })
    text += open_fact (in_upper_case (about (which).name),
                       values (which, { { "bytes", "BYTES_BIG_ENDIAN" },
                                        { "words", "WORDS_BIG_ENDIAN" } }));
  if (facts.stack_pointer)
    text += open_fact ("STACK_POINTER_REGNUM",
                       { std::to_string (*facts.stack_pointer) });
  for (const hard_register &known : facts.registers)
    if (known.number && is_identifier (known.spelling)
        && known.spelling != "STACK_POINTER_REGNUM")
      text += open_fact (known.spelling, { std::to_string (*known.number) });
  return text;
}

// The macro NAME, by which the prelude calls the back end's HOOK.
std::string
hook_macro (const library &code, const std::string &name,
            const std::string &hook)
{
  const std::string function = code.hook (hook);
  return "#define " + name + " "
         + (function.empty () ? "default" + name : function) + "\n";
}

} // namespace

back_end_sources::back_end_sources (const std::vector<const md_node *> &forms,
                                    const std::filesystem::path &folder,
                                    const std::string &target)
    : facts (built_in_facts (target))
{
  code.add_text (std::string (gcc_prelude), origin::gcc);
  m_has_headers = code.add_folder (folder, target);
  code.add_text (m_has_headers ? std::string (gcc_defaults)
                               : built_in_macros (facts),
                 origin::fallback);
  code.add_text (
      hook_macro (code, "__register_count", "TARGET_HARD_REGNO_NREGS")
          + hook_macro (code, "__may_hold", "TARGET_HARD_REGNO_MODE_OK"),
      origin::gcc);

  std::ostringstream unheard;
  diagnostics silent (unheard);
  if (const auto file
      = source_file::read (folder / (target + "-modes.def"), silent))
    modes.add_definitions (file->text ());

  for (const auto &[name, list] : standard_predicates)
    m_predicate_codes.emplace (name, codes (list));
  m_special_predicates = { "address_operand", "pmode_register_operand" };
  std::set<std::string> others;
  for (const md_node *form : forms)
    {
      add_form (*form);
      note_registers (*form, others);
    }
  for (const std::string &name : others)
    m_flags.erase (name);
  code.add_text (m_constants, origin::description);
  restrict_addresses ();
  option_facts = implied_options (code);
}

// An address has a side effect or reads memory only if the back end says so, or
// if the function that judges addresses tests an address for that.
void
back_end_sources::restrict_addresses ()
{
  constexpr std::size_t longest_hook = 100'000;
  const library::outline &hook = code.outline_of (
      code.hook ("TARGET_LEGITIMATE_ADDRESS_P"), longest_hook);
  if (hook.tokens == 0 || hook.tokens > longest_hook
      || hook.words.count ("__auto_inc_class"))
    return;
  for (const unsigned each : members_of (codes ("AUTO_INC mem")))
    {
      const std::string name = in_upper_case (code_name (each));
      bool is_known = hook.words.count (name);
      for (const char *suffix : { "REMENT", "_DISP", "_REG" })
        is_known |= code.defines_macro ("HAVE_" + name + suffix);
      m_address_codes[each] = is_known;
    }
}

void
back_end_sources::add_form (const md_node &form)
{
  iterators.add (form);
  const std::vector<md_node> &items = form.items;
  if (form.text == "define_constants" && !items.empty ())
    for (const md_node &pair : items[0].items)
      add_constant (pair.text, pair.items.empty () ? "" : pair.items[0].text);
  if (items.size () < 2)
    return;
  if (form.text == "define_c_enum" || form.text == "define_enum")
    add_enumeration (form);
  else if (has_suffix (form.text, "_predicate"))
    add_predicate (form);
  else if (form.text == "define_register_constraint")
    m_register_classes.emplace (items[0].text, items[1].text);
  else if (has_suffix (form.text, "_constraint") && items.size () == 3)
    add_constraint (form);
  else if (has_prefix (form.text, "define_insn")
           || form.text == "define_expand")
    m_named.push_back (&form);
  else if (form.text == "define_mode_iterator")
    for (const md_node &member : items[1].items)
      modes.add_named (member.text);
}

void
back_end_sources::add_constant (const std::string &name,
                                const std::string &value)
{
  if (is_identifier (name) && value.find ('\n') == value.npos)
    m_constants += "#define " + name + " (" + value + ")\n";
}

void
back_end_sources::add_enumeration (const md_node &form)
{
  const std::string &name = form.items[0].text;
  unsigned &next = m_enumeration_sizes[name];
  for (const md_node &member : form.items[1].items)
    {
      if (!member.items.empty ())
        next = std::strtoul (member.items[0].text.c_str (), nullptr, 0);
      add_constant (form.text == "define_enum"
                        ? in_upper_case (name + "_" + member.text)
                        : member.text,
                    std::to_string (next++));
    }
}

void
back_end_sources::add_predicate (const md_node &form)
{
  const std::string &name = form.items[0].text;
  const bool is_special = form.text == "define_special_predicate";
  if (is_special)
    m_special_predicates.insert (name);
  m_predicate_codes.emplace (name, codes_of (form.items[1]));
  const bool has_block = form.items.size () > 2 && !form.items[2].text.empty ();
  code.add_function (name,
                     "bool " + name + " (rtx op, machine_mode mode) { if (!("
                         + test_as_cxx (form.items[1], "__detail")
                         + (is_special ? "" : " && __suits_mode (op, mode)")
                         + ")) return false; "
                         + (has_block
                                ? "if (!__sees_detail ()) return __guess (); "
                                      + form.items[2].text + "\n}"
                                : "return true; }"),
                     origin::description);
}

void
back_end_sources::add_constraint (const md_node &form)
{
  const std::string name = "satisfies_constraint_" + form.items[0].text;
  const std::string test = test_as_cxx (form.items[2], "");
  const bool uses_value = test.find ("ival") != test.npos;
  code.add_function (
      name,
      "bool " + name + " (rtx op) { "
          + (uses_value ? "long ival = CONST_INT_P (op) ? INTVAL (op) : 0; "
                        : "")
          + "machine_mode mode = GET_MODE (op); return " + test + "; }",
      origin::description);
}

void
back_end_sources::note_registers (const md_node &node,
                                  std::set<std::string> &others)
{
  if (!node.mode.empty ())
    {
      modes.add_named (node.mode);
      const std::optional<unsigned> mode = modes.find (node.mode);
      if (mode && node.items.size () == 1 && node.text == "reg")
        (modes.flags ()[*mode] ? m_flags : others).insert (node.items[0].text);
    }
  for (const md_node &item : node.items)
    if (!item.items.empty ())
      note_registers (item, others);
}

name_set
back_end_sources::codes_of (const md_node &test) const
{
  const std::vector<md_node> &items = test.items;
  if (test.text == "match_code" && items.size () == 1)
    return codes (items[0].text);
  if (test.text == "match_operand" && items.size () >= 2)
    return codes_accepted_by (items[1].text);
  const bool is_choice = test.text == "ior" || test.text == "if_then_else";
  name_set result = is_choice ? name_set () : codes ("ANY");
  for (std::size_t i = test.text == "if_then_else"; i < items.size (); ++i)
    if (is_choice)
      result |= codes_of (items[i]);
    else if (test.text == "and")
      result &= codes_of (items[i]);
  return result;
}

name_set
back_end_sources::codes_accepted_by (const std::string &predicate) const
{
  const auto found = m_predicate_codes.find (predicate);
  return found == m_predicate_codes.end () ? codes ("ANY") : found->second;
}

bool
back_end_sources::checks_mode (const std::string &predicate) const
{
  return !m_special_predicates.count (predicate);
}

std::string
back_end_sources::register_class (const std::string &constraint) const
{
  const auto found = m_register_classes.find (constraint);
  return constraint == "r"                    ? "GENERAL_REGS"
         : found == m_register_classes.end () ? ""
                                              : found->second;
}

const md_node *
back_end_sources::named_pattern (const std::string &name)
{
  const auto [at, is_new] = m_generators.try_emplace (name);
  for (std::size_t i = 0; is_new && !at->second && i < m_named.size (); ++i)
    {
      const std::string &spelling = m_named[i]->items[0].text;
      const std::size_t start = has_prefix (spelling, "@"),
                        open = spelling.find ('<');
      if (!has_prefix (name, spelling.substr (start, open - start))
          || (open != spelling.npos
              && !has_suffix (name,
                              spelling.substr (spelling.rfind ('>') + 1))))
        continue;
      for (pattern_instance &each : iterators.instances_of (*m_named[i]))
        if (each.body.items[0].text.substr (start) == name)
          at->second = std::move (each.body);
    }
  return at->second ? &*at->second : nullptr;
}

} // namespace peepx::audit
