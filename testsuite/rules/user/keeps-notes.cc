// Exceptions pass through frames whose set-up, pushes and trapping stores were rewritten.
// { dg-require-backend i386 }
// { dg-options "-O2 -fnon-call-exceptions -fplugin=./mine.so" }
// { dg-final { scan-remark "applied grow-frame-by-lea " } }
// { dg-final { scan-remark "applied push-from-register " } }
// { dg-final { scan-remark "applied needs-rcx " } }
// { dg-final { scan-remark "store-too-early .*would not end its block" } }

#include <csignal>
#define OPAQUE __attribute__ ((noipa))

OPAQUE void raise (long, long, long, long, long, long, long a, long b) { throw a + b; }

OPAQUE long
with_stacked_arguments (long x)
{
  volatile long frame[20] = { x };
  try { raise (0, 0, 0, 0, 0, 0, 4321, frame[0]); }
  catch (long sum) { return sum + frame[0]; }
  return 0;
}

OPAQUE bool
store_traps (int *p)
{
  try { *p = 5678; }
  catch (int) { return true; }
  return false;
}

OPAQUE bool
other_store_traps (int *p)
{
  try { *p = 8888; }
  catch (int) { return true; }
  return false;
}

int
main ()
{
  struct sigaction action = {};
  action.sa_handler = [] (int) { throw 0; };
  action.sa_flags = SA_NODEFER;
  sigaction (SIGSEGV, &action, nullptr);
  return with_stacked_arguments (2) != 4325 || !store_traps (nullptr) || !other_store_traps (nullptr);
}
