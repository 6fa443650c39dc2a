/* Runs while the flash is busy, so it may call nothing that is there.  */

#define WRITE_PAGE(port, page) \
  (port[0] = port[1] * 77, port[2] ^= port[0], port[3] -= port[2] >> 3, port[1] = page)

unsigned
write_pages (volatile unsigned *port)
{
  WRITE_PAGE (port, 1), WRITE_PAGE (port, 2), WRITE_PAGE (port, 3), WRITE_PAGE (port, 9);
  return port[1];
}
