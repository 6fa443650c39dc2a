/* { dg-require-backend aarch64 } */
/* { dg-options "-Oz" } */

#define OPAQUE __attribute__ ((noipa))

static int first[4] = { 1 }, second[4] = { 0, 2 }, third[4] = { 3 };

OPAQUE int sum (int *a, int *b) { return *a + (b ? *b : 0); }

OPAQUE int *one_object (void) { return second + 1; }
/* { dg-final { scan-remark ":10:.*applied fold-anchor-offset " } } */

OPAQUE int anchor_is_shared (void) { return sum (first, third); }
/* { dg-final { scan-remark-not ":13:.*applied fold-anchor-offset " } } */

int main (void) { return *one_object () != 2 || anchor_is_shared () != 4; }
