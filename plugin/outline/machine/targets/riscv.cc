/* Outlining for RISC-V.  A call can leave its return address in t0 as well as
   in ra, which lets a body save ra for a prologue, as libgcc's __riscv_save
   does:

     addi  sp,sp,-32                           body:  addi  sp,sp,-32
     sd    ra,24(sp)    =>    call  t0,body           sd    ra,24(sp)
     sd    s0,16(sp)                                  sd    s0,16(sp)
                                                      jr    t0

   Sizes are those after the linker has relaxed calls, which it does for any
   target within 1 MB.  So an object file may grow while its image shrinks.  */

#include "outline/machine/targets/back-end.h"

#include "outline/machine/code/assembly.h"

namespace peepx::machine
{
namespace
{

constexpr unsigned ra = 1, t0 = 5, t1 = 6;

/* Whether NAME is one of the eight registers that all short forms can name.  */
bool
is_popular (std::string_view name)
{
  if (begins_with (name, "f"))
    name.remove_prefix (1);
  return is_one_of (name, { "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5" });
}

bool
fits (std::string_view word, long low, long high, long multiple = 1)
{
  const std::optional<long> value = number_in (word);
  return value && *value >= low && *value <= high && *value % multiple == 0;
}

class riscv_target : public back_end
{
public:
  riscv_target ();

  int length (rtx_insn *, std::string_view text) const override
  {
    return code_of (std::string (text)).bytes;
  }

  int branch_excess (const snippet &, int distance) const override;
  void reveal (rtx_insn *insn, operation &found) const override;
  void refine (rtx_insn *insn, operation &found) const override;
  std::optional<snippet> shifted (const snippet &, int bytes) const override;
  std::optional<snippet> as_sibcall (const snippet &) const override;
  const char *refusal () const override;
  bool registers_are_alike (unsigned one, unsigned other) const override;
  int cost_of_registers (rtx_insn *insn) const override;

private:
  snippet code_of (const std::string &text) const;
  int line_bytes (const statement &line) const;
  bool has_short_access (const statement &line) const;
  bool has_short_form (const statement &line) const;

