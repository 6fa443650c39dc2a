// What is built in about GCC's back ends.

#include "check/build.h"
#include "check/scope.h"

#include <algorithm>

namespace peepx
{
namespace
{

hard_register
make_register (const char *name, const char *spelling, unsigned number,
               const char *mode)
{
  return { name, spelling, number,
           find_type (mode, false).value_or (value_type{}) };
}

target_facts
with_registers (const std::string &name)
{
  const auto reg = make_register;
  if (name == "i386")
    return { name,
             { reg ("flags", "FLAGS_REG", 17, "CC"),
               reg ("sp", "SP_REG", 7, "DI") },
             { 32, 64 } };
  if (name == "aarch64")
    return { name,
             { reg ("flags", "CC_REGNUM", 66, "CC"),
               reg ("sp", "SP_REGNUM", 31, "DI") },
             { 64 } };
  if (name == "arm")
    return { name,
             { reg ("flags", "CC_REGNUM", 100, "CC"),
               reg ("sp", "SP_REGNUM", 13, "SI") },
             { 32 } };
  if (name == "riscv")
    return { name, { reg ("sp", "2", 2, "DI") }, { 32, 64 } };
  if (name == "avr")
    return { name,
             { reg ("flags", "REG_CC", 36, "CC"),
               reg ("sp", "REG_SP", 32, "HI") },
             { 8 } };
  return { name, {}, { 8, 16, 32, 64 } };
}

} // namespace

const std::vector<std::string> &
target_names ()
{
  static const std::vector<std::string> names
      = { "gimple",   "aarch64", "alpha",  "arc",   "arm",       "avr",
          "bfin",     "bpf",     "c6x",    "cr16",  "cris",      "csky",
          "epiphany", "fr30",    "frv",    "ft32",  "gcn",       "h8300",
          "i386",     "ia64",    "iq2000", "lm32",  "loongarch", "m32c",
          "m32r",     "m68k",    "mcore",  "mips",  "mmix",      "microblaze",
          "mn10300",  "moxie",   "msp430", "nds32", "nios2",     "nvptx",
          "or1k",     "pa",      "pdp11",  "pru",   "riscv",     "rl78",
          "rs6000",   "rx",      "s390",   "sh",    "sparc",     "stormy16",
          "tilegx",   "tilepro", "v850",   "vax",   "visium",    "xtensa" };
  return names;
}

target_facts
built_in_facts (const std::string &name)
{
  const auto is_among = [&] (std::initializer_list<std::string_view> names) {
    return std::find (names.begin (), names.end (), name) != names.end ();
  };
  target_facts facts = with_registers (name);
  if (is_among ({ "alpha",    "avr",      "bfin",    "cr16",  "cris",
                  "epiphany", "ft32",     "gcn",     "i386",  "loongarch",
                  "m32c",     "mn10300",  "msp430",  "nvptx", "pru",
                  "rl78",     "stormy16", "tilepro", "v850",  "vax" }))
    facts.bytes = byte_order::little;
  if (is_among ({ "fr30", "frv", "h8300", "iq2000", "lm32", "m68k", "mmix",
                  "or1k", "pa", "s390", "sparc", "visium" }))
    facts.bytes = byte_order::big;
  facts.may_need_alignment = !is_among (
      { "avr", "cr16", "cris", "i386", "m32c", "pru", "rx", "s390", "vax" });
  facts.counts_bits_from_top
      = is_among ({ "fr30", "frv", "m32r", "m68k", "pa", "rs6000", "s390",
                    "sparc", "stormy16", "visium", "xtensa" });
  facts.stores_true_as_ones = is_among ({ "gcn", "m68k" });
  return facts;
}

} // namespace peepx
