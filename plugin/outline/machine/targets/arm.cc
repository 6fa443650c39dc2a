/* Outlining for Thumb-2 and Thumb-1.  A call overwrites lr, and a linker's
   veneer may overwrite ip and the flags.

     leaf:    bl  body           body:  ...;  bx lr
     framed:  bl  body           body:  push {r3, lr};  ...;  pop {r3, pc}

   Thumb-1 has no jump that reaches far, so it enters a tail by a call that
   never returns, and ends no body in a sibling call.

   Two things set this target apart.  GCC has chosen short branches and placed
   literal pools for the code as it wrote it, so no stretch of a function may
   grow, and lengths have to be exact.  And Arm's unwind tables describe one
   frame for a whole function, where DWARF's have a row for each
   instruction.  */

#include "outline/machine/targets/back-end.h"

#include "outline/machine/code/assembly.h"

namespace peepx::machine
{
namespace
{

using words = std::initializer_list<std::string_view>;

bool
is_low (std::string_view name)
{
  return name.size () == 2 && name[0] == 'r' && name[1] >= '0'
         && name[1] <= '7';
}

bool
fits (std::string_view word, long high, long multiple = 1)
{
  const std::optional<long> value
      = begins_with (word, "#") ? number_in (word.substr (1)) : std::nullopt;
  return value && *value >= 0 && *value <= high && *value % multiple == 0;
}

/* A line of Thumb-2, to be measured.  The assembler picks the 2-byte encoding
   of an instruction where there is one, and GCC's own lengths often say 4.
   Short forms mostly need low registers and small constants:

     adds r0, r0, #200    2 bytes         adds r0, r1, #200    4 bytes
     ldr  r0, [r1, #124]  2 bytes         ldr  r8, [r1]        4 bytes  */
class thumb2_line
{
public:
  thumb2_line (std::string_view text, bool is_conditional);

  bool is_narrow () const;

private:
  bool is (words names) const { return is_one_of (name, names); }
  bool all_low (size_t first = 0) const;
  bool is_narrow_access () const;
  bool is_narrow_sum () const;
  bool is_narrow_logic () const;

