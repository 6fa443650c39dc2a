/* The unwind notes that only the outliner asks for leave no trace.  */
/* { dg-do compile } */
/* { dg-options "-Os -fcompare-debug -fno-asynchronous-unwind-tables -fno-unwind-tables" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-final { fired outline-machine } } */

#include "forms.h"

unsigned run (unsigned seed) { return run_forms (seed); }
