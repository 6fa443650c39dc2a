/* The linker rewrites the instructions that find a thread-local variable as one block, so a repeat must not begin or
   end inside them. The program must link, and each thread must see its own variables.  */
/* { dg-each-options "-Oz -fPIC -pthread" "-Oz -fPIC -pthread -ftls-model=initial-exec" "-Os -pthread" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline-machine } } */

#include <pthread.h>

#define STIR(v, x) \
  v = v * 0x01000193u + x; v ^= v >> 9; v = v * 0x2545f491u + x; v ^= v >> 14;

__thread unsigned common = 3;

/* The copies agree in all but one variable, whose name appears in the first half of the block only. */
#define USER(name, linkage, id) \
  linkage __thread unsigned name##_own = id; \
  __attribute__((noipa)) unsigned name(unsigned x) \
  { \
    STIR(common, x) \
    STIR(name##_own, common) \
    return name##_own + id; \
  }

USER(user0, , 0) USER(user1, , 1) USER(user2, , 2) USER(user3, , 3)
USER(user4, static, 4) USER(user5, static, 5) USER(user6, static, 6) USER(user7, static, 7)

__attribute__((noipa)) static unsigned stirred(unsigned v, unsigned x)
{
  static const volatile unsigned factor[] = { 0x01000193u, 0x2545f491u };
  for (int i = 0; i < 2; i++) {
    v = v * factor[i] + x;
    v ^= v >> (9 + 5 * i);
  }
  return v;
}

static void *run(void *seed)
{
  static unsigned (*const user[])(unsigned) = { user0, user1, user2, user3, user4, user5, user6, user7 };
  unsigned x = *(unsigned *) seed, model_common = 3, model[] = { 0, 1, 2, 3, 4, 5, 6, 7 };
  for (unsigned n = 0; n < 24; n++) {
    unsigned id = n % 8;
    model_common = stirred(model_common, x);
    model[id] = stirred(model[id], model_common);
    if (user[id](x) != model[id] + id || common != model_common)
      __builtin_abort();
  }
  return 0;
}

int main(void)
{
  unsigned seed[] = { 41, 97 };
  pthread_t other;
  run(&seed[0]);
  if (pthread_create(&other, 0, run, &seed[1]) || pthread_join(other, 0))
    __builtin_abort();
  return 0;
}
