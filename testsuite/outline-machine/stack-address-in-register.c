/* The address of a local, copied from the stack pointer into another register, must name the same object
   inside a repeated sequence as before and after it.  */
/* { dg-each-options "-Oz" "-Oz -fstack-protector-all" } */
/* { dg-peepx disable=outline-early,outline-late stress } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline-machine } } */

struct record { unsigned field[6]; };

struct record *volatile known;
volatile unsigned tag;

__attribute__((noipa)) void introduce(struct record *r, unsigned id)
{
  known = r;
  for (int i = 0; i < 6; i++)
    r->field[i] = id;
}

__attribute__((noipa)) void bump(struct record *r, unsigned *field, unsigned by)
{
  if (r != known || field != &known->field[by % 6])
    __builtin_abort();
  *field += by;
}

#define USER(name, id) \
  __attribute__((noipa)) unsigned name(unsigned x) \
  { \
    struct record r; \
    introduce(&r, id); \
    bump(&r, &r.field[0], 600); \
    r.field[1] += r.field[0] + x; \
    bump(&r, &r.field[1], 601); \
    r.field[2] += r.field[1] + x; \
    bump(&r, &r.field[2], 602); \
    r.field[5] += r.field[2] + x; \
    bump(&r, &r.field[5], 605); \
    tag = id; \
    known = 0; \
    return r.field[5] * id + r.field[4]; \
  }

USER(user1, 1) USER(user2, 2) USER(user3, 3) USER(user4, 4) USER(user5, 5)

int main(void)
{
  static unsigned (*const user[])(unsigned) = { user1, user2, user3, user4, user5 };
  for (unsigned id = 1; id <= 5; id++)
    if (user[id - 1](9) != (4 * id + 2408 + 3 * 9) * id + id)
      __builtin_abort();
  return 0;
}
