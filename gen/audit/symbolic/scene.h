// The instructions that a pattern has matched, in one run.  An operand starts
// as any rtx that could stand in its place.  Whenever something asks about its
// code or its mode, the run forks, and the operand is narrowed to one answer.

#pragma once

#include "audit/source/sources.h"
#include "audit/symbolic/integers.h"

#include <deque>

namespace peepx::audit
{

// A code or a mode that is one of OPTIONS.
struct choice
{
  name_set options;
  bool is_mode = false;
  choice *same_as = nullptr;
};

struct rtx
{
  choice *code = nullptr;
  choice *mode = nullptr; // Null for an address, until something asks.
  std::vector<rtx *> parts;

  // A const_int's value, a register's number, a subreg's byte, an unspec's
  // name or an insn's position.
  std::optional<term> number;

  // Set while only the code and the mode are known.  Equal rtxes have equal
  // identities, and that of a zero is 0.
  std::optional<term> identity;

  // An open rtx may be another with one register in place of a second.
  rtx *original = nullptr, *from = nullptr, *to = nullptr;

  std::optional<term> is_volatile;
  std::optional<term> alignment; // In bits, if the C++ has asked.
  bool is_operand = false;       // As opposed to a part of one.
  bool is_matched = false;       // As opposed to made by the pattern.
  unsigned level = 0;            // How far below an operand it is.
  unsigned register_count = 0;   // 0 until it is needed.
};

// How much of a back end's C++ is run.  What is not run may give any result, so
// a proof at one depth holds at all.
enum class depth
{
  patterns,
  predicates,
  functions
};

constexpr unsigned register_number_bits = 12;

// What every run of one pattern shares.
struct audit_setting
{
  back_end_sources &sources;
  depth reach;
  // Forks on which operands share registers, and gives the solver longer.
  bool is_patient;
  std::map<std::string, integer> facts;
  std::size_t steps = 0; // Of the interpreter.
};

class scene
{
public:
  scene (audit_setting &shared, path &way)
      : setting (shared), sources (shared.sources), way (way), z3 (way.z3 ())
  {
  }

  audit_setting &setting;
  back_end_sources &sources;
  path &way;
  z3::context &z3;

  std::vector<rtx *> matched, emitted; // The patterns of instructions.
  std::set<std::string> options_read, options_changed;
  bool skipped_detail = false; // A greater depth would have run more.

  // A fact that is costly to the solver and seldom needed is assumed only once
  // it is called for.
  void add_detail (std::function<term ()> fact);
  void assume_details ();

  choice *code_choice (const name_set &options);
  choice *mode_choice (const name_set &options);
  choice *code_named (std::string_view name);
  choice *mode_named (const std::string &name);

  static const name_set &options (choice *of) { return root (of)->options; }
  static choice *root (choice *of);
  std::string name_of (choice *of) const; // Of its first option.

  // These fork the run if they have to.
  bool is_among (choice *of, const name_set &wanted);
  bool are_equal (choice *a, choice *b);
  bool has_code (rtx *x, std::string_view list);
  const std::string &single_code (rtx *x);
  unsigned single_mode (choice *mode);

  // Splits MODE until its options agree in KEY, and gives one of them.
  const mode_info &
  mode_by (choice *mode,
           const std::function<unsigned (const mode_info &)> &key);
  const mode_info &sized_mode (choice *mode);

  // These end the run if no option is left.
  void narrow (choice *of, const name_set &allowed);
  void unify (choice *a, choice *b);

  // Changes whenever more becomes known of an rtx.
  std::size_t revision () const { return m_revision + way.assumption_count (); }

  // In bits, as MEM_ALIGN gives it.
  term alignment_of (rtx *memory);

  rtx *make (choice *code, choice *mode, std::vector<rtx *> parts = {});
  rtx *make_number (const term &value);
  rtx *make_register (choice *mode, const term &number);
  rtx *make_open (const name_set &codes, choice *mode);

  choice *mode_of (rtx *x);

  // Gives an open rtx its parts, which takes a single code.
  void reveal (rtx *x);

  // Tells registers, memory and constants from each other and from the rest.
  void classify (rtx *x);

  // PROPERTY was taken as unknown while X was open; its parts may tell it.
  // With a null X, it is asked again in any case.
  void promise (rtx *x, const term &answer, std::function<term ()> property);
  void keep_promises ();

private:
  struct promised
  {
    rtx *subject;
    term answer;
    std::function<term ()> property;
  };

  void reveal_register (rtx *x);

  std::deque<choice> m_choices;
  std::deque<rtx> m_nodes;
  std::vector<std::pair<choice *, choice *>> m_distinct;
  std::deque<promised> m_promises;
  std::size_t m_revision = 0;
  std::deque<std::function<term ()>> m_details;
  bool m_wants_details = false;
};

} // namespace peepx::audit
