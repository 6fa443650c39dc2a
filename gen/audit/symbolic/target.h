// Facts about the target, which come from running its macros and hooks.  One
// that depends on an option is a formula, or forks the run.

#pragma once

#include "audit/symbolic/scene.h"

namespace peepx::audit
{

// CODE is C++, and may use the variables `regno` and `mode`.
integer number_about (scene &s, const std::string &code,
                      const std::optional<term> &regno = std::nullopt,
                      choice *mode = nullptr);
term truth_about (scene &s, const std::string &code,
                  const std::optional<term> &regno = std::nullopt,
                  choice *mode = nullptr);

// The number of a register that the description names as SPELLING.
term register_named (scene &s, const std::string &spelling);

term stack_pointer (scene &s);
term is_flags_register (scene &s, const term &regno);
unsigned word_bytes (scene &s);
choice *integer_mode (scene &s, unsigned bytes);
choice *pointer_mode (scene &s);

// How many registers the `reg` X takes.
unsigned register_count (scene &s, rtx *x);

// What is true of any `reg` X that GCC has put in an instruction.
term is_allocatable (scene &s, rtx *x);

// Null if the back end's classes cannot be read.
std::optional<term> is_in_class (scene &s, const integer &register_class,
                                 const term &regno);

// True if REGNO can be a part of an address, or that is not known.
term may_be_in_address (scene &s, const term &regno);

} // namespace peepx::audit
