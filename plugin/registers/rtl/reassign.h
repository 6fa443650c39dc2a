/* Chooses the registers of the current function anew, after GCC has.  */

#pragma once

#include "registers/frame/survey.h"

namespace peepx::registers
{

/* SURVEY is for a function that has just been allocated, and null for one that
   has its prologue.  */
void reassign_registers (const frame_survey *survey);

} // namespace peepx::registers
