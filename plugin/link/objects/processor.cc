#include "link/objects/processor.h"

#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

using machine::snippet;
using machine::statement;

std::string
relocated (const std::string &type, const std::string &instruction)
{
  return "\t.reloc\t., " + type + ", \1\n" + instruction;
}

/* Thumb-1 enters a tail by a call, and has no wide jump.  */
transfer_forms
thumb_forms (const snippet &code, bool leaves)
{
  const std::string_view mnemonic = statement (code.text).mnemonic;
  if (!leaves || code.bytes != 4
      || !machine::is_one_of (mnemonic, { "b", "b.w", "bl" }))
    return {};
  return { "\tb.n\t\1\n", "", mnemonic == "bl" ? "" : "\tb.w\t\1\n",
           relocated ("R_ARM_NONE", "") };
}

/* The assembler widens c.j and c.jal unless it sees their target.  */
transfer_forms
riscv_forms (const machine::target &target, const snippet &code)
{
  const statement line (code.text);
  const bool is_jump = line.mnemonic == "tail";
  if (!is_jump && line.mnemonic != "call")
    return {};
  const std::string link (is_jump                      ? "zero"
                          : line.operands.size () == 2 ? line.operands[0]
                                                       : "ra");
  transfer_forms forms;
  forms.middle = "\tjal\t" + link + ",\1\n";
  forms.unrelaxed_bytes = 8 - code.bytes;
  if (is_jump)
    forms.run_on = relocated ("R_RISCV_NONE", "");
  const bool compresses = target.leaf->return_code.bytes == 2;
  const bool is_32_bit
      = machine::has (target.framed.front ().prologue[1].code.text, "sw");
  if (compresses && (is_jump || (link == "ra" && is_32_bit)))
    {
      forms.near
          = relocated ("R_RISCV_RVC_JUMP", is_jump ? "\t.insn\t2, 0xa001\n"
                                                   : "\t.insn\t2, 0x2001\n");
      forms.relay = "\tjal\tzero,\1\n";
    }
  return forms;
}

} // namespace

bool
is_call (uint16_t machine, uint32_t type)
{
  switch (machine)
    {
    case EM_ARM:
      /* elf.h has the Thumb call under its old name.  */
      return type == R_ARM_THM_PC22 || type == R_ARM_THM_JUMP24
             || type == R_ARM_THM_JUMP19 || type == R_ARM_THM_PC11
             || type == R_ARM_CALL || type == R_ARM_JUMP24;
    case EM_RISCV:
      return type == R_RISCV_CALL || type == R_RISCV_CALL_PLT
             || type == R_RISCV_JAL || type == R_RISCV_RVC_JUMP
             || type == R_RISCV_BRANCH;
    case EM_AARCH64:
      return type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26;
    case EM_X86_64:
      return type == R_X86_64_PLT32;
    default:
      return false;
    }
}

bool
is_relaxed_call (uint16_t machine, const elf_section &section,
                 const elf_relocation &relocation)
{
  if (machine != EM_RISCV
      || (relocation.type != R_RISCV_CALL
          && relocation.type != R_RISCV_CALL_PLT)
      || relocation.offset + 8 > section.bytes.size ())
    return false;
  /* Bits 8 to 11 of the jalr are clear if it links ra, or nothing.  */
  return (section.bytes[relocation.offset + 5] & 15) == 0;
}

/* RV64 has no short call, and a body that lies on its own there would pay more
   for its unwind entry than short jumps save.  */
bool
has_short_forms (const elf_file &image, bool has_eh_frame)
{
  return image.machine == EM_ARM
         || (image.machine == EM_RISCV
             && (image.address_bytes == 4 || !has_eh_frame));
}

bool
takes_short_forms (uint16_t machine, const elf_symbol &symbol)
{
  return machine == EM_ARM
             ? symbol.type == STT_FUNC && symbol.value & 1
             : symbol.type == STT_FUNC || symbol.type == STT_NOTYPE;
}

uint64_t
offset_of (uint16_t machine, const elf_symbol &symbol)
{
  return machine == EM_ARM && symbol.type == STT_FUNC ? symbol.value & ~1ull
                                                      : symbol.value;
}

transfer_forms
forms_of (uint16_t machine, const machine::target &target, const snippet &code,
          bool leaves)
{
  if (code.text.find ('\n') + 1 != code.text.size ())
    return {};
  return machine == EM_ARM     ? thumb_forms (code, leaves)
         : machine == EM_RISCV ? riscv_forms (target, code)
                               : transfer_forms ();
}

/* The offset that is written is the relocation's addend of -4.  */
std::optional<far_load>
far_load_for (uint16_t machine, const snippet &load)
{
  if (machine != EM_ARM)
    return std::nullopt;
  if (load.bytes == 2)
    return far_load{ relocated ("R_ARM_THM_PC8",
                                machine::with_name (load.text, "[pc, #1020]")),
                     2, 1020 };
  return far_load{ relocated ("R_ARM_THM_PC12",
                              machine::with_name (load.text, "[pc, #-4]")),
                   4, 4092 };
}

/* A load counts from the word after its own, so it is sure of two bytes less
   at one end.  */
std::optional<short_reach>
reach_of (uint16_t machine, uint32_t type)
{
  static const std::map<uint32_t, short_reach> thumb
      = { { R_ARM_THM_PC8, { 2, 1022 } },
          { R_ARM_THM_PC12, { -4090, 4096 } },
          { R_ARM_THM_PC11, { -2044, 2050 } } };
  const auto known = thumb.find (type);
  return machine == EM_ARM && known != thumb.end ()
             ? std::optional (known->second)
             : std::nullopt;
}

bool
is_unchecked_load (uint16_t machine, uint32_t type)
{
  return machine == EM_ARM && type == R_ARM_THM_PC8;
}

bool
short_load_reaches (uint64_t load, uint64_t word)
{
  return word % 4 == 0 && word - (load + 4) / 4 * 4 <= 1020;
}

} // namespace peepx::link
