// Explores every way through a computation by running it again and again.  Each
// run repeats the choices of the one before, but for the last that has an
// alternative left.

#pragma once

#include "prove/term.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace peepx::audit
{

using prove::term;

// Thrown when the choices so far describe nothing that can happen.
struct dead_end
{
};

// Thrown on meeting something that the audit has no model for.
struct gives_up
{
  std::string reason;
};

term both (const term &a, const term &b);
term either (const term &a, const term &b);
term negated (const term &a);
term chosen (const term &test, const term &a, const term &b);
term are_same (const term &a, const term &b);

// A function of which only the NAME is known.  A WIDTH of 0 gives a truth.
term unknown_function (const std::string &name, unsigned width,
                       const std::vector<term> &arguments);

class path
{
public:
  explicit path (z3::context &z3);

  z3::context &z3 () const { return m_z3; }

  // Starts the next run; false if every way has been taken.  After that it
  // starts afresh, but remembers what the solver has answered.
  bool advance ();

  std::size_t choose (std::size_t alternatives);
  bool decide (const term &test);

  // The value of NUMBER, which is known to lie from LOW to HIGH.
  std::int64_t settle (const term &number, std::int64_t low, std::int64_t high);

  void assume (const term &fact);
  const term &assumed () const { return m_assumed; }

  // False only if TEST cannot hold.
  bool is_possible (const term &test);

  // True or false if the assumptions decide TEST, and otherwise TEST.
  term reduced (const term &test);

  // A quick search for a case of TEST.
  z3::check_result search (const term &test);

  // One that may take so many of Z3's units of WORK.
  z3::check_result search_at_length (const term &test, unsigned work);

  // What the last search found.
  const z3::model &example () const { return *m_example; }

  // What the solver has been asked, in quick searches.
  std::size_t work () const { return m_work; }

  // A new unknown; a truth if WIDTH is 0.
  term fresh (unsigned width);

  // Ways through code that exclude each other can share their unknowns.
  std::size_t unknowns () const { return m_unknowns; }
  void reuse_unknowns_from (std::size_t count) { m_unknowns = count; }

  std::size_t assumption_count () const { return m_assumptions.size (); }

  // Changes whenever a choice is made or an unknown is made up.
  std::size_t progress () const { return m_at + m_unknowns; }

  // What this run has taken to give any result, though it may not.
  std::set<std::string> guesses;

private:
  struct fork
  {
    std::vector<std::int64_t> ways;
    std::size_t taken = 0;
  };

  std::int64_t take (const std::function<std::vector<std::int64_t> ()> &ways);

  z3::context &m_z3;
  z3::solver m_solver;
  std::vector<fork> m_trail;
  std::size_t m_at = 0, m_unknowns = 0, m_work = 0;
  bool m_has_run = false;

  std::vector<term> m_assumptions;
  std::size_t m_asserted = 0;
  std::optional<z3::model> m_example;
  std::size_t m_example_covers = 0; // It meets so many of the assumptions.
  term m_assumed;                   // All of them in one.
  std::map<unsigned, term> m_impossible;

  // By the id of a formula, which is held so that the id stays its own.
  std::map<unsigned, std::pair<term, bool>> m_answers;
};

} // namespace peepx::audit
