// All that generated RTL matchers include.  The C++ in a rule may be what a
// machine description would hold, so the names that it uses there are given a
// meaning here: GCC's own peep2_* functions work only inside GCC's own pass.

#pragma once

#include "rules/facts.h"
#include "rules/rtl/forms.h"
#include "rules/rtl/replacement.h"

#if __has_include(<tm-constrs.h>)
#include <tm-constrs.h>
#endif

#define peep2_next_insn(N)                                                     \
  (peepx_window.reaches (N) ? peepx_window.insn (N) : invalid_insn_rtx)
#define peep2_regno_dead_p(N, REGNO) peepx_window.is_dead (N, unsigned (REGNO))
#define peep2_reg_dead_p(N, REG) peepx_window.is_dead (N, REG)
#define peep2_find_free_register peepx_window.find_scratch

#define peepx_known_zero(X) peepx_window.facts_of (X).zeros
#define peepx_known_one(X) peepx_window.facts_of (X).ones
#define peepx_sign_copies(X) peepx_window.facts_of (X).sign_copies
#define peepx_only_low_p peepx_window.only_low_bits_needed

// Two of a back end's macros may stand for one thing.
#pragma GCC diagnostic ignored "-Wtautological-compare"

#define FAIL return false
#define DONE return peepx_replacement.commit ()

// These functions of the Arm back end call GCC's peep2_* themselves.
#pragma GCC poison gen_ldm_seq gen_stm_seq gen_const_stm_seq
#pragma GCC poison gen_operands_ldrd_strd
