/* Outlining for x86-64.  A call pushes its return address, so a body finds the
   stack 8 bytes lower than its caller had it:

     mov  16(%rsp), %rdi     =>     call body        body:  mov  24(%rsp), %rdi

   For the same reason a function that keeps data in the red zone can have tails
   only.  No linker puts a veneer before a body here.  */

#include "outline/machine/targets/back-end.h"

#include "outline/machine/code/assembly.h"

namespace peepx::machine
{
namespace
{

constexpr int word = 8;
constexpr saved_value link_slot = on_stack (-word);

constexpr char plain_return[] = "\tret\n";

/* How the options want a function to return; nothing if only GCC can write
   that.  */
std::optional<snippet>
hardened_return ()
{
  if (ix86_function_return == indirect_branch_thunk_extern)
    return snippet{ "\tjmp\t__x86_return_thunk\n", 5 };
  if (ix86_function_return != indirect_branch_keep)
    return std::nullopt;
  if (ix86_harden_sls & harden_sls_return)
    return snippet{ "\tret\n\tint3\n", 2 };
  return snippet{ plain_return, 1 };
}

/* Linux runs objtool on every object.  It follows each function from its first
   instruction, works out the frame for itself, and stops the build or warns if
   a function leaves with another frame than it came with.  */
bool
is_kernel_code ()
{
  return ix86_cmodel == CM_KERNEL;
}

/* Whether objtool would object to INSN in a function of its own.  */
bool
needs_its_function (const rtx_insn *insn, const operation &found)
{
  /* It could not tell that a body which ends so never comes back.  */
  if (CALL_P (insn))
    return find_reg_note (insn, REG_NORETURN, NULL_RTX);
  if (RTX_FRAME_RELATED_P (insn) || (found.defs & only (STACK_POINTER_REGNUM)))
    return true;
  /* It takes this for a save, and expects the register to be restored.  */
  const_rtx set = single_set (insn);
  return set && found.stores && found.reads_stack_pointer
         && GENERAL_REG_P (SET_SRC (set)) && GET_MODE (SET_SRC (set)) == DImode
         && !default_function_abi.clobbers_full_reg_p (REGNO (SET_SRC (set)));
}

/* Whether the current function may lift the ban on accesses to user memory.
   objtool allows no call until it is back.  */
bool
opens_user_access ()
{
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn))
      if (const_rtx code = extract_asm_operands (PATTERN (insn)))
        {
          /* Linux spells the instruction by its name or by its bytes.  */
          std::string text = ASM_OPERANDS_TEMPLATE (code);
          const bool has_bytes = has (text, "0x0f,0x01,0xcb");
          std::replace_if (
              text.begin (), text.end (), [] (char c) { return !ISIDNUM (c); },
              ' ');
          if (has_bytes || has (' ' + text + ' ', " stac "))
            return true;
        }
  return false;
}

/* Whether CALL goes through a register or through memory.  */
bool
is_indirect (const rtx_insn *call, std::string_view text)
{
  return !SYMBOL_REF_P (XEXP (XEXP (get_call_rtx_from (call), 0), 0))
         || has (text, "GOTPCREL") || has (text, "__x86_indirect_thunk");
}

class i386_target : public back_end
{
public:
  i386_target ();

  int length (rtx_insn *insn, std::string_view text) const override;
  int branch_excess (const snippet &, int distance) const override;
  void refine (rtx_insn *insn, operation &found) const override;
  std::optional<snippet> shifted (const snippet &, int bytes) const override;
  std::optional<snippet> as_sibcall (const snippet &) const override;
  const char *refusal () const override;
  bool uses_red_zone () const override;
  bool registers_are_alike (unsigned one, unsigned other) const override;
  int cost_of_registers (rtx_insn *insn) const override;

private:
  snippet push_or_pop (const char *mnemonic, unsigned regno) const;
  void add_prologue_conventions ();
  void add_framed_conventions ();

  const bool is_att = ASSEMBLER_DIALECT == ASM_ATT;
};

snippet
i386_target::push_or_pop (const char *mnemonic, unsigned regno) const
{
  const bool has_prefix = REX_INT_REGNO_P (regno);
  return { std::string ("\t") + mnemonic + (is_att ? "q\t%" : "\t")
               + (has_prefix ? "" : "r") + reg_names[regno] + '\n',
           1 + has_prefix };
}

