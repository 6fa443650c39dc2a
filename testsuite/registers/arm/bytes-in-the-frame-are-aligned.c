/* { dg-each-options "-Oz -mcpu=cortex-m0" "-Oz -mcpu=cortex-m4" }
   { dg-do compile }
   { dg-peepx disable=outline,constants,rules,settings } */

void fill (char *, short *);

int
read_both (void)
{
  char byte;
  short half;
  fill (&byte, &half);
  return byte + half;
}

/* { dg-final { scan-remark "aligned small variables" } } */
/* { dg-final { smaller-than-plain } } */
