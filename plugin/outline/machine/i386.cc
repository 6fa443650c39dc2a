/* Outlining for x86-64.  A call pushes its return address, so a body finds the
   stack 8 bytes lower than its caller had it.  */

#include "outline/machine/assembly.h"
#include "outline/machine/target.h"

namespace peepx::machine
{
namespace
{

constexpr int word = 8;
constexpr saved_value on_stack = { saved_value::place::stack, -word };

class i386_target : public target
{
public:
  i386_target ();

  int length (rtx_insn *insn, std::string_view text) const override;
  int branch_excess (const snippet &, int distance) const override;
  void complete (rtx_insn *insn, operation &found) const override;
  std::optional<snippet> shifted (const snippet &, int bytes) const override;
  std::optional<snippet> as_jump (const snippet &) const override;

private:
  snippet push_or_pop (const char *mnemonic, unsigned regno) const;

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

i386_target::i386_target ()
{
  pushed_by_call = word;
  flags = FLAGS_REG;

  convention tail;
  tail.entrances = { { { "\tjmp\t\1\n", 5 } } };
  conventions.push_back (tail);
  /* A plain return is what these options are there to avoid.  */
  if (ix86_function_return != indirect_branch_keep
      || ix86_harden_sls != harden_sls_none)
    return;

  convention leaf;
  leaf.kind = convention::style::leaf;
  leaf.entrances = { { { "\tcall\t\1\n", 5 } } };
  leaf.return_code = { "\tret\n", 1 };
  leaf.may_close_with_jump = true;
  conventions.push_back (leaf);

  for (unsigned scratch : { CX_REG, AX_REG, R11_REG })
    {
      /* With the return address out of the way a body can push, as a prologue
         does.  It returns to where it came from, as a shadow stack asks.  */
      const saved_value held = { saved_value::place::register_, int (scratch) };
      convention pushing = leaf;
      pushing.opening = { { push_or_pop ("pop", scratch), -word, held } };
      pushing.closing = { { push_or_pop ("push", scratch), word, held } };
      pushing.entrances.front ().clobbers = pushing.reserved = only (scratch);
      pushing.may_close_with_jump = false;
      /* At a plain return gdb ignores the unwind table, and would take the
         caller's frame for what it was before the call.  */
      pushing.return_code = { "\trep ret\n", 2 };
      conventions.push_back (pushing);
    }
  for (unsigned scratch : { CX_REG, R11_REG })
    {
      /* One more word keeps the stack aligned for calls.  */
      convention framed = leaf;
      framed.kind = convention::style::framed;
      framed.opening = { { push_or_pop ("push", AX_REG), word, on_stack } };
      framed.closing = { { push_or_pop ("pop", scratch), -word, on_stack } };
      framed.closing_clobbers = only (scratch);
      conventions.push_back (framed);
    }
}

int
i386_target::length (rtx_insn *insn, std::string_view text) const
{
  if (text.find (name_mark) != text.npos && lines_of (text).size () == 1)
    return 2;
  /* GCC's figure leaves out the short form of an exchange with the accumulator.
   */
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
i386_target::complete (rtx_insn *insn, operation &found) const
{
  /* The registers of the x87 are a stack, and their numbers tell little.  */
  const register_set x87
      = (only (LAST_STACK_REG + 1) - 1) & ~(only (FIRST_STACK_REG) - 1);
  found.ordered |= bool ((found.uses | found.defs) & x87);
  /* A frame that a body adds keeps only the usual alignment.  */
  if (CALL_P (insn)
      && crtl->preferred_stack_boundary > 2 * word * BITS_PER_UNIT)
    found.kind = flow::fence;
}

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
i386_target::as_jump (const snippet &code) const
{
  const std::string_view text = code.text, call = "\tcall\t";
  if (!begins_with (text, call))
    return std::nullopt;
  return snippet{ "\tjmp\t" + code.text.substr (call.size ()), code.bytes };
}

} // namespace

const char *
target_objection ()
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
  return nullptr;
}

bool
uses_red_zone ()
{
  return cfun->machine->red_zone_used;
}

bool
registers_are_alike (unsigned one, unsigned other)
{
  return (GENERAL_REGNO_P (one) && GENERAL_REGNO_P (other))
         || (SSE_REGNO_P (one) && SSE_REGNO_P (other));
}

int
cost_of_registers (rtx_insn *insn)
{
  /* GCC would reuse the operands that it found before the renaming.  */
  recog_data.insn = nullptr;
  return get_attr_length (insn);
}

std::shared_ptr<const target>
describe_target ()
{
  return std::make_shared<i386_target> ();
}

} // namespace peepx::machine
