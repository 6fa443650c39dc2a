// A rule in the making: from a replacement for one window, to the most general
// rule that the prover accepts.

#pragma once

#include "mine/formulas.h"
#include "mine/search.h"

namespace peepx::mine
{

class draft
{
public:
  // Each constant of FOUND becomes the formula that is right for most of PEERS,
  // which are windows of the same shape as EXAMPLE.
  draft (const shape &, const occurrence &example, const candidate &found,
         const std::vector<const occurrence *> &peers);

  // The replacement as it would be at PLACE.
  candidate at (const occurrence &place) const;

  // Whether the conditions hold at PLACE, and the trial passes there.
  bool applies_to (const occurrence &place) const;

  // Starts from all that is true of the example, and drops each condition that
  // the proof can do without.  False if there is no proof even with all.
  bool generalize (const std::string &back_end);

  // Confines the rule to registers and constants like those of WINNERS, so far
  // as that may matter to the encoding.  A proof cannot tell where a rule pays.
  void confine (const std::vector<const occurrence *> &winners);

  std::string text (const std::string &name, const std::string &back_end) const;

  // What the two sides do, as in `plus-load'.
  std::string summary () const;

private:
  bool is_proved (const std::string &back_end) const;
  void drop_conditions (std::size_t from, std::size_t count,
                        const std::string &);
  unsigned written () const;

  const shape &m_window;
  const occurrence &m_example;
  sequence m_insns;
  std::vector<unsigned> m_widths; // Of each constant of M_INSNS.
  std::vector<formula> m_constants;
  std::vector<condition> m_conditions, m_limits;
};

} // namespace peepx::mine
