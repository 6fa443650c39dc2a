// The windows of a program, gathered by their shape.

#pragma once

#include "mine/term.h"

#include <istream>
#include <map>
#include <set>

namespace peepx::mine
{

// What is known of a register before a window, and what is read after it.
struct register_facts
{
  unsigned needed_bits = 0;
  word zeros = 0, ones = 0;
  unsigned sign_copies = 1;
};

// One window in the program.
struct occurrence
{
  binding bound;
  std::vector<register_facts> facts;
  bool flags_are_live = false;
  std::vector<word> sites; // One for each insn, unique in the program.
};

// The windows that differ only in their registers and constants.
struct shape
{
  // A set that holds before the window: empty, or one insn.
  sequence premise;
  sequence insns;
  footprint touched; // By both.
  unsigned word_bits = 0;
  bool needs_alignment = false;
  std::vector<occurrence> occurrences;

  std::size_t length () const { return premise.size () + insns.size (); }
};

class survey
{
public:
  // Adds what the probe wrote for one unit.  False if that is damaged.
  bool add_unit (std::istream &lines);

  // The most frequent first.
  std::vector<const shape *> shapes () const;

  // Each insn counts for one rule at most.
  void claim (const occurrence &);
  bool is_free (const occurrence &) const;

private:
  bool add_line (const std::string &line);

  // Null for those that the miner cannot run.
  std::map<std::string, std::optional<shape>> m_shapes;
  std::set<word> m_claimed;
  word m_units = 0;
};

} // namespace peepx::mine
