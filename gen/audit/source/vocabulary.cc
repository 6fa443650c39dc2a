#include "audit/source/vocabulary.h"

#include "audit/source/tokens.h"

#include <algorithm>
#include <cstdlib>

namespace peepx::audit
{
namespace
{

// A group may have codes of its own, and earlier groups.
constexpr std::pair<std::string_view, std::string_view> code_groups[] = {
  { "SYMBOLIC", "const_wide_int const_poly_int const_fixed const_double "
                "const_vector const symbol_ref label_ref high" },
  { "CONSTANT", "const_int SYMBOLIC" },
  { "PLACE", "pc return simple_return code_label label_ref" },
  { "ORDERED", "eq ne lt le gt ge ltu leu gtu geu" },
  { "COMPARISON", "ORDERED unordered ordered uneq unge ungt unle unlt ltgt" },
  { "COMMUTATIVE", "plus mult and ior xor smin smax umin umax ss_plus us_plus "
                   "ss_mult us_mult smul_highpart umul_highpart" },
  { "DIVISION", "div mod udiv umod" },
  { "SAME_MODE", "COMMUTATIVE DIVISION minus ss_minus us_minus ss_div us_div "
                 "neg not abs bswap sqrt ss_neg us_neg ss_abs" },
  { "SHIFT", "ashift ashiftrt lshiftrt rotate rotatert ss_ashift us_ashift" },
  { "UNARY", "neg not abs bswap sqrt ss_neg us_neg ss_abs sign_extend "
             "zero_extend truncate ss_truncate us_truncate float_extend "
             "float_truncate float fix unsigned_float unsigned_fix "
             "fract_convert unsigned_fract_convert sat_fract "
             "unsigned_sat_fract ffs clrsb clz ctz popcount parity "
             "vec_duplicate" },
  { "BINARY", "COMMUTATIVE DIVISION SHIFT minus ss_minus us_minus ss_div "
              "us_div compare vec_concat vec_series" },
  { "EXTRACT", "zero_extract sign_extract" },
  { "STEP", "pre_dec pre_inc post_dec post_inc" },
  { "AUTO_INC", "STEP pre_modify post_modify" },
  { "FORMULA", "UNARY BINARY COMPARISON EXTRACT lo_sum if_then_else vec_select "
               "vec_merge fma unspec subreg" },
  { "ADDRESS", "reg mem CONSTANT AUTO_INC FORMULA" },
  { "EFFECT", "set clobber use parallel cond_exec call unspec_volatile trap_if "
              "prefetch asm_operands strict_low_part" },
  { "OPERAND", "reg mem scratch CONSTANT PLACE FORMULA EFFECT" },
  { "ANY", "OPERAND AUTO_INC insn sequence unknown" }
};

const std::vector<std::string> &
code_names ()
{
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (const auto &[group, list] : code_groups)
      for (const std::string &word : tokens_of (list))
        if (word[0] >= 'a'
            && std::find (all.begin (), all.end (), word) == all.end ())
          all.push_back (word);
    return all;
  }();
  return names;
}

unsigned
small_number (const std::string &text)
{
  return std::min (std::strtoul (text.c_str (), nullptr, 10), 1024ul);
}

} // namespace

std::vector<unsigned>
members_of (const name_set &set)
{
  std::vector<unsigned> result;
  for (std::size_t i = set._Find_first (); i < set.size ();
       i = set._Find_next (i))
    result.push_back (i);
  return result;
}

std::optional<unsigned>
find_code (std::string_view name)
{
  static const std::map<std::string_view, unsigned> numbers = [] {
    std::map<std::string_view, unsigned> all;
    for (const std::string &each : code_names ())
      all.emplace (each, all.size ());
    return all;
  }();
  const auto found = numbers.find (name);
  return found == numbers.end () ? std::nullopt : std::optional (found->second);
}

const std::string &
code_name (unsigned code)
{
  return code_names ()[code];
}

const name_set &
codes (std::string_view list)
{
  static thread_local std::map<std::string, name_set, std::less<>> known;
  if (const auto found = known.find (list); found != known.end ())
    return found->second;
  name_set result;
  for (const std::string &word : tokens_of (list))
    {
      if (const std::optional<unsigned> code = find_code (word))
        result.set (*code);
      for (const auto &[group, members] : code_groups)
        if (group == word)
          result |= codes (members);
    }
  return known.emplace (list, result).first->second;
}

