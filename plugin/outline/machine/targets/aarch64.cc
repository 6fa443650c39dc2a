/* Outlining for AArch64.  A call overwrites x30, and a linker's veneer may
   overwrite x16, x17 and the flags.  code/target.h shows the conventions.

   Every instruction takes four bytes, so this is the shortest of the targets,
   and the one to start from for another.  */

#include "outline/machine/targets/back-end.h"

#include "outline/machine/code/assembly.h"

/* The back end declares this for its own files only.  */
extern bool aarch64_pcrelative_literal_loads;

namespace peepx::machine
{
namespace
{

constexpr int instruction_bytes = 4;

snippet
code_of (const std::string &text)
{
  return { text, int (instruction_bytes * lines_of (text).size ()) };
}

/* The size of what an access to REG, such as "w3", moves.  */
int
access_bytes (std::string_view mnemonic, std::string_view reg)
{
  if (mnemonic == "ldrsw" || mnemonic == "ldpsw")
    return 4;
  if (mnemonic.back () == 'b' || reg[0] == 'b')
    return 1;
  if (mnemonic.back () == 'h' || reg[0] == 'h')
    return 2;
  return reg[0] == 'q' ? 16 : reg[0] == 'w' || reg[0] == 's' ? 4 : 8;
}

/* Whether LINE can have OFFSET as its constant.  A pair has seven signed bits,
   scaled by the size.  A single access has twelve, or nine if it is unaligned,
   for which the assembler takes ldur or stur.  SVE's offsets count vectors.  */
bool
offset_fits (const statement &line, long offset)
{
  if (line.mnemonic == "add")
    return offset < 4096;
  const int size = access_bytes (line.mnemonic, line.operands[0]);
  if (is_one_of (line.mnemonic, { "ldp", "stp", "ldpsw" }))
    return offset < 64 * size;
  return is_one_of (line.mnemonic, { "ldr", "ldrb", "ldrh", "ldrsb", "ldrsh",
                                     "ldrsw", "str", "strb", "strh" })
         && !is_one_of (line.operands[0].substr (0, 1), { "z", "p" })
         && offset < (offset % size == 0 ? 4096 * size : 256);
}

class aarch64_target : public back_end
{
public:
  aarch64_target ();