  const std::string_view text;
  const std::vector<std::string_view> operands;
  /* The mnemonic, without a condition and without the "s" that sets flags.  */
  std::string_view name;
  /* Most short forms set the flags outside an IT block, and not inside.  */
  bool has_short_flags;
};

thumb2_line::thumb2_line (std::string_view text, bool is_conditional)
    : text (text), operands (statement (text).operands),
      name (statement (text).mnemonic)
{
  if (is_conditional && name.size () > 2)
    name.remove_suffix (2);
  const bool sets_flags = name.size () == 4 && name.back () == 's';
  if (sets_flags)
    name.remove_suffix (1);
  has_short_flags = sets_flags != is_conditional;
}

bool
thumb2_line::all_low (size_t first) const
{
  return std::all_of (operands.begin () + first, operands.end (), is_low);
}

/* A short access has an offset of five bits, scaled by its size, or a second
   register.  Words may also be up to 1020 bytes from sp, or come from a
   pool.  */
bool
thumb2_line::is_narrow_access () const
{
  const int size = is ({ "ldr", "str" }) ? 4 : name.back () == 'h' ? 2 : 1;
  const bool is_signed = is ({ "ldrsb", "ldrsh" });
  if (!is_low (operands[0]) || text.back () != ']' || operands.size () > 3)
    return operands.size () == 2 && is_low (operands[0]) && is ({ "ldr" });
  const std::string_view offset = operands.size () == 3 ? operands[2] : "#0";
  if (operands[1] == "sp")
    return size == 4 && fits (offset, 1020, 4);
  return is_low (operands[1])
         && (is_low (offset) || (!is_signed && fits (offset, 31 * size, size)));
}

/* With low registers a constant has three bits, or eight in place.  An add that
   leaves the flags alone may have any registers, but only in place.  */
bool
thumb2_line::is_narrow_sum () const
{
  const std::string_view to = operands[0], last = operands.back (),
                         from = operands.size () > 2 ? operands[1] : to;
  if (operands.size () > 3)
    return false;
  if (from == "sp" && last[0] == '#')
    return to == "sp" ? fits (last, 508, 4)
                      : is ({ "add" }) && is_low (to) && fits (last, 1020, 4);
  if (has_short_flags && is_low (to) && is_low (from)
      && (is_low (last) || fits (last, to == from ? 255 : 7)))
    return true;
  return is ({ "add" }) && !has (text, "adds") && last[0] != '#'
         && (to == from || to == last);
}

/* Apart from shifts by a constant, these work in place.  */
bool
thumb2_line::is_narrow_logic () const
{
  const std::string_view to = operands[0], last = operands.back ();
  if (!has_short_flags || operands.size () > 3 || !is_low (to))
    return false;
  if (is ({ "mov" }))
    return fits (last, 255);
  if (is ({ "mvn", "neg" }))
    return all_low ();
  if (is ({ "rsb" }))
    return is_low (operands[1]) && last == "#0";
  if (is ({ "lsl", "lsr", "asr" }) && last[0] == '#')
    return operands.size () == 2 || is_low (operands[1]);
  return all_low ()
         && (operands.size () == 2 || to == operands[1]
             || (to == last && is ({ "and", "orr", "eor", "adc", "mul" })));
}

bool
thumb2_line::is_narrow () const
{
  if (begins_with (name, "it") || is ({ "bx", "blx", "cbz", "cbnz", "nop" }))
    return true;
  if (operands.empty ())
    return false;
  /* Only branches that stay near are ever moved.  */
  if (operands.back ()[0] == name_mark && name[0] == 'b')
    return true;
  if (is ({ "push", "pop" }))
    return std::all_of (operands.begin (), operands.end (), [&] (auto reg) {
      return is_low (reg) || reg == (is ({ "push" }) ? "lr" : "pc");
    });
  if (operands.size () < 2)
    return false;
  if (is ({ "ldr", "str", "ldrb", "strb", "ldrh", "strh", "ldrsb", "ldrsh" }))
    return is_narrow_access ();
  if (is ({ "ldm", "ldmia", "stm", "stmia" }))
    return is_low (operands[0].substr (0, 2)) && operands[0].size () <= 3
           && operands[0] != "r10" && operands[0] != "r11" && all_low (1)
           && (has (text, "!")
               || (name[0] == 'l'
                   && std::count (operands.begin (), operands.end (),
                                  operands[0])
                          > 1));
  if (is ({ "add", "sub" }))
    return is_narrow_sum ();
  if (is ({ "mov", "cmp" }) && operands.size () == 2 && operands[1][0] != '#')
    return !has (text, "movs") || all_low ();
  if (is ({ "cmp" }))
    return is_low (operands[0]) && fits (operands[1], 255);
  if (is ({ "cmn", "tst", "uxtb", "uxth", "sxtb", "sxth", "rev", "rev16",
            "revsh" }))
    return all_low ();
  return is ({ "mov", "mvn", "neg", "rsb", "lsl", "lsr", "asr", "ror", "and",
               "orr", "eor", "bic", "adc", "sbc", "mul" })
         && is_narrow_logic ();
}

/* The value of -mbranch-protection, which later releases of GCC have for
   Armv8.1-M and keep in variables whose names vary.  */
std::string_view
branch_protection ()
{
  constexpr std::string_view option = "-mbranch-protection=";
  std::string_view value = "none";
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    if (const char *given = save_decoded_options[i].orig_option_with_args_text;
        given && begins_with (given, option))
      value = given + option.size ();
  return value;
}

/* Whether LINE, of Thumb-1, sets the flags that a later branch may test.  */
bool
sets_flags (std::string_view line)
{
  const std::string_view name = statement (line).mnemonic;
  return is_one_of (name, { "cmp", "cmn", "tst" })
         || (name.size () == 4 && name.back () == 's');
}

class arm_target : public back_end
{
public:
  arm_target ();

