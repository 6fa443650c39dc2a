/* TYPE=int.  A kernel that imitates, under each macro, a fault that the plugin
   must not have.  It is compiled without the plugin, and shows that each check
   can fail.  */

#define OURS(name) __asm__ ("peepx." name)

void kernel (int n, int *a, int *b, int *c);
extern int rand (void);

#if defined BODY_ELSEWHERE
__attribute__ ((section (".text.peepx.shared")))
#endif
#if !defined EXPORTED_BODY
static
#endif
int body (int) OURS ("shared.0");

__attribute__ ((noipa)) int
body (int n)
{
#if defined LARGE_FRAME || defined UNCOUNTED_FRAME
#if defined LARGE_FRAME
  volatile char buffer[3000];
#else
  volatile char buffer[200];
#endif
  buffer[0] = buffer[n] = 1;
  return buffer[1];
#else
  return n + 1;
#endif
}

#if defined TABLE_ELSEWHERE
static const volatile int table[4] OURS ("rows.0") = { 3, 1, 4, 1 };
#elif defined ADDRESS_TABLE
static int *volatile address = (int *) &address;
#elif defined BODY_WITHOUT_LINES
__asm__ (".pushsection .text\n.balign 8\n.type peepx.outlined.0, %function\n"
#if defined __thumb__
         ".thumb_func\npeepx.outlined.0: bx lr\n"
#elif defined __arm__
         "peepx.outlined.0: bx lr\n"
#else
         "peepx.outlined.0: ret\n"
#endif
         ".size peepx.outlined.0, . - peepx.outlined.0\n.popsection");
#endif

void
kernel (int n, int *a, int *b, int *c)
{
#if defined NEW_WARNING
  int unused;
#elif defined NEW_CALLEE
  a[1] = rand ();
#elif defined TABLE_ELSEWHERE
  a[1] = table[n & 3];
#elif defined ADDRESS_TABLE
  a[1] = *address;
#elif defined UNREPORTED_STACK
  ((volatile char *) __builtin_frame_address (0))[-1000] = 1;
#endif
  *a = body (n) + *b + *c;
}