mode_table::mode_table ()
{
  add ({ "VOID", mode_class::none, 0, 0, "" });
  add ({ "BLK", mode_class::none, 0, 0, "" });
  add ({ "unlisted", mode_class::none, 0, 0, "" });
  m_all.reset (unlisted_mode);
  add_named ("CC");
  const auto add_series
      = [&] (mode_class kind, unsigned bytes, std::string_view names) {
          for (const std::string &name : tokens_of (names))
            {
              add ({ name, kind, bytes, bytes * 8, "" });
              bytes *= 2;
            }
        };
  add_series (mode_class::integer, 1, "QI HI SI DI TI");

  add_series (mode_class::floating, 4, "SF DF");
  add_series (mode_class::decimal, 4, "SD DD TD");
  add_series (mode_class::fixed_point, 1, "QQ HQ SQ DQ TQ");
  add_series (mode_class::fixed_point, 1, "UQQ UHQ USQ UDQ UTQ");
  add_series (mode_class::fixed_point, 2, "HA SA DA TA");
  add_series (mode_class::fixed_point, 2, "UHA USA UDA UTA");
  add_series (mode_class::complex_integer, 2, "CQI CHI CSI CDI");
  add_series (mode_class::complex_floating, 8, "SC DC");
}

void
mode_table::add (mode_info mode)
{
  if (m_modes.size () == most_names || mode.bytes > 256
      || (mode.kind != mode_class::none && mode.bits == 0)
      || mode.bits > mode.bytes * 8
      || !m_numbers.emplace (mode.name, m_modes.size ()).second)
    return;
  m_all.set (m_modes.size ());
  m_flags.set (m_modes.size (), mode.kind == mode_class::flags);
  m_modes.push_back (std::move (mode));
}

void
mode_table::add_vector (const std::string &element, unsigned count)
{
  if (const std::optional<unsigned> inner = find (element))
    {
      const unsigned bytes = m_modes[*inner].bytes * count;
      add ({ "V" + std::to_string (count) + element,
             m_modes[*inner].kind == mode_class::floating
                 ? mode_class::floating_vector
                 : mode_class::integer_vector,
             bytes, bytes * 8, element });
    }
}

void
mode_table::add_named (const std::string &name)
{
  if (name == "BI")
    add ({ name, mode_class::integer, 1, 1, "" });
  else if (has_prefix (name, "CC"))
    add ({ name, mode_class::flags, 4, 32, "" });
  else if (const std::size_t end = name.find_first_not_of ("0123456789", 1);
           name[0] == 'V' && end > 1 && end != name.npos)
    add_vector (name.substr (end), small_number (name.substr (1)));
}

void
mode_table::add_definition (const std::string &kind,
                            const std::vector<std::string> &fields)
{
  const auto number = [&] (std::size_t i) { return small_number (fields[i]); };
  const mode_class scalar = kind.find ("FLOAT") != kind.npos
                                ? mode_class::floating
                                : mode_class::integer;
  const std::optional<unsigned> first = find (fields[0]);
  if (kind == "CC_MODE")
    add ({ fields[0], mode_class::flags, 4, 32, "" });
  else if (kind == "INT_MODE" || kind == "FLOAT_MODE")
    add ({ fields[0], scalar, number (1), number (1) * 8, "" });
  else if (kind.substr (0, 11) == "FRACTIONAL_")
    add ({ fields[0], scalar, number (2), number (1), "" });
  else if (kind == "PARTIAL_INT_MODE" && first)
    add ({ fields[2], mode_class::partial_integer, m_modes[*first].bytes,
           number (1), "" });
  else if (kind == "VECTOR_MODE")
    add_vector (fields[1], number (2));
  else if (kind == "ADJUST_BYTESIZE" && first)
    m_modes[*first].has_fixed_size = false;
  else if (kind == "VECTOR_MODES")
    for (const mode_info &inner : std::vector (m_modes))
      if (inner.kind
              == (fields[0] == "INT" ? mode_class::integer
                                     : mode_class::floating)
          && inner.bits == inner.bytes * 8 && inner.bytes < number (1))
        add_vector (inner.name, number (1) / inner.bytes);
}

void
mode_table::add_definitions (std::string_view text)
{
  const token_list tokens = tokens_of (text);
  for (std::size_t i = 0; i + 1 < tokens.size (); ++i)
    if (tokens[i + 1] == "(")
      {
        std::vector<std::string> fields;
        for (const token_list &field : arguments_at (tokens, i + 1))
          fields.push_back (field.size () == 1 ? field[0] : "");
        fields.resize (3);
        add_definition (tokens[i], fields);
      }
}

std::optional<unsigned>
mode_table::find (const std::string &name) const
{
  const auto found = m_numbers.find (name);
  return found == m_numbers.end () ? std::nullopt
                                   : std::optional (found->second);
}

} // namespace peepx::audit