  int length (rtx_insn *insn, std::string_view text) const override
  {
    return measure (text, GET_CODE (PATTERN (insn)) == COND_EXEC);
  }
  int branch_excess (const snippet &, int distance) const override;
  void refine (rtx_insn *insn, operation &found) const override;
  bool joined (rtx_insn *insn, std::string_view text,
               int &governed) const override;
  std::optional<snippet> shifted (const snippet &, int bytes) const override;
  std::optional<snippet> as_sibcall (const snippet &) const override;
  std::optional<snippet> as_near_branch (const snippet &, int) const override;
  std::optional<snippet> as_short_sibcall (const snippet &) const override;
  bool undoes (const snippet &exit, const snippet &push) const override;
  int most_bytes (std::string_view line) const override;
  rtx pool_word_value (const rtx_insn *insn) const override;
  bool ends_pool (const rtx_insn *insn) const override;
  table_entry unwind_table_entry (const convention &, bool) const override;
  const char *refusal () const override;
  bool registers_are_alike (unsigned one, unsigned other) const override;
  int cost_of_registers (rtx_insn *insn) const override;

private:
  int measure (std::string_view text, bool is_conditional) const;
  void add_link_saving_calls (bool may_push);
  void add_framed_convention (convention with_frame, unsigned filler);

