/* Calls each function of functions.h as the plain compiler built it and as the
   rules left it, on the same inputs, and prints a letter for it: `=' if they
   agree and `X' if not.  It starts at the function whose number is on the
   standard input, so that a run can go on after a crash.

   It has no C library, since Debian has none for some of the machines.  */

typedef unsigned long word;
typedef unsigned long long u64;

/* Inputs, outputs and marks take the first slots.  Pointers point near the
   middle of the rest.  */
enum { inputs = 4, middle = 20, slot_count = 32, rounds = 200 };
static union { u64 slot; word low; } slots[slot_count], start[slot_count], plain[slot_count];

int is_undefined;

u64
call (u64 *array)
{
  return ++array[7];
}

/* The unsigned division of libgcc for Arm calls this.  */
void
raise (void)
{
}

#define FUNCTION(NAME, POINTERS, CHECKED) void plain_##NAME (void *), rule_##NAME (void *), checked_##NAME (void *);
#include "functions.h"
#undef FUNCTION

static const struct function
{
  void (*plain) (void *), (*changed) (void *), (*checked) (void *);
  unsigned pointers;
} functions[] = {
#define FUNCTION(NAME, POINTERS, CHECKED) { plain_##NAME, rule_##NAME, CHECKED, POINTERS },
#include "functions.h"
};

#if __x86_64__
enum { call_read = 0, call_write = 1, call_exit = 60 };
#define SYSTEM_CALL "push %rcx; pop %rax; syscall; ret"
#elif __i386__
enum { call_read = 3, call_write = 4, call_exit = 1 };
#define SYSTEM_CALL "mov %eax, %ebx; mov 4(%esp), %ecx; mov 8(%esp), %edx; mov 12(%esp), %eax; int $0x80; ret"
#elif __arm__
enum { call_read = 3, call_write = 4, call_exit = 1 };
#define SYSTEM_CALL "push {r7, lr}\n movs r7, r3\n svc #0\n pop {r7, pc}"
#elif __riscv
enum { call_read = 63, call_write = 64, call_exit = 93 };
#define SYSTEM_CALL "mv a7, a3; ecall; ret"
#else
enum { call_read = 63, call_write = 64, call_exit = 93 };
#define SYSTEM_CALL "mov x8, x3; svc #0; ret"
#endif

void system_call (word, const void *, word, word which);
asm (".text\n.p2align 2\n"
#if __thumb__
     ".thumb_func\n"
#endif
     "system_call: " SYSTEM_CALL);

static unsigned state;

static unsigned
random_bits (void)
{
  state ^= state << 13, state ^= state >> 17, state ^= state << 5;
  return state;
}

/* Most are at the edge of some width.  */
static u64
random_input (void)
{
  static const u64 edges[16] = { 0, 0, 0, 4, 8, 100, 0x80, 0x100, 0x8000, 0x10000, 0x80000000, 0x100000000,
                                 0x8000000000000000, -0x80ULL, -0x8000ULL, -0x80000000ULL };
  const unsigned choice = random_bits ();
  if ((choice & 0x300) == 0)
    return (u64) random_bits () << 32 | random_bits ();
  const u64 edge = edges[choice & 15] + (choice >> 4 & 1) - (choice >> 5 & 1) - (choice >> 6 & choice >> 7 & 1);
  return (choice & 0x1c00) ? edge : edge ^ (u64) random_bits () << 32;
}

static void
run (void (*function) (void *))
{
  for (int i = 0; i < slot_count; i++)
    slots[i].slot = start[i].slot;
  function (slots);
}

static int
agrees (const struct function *f)
{
  state = 12345;
  for (int round = 0; round < rounds; round++)
    {
      for (int i = 0; i < slot_count; i++)
        start[i].slot = i > 0 && (random_bits () & 7) == 0 ? start[i - 1].slot : random_input ();
      for (int i = 0; i < inputs && !f->checked; i++)
        start[i].low = f->pointers >> i & 1 ? (word) &slots[middle + (random_bits () & 1)] : (word) start[i].slot;
      is_undefined = 0;
      if (f->checked)
        run (f->checked);
      if (is_undefined)
        continue;
      run (f->plain);
      for (int i = 0; i < slot_count; i++)
        plain[i].slot = slots[i].slot;
      run (f->changed);
      for (int i = 0; i < slot_count; i++)
        if (plain[i].slot != slots[i].slot)
          return 0;
    }
  return 1;
}

#if __x86_64__ || __i386__
__attribute__ ((force_align_arg_pointer))
#endif
void
_start (void)
{
  static char digits[16];
  system_call (0, digits, sizeof digits - 1, call_read);
  word next = 0;
  for (const char *digit = digits; *digit; digit++)
    next = next * 10 + *digit - '0';
  for (; next < sizeof functions / sizeof *functions; next++)
    system_call (1, agrees (&functions[next]) ? "=" : "X", 1, call_write);
  system_call (0, 0, 0, call_exit);
}
