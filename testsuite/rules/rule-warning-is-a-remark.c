/* GCC's range passes would find the constant first.  */
/* { dg-options "-O2 -Werror -fno-tree-vrp -fno-tree-ccp -fno-tree-dominator-opts" } */
/* { dg-final { scan-remark ":6:.*shift-add-constant: the result of this shift is always 0" } } */
/* { dg-final { scan-remark-not ":7:.*shift-add-constant" } } */

__attribute__ ((noipa)) unsigned nothing_left (unsigned s) { return 0xffu >> ((s & 7) + 8); }
__attribute__ ((noipa)) unsigned one_bit_left (unsigned s) { return 0x1ffu >> ((s & 7) + 8); }

int main (void) { return nothing_left (0) != 0 || one_bit_left (0) != 1; }