/* With the return address out of the way a body can push, as a prologue does:

     body:  pop  %rcx
            push %rbp;  push %rbx;  sub $24, %rsp
            push %rcx
            ret

   It returns to where it came from, as a shadow stack and the processor's
   prediction of returns ask.  */
void
i386_target::add_prologue_conventions ()
{
  for (unsigned scratch : { CX_REG, AX_REG, R11_REG })
    {
      const saved_value held = in_register (scratch);
      convention pushing = *leaf;
      pushing.prologue = { { push_or_pop ("pop", scratch), -word, held } };
      pushing.epilogue = { { push_or_pop ("push", scratch), word, held } };
      pushing.calls.front ().clobbers = pushing.reserved = only (scratch);
      pushing.may_sibcall = false;
      /* At a plain return gdb ignores the unwind table, and would take the
         caller's frame for what it was before the call.  */
      pushing.return_code = { "\trep ret\n", 2 };
      alternate_links.push_back (pushing);
    }
}

/* One more word keeps the stack aligned for calls.  That is the frame pointer
   where frames are chained.  Otherwise any register will do for the push, and a
   dead one for the pop, which is shorter than a sub and an add.  */
void
i386_target::add_framed_conventions ()
{
  convention with_frame = *leaf;
  with_frame.kind = convention::style::framed;
  if (chains_frames)
    {
      const snippet link
          = { is_att ? "\tmovq\t%rsp, %rbp\n" : "\tmov\trbp, rsp\n", 3 };
      with_frame.reserved = only (BP_REG);
      with_frame.prologue = { { push_or_pop ("push", BP_REG), word, link_slot,
                                on_stack (-2 * word) },
                              { link, 0, link_slot } };
      with_frame.epilogue
          = { { push_or_pop ("pop", BP_REG), -word, link_slot, {}, true } };
      return framed.push_back (with_frame);
    }
  for (unsigned scratch : { CX_REG, R11_REG })
    {
      with_frame.prologue
          = { { push_or_pop ("push", AX_REG), word, link_slot } };
      with_frame.epilogue
          = { { push_or_pop ("pop", scratch), -word, link_slot } };
      with_frame.epilogue_clobbers = only (scratch);
      framed.push_back (with_frame);
    }
}

i386_target::i386_target ()
{
  pushed_by_call = word;
  flags = FLAGS_REG;
  chains_frames = leaf_calls_need_frame_record
      = !flag_omit_frame_pointer || TARGET_OMIT_LEAF_FRAME_POINTER;
  is_checked_by_objtool = tails_are_frameless = is_kernel_code ();

  tail.calls = { { { "\tjmp\t\1\n", 5 } } };
  const std::optional<snippet> return_code = hardened_return ();
  if (!return_code)
    return;

  leaf.emplace ();
  leaf->kind = convention::style::leaf;
  leaf->calls = { { { "\tcall\t\1\n", 5 } } };
  leaf->return_code = *return_code;
  leaf->may_sibcall = true;
  /* These build a frame for their caller, which objtool does not follow, and
     run before that caller has its frame record.  */
  if (return_code->text == plain_return && !is_checked_by_objtool
      && !chains_frames)
    add_prologue_conventions ();
  add_framed_conventions ();
}

/* GCC's lengths are exact on this target, with the two exceptions below.  */
int
i386_target::length (rtx_insn *insn, std::string_view text) const
{
  /* It takes the long form of some branches.  */
  if (text.find (name_mark) != text.npos && lines_of (text).size () == 1)
    return 2;
  /* It leaves out the short form of an exchange with the accumulator.  */
  if (begins_with (text, "\txchg") && GET_CODE (PATTERN (insn)) == PARALLEL)
    if (const_rtx set = XVECEXP (PATTERN (insn), 0, 0);
        GET_CODE (set) == SET && REG_P (SET_DEST (set))
        && REG_P (SET_SRC (set)))
      {
        const auto [low, high]
            = std::minmax ({ REGNO (SET_DEST (set)), REGNO (SET_SRC (set)) });
        const machine_mode mode = GET_MODE (SET_DEST (set));
        if (mode == SImode || mode == DImode)
          return 1 + (low != AX_REG)
                 + (mode == DImode || REX_INT_REGNO_P (high));
      }
  return get_attr_length (insn);
}

