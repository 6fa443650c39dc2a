/* What a choice of places costs.  */

#pragma once

#include "registers/choice/code.h"

namespace peepx::registers
{

/* Prices are in eighths of a byte, which leaves room to break ties.  */
constexpr int per_byte = 8;

/* The price of a step that the processor does not have.  */
constexpr int impossible = 10000;

/* The questions that only the compiler can answer.  */
class yardstick
{
public:
  /* The price of THIS_STEP if its operands are at PLACES.  Only differences
     between the answers for one step matter, unless the step may vanish.  */
  virtual int measure (const step &this_step, const place *places) = 0;

  /* The price of prologue and epilogue if the function uses PLACES.  */
  virtual int price_of_frame (place_set places) = 0;

protected:
  ~yardstick () = default;
};

/* Asks the yardstick once for all the choices that must be as long.  */
class price_list
{
public:
  price_list (code &function, yardstick &measures)
      : function (function), measures (measures)
  {
  }

  /* The price of a step that does not vanish.  */
  int price_at (step &, const place *places);

  /* The price of a step with the places that the webs have now.  */
  int price_now (step &);

private:
  code &function;
  yardstick &measures;
};

} // namespace peepx::registers