  const bool is_thumb1 = TARGET_THUMB1;
  const bool has_wide_forms = TARGET_HAVE_MOVT;
  const bool has_tables = arm_except_unwind_info (&global_options) == UI_TARGET;
  const bool unwinds_everywhere = flag_unwind_tables;
};

/* The size of TEXT.  IS_CONDITIONAL says that its first line is in an IT
   block.  */
int
arm_target::measure (std::string_view text, bool is_conditional) const
{
  int bytes = 0;
  size_t conditional = is_conditional;
  for (std::string_view line : lines_of (text))
    {
      const std::string_view mnemonic = statement (line).mnemonic;
      const bool opens_block = begins_with (mnemonic, "it");
      if (is_thumb1)
        bytes += mnemonic == "bl" ? 4 : 2;
      else
        bytes += thumb2_line (line, conditional && !opens_block).is_narrow ()
                     ? 2
                     : 4;
      conditional = opens_block ? mnemonic.size () - 1
                                : conditional - bool (conditional);
    }
  return bytes;
}

/* Thumb-1 has no wide branches: GCC has chosen another sequence there.  */
int
arm_target::branch_excess (const snippet &branch, int distance) const
{
  const std::string_view name
      = statement (lines_of (branch.text).back ()).mnemonic;
  const int reach = name == "b" ? 2048 : 256;
  return is_thumb1 || name[0] != 'b'
                 || IN_RANGE (distance - branch.bytes - 2, -reach, reach - 2)
             ? 0
             : 2;
}

/* For a function that has not saved lr: it goes into a free register, or else
   onto the stack.  A leaf needs no more alignment than that leaves.  */
void
arm_target::add_link_saving_calls (bool may_push)
{
  const snippet call = leaf->calls.front ().code;
  const auto move = [] (int to, int from) {
    return snippet{
      std::string ("\tmov\t") + reg_names[to] + ", " + reg_names[from] + '\n', 2
    };
  };
  for (int holder : { 3, 2, 1, 0 })
    leaf->calls.push_back (
        saving_link ({ { move (holder, LR_REGNUM), 0, in_register (holder) },
                       { call, 0, in_register (holder) },
                       { move (LR_REGNUM, holder) } },
                     veneer_clobbers | only (holder), only (holder)));
  if (!may_push)
    return;

  const auto add_pushing = [&] (std::vector<step> steps,
                                register_set late_clobbers) {
    const saved_value pushed = on_stack (-4);
    steps.insert (steps.begin (), { { { "\tpush\t{lr}\n", 2 }, 4, pushed },
                                    { call, 0, pushed } });
    leaf->calls.push_back (
        saving_link (steps, veneer_clobbers, only (STACK_POINTER_REGNUM)));
    leaf->calls.back ().late_clobbers = late_clobbers;
  };
  if (!is_thumb1)
    return add_pushing ({ { { "\tldr\tlr, [sp], #4\n", 4 }, -4 } }, 0);
  /* Thumb-1 pops only into low registers.  */
  for (int spare : { 3, 2, 1, 0 })
    add_pushing ({ { { std::string ("\tpop\t{") + reg_names[spare] + "}\n", 2 },
                     -4,
                     in_register (spare) },
                   { move (LR_REGNUM, spare) } },
                 only (spare));
}

/* FILLER is pushed along with lr, to keep the stack aligned to 8 bytes.  The
   pop gives it back its value from before the calls, so it must be dead after
   the copy.  r0 is no candidate, as it mostly holds a result.  */
void
arm_target::add_framed_convention (convention with_frame, unsigned filler)
{
  const std::string name = reg_names[filler];
  with_frame.kind = convention::style::framed;
  with_frame.reserved = 0;
  with_frame.prologue
      = { { { "\tpush\t{" + name + ", lr}\n", 2 }, 8, on_stack (-4) } };
  with_frame.return_code = { "\tpop\t{" + name + ", pc}\n", 2 };
  with_frame.epilogue_clobbers = only (filler);
  with_frame.may_sibcall = false;
  with_frame.table_directive = "\t.save\t{" + name + ", lr}\n";
  framed.push_back (with_frame);
}

arm_target::arm_target ()
{
  link_register = LR_REGNUM;
  flags = CC_REGNUM;
  veneer_clobbers = only (IP_REGNUM) | flags_register;
  const std::string_view protection = branch_protection ();
  if (has (protection, "bti") || protection == "standard")
    landing_pad = { "\tbti\n", 4 };
  /* Whoever signs return addresses wants no plain one on the stack.  */
  const bool may_push_link
      = !has (protection, "pac-ret") && protection != "standard";
  literal_reach = is_thumb1 ? 1000 : 4000;
  has_near_branches = !is_thumb1;
  short_jump_reach = is_thumb1 ? 2040 : 0;
  preserved_by_short_frames = only (IP_REGNUM) - only (4);
  tails_may_unwind = !has_tables;
  /* With -funwind-tables, a backtrace may begin at any instruction that faults.
     ARM's tables give a function one frame shape, so they can tell neither of a
     tail's frame nor of a return address that is put aside for a while.  */
  const bool keeps_frame_shapes = has_tables && unwinds_everywhere;
  tails_are_frameless = keeps_frame_shapes;
  section_directives = "\t.p2align\t1\n\t.syntax unified\n\t.thumb\n";
  symbol_directives = "\t.thumb_func\n";
  const call_sequence call
      = { { "\tbl\t\1\n", 4 }, veneer_clobbers | only (LR_REGNUM) };

  tail.calls
      = { is_thumb1 ? call
                    : call_sequence{ { "\tb.w\t\1\n", 4 }, veneer_clobbers } };

  leaf.emplace ();
  leaf->kind = convention::style::leaf;
  leaf->link = LR_REGNUM;
  leaf->reserved = only (LR_REGNUM);
  leaf->calls = { call };
  leaf->return_code = { "\tbx\tlr\n", 2 };
  leaf->may_sibcall = !is_thumb1;
  const convention plain = *leaf;
  if (!keeps_frame_shapes)
    add_link_saving_calls (may_push_link);
  if (may_push_link)
    for (unsigned filler : { 3, 2, 1 })
      add_framed_convention (plain, filler);
}

void
arm_target::refine (rtx_insn *insn, operation &found) const
{
  const std::string_view text = found.code.text;
  if (JUMP_P (insn) && returnjump_p (insn))
    {
      /* The RTL of a return may hide a whole epilogue.  */
      found.uses &= ~only (PC_REGNUM);
      if (has (text, "pop") || has (text, "ldm") || has (text, "ldr"))
        {
          found.defs = all_registers;
          if (!has (text, "lr"))
            found.uses &= ~only (LR_REGNUM);
        }
    }
  else if (!CALL_P (insn) && ((found.uses | found.defs) & only (PC_REGNUM)))
    found.kind = flow::fence;

  if (!is_thumb1)
    return;
  /* The RTL of Thumb-1 has no flags, though GCC lets a branch rely on the last
     instruction before it that set any.  */
  const std::vector<std::string_view> lines = lines_of (text);
  found.defs |= flags_register;
  if (std::any_of (lines.begin (), lines.end (), sets_flags))
    found.kills |= flags_register;
  else if (JUMP_P (insn) && any_condjump_p (insn))
    found.uses |= flags_register;
  /* Nor does it show that a far jump is a bl, which overwrites lr.  */
  if (JUMP_P (insn) && has (text, "\tbl\t"))
    found.kind = flow::fence;
}

/* An IT instruction governs up to four that follow, which cannot be parted
   from it.  */
bool
arm_target::joined (rtx_insn *insn, std::string_view text, int &governed) const
{
  /* A branch may end an IT block.  Its pattern does not show that.  */
  const bool was_open = governed > 0;
  for (std::string_view line : lines_of (text))
    if (const std::string_view mnemonic = statement (line).mnemonic;
        begins_with (mnemonic, "it"))
      governed = mnemonic.size () - 1;
    else if (governed > 0)
      governed--;
  return was_open
         || (GET_CODE (PATTERN (insn)) == COND_EXEC
             && !begins_with (text, "\tit"));
}

/* Knows a copy of sp, a sum with it, and an access at a constant offset.  */
std::optional<snippet>
arm_target::shifted (const snippet &code, int bytes) const
{
  const statement line (code.text);
  const std::vector<std::string_view> &operands = line.operands;
  const auto sp = std::find (operands.begin (), operands.end (), "sp");
  if (lines_of (code.text).size () != 1 || sp == operands.end ()
      || sp == operands.begin () || operands.end () - sp > 2)
    return std::nullopt;
  const bool has_offset = sp + 1 != operands.end ();
  /* No form below reaches less far, whatever its width.  */
  if (has_offset && !fits (sp[1], 1020 - bytes, line.mnemonic == "add" ? 4 : 1))
    return std::nullopt;
  const std::string moved
      = '#'
        + std::to_string (bytes
                          + (has_offset ? *number_in (sp[1].substr (1)) : 0));
  std::string text;
  if (line.mnemonic == "mov" && !has_offset && is_low (operands[0]))
    text = "\tadd\t" + std::string (operands[0]) + ", sp, " + moved + '\n';
  else if (line.mnemonic == "add" && has_offset)
    text = replaced (code.text, sp[1], moved);
  else if (is_one_of (line.mnemonic,
                      { "ldr", "str", "ldrb", "strb", "ldrh", "strh", "ldrsb",
                        "ldrsh", "ldrd", "strd", "vldr.32", "vstr.32",
                        "vldr.64", "vstr.64" }))
    text = has_offset ? replaced (code.text, sp[1], moved)
                      : replaced (code.text, *sp, "sp, " + moved);
  /* It must not grow: a branch over it may have no reach to spare.  */
  if (text.empty () || measure (text, false) != code.bytes)
    return std::nullopt;
  return snippet{ text, code.bytes };
}

/* The wide jump reaches as far as a call, and linkers give it the same
   veneers.  */
std::optional<snippet>
arm_target::as_sibcall (const snippet &code) const
{
  const statement line (code.text);
  if (!is_one_of (line.mnemonic, { "bl", "blx" }))
    return std::nullopt;
  return snippet{ replaced (code.text, line.mnemonic,
                            line.mnemonic == "bl" ? "b.w" : "bx"),
                  code.bytes };
}

/* GCC writes a test for zero as one instruction only if nothing else reads the
   flags.  cbz cannot lead to the very next instruction.  */
std::optional<snippet>
arm_target::as_near_branch (const snippet &branch, int distance) const
{
  const std::vector<std::string_view> lines = lines_of (branch.text);
  if (lines.size () != 2 || !IN_RANGE (distance - branch.bytes, 4, 128))
    return std::nullopt;
  const statement test (lines[0]), jump (lines[1]);
  if (test.mnemonic != "cmp" || !is_low (test.operands[0])
      || test.operands[1] != "#0"
      || !is_one_of (jump.mnemonic, { "beq", "bne" }))
    return std::nullopt;
  return snippet{ (jump.mnemonic == "beq" ? "\tcbz\t" : "\tcbnz\t")
                      + std::string (test.operands[0]) + ", \1\n",
                  2 };
}

std::optional<snippet>
arm_target::as_short_sibcall (const snippet &code) const
{
  const statement line (code.text);
  if (lines_of (code.text).size () != 1
      || !is_one_of (line.mnemonic, { "bl", "blx" }))
    return std::nullopt;
  return snippet{
    replaced (code.text, line.mnemonic, line.mnemonic == "bl" ? "b" : "bx"), 2
  };
}

/* Either may name registers that calls overwrite, only to align the stack.  */
bool
arm_target::undoes (const snippet &exit, const snippet &push) const
{
  const statement last (exit.text), first (push.text);
  return lines_of (exit.text + push.text).size () == 2
         && first.mnemonic == "push" && has (push.text, "lr}")
         && last.mnemonic == "pop" && has (exit.text, "pc}")
         && first.operands.size () == last.operands.size ();
}

int
arm_target::most_bytes (std::string_view line) const
{
  return has_wide_forms
                 || is_one_of (statement (line).mnemonic, { "bl", "dmb" })
             ? 4
             : 2;
}

/* GCC writes pools as volatile unspecs of several kinds.  */
bool
is_marker (const rtx_insn *insn, int kind)
{
  return NONJUMP_INSN_P (insn) && GET_CODE (PATTERN (insn)) == UNSPEC_VOLATILE
         && XINT (PATTERN (insn), 1) == kind;
}

rtx
arm_target::pool_word_value (const rtx_insn *insn) const
{
  return is_marker (insn, VUNSPEC_POOL_4) ? XVECEXP (PATTERN (insn), 0, 0)
                                          : nullptr;
}

bool
arm_target::ends_pool (const rtx_insn *insn) const
{
  return is_marker (insn, VUNSPEC_POOL_END);
}

/* An entry has one frame shape.  An entry that allows unwinding also brings the
   unwinder into the image, so it is made only where it is needed.  */
table_entry
arm_target::unwind_table_entry (const convention &abi, bool unwinds) const
{
  if (!has_tables)
    return {};
  const bool is_described = unwinds || unwinds_everywhere;
  /* Relocations have no addends here, so it takes one more of them to keep a
     linker from folding this code with the same that cannot be unwound.  */
  const std::string mark = "\t.reloc\t., R_ARM_NONE, .\n";
  return { "\t.fnstart\n"
               + (is_described ? abi.table_directive + mark
                               : "\t.cantunwind\n"),
           "\t.fnend\n", 8 };
}

const char *
arm_target::refusal () const
{
  if (!TARGET_THUMB || !TARGET_AAPCS_BASED || !arm_arch5t)
    return "the machine outliner knows only Thumb code for ARMv5 and later";
  if (IS_INTERRUPT (arm_current_func_type ())
      || IS_STACKALIGN (arm_current_func_type ())
      || IS_CMSE_ENTRY (arm_current_func_type ()) || TARGET_BACKTRACE
      || TARGET_FDPIC)
    return "it has a calling convention of its own";
  /* A body might put a secret in a register that was cleared for the call.  */
  if (use_cmse)
    for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
      if (CALL_P (insn) && !get_call_rtx_from (insn))
        return "it calls non-secure code";
  if (target_pure_code)
    return "bodies would not be marked execute-only";
  return nullptr;
}

/* Short encodings can name only the low registers.  */
bool
arm_target::registers_are_alike (unsigned one, unsigned other) const
{
  const auto is_high = [] (unsigned regno) {
    return IN_RANGE (regno, FIRST_HI_REGNUM, LAST_HI_REGNUM);
  };
  return (one <= LAST_LO_REGNUM && other <= LAST_LO_REGNUM)
         || (is_high (one) && is_high (other))
         || (IS_VFP_REGNUM (one) && IS_VFP_REGNUM (other));
}

/* Most short forms of arithmetic write one of their operands.  */
int
arm_target::cost_of_registers (rtx_insn *insn) const
{
  const_rtx set = single_set (insn);
  return set && INTEGRAL_MODE_P (GET_MODE (SET_DEST (set)))
         && BINARY_P (SET_SRC (set)) && !works_in_place (insn);
}

} // namespace

std::shared_ptr<const back_end>
make_back_end ()
{
  return std::make_shared<arm_target> ();
}

} // namespace peepx::machine
