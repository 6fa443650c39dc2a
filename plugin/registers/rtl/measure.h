/* Prices a step by trying its instruction with other registers.  */

#pragma once

#include "registers/choice/prices.h"
#include "registers/rtl/read.h"
#include "registers/rtl/saves.h"

namespace peepx::registers
{

/* Puts the operands of an instruction in other places, until it is destroyed or
   told to keep them.  */
class trial
{
public:
  /* OPERAND_AT makes the RTL for a place, given what stands there now.  */
  trial (const site &, const place *,
         const std::function<rtx (place, rtx)> &operand_at);
  trial (const trial &) = delete;
  ~trial ();

  bool is_valid () const { return valid; }
  void keep () { old.truncate (0); }

private:
  void change (rtx *where, rtx value);

  auto_vec<std::pair<rtx *, rtx>, 16> old;
  bool valid;
};

class rtl_yardstick final : public yardstick
{
public:
  rtl_yardstick (const reading &source, const place_map &places,
                 saved_registers &saves)
      : source (source), places (places), saves (saves)
  {
  }

  int measure (const step &, const place *) override;
  int price_of_frame (place_set used) override { return saves.price (used); }

private:
  int measure_new_copy (const step &, const place *);
  rtx shared_operand (place, machine_mode);

  const reading &source;
  const place_map &places;
  saved_registers &saves;
  std::unordered_map<unsigned, rtx> operands;
  rtx_insn *spare_insn = nullptr;
};

/* The mode in which a new copy moves a value of WIDTH bytes.  */
machine_mode mode_of_copy (unsigned width);

} // namespace peepx::registers
