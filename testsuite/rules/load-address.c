/* Two loads from one register at neighbouring offsets are no pair when the first overwrites that register.
   An address register that is read again later must also keep its value when loads are combined.  */
/* { dg-each-options "-O2" "-Oz" "-O2 -fno-schedule-insns -fno-schedule-insns2" } */
/* { dg-final { same-code-with-debug } } */

#define OPAQUE __attribute__((noipa))

struct up { struct up *next; long value; };
struct down { long value; struct down *next; };

OPAQUE long combine(const void *p, long value) { return p ? value : -1; }

OPAQUE long up_value(struct up *p) { return p->next->value; }
OPAQUE long up_third(struct up *p) { return p->next->next->value; }
OPAQUE long up_both(struct up *p) { p = p->next; return combine(p, p->value); }
OPAQUE long up_true_pair(struct up *p) { return combine(p->next, p->value); }
OPAQUE long down_both(struct down *p) { p = p->next; return combine(p, p->value); }
OPAQUE long down_third(struct down *p) { return p->next->next->value; }
OPAQUE long indexed(const long *table, long i) { i = table[i]; return i + table[i + 1]; }

OPAQUE long up_sum(struct up *p, int n)
{
  long sum = 0;
  do {
    p = p->next;
    sum += p->value;
  } while (--n);
  return sum;
}

/* Runs of loads too far from the base for a short offset. */
OPAQUE double far_runs(const double *p)
{
  return p[0] + (p[137] * p[138] + p[139]) + (p[160] * p[161] + p[162] * p[163]) + p[1];
}

int main(void)
{
  static struct up u[4] = { { u + 2, 1 }, { u, 20 }, { u + 3, 300 }, { u + 1, 4000 } };
  static struct down d[4] = { { 1, d + 2 }, { 20, d }, { 300, d + 3 }, { 4000, d + 1 } };
  static const long table[] = { 2, 50, 600, 7000 };
  static double row[320];
  for (int i = 0; i < 320; i++)
    row[i] = i;
  if (up_value(u) != 300 || up_third(u) != 4000 || up_both(u) != 300 || up_true_pair(u) != 1
      || down_both(d) != 300 || down_third(d) != 4000 || indexed(table, 0) != 7002 || up_sum(u, 3) != 4320
      || far_runs(row) != 137 * 138 + 139 + 160 * 161 + 162 * 163 + 1)
    __builtin_abort();
  return 0;
}
