#include "upstream/md/vocabulary.h"

#include "syntax/cxx_text.h"
#include "syntax/lexer.h"
#include "upstream/gnu_layout.h"
#include "upstream/md/md_layout.h"

#include <algorithm>
#include <cctype>
#include <functional>

namespace peepx
{
namespace
{

value_table
table_of (const md_node &vector)
{
  value_table table;
  for (const md_node &item : vector.items)
    table.emplace_back (
        item.text, item.items.empty () ? "" : gnu::tidied (item.items[0].text));
  return table;
}

std::vector<std::string>
items_of (const value_table &table)
{
  std::vector<std::string> items;
  for (const auto &[value, text] : table)
    items.push_back (
        text.empty () ? value : "(" + value + " " + md_string (text) + ")");
  return items;
}

// How well an iterator over THEIRS does for OURS: 2 if they are the same, 1 if
// it only keeps DImode to 64-bit targets, as patterns for words do, or 0.
int
fitness (value_table theirs, value_table ours)
{
  std::sort (theirs.begin (), theirs.end ());
  std::sort (ours.begin (), ours.end ());
  if (theirs == ours)
    return 2;
  for (auto &[value, condition] : ours)
    if (value == "DI" && condition.empty ())
      condition = "TARGET_64BIT";
  return theirs == ours;
}

// The text between START and END, if TEXT is made of the three.
std::optional<std::string>
text_between (const std::string &text, std::string_view start,
              std::string_view end)
{
  if (text.size () < start.size () + end.size ()
      || text.compare (0, start.size (), start) != 0
      || text.compare (text.size () - end.size (), end.size (), end) != 0)
    return std::nullopt;
  return text.substr (start.size (),
                      text.size () - start.size () - end.size ());
}

} // namespace

vocabulary::vocabulary (const std::string &stem) : m_stem (lower_case (stem))
{
  // Lines have to fit.
  m_stem.resize (std::min<std::size_t> (m_stem.size (), 16));
  std::replace_if (m_stem.begin (), m_stem.end (),
                   std::not_fn (syntax::is_name_character), '_');
  if (!std::isalpha (static_cast<unsigned char> (m_stem[0])))
    m_stem.insert (0, "peep");
}

void
vocabulary::learn (const md_node &form)
{
  if (form.text == "define_constants" && !form.items.empty ())
    for (const auto &[name, value] : table_of (form.items[0]))
      m_constants.emplace (name, value);
  if (form.items.size () < 2 || form.items[0].text.empty ())
    return;
  const std::string &name = form.items[0].text;
  m_taken.insert (name);
  if (form.text == "define_mode_iterator"
      || form.text == "define_code_iterator")
    m_iterators.push_back ({ name,
                             form.text == "define_mode_iterator"
                                 ? iterator_kind::mode
                                 : iterator_kind::code,
                             table_of (form.items[1]) });
  if (form.text != "define_predicate")
    return;
  predicate_meaning meaning;
  meaning.name = name;
  meaning.is_understood = form.items.size () == 2;
  learn_test (form.items[1], meaning);
  if (!meaning.base.empty ())
    m_predicates.push_back (std::move (meaning));
}

void
vocabulary::learn_test (const md_node &test, predicate_meaning &meaning) const
{
  const std::string last = test.items.empty () ? "" : test.items.back ().text;
  const bool is_code = test.text == "match_code" && test.items.size () == 1;
  const bool is_operand = test.text == "match_operand" && test.mode.empty ();
  if (test.text == "and")
    for (const md_node &arm : test.items)
      learn_test (arm, meaning);
  else if (test.text == "match_test" && binds_as_and (last))
    for (const std::string &arm : gnu::conjuncts (last))
      meaning.tests.insert (arm);
  else if ((is_code && last == "reg")
           || (is_operand && last == "register_operand"))
    {
      meaning.base = "register_operand";
      meaning.refuses_subregs |= is_code;
    }
  else if ((is_code && last == "const_int")
           || (is_operand && last == "const_int_operand"))
    meaning.base = "const_int_operand";
  else
    meaning.is_understood = false;
}

// The same text for each way to say that the value or number of `op' lies in a
// range.
std::string
vocabulary::normal_form (const std::string &test) const
{
  const auto number = [&] (const std::string &word, int less) {
    const auto constant = m_constants.find (word);
    mpz_class value;
    if (value.set_str (constant == m_constants.end () ? word : constant->second,
                       0)
        != 0)
      return word + " - " + std::to_string (less);
    return mpz_class (value - less).get_str ();
  };
  const std::string text = with_replaced (
      test, "(unsigned HOST_WIDE_INT) INTVAL (op)", "UINTVAL (op)");
  for (const std::string value : { "INTVAL", "REGNO" })
    {
      if (const auto bounds
          = text_between (text, "IN_RANGE (" + value + " (op), ", ")"))
        if (const auto ends = split_outside_brackets (*bounds, ",");
            ends.size () == 2)
          return value + " " + number (ends[0], 0) + ".." + number (ends[1], 0);
      const std::string start
          = (value == "REGNO" ? "" : "U") + value + " (op) ";
      for (const int less : { 0, 1 })
        if (const auto limit
            = text_between (text, start + (less ? "< " : "<= "), ""))
          return value + " 0.." + number (*limit, less);
    }
  return text;
}

void
vocabulary::choose_predicate (md_node &operand, peephole &pattern) const
{
  const std::string own = "operands[" + operand.items[0].text + "]";
  const auto form_of = [&] (const std::string &condition) {
    return mentions_word (condition, "op")
               ? ""
               : normal_form (with_replaced (condition, own, "op"));
  };
  std::set<std::string> known, covered;
  for (const std::string &condition : pattern.conditions)
    known.insert (form_of (condition));
  const predicate_meaning *best = nullptr;
  for (const predicate_meaning &each : m_predicates)
    {
      std::set<std::string> tests;
      for (const std::string &test : each.tests)
        tests.insert (normal_form (test));
      const bool is_implied = each.is_understood && !tests.empty ()
                              && std::includes (known.begin (), known.end (),
                                                tests.begin (), tests.end ());
      if (!is_implied)
        tests.clear ();
      for (const std::string &mode : { operand.mode, std::string ("<MODE>") })
        if (const std::string call = each.name + " (op, " + mode + "mode)";
            known.count (call))
          tests.insert (call);
      if (each.base == operand.items[1].text && tests.size () > covered.size ())
        {
          best = &each;
          covered = std::move (tests);
        }
    }
  if (!best)
    return;
  operand.items[1].text = best->name;
  if (best->refuses_subregs)
    covered.insert ("REG_P (op)");
  std::vector<std::string> &all = pattern.conditions;
  all.erase (std::remove_if (all.begin (), all.end (),
                             [&] (const std::string &condition) {
                               return covered.count (form_of (condition)) > 0;
                             }),
             all.end ());
}

void
vocabulary::use_predicates (peephole &pattern) const
{
  const std::function<void (md_node &)> visit = [&] (md_node &node) {
    if (node.text == "match_operand" && node.items.size () == 2)
      choose_predicate (node, pattern);
    std::for_each (node.items.begin (), node.items.end (), visit);
  };
  if (!m_predicates.empty ())
    std::for_each (pattern.match.begin (), pattern.match.end (), visit);
}

std::string
vocabulary::fresh (const std::string &wanted)
{
  std::string name = wanted;
  for (int n = 2; !m_taken.insert (name).second; ++n)
    name = wanted + std::to_string (n);
  return name;
}

std::string
vocabulary::iterator (iterator_kind kind, const value_table &values,
                      const std::set<std::string> &in_use)
{
  const named_table *best = nullptr;
  int best_fitness = 0;
  for (const named_table &each : m_iterators)
    if (const int own = fitness (each.values, values);
        each.kind == kind && !in_use.count (each.name) && own > best_fitness)
      {
        best = &each;
        best_fitness = own;
      }
  if (best)
    return best->name;
  const bool is_mode = kind == iterator_kind::mode;
  std::string name;
  for (const auto &[value, condition] : values)
    name += (is_mode && !name.empty () ? "" : "_") + value;
  if (name.size () > (is_mode ? 9 : 12))
    name = !is_mode ? "_op" : name.rfind ("_CC", 0) == 0 ? "_cc" : "_modes";
  name = fresh (is_mode ? upper_case (m_stem + name) : m_stem + name);
  m_iterators.push_back ({ name, kind, values });
  m_definitions
      += "\n"
         + md_list (is_mode ? "define_mode_iterator" : "define_code_iterator",
                    name, items_of (values));
  return name;
}

std::string
vocabulary::attribute (iterator_kind kind, const value_table &values,
                       bool gives_modes)
{
  for (const named_table &each : m_attributes)
    if (each.kind == kind && each.values == values)
      return each.name;
  std::string name
      = fresh (gives_modes ? upper_case (m_stem) + "_MODE" : m_stem + "_value");
  m_attributes.push_back ({ name, kind, values });
  m_definitions += "\n"
                   + md_list (kind == iterator_kind::mode ? "define_mode_attr"
                                                          : "define_code_attr",
                              name, items_of (values));
  return name;
}

std::string
vocabulary::operator_predicate (const std::vector<op> &choices)
{
  std::string codes;
  for (const op each : choices)
    codes += (codes.empty () ? "" : ",") + std::string (rtl_code (each));
  std::string &name = m_own_predicates[codes];
  if (name.empty ())
    {
      name = fresh (m_stem + "_chosen_operator");
      m_definitions += "\n(define_predicate " + md_string (name)
                       + "\n  (match_code " + md_string (codes) + "))\n";
    }
  return name;
}

std::string
vocabulary::pattern_predicate (const std::string &flags)
{
  if (m_pattern_predicate.empty ())
    m_pattern_predicate = fresh (m_stem + "_pattern_p");
  if (!flags.empty ())
    m_flags = flags;
  return m_pattern_predicate;
}

std::string
vocabulary::definitions () const
{
  if (m_pattern_predicate.empty ())
    return m_definitions;
  std::string about
      = "True if the target has an instruction whose pattern is OP",
      body;
  if (!m_flags.empty ())
    {
      about += ", with a clobber of the flags in MODE unless that is VOIDmode";
      body
          = "if (mode != VOIDmode) { rtx clobber = gen_hard_reg_clobber (mode, "
            + m_flags
            + "); op = gen_rtx_PARALLEL (VOIDmode, gen_rtvec (2, op, "
              "clobber)); }";
    }
  body += "/* The caller's operands are a part of recog_data.  */"
          "recog_data_d saved = recog_data;"
          "rtx_insn *insn = make_insn_raw (op);"
          "bool ok = reload_completed ? valid_insn_p (insn) : recog_memoized "
          "(insn) >= 0;"
          "recog_data = saved; return ok;";
  return m_definitions + "\n" + md_comment (about + ".")
         + "(define_special_predicate " + md_string (m_pattern_predicate)
         + "\n  (match_test \"true\")\n{" + gnu::statements (body, 2)
         + "\n})\n";
}

} // namespace peepx
