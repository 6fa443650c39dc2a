/* { dg-do compile } */
/* { dg-options "-O2 -fno-tree-vrp -fno-tree-ccp -fno-tree-dominator-opts" } */
/* { dg-peepx rules-warnings=1 } */

unsigned
nothing_left (unsigned s)
{
  return 0xffu >> ((s & 7) + 8); /* { dg-warning "always 0" } */
}
