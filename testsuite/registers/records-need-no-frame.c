/* { dg-each-options "-Oz" "-Os" } */

#define KEEP __attribute__ ((noipa))

struct status { unsigned short code, detail; };
struct span { const char *text; unsigned length; };

static struct span last;

KEEP void emit (struct span s) { last = s; }
KEEP struct status busy (void) { return (struct status){ 3, 0 }; }
KEEP unsigned code_of (struct status s) { return s.code; }
KEEP const char *end_of (struct span s) { return s.text + s.length; }
KEEP void emit_rest (struct span s) { emit ((struct span){ s.text + 1, s.length - 1 }); }
KEEP void emit_swapped (struct span s, struct span t) { emit ((struct span){ t.text, s.length }); }

/* These need their frames.  */
KEEP void shorten (struct span *s) { s->length--; }
KEEP unsigned lent (struct span s) { shorten (&s); return s.length; }
KEEP unsigned indexed (unsigned a, unsigned b, int i) { unsigned both[2] = { a, b }; return both[i]; }
KEEP unsigned kept (unsigned a) { volatile unsigned copy = a; return copy; }

int
main (void)
{
  static const char text[] = "abcdef";
  struct span whole = { text, 6 }, part = { text + 2, 1 };
  emit_rest (whole);
  if (last.text != text + 1 || last.length != 5)
    return 1;
  emit_swapped (whole, part);
  return !(last.text == text + 2 && last.length == 6 && code_of (busy ()) == 3
           && end_of (whole) == text + 6 && lent (whole) == 5
           && indexed (4, 5, 1) == 5 && kept (8) == 8);
}

/* { dg-final { scan-remark "kept the contents of the frame in registers" on arm } } */
/* { dg-final { scan-remark "removed a frame that nothing uses" on arm } } */
/* { dg-final { scan-assembler {\nkept:(?:\n[\t.][^\n]*)*sp} on arm riscv } } */
/* { dg-final { same-code-with-debug } } */
