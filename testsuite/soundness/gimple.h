/* What the functions of gimple_rules.py are written in.  Under CHECKED they
   note each overflow, so that the driver can leave out those inputs.  */

typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;
typedef unsigned u32;
typedef int s32;
typedef unsigned long long u64;
typedef long long s64;

u64 call (u64 *);
extern int is_undefined;

#define MIN(A, B) (A < B ? A : B)
#define MAX(A, B) (A > B ? A : B)

#ifdef CHECKED
#define STEP(F, A, B) ({ __typeof__ (A) r_; if (F (A, B, &r_) && (__typeof__ (r_)) -1 < 0) is_undefined = 1; r_; })
#define ADD(A, B) STEP (__builtin_add_overflow, A, B)
#define SUB(A, B) STEP (__builtin_sub_overflow, A, B)
#define MUL(A, B) STEP (__builtin_mul_overflow, A, B)
#else
#define ADD(A, B) (A + B)
#define SUB(A, B) (A - B)
#define MUL(A, B) (A * B)
#endif
