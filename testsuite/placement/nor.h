/* A flash driver whose routines all begin alike.  */

#define UNLOCK(r) \
  r[1] = 0x11223344; r[1] = 0x55667788; while (r[3] & 1); r[3] = 0x34; r[4] |= 0x200; \
  r[2] = r[6] * 77 + r[5]; r[6] ^= r[2] >> 3; r[7] -= r[4]
