// Looks for one or two instructions that do what a window does.
//
// The instructions come from the program itself: each shape that the compiler
// has used there is tried with the window's registers, and with constants made
// from the window's.  So the search needs no description of the target.

#pragma once

#include "mine/compiler.h"
#include "mine/trial.h"

namespace peepx::mine
{

// An instruction, or a comparison with its branch.
struct vocabulary_entry
{
  const shape *form;
  int least_size;
  // The least and the greatest value that each constant has in the program.
  std::vector<std::pair<std::int64_t, std::int64_t>> ranges;
};

using vocabulary = std::vector<vocabulary_entry>;

// The shortest first.
vocabulary learn_vocabulary (const survey &, compiler &);

// Insns whose registers are variables of the window that they replace.  Their
// constants are their own.
struct candidate
{
  sequence insns;
  std::vector<std::int64_t> constants;

  // With the registers of PLACE, as a question for the compiler.
  std::string at (const occurrence &place) const;
};

// Those that pass the trial at PLACE and may take less than SIZE bytes, the
// most promising first.  Two insns take far longer to find than one.
std::vector<candidate> search (const vocabulary &, const shape &,
                               const occurrence &place, int size,
                               bool tries_pairs);

} // namespace peepx::mine
