/* Code that names no address, and so runs anywhere.  */
#ifndef AT
#define AT
#endif
#define NOIPA __attribute__ ((noipa)) AT
typedef volatile int *port;

#define DEFINE(k) \
  NOIPA static int read##k (port r, int x) { return r[k] + x; } \
  NOIPA int use##k (port r, int x) { r[1] = x; x = read##k (r, x); r[2] ^= x; r[3] += x; return r[4] - x; }
DEFINE (1) DEFINE (2) DEFINE (3)

NOIPA static void send (port r, int a, int b, int c) { r[a] = b + c; }
#define SEND(k) send (r, k % 5, k * k * 21, k * 77);
NOIPA void start (port r) { SEND (1) SEND (2) SEND (3) SEND (4) SEND (5) SEND (6) SEND (7) SEND (8) SEND (9) }