  const bool is_64_bit = TARGET_64BIT;
  const bool compresses = TARGET_RVC;
  const bool relaxes = riscv_mrelax;
};

/* A short access has an unsigned offset, scaled by its size: six bits from sp,
   and five from a popular register.  */
bool
riscv_target::has_short_access (const statement &line) const
{
  int size = 0;
  if (is_one_of (line.mnemonic, { "lw", "sw" })
      || (!is_64_bit && is_one_of (line.mnemonic, { "flw", "fsw" })))
    size = 4;
  else if (is_one_of (line.mnemonic, { "ld", "sd", "fld", "fsd" }))
    size = 8;
  if (size == 0 || line.operands.size () != 3)
    return false;
  if (line.operands[2] == "sp")
    return fits (line.operands[1], 0, 63 * size, size);
  return is_popular (line.operands[0]) && is_popular (line.operands[2])
         && fits (line.operands[1], 0, 31 * size, size);
}

/* Whether the assembler compresses LINE.  GCC's lengths know nothing of
   that.  */
bool
riscv_target::has_short_form (const statement &line) const
{
  const auto is = [&] (std::initializer_list<std::string_view> names) {
    return is_one_of (line.mnemonic, names);
  };
  if (is ({ "ret", "jr", "jalr", "j", "nop", "mv" }))
    return true;
  if (line.operands.size () < 2)
    return false;
  const std::string_view to = line.operands[0], from = line.operands[1],
                         last = line.operands.back ();
  const bool in_place = to == from, commuted = to == last;
  if (is ({ "li" }))
    return fits (last, -32, 31) || fits (last, -32 * 4096, 31 * 4096, 4096);
  if (is ({ "sext.w" }))
    return in_place;
  if (is ({ "beq", "bne" }))
    return from == "zero" && is_popular (to);
  if (is ({ "addi" }) && from == "sp")
    return (in_place && (fits (last, -32, 31) || fits (last, -512, 496, 16)))
           || (is_popular (to) && fits (last, 4, 1020, 4)) || last == "0";
  if (is ({ "addi", "addiw" }))
    return in_place && fits (last, -32, 31);
  if (is ({ "add" }))
    return in_place || commuted;
  if (is ({ "slli" }))
    return in_place;
  if (is ({ "srli", "srai", "andi" }))
    return in_place && is_popular (to)
           && (!is ({ "andi" }) || fits (last, -32, 31));
  if (is ({ "and", "or", "xor", "addw", "sub", "subw" }))
    return is_popular (from) && is_popular (last)
           && (in_place || (commuted && !is ({ "sub", "subw" })));
  return has_short_access (line);
}

/* Some mnemonics stand for two instructions.  A relaxed call is one again.  */
int
riscv_target::line_bytes (const statement &line) const
{
  if (is_one_of (line.mnemonic, { "call", "tail" }))
    return relaxes ? 4 : 8;
  if (is_one_of (line.mnemonic, { "la", "lla" }))
    return 8;
  /* A load or a store whose address is a bare symbol begins with an auipc.  */
  const std::string_view m = line.mnemonic;
  const bool is_load
      = is_one_of (m, { "lb", "lbu", "lh", "lhu", "lw", "lwu", "ld" });
  const bool has_scratch
      = is_one_of (m, { "sb", "sh", "sw", "sd", "flw", "fld", "fsw", "fsd" });
  if ((is_load || has_scratch) && line.operands[1][0] != '%'
      && !number_in (line.operands[1]))
    return 8;
  return compresses && has_short_form (line) ? 2 : 4;
}

snippet
riscv_target::code_of (const std::string &text) const
{
  snippet code = { text, 0 };
  for (std::string_view line : lines_of (text))
    code.bytes += line_bytes (statement (line));
  return code;
}

int
riscv_target::branch_excess (const snippet &branch, int distance) const
{
  const bool is_jump = statement (branch.text).mnemonic == "j";
  const auto within
      = [&] (int reach) { return IN_RANGE (distance, -reach, reach - 2); };
  if (within (is_jump ? 2048 : 256))
    return 0;
  /* A condition that cannot reach skips over a jump.  */
  return is_jump || within (4096) ? std::max (4 - branch.bytes, 0) : 4;
}

riscv_target::riscv_target ()
{
  link_register = ra;
  section_directives = compresses ? "\t.p2align\t1\n" : "\t.p2align\t2\n";
  /* This holds already.  Saying it keeps the body apart from another unit's
     that the linker may rewrite to use gp, which this unit may not have set
     up.  */
  if (!relaxes)
    symbol_directives = "\t.option\tnorelax\n";
  relaxes_address_halves = true;
  chains_frames = !flag_omit_frame_pointer;

  /* Unless the linker relaxes it, a tail call builds its address in t1.  */
  tail.calls = { { code_of ("\ttail\t\1\n"), only (t1) } };

  leaf.emplace ();
  leaf->kind = convention::style::leaf;
  leaf->link = ra;
  leaf->reserved = only (ra);
  leaf->calls = { { code_of ("\tcall\t\1\n"), only (ra) } };
  leaf->return_code = code_of ("\tret\n");
  leaf->may_sibcall = true;

  /* Return-address predictors take t0 for a link register too.  */
  convention alternate = *leaf;
  alternate.link = t0;
  alternate.reserved = only (t0);
  /* Unless the linker relaxes it, this call builds its address in t1.  */
  alternate.calls = { { code_of ("\tcall\tt0,\1\n"), only (t0) | only (t1) } };
  alternate.return_code = code_of ("\tjr\tt0\n");
  alternate_links.push_back (alternate);

  convention with_frame = *leaf;
  /* A frame record lies just below the frame address: ra, then s0.  */
  const int word = is_64_bit ? 8 : 4;
  const auto access = [&] (char kind, const std::string &reg, int below) {
    return code_of (std::string ("\t") + kind + (is_64_bit ? "d\t" : "w\t")
                    + reg + ',' + std::to_string (16 - below) + "(sp)\n");
  };
  const saved_value link_slot = on_stack (-word);
  with_frame.kind = convention::style::framed;
  with_frame.reserved = 0;
  with_frame.prologue = { { code_of ("\taddi\tsp,sp,-16\n"), 16 },
                          { access ('s', "ra", word), 0, link_slot } };
  with_frame.epilogue = { { access ('l', "ra", word), 0 },
                          { code_of ("\taddi\tsp,sp,16\n"), -16 } };
  with_frame.epilogue_clobbers = only (ra);
  if (chains_frames)
    {
      with_frame.reserved = only (HARD_FRAME_POINTER_REGNUM);
      with_frame.prologue.push_back (
          { access ('s', "s0", 2 * word), 0, link_slot, on_stack (-2 * word) });
      with_frame.prologue.push_back (
          { code_of ("\taddi\ts0,sp,16\n"), 0, link_slot });
      with_frame.epilogue.insert (
          with_frame.epilogue.begin (),
          { access ('l', "s0", 2 * word), 0, link_slot, {}, true });
    }
  framed.push_back (with_frame);
}

/* The jump to libgcc's __riscv_restore_N, which reloads ra and returns.  */
void
riscv_target::reveal (rtx_insn *insn, operation &found) const
{
  if (recog_memoized (insn) != CODE_FOR_gpr_restore)
    return;
  found.kind = flow::exit;
  found.continues = false;
  found.names_symbol = found.loads = found.ordered = true;
  found.uses = all_registers & ~(only (ra) | only (t0) | only (t1));
  found.defs = all_registers;
  found.stack_growth.reset ();
}

/* Where gp reaches a symbol, the linker deletes the lui of its %hi and gives
   each %lo gp for a base.  The other groups that it relaxes are one line of
   text, or have a label or a thread-local symbol and so stay where they are. */
void
riscv_target::refine (rtx_insn *insn, operation &found) const
{
  if (has (found.code.text, "%hi("))
    found.upper_half_defs = found.defs;
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, PATTERN (insn), NONCONST)
    if (*part && GET_CODE (*part) == LO_SUM && REG_P (XEXP (*part, 0)))
      found.upper_half_uses |= only (REGNO (XEXP (*part, 0)));
}

/* Knows a copy of sp, a sum with it, and an access at a constant offset.  The
   result may lose its short form, which its size then shows.  */
std::optional<snippet>
riscv_target::shifted (const snippet &code, int bytes) const
{
  const statement line (code.text);
  const std::vector<std::string_view> &operands = line.operands;
  if (lines_of (code.text).size () != 1 || operands.empty ()
      || operands[0] == "sp")
    return std::nullopt;
  if (line.mnemonic == "mv")
    return code_of ("\taddi\t" + std::string (operands[0]) + ",sp,"
                    + std::to_string (bytes) + '\n');
  const bool is_sum = line.mnemonic == "addi";
  if (operands.size () != 3 || (!is_sum && !has (code.text, "(sp)")))
    return std::nullopt;
  const std::string_view offset = operands[is_sum ? 2 : 1];
  if (!fits (offset, 0, 2047 - bytes))
    return std::nullopt;
  return code_of (replaced (code.text, offset,
                            std::to_string (*number_in (offset) + bytes)));
}

std::optional<snippet>
riscv_target::as_sibcall (const snippet &code) const
{
  const statement line (code.text);
  if (line.mnemonic == "call")
    return code_of ("\ttail\t" + std::string (line.operands.back ()) + '\n');
  /* A jump through t0 would be taken for a return.  */
  if (line.mnemonic == "jalr" && line.operands.size () == 1
      && line.operands[0] != "t0")
    return code_of (replaced (code.text, line.mnemonic, "jr"));
  return std::nullopt;
}

const char *
riscv_target::refusal () const
{
  if (flag_cf_protection & CF_FULL)
    return "bodies would have neither landing pads nor a shadow stack";
  return nullptr;
}

/* t0 and t1 are kept as they are, since sites need them free.  */
bool
riscv_target::registers_are_alike (unsigned one, unsigned other) const
{
  return one > t1 && other > t1 && one <= FP_REG_LAST && other <= FP_REG_LAST
         && FP_REG_P (one) == FP_REG_P (other)
         && is_popular (reg_names[one]) == is_popular (reg_names[other]);
}

/* Short forms of arithmetic work in place.  */
int
riscv_target::cost_of_registers (rtx_insn *insn) const
{
  const_rtx set = single_set (insn);
  if (!set || !REG_P (SET_DEST (set))
      || !INTEGRAL_MODE_P (GET_MODE (SET_DEST (set))))
    return 0;
  const_rtx value = SET_SRC (set);
  if (GET_CODE (value) == SIGN_EXTEND && !REG_P (XEXP (value, 0)))
    value = XEXP (value, 0);
  return !OBJECT_P (value) && !works_in_place (insn);
}

} // namespace

std::shared_ptr<const back_end>
make_back_end ()
{
  return std::make_shared<riscv_target> ();
}

} // namespace peepx::machine
