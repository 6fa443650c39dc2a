/* objtool allows no call while a kernel may touch user memory.  */
/* { dg-do assemble } */
/* { dg-options "-Os -mcmodel=kernel -mno-red-zone -fno-pie" } */
/* { dg-peepx disable=outline-early,outline-late } */
/* { dg-require-backend i386 } */
/* { dg-final { scan-remark-times "objtool restricts what it may call" 3 } } */
/* { dg-final { scan-assembler-not peepx } } */

#define COPY(id) \
  void copy##id (volatile long *user, long x) \
  { \
    __asm__ volatile ("stac" ::: "memory"); \
    user[0] = x * 77 + user[5], user[1] = x ^ 0x12345, user[2] = user[3] * 99; \
    __asm__ volatile ("clac" ::: "memory"); \
    user[id] = id; \
  }
COPY (1) COPY (2) COPY (3)
