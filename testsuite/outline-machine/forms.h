/* Families of functions that call for each form of body.  Each function has an
   identity of its own, so that GCC cannot merge them.  */

#define OPAQUE __attribute__ ((noipa))
#define FAMILY(member) member (1) member (2) member (3) member (4) member (5) member (6)

static volatile unsigned tag, cell[4];

OPAQUE static unsigned
mix (unsigned x, unsigned a, unsigned b)
{
  return x * 31 + a * 7 + b;
}

#define STIR(x) \
  x = x * 0x9e3779b1u + cell[0], x ^= x >> 13, cell[1] = x; \
  x = x * 0x85ebca6bu + cell[2], x ^= x >> 11, cell[3] = x

/* Copies in functions that call nothing, and so have not saved their return
   address.  */
#define LEAF(id) \
  OPAQUE static unsigned leaf##id (unsigned x) \
  { \
    tag = id; \
    STIR (x); \
    STIR (x); \
    tag = id + 10; \
    return x + id; \
  }

/* Copies that end in a call.  */
#define LAST_CALL(id) \
  OPAQUE static unsigned last_call##id (unsigned x) \
  { \
    tag = id; \
    x = mix (x * 77 + (x >> 3), x ^ 99, 200); \
    tag = id + 10; \
    return x + id; \
  }

/* Copies with calls in the middle, and with locals on the stack.  */
#define CALLS(id) \
  OPAQUE static unsigned calls##id (unsigned x) \
  { \
    volatile unsigned local[3] = { id, 0, 0 }; \
    tag = id; \
    local[1] = mix (x, local[0], 11); \
    local[2] = mix (local[1], local[0], 12); \
    x = mix (local[2], local[1], 13) ^ local[2]; \
    tag = id + 10; \
    return x + id; \
  }

/* Equal prologues, and equal tails with a loop and calls.  */
#define FRAME(id) \
  OPAQUE static unsigned frame##id (unsigned a, unsigned b, unsigned c, unsigned d) \
  { \
    unsigned e = mix (a, b, c), f = mix (e, id, d); \
    tag = id; \
    for (unsigned i = 0; i < (e & 3); i++) \
      f = mix (f, a, i); \
    return mix (a, b, e) + mix (c, d, f) + a * b + c * d; \
  }

FAMILY (LEAF) FAMILY (LAST_CALL) FAMILY (CALLS) FAMILY (FRAME)

#define USE(id) x = frame##id (leaf##id (x), last_call##id (x), calls##id (x), id);

OPAQUE static unsigned
run_forms (unsigned x)
{
  FAMILY (USE)
  return x;
}
