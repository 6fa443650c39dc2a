/* A small big-endian machine whose loads extend the sign.  */

#define UNITS_PER_WORD 4
#define Pmode SImode
#define BYTES_BIG_ENDIAN 1
#define WORDS_BIG_ENDIAN 1
#define BITS_BIG_ENDIAN 0
#define STRICT_ALIGNMENT 0
#define STACK_GROWS_DOWNWARD 1
#define STACK_POINTER_REGNUM 15
#define FIRST_PSEUDO_REGISTER 17
#define LOAD_EXTEND_OP(MODE) SIGN_EXTEND
#define FOLLOWS(A, B) (REGNO (A) == REGNO (B) + 1)

enum reg_class { NO_REGS, LOW_REGS, HIGH_REGS, GENERAL_REGS };
#define REG_CLASS_CONTENTS { { 0 }, { 0x00ff }, { 0xff00 }, { 0xffff } }
