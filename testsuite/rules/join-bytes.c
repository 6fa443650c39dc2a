/* { dg-options "-Oz" } */

#define OPAQUE __attribute__ ((noipa))

OPAQUE int wide (const unsigned char *p) { return p[0] * 256 + p[1]; }
/* { dg-final { scan-remark ":5:.*applied join-bytes " on i386 aarch64 } } */
OPAQUE unsigned short narrow (const unsigned char *p) { return p[0] + 256 * p[1]; }
/* { dg-final { scan-remark ":7:.*applied join-bytes " on i386 aarch64 } } */
/* { dg-final { smaller-than-plain on i386 aarch64 } } */

OPAQUE int overlapping (const unsigned char *p) { return p[0] * 256 + (signed char) p[1]; }
OPAQUE int not_loaded (unsigned char row, unsigned char column) { return row * 256 + column; }
/* { dg-final { scan-remark-not ":1\[12\]:.*applied join-bytes " } } */

int
main (void)
{
  static const unsigned char bytes[] = { 0x12, 0xfe };
  return wide (bytes) != 0x12fe || narrow (bytes) != 0xfe12 || overlapping (bytes) != 0x11fe
         || not_loaded (0x12, 0xfe) != 0x12fe;
}
