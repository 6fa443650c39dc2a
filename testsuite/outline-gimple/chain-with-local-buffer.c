/* A threaded interpreter runs in constant stack: each handler jumps to the next,
   also one that has a local buffer whose address does not escape.
*/
/* { dg-each-options "-Os" "-Oz" } */
/* { dg-require-hosted "" } */
#include <string.h>

struct vm;
typedef long handler (struct vm *);
struct vm { handler **code; unsigned long pc, size, steps, trace, sum; unsigned char data[16]; int width; };

#define HANDLER(name, op) \
  static long name (struct vm *vm) \
  { \
    unsigned long operand = 0; \
    memcpy (&operand, vm->data, vm->width); \
    vm->sum = op; \
    vm->trace = vm->trace * 31 + vm->sum + vm->pc; \
    vm->steps++; \
    vm->pc = (vm->pc + 1) % vm->size; \
    return vm->code[vm->pc] (vm); \
  }
HANDLER (add, vm->sum + operand)
HANDLER (mul, vm->sum * operand)
HANDLER (flip, vm->sum ^ operand)
HANDLER (shift, vm->sum >> (operand & 3))

static long
check (struct vm *vm)
{
  if (vm->steps >= 4000000)
    return 0;
  return vm->code[vm->pc = 0] (vm);
}

int
main (void)
{
  static handler *code[] = { add, mul, flip, shift, check };
  static struct vm vm = { code, 0, 5, .data = { 1, 2, 3 }, .width = 3 };
  struct vm *volatile running = &vm;
  return add (running);
}

/* { dg-final { fired outline-late on i386 } } */
