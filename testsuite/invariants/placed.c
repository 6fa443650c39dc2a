/* What the corpus has little of: functions that GCC or their author puts into
   sections of their own, and runs of calls that become tables.  */

extern volatile unsigned device[8];
extern void note (const char *name, int value, int flags);
extern int first (int), second (int), third (int);
extern int optional (int) __attribute__ ((weak));

#define UNLOCK(key)                                                            \
  device[1] = 0x11223344, device[1] = 0x55667788;                              \
  while (device[3] & 1)                                                        \
    continue;                                                                  \
  device[3] = 0x34, device[4] |= 0x200, device[5] = key

#define ROUTINE(name, attributes, callee, key)                                 \
  int name (int);                                                              \
  __attribute__ (attributes) int name (int x)                                  \
  {                                                                            \
    UNLOCK (key);                                                              \
    device[6] = callee (x + device[2]) * 1000 + device[7];                     \
    UNLOCK (x);                                                                \
    return device[0] ^ key;                                                    \
  }

#define FAMILY(prefix, attributes)                                             \
  ROUTINE (prefix##_erase, attributes, first, 3)                               \
  ROUTINE (prefix##_write, attributes, second, 50)                             \
  ROUTINE (prefix##_read, attributes, third, 700)                              \
  ROUTINE (prefix##_probe, attributes, optional, 9000)

FAMILY (nor, ())
FAMILY (nand, ())
FAMILY (rare, (cold))
FAMILY (ram, (section (".ramfunc")))

#define NOTE(i) note ("name" #i, i * i % 97, i * 7 % 13);
#define TEN(i) NOTE (i##0) NOTE (i##1) NOTE (i##2) NOTE (i##3) NOTE (i##4) \
               NOTE (i##5) NOTE (i##6) NOTE (i##7) NOTE (i##8) NOTE (i##9)
#define SET(i) device[i % 8] = first (i * i * 1009) + i * 77;
#define FIVE(i) SET (i##0) SET (i##2) SET (i##3) SET (i##5) SET (i##9)

void note_all (void), set_all (void);

void
note_all (void)
{
  TEN (1) TEN (2) TEN (3) TEN (4) TEN (5) TEN (6)
}

void
set_all (void)
{
  FIVE (1) FIVE (2) FIVE (3) FIVE (4) FIVE (5) FIVE (6)
}

int
main (void)
{
  UNLOCK (1);
  return first (2);
}