int
i386_target::branch_excess (const snippet &branch, int distance) const
{
  if (IN_RANGE (distance - branch.bytes, -128, 127))
    return 0;
  return begins_with (branch.text, "\tjmp") ? 3 : 4;
}

void
i386_target::refine (rtx_insn *insn, operation &found) const
{
  /* The registers of the x87 are a stack, and their numbers tell little.  */
  const register_set x87
      = (only (LAST_STACK_REG + 1) - 1) & ~(only (FIRST_STACK_REG) - 1);
  found.ordered |= bool ((found.uses | found.defs) & x87);
  /* A frame that a body adds keeps only the usual alignment.  */
  if (CALL_P (insn)
      && crtl->preferred_stack_boundary > 2 * word * BITS_PER_UNIT)
    found.kind = flow::fence;
  if (is_checked_by_objtool && needs_its_function (insn, found))
    found.kind = flow::fence;
  /* Such a jump would need a trap behind it.  */
  if (CALL_P (insn) && (ix86_harden_sls & harden_sls_indirect_jmp)
      && is_indirect (insn, found.code.text))
    found.may_be_sibcall = false;
}

/* Knows a single use of the stack pointer in AT&T syntax: a copy of it, which
   becomes a lea, or a constant offset from it, which may need more bytes.  */
std::optional<snippet>
i386_target::shifted (const snippet &code, int bytes) const
{
  const std::string_view text = code.text;
  const size_t at = text.find ("%rsp");
  if (at == text.npos || text.rfind ("%rsp") != at || has (text, "%esp"))
    return std::nullopt;
  const std::string_view copy = "\tmovq\t%rsp, %";
  if (begins_with (text, copy))
    {
      const std::string_view rest = text.substr (copy.size () - 1);
      if (!begins_with (rest, "%r"))
        return std::nullopt;
      return snippet{
        "\tleaq\t" + std::to_string (bytes) + "(%rsp), " + std::string (rest), 5
      };
    }
  if (text[at - 1] != '(')
    return std::nullopt;
  const size_t begin = text.find_last_of ("\t *", at) + 1;
  const std::string_view digits = text.substr (begin, at - 1 - begin);
  const std::optional<long> offset = digits.empty () ? 0 : number_in (digits);
  if (!offset || *offset < 0 || *offset > INT_MAX - bytes)
    return std::nullopt;
  const auto size = [] (long n) { return n == 0 ? 0 : n < 128 ? 1 : 4; };
  return snippet{ replaced (text, digits, std::to_string (*offset + bytes)),
                  code.bytes + size (*offset + bytes) - size (*offset) };
}

std::optional<snippet>
i386_target::as_sibcall (const snippet &code) const
{
  const std::string_view text = code.text, call = "\tcall\t";
  if (!begins_with (text, call))
    return std::nullopt;
  return snippet{ "\tjmp\t" + code.text.substr (call.size ()), code.bytes };
}

const char *
i386_target::refusal () const
{
  if (!TARGET_LP64)
    return "the machine outliner does not know 32-bit x86";
  if (ix86_cmodel == CM_LARGE || ix86_cmodel == CM_LARGE_PIC)
    return "a call may not reach a body in the large code model";
  if (cfun->machine->call_abi != SYSV_ABI
      || cfun->machine->function_return_type != ix86_function_return
      || lookup_attribute ("no_caller_saved_registers",
                           TYPE_ATTRIBUTES (TREE_TYPE (current_function_decl))))
    return "it has a calling convention of its own";
  if (is_kernel_code () && opens_user_access ())
    return "objtool restricts what it may call";
  return nullptr;
}

bool
i386_target::uses_red_zone () const
{
  return cfun->machine->red_zone_used;
}

/* Whether a register needs a prefix is left to `cost_of_registers'.  */
bool
i386_target::registers_are_alike (unsigned one, unsigned other) const
{
  return (GENERAL_REGNO_P (one) && GENERAL_REGNO_P (other))
         || (SSE_REGNO_P (one) && SSE_REGNO_P (other));
}

int
i386_target::cost_of_registers (rtx_insn *insn) const
{
  /* GCC would reuse the operands that it found before the renaming.  */
  recog_data.insn = nullptr;
  return get_attr_length (insn);
}

} // namespace

std::shared_ptr<const back_end>
make_back_end ()
{
  return std::make_shared<i386_target> ();
}

} // namespace peepx::machine
