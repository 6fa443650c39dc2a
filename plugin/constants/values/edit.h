/* A change to a few instructions that can be measured before it is made.  */

#pragma once

#include "support/gcc.h"

namespace peepx::constants
{

/* An instruction, with the registers that are live after it.  */
struct live_insn
{
  rtx_insn *insn;
  HARD_REG_SET live;

  int bytes () const;
  /* Whether it is the last to read the present value of REG.  */
  bool kills (const_rtx reg) const;
  /* The offset of its plain access; see below.  */
  HOST_WIDE_INT offset () const;
};

/* The instructions of BB, but for debug instructions.  */
std::vector<live_insn> live_insns_of (basic_block bb);

/* Whether INSN is an ordinary instruction that has no part in the frame.  */
bool may_edit (rtx_insn *insn);

/* The one access to memory in the single set of INSN, if it is at a register
   or at a constant distance from one.  */
rtx *plain_access_in (rtx_insn *insn);

/* The register of such an access, and that distance.  */
std::pair<rtx, HOST_WIDE_INT> base_and_offset (const_rtx access);

/* The pattern of INSN with the register OTHER read in place of REG.  Null if
   INSN is not a plain set or branch, or reads more than the mode of REG.  */
rtx reading_other (rtx_insn *insn, const_rtx reg, unsigned other);

class edit
{
public:
  /* Puts BY at PLACE, which is within AT.  */
  void replace (const live_insn &at, rtx *place, rtx by);
  /* Gives the plain access of AT another form of its address.  */
  void readdress (const live_insn &at, rtx address);
  void remove (const live_insn &at);
  /* Adds the instruction "TO = FROM" before AT.  */
  void insert (const live_insn &at, rtx to, rtx from);
  void count_saving (int bytes) { other_savings += bytes; }

  /* The bytes that it saves; nothing if the target lacks an instruction.  */
  std::optional<int> saving () const;

  /* Makes the change, if `limit' allows, and reports it as WHAT.  */
  bool commit (const char *what) const;

private:
  struct replacement
  {
    const live_insn *at;
    rtx *place;
    rtx by;
  };

  std::vector<replacement> replacements;
  std::vector<const live_insn *> removals;
  /* Each goes before its instruction.  */
  std::vector<std::pair<const live_insn *, rtx_insn *>> insertions;
  int other_savings = 0;
};

/* Keeps the best of the edits that it is offered.  */
class best_edit
{
public:
  void offer (const edit &, const char *what);
  bool commit () const { return saving > 0 && best.commit (what); }

private:
  edit best;
  int saving = 0;
  const char *what = nullptr;
};

} // namespace peepx::constants
