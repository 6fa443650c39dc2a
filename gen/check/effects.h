// What the two sides of an RTL rule read and write, taking operands of
// different names to be different places.

#pragma once

#include "check/rules.h"

namespace peepx
{

// A register or memory that a rule names.
struct place
{
  expr name;
  bool may_be_register = false;
  bool may_be_memory = false;
  bool is_matched = false; // It exists when the conditions are tested.
};

enum class access_kind
{
  read,
  write,
  partial_write, // The rest of the register keeps its value.
  increment,     // By a side effect of an address.
  clobber
};

struct access
{
  std::size_t place;
  std::size_t step; // The instruction's index.
  access_kind kind;

  bool writes () const { return kind != access_kind::read; }

  // An instruction reads before it writes.
  std::size_t time () const { return 2 * step + writes (); }
};

struct sequence_effects
{
  std::vector<access> accesses; // By time.

  // For each place, a number for its last value.  Two values have one number
  // if they are computed in the same way from the same initial state.
  std::vector<std::size_t> final_values;

  // Null if the sequence does not write PLACE.
  const access *last_write (std::size_t place) const;
};

struct rule_effects
{
  std::vector<place> places;
  sequence_effects match, emit;
};

rule_effects effects_of (const instance &rule);

} // namespace peepx
