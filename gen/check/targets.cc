// The declarations that are built in for GCC's back ends.  They say what the
// headers of GCC 12 do, with at least every value that an option can give.

#include "check/build.h"
#include "check/scope.h"
#include "syntax/cxx_text.h"

#include <algorithm>
#include <map>

namespace peepx
{
namespace
{

// Each word is FACT=VALUE,VALUE..., or names one of these groups of words.
const std::map<std::string, std::string> fact_groups = {
  { "usual", "word_bits=32 bytes_big_endian=0 words_big_endian=bytes "
             "reg_words_big_endian=words bits_big_endian=0 "
             "strict_alignment=0,1 store_flag_value=1 load_extend_qi=none "
             "load_extend_hi=none load_extend_si=none noop_truncation=1 "
             "stack_grows_downward=1 push_rounding=0 indirect_addresses=0 "
             "select_reads_both=0,1" },
  { "w8", "word_bits=8" },
  { "w16", "word_bits=16" },
  { "w64", "word_bits=64" },
  { "w32-64", "word_bits=32,64" },
  { "big", "bytes_big_endian=1" },
  { "bi", "bytes_big_endian=0,1" },
  { "top", "bits_big_endian=1" },
  { "lax", "strict_alignment=0" },
  { "zext", "load_extend_qi=zero load_extend_hi=zero" },
  { "sext", "load_extend_qi=sign load_extend_hi=sign" },
  { "zext-si", "load_extend_si=zero" },
  { "sext-si", "load_extend_si=sign" },
  { "masks", "shift_count_truncated=1" },
  { "rounds", "push_rounding=1" },
  { "indirect", "indirect_addresses=1" },
  { "truncates", "noop_truncation=0,1" },
  { "upward", "stack_grows_downward=0" },
  { "cc", "CC=eq,lt,ltu" },
  { "arm-cc", "CC=eq,lt,ltu,shared CC_NZ=eq,sign,shared CC_Z=eq,shared "
              "CC_SWP=eq,lt,ltu CC_C=carry CC_ADC=reversible CC_V=reversible" },
};

struct back_end
{
  const char *name;
  unsigned stack_pointer;
  const char *facts; // Where they are not the usual ones.
};

const back_end back_ends[] = {
  { "aarch64", 31, "w64 bi arm-cc CC_NZC=reversible" },
  { "alpha", 30, "w64 zext sext-si" },
  { "arc", 28, "bi zext masks cc CC_Z=eq CC_ZN=eq,sign CC_C=carry" },
  { "arm", 13,
    "bi zext arm-cc CC_RSB=eq,lt,ltu CC_NV=reversible CC_B=reversible "
    "CC_N=reversible program_counter=15" },
  { "avr", 32, "w8 lax cc" },
  { "bfin", 14, "usual" },
  { "bpf", 9, "w64 bi zext zext-si" },
  { "c6x", 47, "bi reg_words_big_endian=0" },
  { "cr16", 15, "w16 lax rounds cc" },
  { "cris", 14,
    "lax indirect cc CC_NZ=eq,sign CC_NZVC=eq,lt,ltu CC_ZnN=reversible" },
  { "csky", 14, "bi zext" },
  { "epiphany", 13,
    "zext masks cc CC_Z=eq CC_N_NE=reversible CC_C_LTU=reversible "
    "CC_C_GTU=reversible" },
  { "fr30", 15, "big top cc" },
  { "frv", 1, "big top sext CC=eq,lt CC_UNS=eq,ltu CC_NZ=eq,sign" },
  { "ft32", 1, "masks cc" },
  { "gcn", 16, "store_flag_value=-1 truncates upward" },
  { "h8300", 7, "big rounds cc CCZN=eq,sign CCZ=eq CCV=reversible CCC=carry" },
  { "i386", 7,
    "w32-64 lax rounds select_reads_both=1 "
    "CC=eq,lt,ltu,shared CCGC=eq,lt,shared "
    "CCNO=eq,le0,shared CCGOC=eq,sign,shared CCZ=eq,shared CCC=carry,shared "
    "CCGZ=reversible CCA=reversible CCO=reversible CCP=reversible "
    "CCS=reversible" },
  { "ia64", 12, "w64 bi zext zext-si" },
  { "iq2000", 29, "big zext masks" },
  { "lm32", 28, "big zext masks" },
  { "loongarch", 3, "w32-64 zext sext-si masks" },
  { "m32c", 8, "w16 lax rounds cc indirect" },
  { "m32r", 15, "bi top zext masks" },
  { "m68k", 15, "big top store_flag_value=-1 rounds indirect" },
  { "mcore", 0, "bi zext" },
  { "microblaze", 1, "bi zext masks" },
  { "mips", 29, "w32-64 bi zext sext-si truncates" },
  { "mmix", 254,
    "w64 big load_extend_qi=zero,sign load_extend_hi=zero,sign "
    "load_extend_si=zero,sign CC=eq,lt CC_UNS=eq,ltu" },
  { "mn10300", 9, "zext masks cc CCZN=eq,sign CCZNC=eq,sign,ltu" },
  { "moxie", 1, "bi cc" },
  { "msp430", 1, "w16 zext program_counter=0" },
  { "nds32", 31, "bi zext masks" },
  { "nios2", 27, "bi zext" },
  { "nvptx", 1, "w64 truncates" },
  { "or1k", 1, "big" },
  { "pa", 30, "w32-64 big top zext zext-si masks upward" },
  { "pdp11", 6,
    "w16 words_big_endian=1 rounds indirect cc CCNZ=eq,sign "
    "program_counter=7" },
  { "pru", 8, "w8 lax" },
  { "riscv", 2, "w32-64 bi zext sext-si" },
  { "rl78", 32, "w8 zext" },
  { "rs6000", 1, "w32-64 bi top CC=eq,lt CCUNS=eq,ltu CCEQ=reversible" },
  { "rx", 0, "bi lax sext cc CC_ZS=eq,sign CC_ZSO=eq,lt CC_ZSC=eq,sign,ltu" },
  { "s390", 15, "w32-64 big top lax CCZ=eq CCU=eq,ltu CCL1=carry" },
  { "sh", 15, "bi sext" },
  { "sparc", 14,
    "w32-64 big top zext zext-si masks cc CCX=eq,lt,ltu CCNZ=eq,sign "
    "CCXNZ=eq,sign CCC=carry CCXC=carry CCV=reversible CCXV=reversible" },
  { "stormy16", 15, "w16 top zext masks rounds upward" },
  { "tilegx", 54, "w64 bi zext sext-si truncates" },
  { "tilepro", 54, "zext masks" },
  { "v850", 3, "sext masks cc CCZ=eq CCNZ=eq,sign" },
  { "vax", 14, "lax indirect cc CCZ=eq CCNZ=eq,lt CCN=lt program_counter=15" },
  { "visium", 23, "big top cc CCNZ=eq,sign CCC=carry CCV=reversible" },
  { "xtensa", 1, "bi bits_big_endian=0,1 zext masks" },
};

// Registers with consecutive numbers, whose names have a common end.  A name
// such as R8-15 stands for R8 to R15.
struct register_run
{
  const char *target;
  unsigned first;
  const char *names, *suffix;
};

constexpr register_run register_runs[] = {
  { "i386", 0,
    "AX DX CX BX SI DI BP SP ST0-7 ARGP FLAGS FPSR FRAME XMM0-7 MM0-7 R8-15 "
    "XMM8-31 MASK0-7",
    "_REG" },
  { "i386", 0, "FIRST_INT", "_REG" },
  { "i386", 6, "HARD_FRAME_POINTER", "_REGNUM" },
  { "i386", 8, "FIRST_STACK", "_REG" },
  { "i386", 20, "FIRST_SSE", "_REG" },
  { "i386", 36, "FIRST_REX_INT", "_REG" },
  { "aarch64", 0, "R0-30 SP V0-31 SFP AP CC VG P0-15", "_REGNUM" },
  { "aarch64", 16, "IP0-1", "_REGNUM" },
  { "aarch64", 29, "FP LR", "_REGNUM" },
  { "aarch64", 29, "HARD_FRAME_POINTER", "_REGNUM" },
  { "arm", 0, "R0-1", "_REGNUM" },
  { "arm", 4, "R4", "_REGNUM" },
  { "arm", 12, "IP SP LR PC", "_REGNUM" },
  { "arm", 100, "CC VFPCC", "_REGNUM" },
  { "riscv", 1, "RETURN_ADDR", "_REGNUM" },
  { "riscv", 3, "GP TP T0-1", "_REGNUM" },
  { "riscv", 8, "S0-1", "_REGNUM" },
  { "riscv", 8, "HARD_FRAME_POINTER", "_REGNUM" },
  { "riscv", 18, "S2-11", "_REGNUM" },
  { "avr", 24, "REG_W", "" },
  { "avr", 26, "REG_X", "" },
  { "avr", 28, "REG_Y", "" },
  { "avr", 30, "REG_Z", "" },
  { "avr", 32, "REG_SP", "" },
  { "avr", 36, "REG_CC", "" },
};

std::vector<std::string>
spellings_in (const register_run &run)
{
  std::vector<std::string> spellings;
  for (const std::string &name : split_outside_brackets (run.names, " "))
    {
      const std::size_t digit = name.find_first_of ("0123456789"),
                        dash = name.find ('-');
      if (dash == name.npos)
        spellings.push_back (name + run.suffix);
      else
        for (int n = std::stoi (name.substr (digit));
             n <= std::stoi (name.substr (dash + 1)); ++n)
          spellings.push_back (name.substr (0, digit) + std::to_string (n)
                               + run.suffix);
    }
  return spellings;
}

void
declare_words (target_facts &target, const std::string &words)
{
  for (const std::string &word : split_outside_brackets (words, " "))
    if (const std::size_t equals = word.find ('='); equals == word.npos)
      declare_words (target, fact_groups.at (word));
    else
      declare_fact (target, word.substr (0, equals),
                    split_outside_brackets (word.substr (equals + 1), ","), {});
}

std::vector<hard_register>
named_registers (const std::string &target)
{
  const auto reg = [] (const char *name, const char *spelling, unsigned number,
                       const char *mode) {
    return hard_register{ name, spelling, number,
                          find_type (mode, false).value_or (value_type{}) };
  };
  if (target == "i386")
    return { reg ("flags", "FLAGS_REG", 17, "CC"),
             reg ("sp", "SP_REG", 7, "DI") };
  if (target == "aarch64")
    return { reg ("flags", "CC_REGNUM", 66, "CC"),
             reg ("sp", "SP_REGNUM", 31, "DI") };
  if (target == "arm")
    return { reg ("flags", "CC_REGNUM", 100, "CC"),
             reg ("sp", "SP_REGNUM", 13, "SI") };
  if (target == "riscv")
    return { reg ("sp", "2", 2, "DI") };
  if (target == "avr")
    return { reg ("flags", "REG_CC", 36, "CC"),
             reg ("sp", "REG_SP", 32, "HI") };
  return {};
}

} // namespace

const std::vector<std::string> &
target_names ()
{
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all{ "gimple" };
    for (const back_end &each : back_ends)
      all.emplace_back (each.name);
    return all;
  }();
  return names;
}

target_facts
built_in_facts (const std::string &name)
{
  target_facts facts;
  facts.name = name;
  facts.registers = named_registers (name);
  for (const back_end &each : back_ends)
    if (each.name == name)
      {
        declare_words (facts, "usual");
        declare_words (facts, each.facts);
        declare_fact (facts, "stack_pointer",
                      { std::to_string (each.stack_pointer) }, {});
      }
  return facts;
}

std::optional<unsigned>
built_in_number (const target_facts &target, std::string_view spelling)
{
  if (spelling == "STACK_POINTER_REGNUM")
    return target.stack_pointer;
  for (const register_run &run : register_runs)
    if (run.target == target.name)
      {
        const std::vector<std::string> all = spellings_in (run);
        if (const auto found = std::find (all.begin (), all.end (), spelling);
            found != all.end ())
          return run.first + (found - all.begin ());
      }
  return std::nullopt;
}

} // namespace peepx
