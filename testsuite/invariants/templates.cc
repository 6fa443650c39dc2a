/* COMDAT functions and ordinary ones, with exceptions, that repeat one
   another.  googletest has far more, but takes long to compile.  */

struct lock
{
  explicit lock (const void *);
  ~lock ();
};

void *allocate (unsigned long bytes);
void trace (const char *event, const void *object, long size);

#define GROW(object, bytes)                                                    \
  lock held (object);                                                          \
  trace ("grow", object, object->capacity);                                    \
  object->capacity = object->capacity * 3 / 2 + 1000;                          \
  void *cells = allocate (object->capacity * bytes);                           \
  if (!cells)                                                                  \
    throw object->capacity;                                                    \
  trace ("moved", object->cells, object->size);                                \
  object->cells = cells;                                                       \
  object->stamp = object->stamp * 0x12345 + 0x6789a;                           \
  trace ("grown", object, object->stamp ^ object->size)

struct storage
{
  void *cells;
  long size, capacity, stamp;
};

template <int Bytes> struct vector : storage
{
  __attribute__ ((noinline)) void
  grow ()
  {
    GROW (this, Bytes);
  }

  __attribute__ ((noinline)) long
  digest () const
  {
    return (size * 1000003 + capacity) * 998877 + (stamp ^ size >> 7) + Bytes;
  }
};

#define USE(bytes)                                                             \
  template struct vector<bytes>;                                               \
  void grow_##bytes (storage *);                                               \
  void grow_##bytes (storage *object) { GROW (object, bytes); }

USE (3)
USE (12)
USE (20)
USE (56)
USE (100)
USE (144)
