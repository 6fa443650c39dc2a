/* One line of assembly puts the cases more than a halfword apart.
   { dg-do assemble }
   { dg-options "-Oz" }
   { dg-require-backend i386 riscv } */

int step (int);

#define CASE(n) case n: return step (n) * (n + 2);

int
choose (int x)
{
  switch (x)
    {
      CASE (0) CASE (1) CASE (2) CASE (3) CASE (4) CASE (5) CASE (6) CASE (7)
    case 8:
      __asm__ volatile (".rept 40000; nop; .endr");
      CASE (9) CASE (10) CASE (11) CASE (12) CASE (13) CASE (14) CASE (15)
    }
  return 0;
}

/* { dg-final { scan-remark "too large for a jump table of halfwords" } } */
