unsigned large (unsigned x) { return x ^ 5000; }
unsigned odd (unsigned x) { return x ^ 5001; }
unsigned small (unsigned x) { return x ^ 50; }
unsigned smaller (unsigned x) { return x ^ 40; }
int also (unsigned x, unsigned y) { return (x | y) == (x & y); }
