// What a machine description defines that its peepholes refer to.

#pragma once

#include "import/md_reader.h"

#include <map>
#include <set>

namespace peepx
{

// Why a pattern cannot become a rule.
struct refusal
{
  std::string reason;
};

// It points into the forms that it is given, which must outlive it.
class back_end
{
public:
  void add (const md_node &form);

  // What the predicate NAME accepts: reg, mem, constant or any.
  operand_kind kind_accepted_by (const std::string &name) const;

  // Adds the iterators and attributes that NODE mentions to USED; an attribute
  // is in angle brackets.
  void collect_names (const md_node &node, std::set<std::string> &used) const;

  // The declarations of USED, in the rule language.
  std::string declarations (const std::set<std::string> &used) const;

private:
  // Null for every code.
  using code_set = std::optional<std::set<std::string>>;

  code_set codes_of (const md_node &test) const;
  code_set codes_of (const std::string &predicate) const;

  std::map<std::string, const md_node *> m_iterators, m_attributes;
  std::map<std::string, code_set> m_predicates;
};

} // namespace peepx
