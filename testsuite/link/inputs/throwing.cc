/* Two units with the same code, through which an exception passes.  */
#include <cstdio>
#include <initializer_list>

struct guard { int id; ~guard (); };
void step (int, const char *);

#define WORK(name, salt)                                                      \
  int name (int n)                                                            \
  {                                                                           \
    guard held = { salt };                                                    \
    step (n, "one"); step (n + 1, "two"); step (n + 2, "three");              \
    step (n + 3, "four"); step (n + 4, "five");                               \
    return n + salt;                                                          \
  }

#if PART == 1
WORK (work_a, 1)
#elif PART == 2
WORK (work_b, 2)
#else
int work_a (int), work_b (int);
static int unwound;
guard::~guard () { unwound += id; }
void step (int n, const char *text) { if (n == 7) throw text; }

int
main ()
{
  for (int n = 0; n < 9; n++)
    for (auto work : { work_a, work_b })
      try { unwound += work (n); }
      catch (const char *text) { unwound = unwound * 3 + text[1]; }
  std::printf ("sum %d\n", unwound);
}
#endif
