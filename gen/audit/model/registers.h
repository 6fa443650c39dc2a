// The registers of a machine, as the list of writes to them.  Their numbers are
// formulas, so one proof covers every way for operands to share registers.

#pragma once

#include "audit/symbolic/scene.h"

namespace peepx::audit
{

class register_writes
{
public:
  // For defined_bits.
  static constexpr unsigned all_bits = 0xfff;

  struct write
  {
    term when;
    std::optional<term> regno;
    rtx *stepper = nullptr;  // Without REGNO: whatever its addresses step.
    std::optional<term> low; // The low bits; null if none is known.
    term rest;               // Tells these unknown bits from others.
    bool keeps_rest = false;
    bool is_flags = false;
    // How many bits are defined, if that is fewer than LOW has.
    std::optional<term> defines = std::nullopt;
  };

  explicit register_writes (scene &where) : s (where) {}

  void add (write made) { m_writes.push_back (std::move (made)); }
  const std::vector<write> &all () const { return m_writes; }

  term read (const term &regno, unsigned bits) const
  {
    return read (regno, bits, m_writes.size ());
  }

  // How many low bits of REGNO hold something that a program may rely on.
  term defined_bits (const term &regno) const;

  // Whether REGNO was last set as flags.
  term holds_flags (const term &regno) const;

  // Stands for the values of the registers that the open rtx X mentions.
  term inputs_of (rtx *x) const;

private:
  term hits (const write &w, const term &regno) const;
  term read (const term &regno, unsigned bits, std::size_t done) const;

  scene &s;
  std::vector<write> m_writes;
};

// BITS unknown bits that depend on KEY.  Fewer are the low ones of more.
term unknown_bits (const std::string &name, unsigned bits,
                   const std::vector<term> &key);

} // namespace peepx::audit
