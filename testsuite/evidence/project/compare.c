void call (const char *);
void branch (unsigned x, unsigned y) { if ((x | y) == (x & y)) call (GREETING); }
int stored (unsigned x, unsigned y) { return (x | y) != (x & y); }
