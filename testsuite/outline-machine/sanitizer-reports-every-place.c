/* The address sanitizer reports each place once, so places must not share the
   call that reports them.  */
/* { dg-each-options "" "--param=asan-instrumentation-with-call-threshold=0" } */
/* { dg-options "-Oz -fsanitize=address -fsanitize-recover=address" } */
/* { dg-peepx stress } */
/* { dg-require-backend i386 } */
/* { dg-final { fired outline-machine } } */

#define NOIPA __attribute__ ((noipa))
#define FUNCTION(name) \
  NOIPA int name (int *p, int i) { return (p[i] * 77 ^ i * 0x1234567) / 9; }
FUNCTION (first) FUNCTION (second) FUNCTION (third) FUNCTION (fourth)

int cells[8];
volatile int reports;

const char *__asan_default_options (void) { return "halt_on_error=0:symbolize=0"; }
void __asan_on_error (void) { reports++; }

int
main (void)
{
  first (cells, 8);
  second (cells, 8);
  third (cells, 8);
  fourth (cells, 8);
  return reports != 4;
}
