#include "check/facts.h"

#include "syntax/input_error.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace peepx
{
namespace
{

std::vector<fact_value>
no_or_yes (const std::string &test, const char *if_no, const char *if_yes)
{
  return { { "0", "!" + test, if_no }, { "1", test, if_yes } };
}

// An order may be declared to be that of the fact LIKE, whose macro is THEIRS.
std::vector<fact_value>
order_values (const std::string &macro, const char *if_big, const char *like,
              const std::string &theirs)
{
  std::vector<fact_value> values = no_or_yes (macro, "", if_big);
  values.push_back ({ like, "!" + macro + " == !" + theirs, "" });
  return values;
}

std::vector<fact_value>
word_values ()
{
  std::vector<fact_value> values;
  for (const std::string bits : { "64", "32", "16", "8" })
    values.push_back ({ bits, "BITS_PER_WORD == " + bits, "" });
  return values;
}

// GCC counts on the extension only where it works on whole registers.
std::vector<fact_value>
extension_values (const std::string &mode, const std::string &bits)
{
  const std::string unless_whole = "BITS_PER_WORD <= " + bits + " || ",
                    is = "LOAD_EXTEND_OP (" + mode + "mode) == ",
                    load = "a load of " + mode + " fills its register with ";
  return {
    { "none",
      "(" + unless_whole + "!WORD_REGISTER_OPERATIONS || " + is + "UNKNOWN)",
      "" },
    { "zero", "(" + unless_whole + is + "ZERO_EXTEND)", load + "zeros" },
    { "sign", "(" + unless_whole + is + "SIGN_EXTEND)", load + "the sign" }
  };
}

std::vector<fact_info>
make_facts ()
{
  return {
    { fact::word_bits, "word_bits", word_values () },
    { fact::bytes_big_endian, "bytes_big_endian",
      no_or_yes ("BYTES_BIG_ENDIAN", "", "memory is big-endian") },
    { fact::words_big_endian, "words_big_endian",
      order_values ("WORDS_BIG_ENDIAN", "the high word comes first in memory",
                    "bytes", "BYTES_BIG_ENDIAN") },
    { fact::reg_words_big_endian, "reg_words_big_endian",
      order_values ("REG_WORDS_BIG_ENDIAN", "", "words", "WORDS_BIG_ENDIAN") },
    { fact::bits_big_endian, "bits_big_endian",
      no_or_yes ("BITS_BIG_ENDIAN", "", "bit-fields count from the top") },
    { fact::strict_alignment, "strict_alignment",
      no_or_yes ("STRICT_ALIGNMENT", "", "accesses must be aligned") },
    { fact::store_flag_value,
      "store_flag_value",
      { { "1", "STORE_FLAG_VALUE == 1", "" },
        { "-1", "STORE_FLAG_VALUE == -1", "a true comparison gives -1" },
        { "other", "(STORE_FLAG_VALUE != 1 && STORE_FLAG_VALUE != -1)",
          "a true comparison gives neither 1 nor -1" } } },
    { fact::load_extend_qi, "load_extend_qi", extension_values ("QI", "8") },
    { fact::load_extend_hi, "load_extend_hi", extension_values ("HI", "16") },
    { fact::load_extend_si, "load_extend_si", extension_values ("SI", "32") },
    // Nothing follows from 0, so it is true of any compiler.
    { fact::shift_count_truncated,
      "shift_count_truncated",
      { { "0", "true", "" }, { "1", "SHIFT_COUNT_TRUNCATED", "" } } },
    { fact::noop_truncation,
      "noop_truncation",
      { { "1", "TRULY_NOOP_TRUNCATION_MODES_P (SImode, DImode)", "" },
        { "0", "!TRULY_NOOP_TRUNCATION_MODES_P (SImode, DImode)",
          "a narrow value must be kept sign-extended in its register" } } },
    { fact::stack_grows_downward,
      "stack_grows_downward",
      { { "1", "STACK_GROWS_DOWNWARD", "" },
        { "0", "!STACK_GROWS_DOWNWARD", "the stack grows upward" } } },
    // No expression can test the rest.
    { fact::push_rounding,
      "push_rounding",
      { { "0", "true", "" },
        { "1", "true", "a narrow push or pop may move the stack further" } } },
    { fact::indirect_addresses,
      "indirect_addresses",
      { { "0", "true", "" }, { "1", "true", "" } } },
    { fact::select_reads_both,
      "select_reads_both",
      { { "1", "true", "" },
        { "0", "true", "a selection works out only the arm that it takes" } } },
  };
}

declared_fact
among_values (const fact_info &info, const std::vector<std::string> &values,
              source_place where)
{
  std::vector<std::string> tests;
  std::string allowed;
  for (const fact_value &each : info.values)
    {
      allowed += (allowed.empty () ? "" : ", ") + each.spelling;
      if (std::count (values.begin (), values.end (), each.spelling))
        tests.push_back (each.test);
    }
  for (const std::string &value : values)
    if (std::none_of (info.values.begin (), info.values.end (),
                      [&] (const auto &v) { return v.spelling == value; }))
      throw input_error{ where, in_quotes (value) + " is not a value of "
                                    + in_quotes (info.name) + ", which has "
                                    + allowed };
  std::string test;
  for (const std::string &each : tests)
    test += (test.empty () ? "" : " || ") + each;
  return { info.name, values, tests.size () > 1 ? "(" + test + ")" : test,
           where };
}

flags_mode
read_flags_mode (const std::string &name, const std::vector<std::string> &words,
                 source_place where)
{
  static const std::map<std::string, bool flags_mode::*> members = {
    { "eq", &flags_mode::equal },           { "lt", &flags_mode::less },
    { "ltu", &flags_mode::below },          { "sign", &flags_mode::sign },
    { "le0", &flags_mode::less_than_zero }, { "carry", &flags_mode::carry },
    { "shared", &flags_mode::shared }
  };
  flags_mode mode{ name };
  for (const std::string &word : words)
    if (const auto found = members.find (word); found != members.end ())
      mode.*found->second = true;
    else if (word != "reversible")
      throw input_error{ where, "a mode of the flags tells eq, lt, ltu, sign, "
                                "le0 or carry, and is shared or reversible; "
                                "not "
                                    + in_quotes (word) };
  return mode;
}

// The facts whose value is the number of a register.
declared_fact
read_register_fact (target_facts &target, const std::string &name,
                    const std::vector<std::string> &values, source_place where)
{
  const std::string &text = values.at (0);
  unsigned number = 0;
  const char *const end = text.data () + text.size ();
  const std::from_chars_result read
      = std::from_chars (text.data (), end, number);
  if (values.size () != 1 || read.ptr != end || read.ec != std::errc ())
    throw input_error{ where,
                       in_quotes (name) + " is the number of one register" };
  const std::string digits = std::to_string (number);
  if (name == "program_counter")
    return { name, { digits }, "true", where };
  target.stack_pointer = number;
  return { name, { digits }, "STACK_POINTER_REGNUM == " + digits, where };
}

template <typename T>
void
replace_by_name (std::vector<T> &list, T item)
{
  list.erase (std::remove_if (list.begin (), list.end (),
                              [&] (const T &t) { return t.name == item.name; }),
              list.end ());
  list.push_back (std::move (item));
}

template <typename T>
const T *
find_by_name (const std::vector<T> &list, std::string_view name)
{
  for (const T &each : list)
    if (each.name == name)
      return &each;
  return nullptr;
}

} // namespace

const std::vector<fact_info> &
all_facts ()
{
  static const std::vector<fact_info> facts = make_facts ();
  return facts;
}

const fact_info &
about (fact which)
{
  return all_facts ().at (static_cast<std::size_t> (which));
}

const declared_fact *
target_facts::declaration_of (std::string_view fact_name) const
{
  return find_by_name (declared, fact_name);
}

const flags_mode *
target_facts::meaning_of (std::string_view mode) const
{
  return find_by_name (flags_modes, mode);
}

std::vector<const fact_value *>
target_facts::possible_values (fact which) const
{
  std::vector<const fact_value *> possible;
  for (const fact_value &each : about (which).values)
    if (may_have (which, each.spelling))
      possible.push_back (&each);
  return possible;
}

bool
target_facts::may_have (fact which, std::string_view value) const
{
  const declared_fact *known = declaration_of (about (which).name);
  return !known
         || std::count (known->values.begin (), known->values.end (), value);
}

void
declare_fact (target_facts &target, const std::string &name,
              const std::vector<std::string> &values, source_place where)
{
  if (name.substr (0, 2) == "CC")
    return replace_by_name (target.flags_modes,
                            read_flags_mode (name, values, where));
  if (name == "stack_pointer" || name == "program_counter")
    return replace_by_name (target.declared,
                            read_register_fact (target, name, values, where));
  const fact_info *info = find_by_name (all_facts (), name);
  if (!info)
    {
      std::vector<std::string> known{ "stack_pointer", "program_counter" };
      for (const fact_info &each : all_facts ())
        known.push_back (each.name);
      throw input_error{ where, unknown ("fact", name, known) };
    }
  replace_by_name (target.declared, among_values (*info, values, where));
  if (info->which != fact::word_bits)
    return;
  target.word_bits.clear ();
  for (const fact_value *each : target.possible_values (fact::word_bits))
    target.word_bits.insert (target.word_bits.begin (),
                             std::stoul (each->spelling));
}

} // namespace peepx
