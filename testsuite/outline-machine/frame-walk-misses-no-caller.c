/* A walk of the frame pointers passes through each function that is running.  */
/* { dg-each-options "-Os -fno-omit-frame-pointer" "-Oz -fno-omit-frame-pointer -ffunction-sections" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend i386 aarch64 riscv } */
/* { dg-final { scan-remark "call of peepx.outlined" } } */

#ifdef __riscv
#define RECORD(frame) ((void **) (frame) - 2)
#else
#define RECORD(frame) ((void **) (frame))
#endif

static char *start, *end;
static int walks, missed;

/* Notes where its caller has got to.  */
__attribute__ ((noipa)) static void
mark (char **place)
{
  *place = __builtin_return_address (0);
}

static char *seen[3][3];

__attribute__ ((noipa)) static void
probe (int number, int salt)
{
  void **record = RECORD (__builtin_frame_address (0));
  for (int i = 0; i < 3; i++, record = RECORD (record[0]))
    seen[number][i] = record[1];
  /* A leaf's record may lack the return address.  */
  mark (&end);
  __asm__ volatile ("");
}

/* Whether each walk had a return address between the two marks.  */
__attribute__ ((noipa)) static void
judge (void)
{
  for (int number = 0; number < 3; number++, walks++)
    {
      int found = 0;
      for (int i = 0; i < 3; i++)
        found |= seen[number][i] > start && seen[number][i] <= end;
      missed += !found;
    }
}

#define WORK(id) \
  __attribute__ ((noipa)) static int work##id (void) \
  { \
    static char *before, *after; \
    mark (&before); \
    __asm__ volatile (""); \
    probe (0, 1111); \
    probe (1, 2222); \
    probe (2, 3333); \
    __asm__ volatile (""); \
    mark (&after); \
    __asm__ volatile (""); \
    start = before, end = after; \
    return id; \
  }
WORK (1) WORK (2) WORK (3) WORK (4) WORK (5) WORK (6) WORK (7) WORK (8)

#define RUN(id) work##id (), judge ();

int
main (void)
{
  RUN (1) RUN (2) RUN (3) RUN (4) RUN (5) RUN (6) RUN (7) RUN (8)
  return walks != 24 || missed != 0;
}
