/* Each nest that is turned away gets a remark with the cause and the
   statement, and its code stays as it is.  */
/* { dg-do compile } */
/* { dg-options "-O3" } */
/* { dg-peepx stress } */

#define NEST for (int j = 0; j < n; j++) for (int i = 0; i < n; i++)

void opaque (void);
double log (double);
struct bits { unsigned low : 3; };

void calls (int n, int *a) { NEST a[i * n + j]++, opaque (); }
void sets_errno (int n, double *a) { NEST a[i * n + j] = log (a[i * n + j]); }
void assembly (int n, int *a) { NEST { a[i * n + j]++; __asm__ (""); } }
void is_volatile (int n, volatile int *a) { NEST a[i * n + j] = 1; }
void leaves (int n, int *a) { NEST { if (!a[i * n + j]) return; a[i * n + j]++; } }
void squares (int n, int *a) { NEST a[i * i] += j; }
void gathers (int n, int *a, const int *at) { NEST a[at[i]] += j; }
void planes (int n, int ***a) { NEST a[i][j][0]++; }
void fields (int n, struct bits *a) { NEST a[i * n + j].low++; }
void doubles (int n, int *a) { for (int j = 0; j < n; j++) for (int i = 1; i < n; i *= 2) a[i] += j; }
void speeds_up (int n, int *a) { for (int j = 0; j < n; j++) for (int i = 0, k = 3; i < n; k += ++i) a[k] += j; }
void ragged (int n, int *a, const int *size) { for (int j = 0; j < n; j++) for (int i = 0; i < size[j]; i++) a[i]++; }

void
irreducible (int n, int *a)
{
  NEST
    {
      if (a[j])
        goto inside;
      do
        {
          a[i] += 3;
        inside:
          a[i + 1] *= 5;
        }
      while (a[i + 2]--);
    }
}

int row, column;
void global_counters (int n, int *a) { for (column = 0; column < n; column++) for (row = 0; row < n; row++) a[row * n + column]++; }

/* { dg-final { scan-remark {:13:\d+: missed: .*a call may have side effects: `opaque \(\)' at line 13} } } */
/* { dg-final { scan-remark {:14:\d+: missed: [^\n]*may set errno[^\n]*log} } } */
/* { dg-final { scan-remark {:15:\d+: missed: [^\n]*inline assembly} } } */
/* { dg-final { scan-remark {:16:\d+: missed: [^\n]*volatile} } } */
/* { dg-final { scan-remark {:17:\d+: missed: [^\n]*more than one exit} } } */
/* { dg-final { scan-remark {:18:\d+: missed: [^\n]*polynomial} } } */
/* { dg-final { scan-remark {:19:\d+: missed: [^\n]*a subscript depends on data} } } */
/* { dg-final { scan-remark {:20:\d+: missed: [^\n]*through a pointer that changes} } } */
/* { dg-final { scan-remark {:21:\d+: missed: [^\n]*bit-fields} } } */
/* { dg-final { scan-remark {:22:\d+: missed: [^\n]*exponentially} } } */
/* { dg-final { scan-remark {:23:\d+: missed: [^\n]*polynomial} } } */
/* { dg-final { scan-remark {:24:\d+: missed: [^\n]*a loop bound depends on data} } } */
/* { dg-final { scan-remark {:29:\d+: missed: [^\n]*irreducible} } } */
/* { dg-final { scan-remark {:44:\d+: missed: [^\n]*a loop counter lives in memory} } } */
/* { dg-final { not-fired loops } } */
/* { dg-final { same-code-as-plain } } */
