// The iterators, attributes and predicates that the patterns of one .md file
// use.  They are the back end's own where it has one that says the same, and
// are otherwise defined at the top of the file.

#pragma once

#include "emit/peephole.h"
#include "upstream/product.h"

#include <map>
#include <set>

namespace peepx
{

enum class iterator_kind
{
  mode,
  code
};

// Modes or codes, each with its condition or the value of an attribute.
using value_table = std::vector<std::pair<std::string, std::string>>;

class vocabulary
{
public:
  // New names start with STEM, since a back end may include several files.
  explicit vocabulary (const std::string &stem);

  // Takes note of FORM, from the top level of the back end's description.
  void learn (const md_node &form);

  // An iterator over VALUES that is none of those IN_USE.
  std::string iterator (iterator_kind kind, const value_table &values,
                        const std::set<std::string> &in_use);

  std::string attribute (iterator_kind kind, const value_table &values,
                         bool gives_modes);

  // A predicate for a match_operator.
  std::string operator_predicate (const std::vector<op> &choices);

  // A predicate that says whether the target has an insn of some pattern.  If
  // the register FLAGS is named, it can add a clobber of that.
  std::string pattern_predicate (const std::string &flags);

  // Moves into the match the conditions for which the back end has predicates.
  void use_predicates (peephole &pattern) const;

  // Those of the names above that are new.
  std::string definitions () const;

private:
  struct named_table
  {
    std::string name;
    iterator_kind kind;
    value_table values;
  };

  struct predicate_meaning
  {
    std::string name;
    std::string base; // register_operand or const_int_operand.
    bool refuses_subregs = false;
    bool is_understood = true;   // TESTS are all that it adds to BASE.
    std::set<std::string> tests; // Each in its normal form.
  };

  std::string fresh (const std::string &wanted);
  void learn_test (const md_node &test, predicate_meaning &meaning) const;
  std::string normal_form (const std::string &test) const;
  void choose_predicate (md_node &operand, peephole &pattern) const;

  std::string m_stem;
  std::set<std::string> m_taken;
  std::vector<named_table> m_iterators, m_attributes;
  std::vector<predicate_meaning> m_predicates;
  std::map<std::string, std::string> m_constants, m_own_predicates;
  std::string m_definitions, m_pattern_predicate, m_flags;
};

} // namespace peepx
