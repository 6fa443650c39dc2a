/* qemu has no LPC17xx.  So the MPU forbids the addresses of its registers, and
   the fault handler carries out each access.  Reads give runs of zeros, ones
   and noise, which in time end any loop that polls.  Only single loads and
   stores are known, since a volatile access must stay one.  */

#include "check.h"

#include <setjmp.h>

#include "devices.h"

#define SYSTEM(offset) (*(volatile uint32_t *) (0xe000ed00 + (offset)))
enum { VTOR = 8, SHCSR = 0x24, CFSR = 0x28, MMFAR = 0x34, MPU_CTRL = 0x94, MPU_RBAR = 0x9c, MPU_RASR = 0xa0 };
enum { USB_ENDPOINT_INTERRUPTS = 0x5000c230 };

/* What the handler pushes, and then what the processor has pushed.  */
struct frame { uint32_t high[8], padding, exit, low[4], ip, lr, pc, status; };

struct access { unsigned length, bytes, loads, is_signed, data; };

static uint32_t sum, accesses, most, noise = 1;
static jmp_buf escape;

static uint32_t *
reg (struct frame *at, unsigned number)
{
  return number < 4 ? &at->low[number] : number < 12 ? &at->high[number - 4] : number == 12 ? &at->ip : &at->lr;
}

static uint32_t
next_value (void)
{
  static unsigned kind;
  /* No USB packet arrives: on noise, the firmware runs past its buffers.  */
  if (SYSTEM (MMFAR) == USB_ENDPOINT_INTERRUPTS)
    return 0;
  noise ^= noise << 13, noise ^= noise >> 17, noise ^= noise << 5;
  if (noise % 16 == 0)
    kind = noise >> 8 & 3;
  return kind == 0 ? noise : kind == 1 ? -1 : 0;
}

/* Also steps the base register of a form that writes it back.  */
static struct access
decode (struct frame *at)
{
  const unsigned first = ((uint16_t *) at->pc)[0], second = ((uint16_t *) at->pc)[1];
  if (first >> 9 == 0x7c)
    {
      if (!(first & 0x80) && (second & 0x900) == 0x900)
        *reg (at, first & 15) += second & 0x200 ? second & 255 : -(second & 255);
      return (struct access){ 4, 1 << (first >> 5 & 3), first >> 4 & 1, first >> 8 & 1, second >> 12 };
    }
  if (first >> 12 == 5)
    {
      const unsigned form = first >> 9 & 7;
      return (struct access){ 2, "\4\2\1\1\4\2\1\2"[form], form > 2, form % 4 == 3, first & 7 };
    }
  REQUIRE (first >> 12 >= 6 && first >> 12 <= 8);
  return (struct access){ 2, "\4\1\2"[(first >> 12) - 6], first >> 11 & 1, 0, first & 7 };
}

/* Moves on to the next instruction, which may lie in an IT block.  */
static void
step (struct frame *at, unsigned length)
{
  unsigned it = (at->status >> 8 & 0xfc) | (at->status >> 25 & 3);
  it = it & 7 ? (it & 0xe0) | (it << 1 & 0x1f) : 0;
  at->status = (at->status & ~0x0600fc00) | (it & 0xfc) << 8 | (it & 3) << 25;
  at->pc += length;
}

static void
give_up (void)
{
  longjmp (escape, 1);
}

static void
leave_for (struct frame *at, uint32_t address)
{
  at->pc = address & ~1;
  at->status &= ~0x0600fc00;
}

__attribute__ ((used)) static void
carry_out (struct frame *at)
{
  SYSTEM (CFSR) = 0xff;
  /* A call of the boot ROM, which answers with zeros.  */
  if (at->pc >> 16 == 0x1fff)
    return memset ((void *) at->low[1], 0, 20), leave_for (at, at->lr);
  const struct access it = decode (at);
  const unsigned unused = 32 - 8 * it.bytes;
  uint32_t value = (it.loads ? next_value () : *reg (at, it.data)) << unused;
  if (it.loads)
    *reg (at, it.data) = it.is_signed ? (int32_t) value >> unused : value >> unused;
  /* The address of a variable, as DMA takes it, differs between builds.  */
  const uint32_t record[] = { SYSTEM (MMFAR), it.bytes, it.loads, value >> 16 == 0x2020 ? 0 : value };
  sum = digest (sum, record, sizeof record);
  step (at, it.length);
  if (++accesses == most)
    leave_for (at, (uint32_t) give_up);
}

__attribute__ ((naked)) static void
handle_fault (void)
{
  asm ("push {r4-r12, lr}; mov r0, sp; bl carry_out; pop {r4-r12, pc}");
}

static void
forbid (unsigned region, uint32_t start, unsigned log_bytes)
{
  SYSTEM (MPU_RBAR) = start | 16 | region;
  SYSTEM (MPU_RASR) = 1 << 28 | (log_bytes - 1) << 1 | 1;
}

void
trace_devices (const char *name, void (*function) (void), unsigned limit)
{
  __attribute__ ((aligned (256))) static void (*const vectors[]) (void) = { [3] = abort, handle_fault, abort, abort };
  SYSTEM (VTOR) = (uint32_t) vectors;
  forbid (0, 0x1fff0000, 16), forbid (1, 0x2009c000, 14), forbid (2, 0x40000000, 29);
  SYSTEM (SHCSR) = 1 << 16;
  SYSTEM (MPU_CTRL) = 5;
  sum = 1, accesses = 0, most = limit;
  if (!setjmp (escape))
    function ();
  printf ("%s: %lu accesses, %08lx\n", name, accesses, sum);
}
