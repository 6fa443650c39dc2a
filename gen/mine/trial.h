// Runs sequences on sample values, to weed out nearly all wrong replacements
// before the prover sees one.  It is quick and careless: memory is
// little-endian, and the flags remember all of a comparison.

#pragma once

#include "mine/survey.h"

namespace peepx::mine
{

struct access
{
  word address = 0;
  unsigned bytes = 0;
  word value = 0;
};

// The few accesses of one window.
struct access_list
{
  access items[6];
  unsigned count = 0;

  // The byte at ADDRESS, as the last access to it has it.
  std::optional<std::uint8_t> byte_at (word address) const;
};

struct machine_state
{
  word registers[most_registers] = {};
  std::uint8_t written_bits[most_registers] = {};
  word compared[2] = {}; // Extended with their signs.
  access_list loads, stores;
  word memory_seed = 0;
  bool jumped = false;
  bool is_lost = false; // It did what no replacement may.
};

// Some insns on the variables of a window: each register of BOUND is the index
// of one.
struct step
{
  const sequence *insns;
  binding bound;
};

// The samples for one window, and what it makes of them.
class trial
{
public:
  trial (const shape &, const occurrence &);

  // The first sample, after the premise.
  const machine_state &start () const { return m_before[0]; }

  // Runs a step on a STATE that began as SAMPLE.
  void run (const step &, machine_state &state, std::size_t sample = 0) const;

  // A mask of the registers in which STATE falls short of the window's result.
  unsigned wrong_registers (const machine_state &state,
                            std::size_t sample = 0) const;
  bool agrees (const machine_state &state, std::size_t sample = 0) const;

  // Whether STEPS do what the window does on each sample.
  bool passes (const std::vector<step> &steps) const;

private:
  machine_state draw (word seed) const;

  const shape &m_shape;
  const occurrence &m_place;
  std::vector<word> m_likely; // Values near those that the window mentions.
  std::vector<machine_state> m_before, m_after;
};

// BOUND with each register standing for itself.
binding on_own_registers (binding bound);

} // namespace peepx::mine
