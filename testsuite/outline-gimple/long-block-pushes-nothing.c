/* Thousands of pushes in one block make GCC's RTL passes quadratic.  */
/* { dg-do compile } */
/* { dg-options "-Os -fno-jump-tables -fPIE" } */
/* { dg-require-backend i386 } */
/* { dg-peepx disable=outline-machine,rules } */

void enter(const char *, int, void *);
extern int slots[];
#define STRING(n) #n
#define CALL(n) enter(STRING(n), n * n % 997, &slots[n]);
#define ONE CALL(__COUNTER__)
#define TEN ONE ONE ONE ONE ONE ONE ONE ONE ONE ONE
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
int enter_all(void) { HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED HUNDRED return 0; }

/* { dg-final { fired outline } } */
/* { dg-final { scan-remark-not {\m([7-9]|1\d) parameters} } } */
