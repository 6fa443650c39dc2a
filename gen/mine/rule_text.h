// Writes what the miner has found in the rule language.

#pragma once

#include "mine/survey.h"

namespace peepx::mine
{

struct rule_parts
{
  std::string name, back_end;
  const shape *match;
  sequence emit;
  std::vector<std::string> constants;  // The text of each in EMIT.
  std::vector<std::string> conditions; // What the proof needs.
  std::vector<std::string> limits;     // Where it pays.
  unsigned written;                    // A mask of registers.
};

// What comes before the rules of a file.
std::string file_heading (const std::string &back_end);

std::string rule_text (const rule_parts &);

// EXPRESSION, fit to be an operand.
std::string bracketed (const std::string &expression);

} // namespace peepx::mine
