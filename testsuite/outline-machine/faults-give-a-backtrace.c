/* A handler can unwind from a fault in a body: one that a leaf function calls,
   and one at the end of a function with a frame.  */
/* { dg-options "-Oz -fasynchronous-unwind-tables" } */
/* { dg-peepx disable=outline-early,outline-late,rules } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline-machine } } */

#include <setjmp.h>
#include <signal.h>
#include <unwind.h>

#define NOIPA __attribute__ ((noipa))
#define PARAMETERS (volatile int *volatile *where, int a, int b, int c)
#define FILL(n) \
  volatile int *p = *where; \
  p[n] = a; p[n + 1] = b; p[n + 2] = c; p[n + 3] = a; p[n + 4] = b; p[n + 5] = c; \
  p[n + 6] = a; p[n + 7] = b; p[n + 8] = c; p[n + 9] = a; p[n + 10] = b; p[n + 11] = c;
#define FUNCTIONS(k) \
  NOIPA void tick##k (void) {} \
  NOIPA void leaf##k PARAMETERS { FILL (0) p[k] = a; } \
  NOIPA void framed##k PARAMETERS { tick##k (); FILL (16) }
FUNCTIONS (1) FUNCTIONS (2) FUNCTIONS (3) FUNCTIONS (4)

sigjmp_buf resume;
volatile int *nowhere;
unsigned long wanted;
volatile int frames, found;

_Unwind_Reason_Code
look (struct _Unwind_Context *context, void *unused)
{
  found += (_Unwind_GetIP (context) | 1) == (wanted | 1);
  return ++frames < 20 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void
handle (int signal)
{
  frames = 0;
  _Unwind_Backtrace (look, 0);
  siglongjmp (resume, 1);
}

NOIPA void
fault_in (void function PARAMETERS)
{
  wanted = (unsigned long) __builtin_return_address (0);
  function (&nowhere, 1, 2, 3);
  tick1 ();
}

int
main (void)
{
  signal (SIGSEGV, handle);
  if (!sigsetjmp (resume, 1))
    fault_in (leaf2);
  if (!sigsetjmp (resume, 1))
    fault_in (framed2);
  return found != 2;
}
