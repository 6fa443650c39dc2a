/* A program of three units, which repeat one another and not themselves.  */

struct port { int speed, mode, errors, flags[4]; };

extern volatile int events;
extern struct port ports[4];
int note (int code, const char *text);
struct port *claim (int number);
int mix_a (int, int), mix_b (int, int);
int open_a (int), open_b (int), open_c (int), wrap_a (int), wrap_b (int);
int (*address_in_a (void)) (int, int), (*address_in_b (void)) (int, int);
int erase (int *words, int count), wipe (int *words, int count);

#define KEEP __attribute__ ((noipa))

#define OPEN(name, salt)                                                      \
  KEEP int name (int number)                                                  \
  {                                                                           \
    struct port *p = claim (number);                                          \
    p->speed = salt;                                                          \
    events = events + 1;                                                      \
    p->flags[0] = p->flags[1] ^ (p->mode << 3);                               \
    p->flags[2] = p->flags[3] + (p->errors >> 2);                             \
    p->flags[1] = p->flags[2] - p->flags[0] * 5;                              \
    p->mode |= 0x30;                                                          \
    p->errors += note (p->mode, "opened");                                    \
    return p->flags[1] + note (salt, "done") + 0x12345;                       \
  }

#define MIX(name)                                                             \
  int name (int a, int b)                                                     \
  {                                                                           \
    for (int i = 0; i < (b & 7); i++)                                         \
      a = (a ^ (a >> 3)) * 9 + note (i, "mix");                               \
    return a;                                                                 \
  }

#define FILL(name, salt)                                                      \
  KEEP int name (int *words, int count)                                       \
  {                                                                           \
    int sum = salt;                                                           \
    for (int i = 0; i < count; i++)                                           \
      {                                                                       \
        words[i] = (words[i] << 3) ^ (words[i] >> 5) ^ 0x1234567;             \
        sum += (words[i] & 0xff0) | (sum >> 7);                               \
        sum ^= (sum << 9) + (words[i] >> 11);                                 \
      }                                                                       \
    return sum + salt;                                                        \
  }
