/* The words of a SCoP's text, which the printer and the parser share.  */

#pragma once

#include "loops/scop/scop.h"

#include <string_view>

namespace peepx::loops::words
{

/* By type_kind.  */
constexpr std::string_view type_kinds[]
    = { "boolean", "signed", "unsigned", "pointer", "real", "complex" };

struct operation
{
  std::string_view word;
  unsigned operands;
};

/* By opcode.  */
constexpr operation operations[] = {
#define OPERATION(NAME, CODE, OPERANDS) { #NAME, OPERANDS },
#include "loops/scop/operations.def"
#undef OPERATION
};

struct rule
{
  std::string_view word;
  bool semantics::*flag;
};

constexpr rule rules[] = {
  { "may-reassociate", &semantics::may_reassociate },
  { "recovers-infinities", &semantics::recovers_infinities },
  { "dynamic-rounding", &semantics::has_dynamic_rounding },
  { "in-parallel-region", &semantics::is_in_parallel_region },
};

/* A list of the SCoP whose members are opaque, as in "constant C0: 0.0".  */
struct opaque_list
{
  std::string_view word;
  char letter;
  std::vector<std::string> scop::*members;
};

constexpr opaque_list opaque_lists[] = {
  { "constant", 'C', &scop::constants },
  { "invariant", 'X', &scop::invariants },
  { "function", 'F', &scop::functions },
};

/* Stands for the name of an array that has none.  */
constexpr std::string_view unnamed = "(unnamed)";

/* These end a word, as white space does.  */
constexpr std::string_view punctuation = ",;:";

} // namespace peepx::loops::words