  int length (rtx_insn *, std::string_view text) const override
  {
    return code_of (std::string (text)).bytes;
  }
  void refine (rtx_insn *insn, operation &found) const override;
  bool joined (rtx_insn *, std::string_view text, int &) const override;
  std::optional<snippet> shifted (const snippet &, int bytes) const override;
  std::optional<snippet> as_sibcall (const snippet &) const override;
  const char *refusal () const override;
  bool registers_are_alike (unsigned one, unsigned other) const override;

private:
  const bool checks_branch_targets = aarch64_bti_enabled ();
  const bool avoids_erratum_835769 = TARGET_FIX_ERR_A53_835769;
};

aarch64_target::aarch64_target ()
{
  link_register = LR_REGNUM;
  flags = CC_REGNUM;
  veneer_clobbers = only (IP0_REGNUM) | only (IP1_REGNUM) | flags_register;
  /* "bti c", as any assembler knows it.  It also takes a veneer's br x16.  */
  if (checks_branch_targets)
    landing_pad = code_of ("\thint\t34\n");
  /* The back end has 2 for -fno-omit-frame-pointer, which is its default.  */
  chains_frames = flag_omit_frame_pointer != 1;
  section_directives = "\t.p2align\t2\n";

  tail.calls = { { code_of ("\tb\t\1\n"), veneer_clobbers } };
  /* A return of ours would lack its speculation barrier.  */
  if (aarch64_harden_sls_retbr_p ())
    return;

  leaf.emplace ();
  leaf->kind = convention::style::leaf;
  leaf->link = LR_REGNUM;
  leaf->reserved = only (LR_REGNUM);
  leaf->calls
      = { { code_of ("\tbl\t\1\n"), veneer_clobbers | only (LR_REGNUM) } };
  leaf->return_code = code_of ("\tret\n");
  leaf->may_sibcall = true;

  convention with_frame = *leaf;
  with_frame.kind = convention::style::framed;
  with_frame.reserved = 0;
  with_frame.prologue
      = { { code_of ("\tstr\tx30, [sp, -16]!\n"), 16, on_stack (-16) } };
  with_frame.epilogue = { { code_of ("\tldr\tx30, [sp], 16\n"), -16 } };
  with_frame.epilogue_clobbers = only (LR_REGNUM);
  if (chains_frames)
    {
      const saved_value link = on_stack (-8);
      with_frame.reserved = only (HARD_FRAME_POINTER_REGNUM);
      with_frame.prologue = { { code_of ("\tstp\tx29, x30, [sp, -16]!\n"), 16,
                                link, on_stack (-16) },
                              { code_of ("\tmov\tx29, sp\n"), 0, link } };
      with_frame.epilogue
          = { { code_of ("\tldp\tx29, x30, [sp], 16\n"), -16, {}, {}, true } };
    }

  /* A function that has not saved x30 keeps it in a free register.  High ones
     are tried first, since a body is least likely to name them.  */
  for (unsigned holder = R15_REGNUM + 1; holder-- > R0_REGNUM;)
    {
      const std::string name = 'x' + std::to_string (holder);
      const saved_value kept = in_register (holder);
      leaf->calls.push_back (
          saving_link ({ { code_of ("\tmov\t" + name + ", x30\n"), 0, kept },
                         { code_of ("\tbl\t\1\n"), 0, kept },
                         { code_of ("\tmov\tx30, " + name + '\n') } },
                       veneer_clobbers | only (holder), only (holder)));
    }
  /* Whoever asks for protected return addresses wants no plain one on the
     stack.  */
  if (aarch64_ra_sign_scope == AARCH64_FUNCTION_NONE
      && !(flag_sanitize & SANITIZE_SHADOW_CALL_STACK))
    framed.push_back (with_frame);
}

void
aarch64_target::refine (rtx_insn *insn, operation &found) const
{
  /* A veneer, or the dynamic linker, keeps fewer vector registers than a call
     of this kind expects.  */
  if (CALL_P (insn) && insn_callee_abi (insn).id () != ARM_PCS_AAPCS64)
    found.kind = flow::fence;
}

/* On a Cortex-A53, a 64-bit multiply-accumulate may go wrong right after a
   memory access.  GCC has put a nop before those that follow one, and the rest
   are safe as long as they keep the instruction that they follow.  */
bool
aarch64_target::joined (rtx_insn *, std::string_view text, int &) const
{
  const statement line (text);
  return avoids_erratum_835769
         && is_one_of (line.mnemonic, { "madd", "msub", "smaddl", "smsubl",
                                        "umaddl", "umsubl" })
         && line.operands[0][0] == 'x';
}

/* Knows a copy of sp, a sum with it, and an access at a constant offset.  */
std::optional<snippet>
aarch64_target::shifted (const snippet &code, int bytes) const
{
  const statement line (code.text);
  const std::vector<std::string_view> &operands = line.operands;
  const auto sp = std::find (operands.begin (), operands.end (), "sp");
  if (code.bytes != instruction_bytes || sp == operands.end ()
      || sp == operands.begin () || operands.end () - sp > 2)
    return std::nullopt;
  if (line.mnemonic == "mov")
    return code_of ("\tadd\t" + std::string (operands[0]) + ", sp, "
                    + std::to_string (bytes) + '\n');
  const bool has_offset = sp + 1 != operands.end ();
  const std::optional<long> offset = has_offset ? number_in (sp[1]) : 0;
  if (!offset || *offset < 0 || !offset_fits (line, *offset + bytes))
    return std::nullopt;
  const std::string moved = std::to_string (*offset + bytes);
  return code_of (has_offset ? replaced (code.text, sp[1], moved)
                             : replaced (code.text, *sp, "sp, " + moved));
}

std::optional<snippet>
aarch64_target::as_sibcall (const snippet &code) const
{
  const statement line (code.text);
  if (line.mnemonic == "bl")
    return code_of (replaced (code.text, line.mnemonic, "b"));
  /* A function's landing pad takes jumps only through x16 and x17.  */
  if (line.mnemonic == "blr" && !checks_branch_targets)
    return code_of (replaced (code.text, line.mnemonic, "br"));
  return std::nullopt;
}

const char *
aarch64_target::refusal () const
{
  if (aarch64_cmodel == AARCH64_CMODEL_LARGE
      || (aarch64_pcrelative_literal_loads
          && aarch64_cmodel != AARCH64_CMODEL_TINY
          && aarch64_cmodel != AARCH64_CMODEL_TINY_PIC))
    return "its constants may be out of a body's reach";
  if (crtl->abi->id () != ARM_PCS_AAPCS64)
    return "it has a calling convention of its own";
  if (aarch64_track_speculation)
    return "it tracks speculation across calls";
  return nullptr;
}

/* Veneers overwrite x16 and x17, and platforms may claim x18.  */
bool
aarch64_target::registers_are_alike (unsigned one, unsigned other) const
{
  const auto is_ordinary = [] (unsigned regno) {
    return regno < IP0_REGNUM || IN_RANGE (regno, R19_REGNUM, R28_REGNUM);
  };
  return (is_ordinary (one) && is_ordinary (other))
         || (FP_REGNUM_P (one) && FP_REGNUM_P (other));
}

} // namespace

std::shared_ptr<const back_end>
make_back_end ()
{
  return std::make_shared<aarch64_target> ();
}

} // namespace peepx::machine
