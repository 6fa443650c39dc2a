#define NOIPA __attribute__((noipa))
#define CHECK(holds) ((holds) ? (void) 0 : __builtin_abort())
#define EIGHT(m) m(0) m(1) m(2) m(3) m(4) m(5) m(6) m(7)
