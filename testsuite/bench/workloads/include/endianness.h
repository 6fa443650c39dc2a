/* Stands for what Leptonica's configure would write.  */

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define L_BIG_ENDIAN
#else
#define L_LITTLE_ENDIAN
#endif
