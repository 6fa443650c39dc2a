// All that the audit knows of a back end, which it learns from the back end's
// own files.

#pragma once

#include "audit/source/instances.h"
#include "audit/source/library.h"
#include "audit/source/vocabulary.h"

#include <set>

namespace peepx::audit
{

// It points into the forms that it is given, which must outlive it.
class back_end_sources
{
public:
  // FOLDER may hold the headers and the C++ of TARGET.  If it does not, only
  // the facts that are built in are known.
  back_end_sources (const std::vector<const md_node *> &forms,
                    const std::filesystem::path &folder,
                    const std::string &target);

  library code;
  mode_table modes;
  iterator_table iterators;
  const target_facts facts;
  std::vector<std::string> option_facts; // C++ that is true.

  bool has_headers () const { return m_has_headers; }

  // The registers that patterns name in modes of the flags, and in no other.
  const std::set<std::string> &flags_registers () const { return m_flags; }

  name_set codes_accepted_by (const std::string &predicate) const;

  // The codes that a legitimate address may have.
  const name_set &address_codes () const { return m_address_codes; }

  // Whether PREDICATE accepts only operands of the mode that it is given.
  bool checks_mode (const std::string &predicate) const;

  // C++ for the class of a register constraint; empty if it is unknown.
  std::string register_class (const std::string &constraint) const;

  // The define_insn or define_expand that gen_NAME builds, or null.
  const md_node *named_pattern (const std::string &name);

private:
  void restrict_addresses ();
  void add_form (const md_node &form);
  void add_constant (const std::string &name, const std::string &value);
  void add_enumeration (const md_node &form);
  void add_predicate (const md_node &form);
  void add_constraint (const md_node &form);
  void note_registers (const md_node &node, std::set<std::string> &others);
  name_set codes_of (const md_node &test) const;

  bool m_has_headers = false;
  name_set m_address_codes = codes ("ADDRESS");
  std::string m_constants;
  std::map<std::string, unsigned> m_enumeration_sizes;
  std::map<std::string, name_set> m_predicate_codes;
  std::set<std::string> m_special_predicates, m_flags;
  std::map<std::string, std::string> m_register_classes;
  std::vector<const md_node *> m_named;
  std::map<std::string, std::optional<md_node>> m_generators;
};

// GCC's own macros and helpers, written in the C++ that the audit can run.
extern const std::string_view gcc_prelude;

// What GCC takes for a macro that a back end's headers leave out.
extern const std::string_view gcc_defaults;

} // namespace peepx::audit
