#include "loops/generate/threads/float-state.h"

#include "loops/generate/function/intrinsics.h"

namespace peepx::loops
{
namespace
{

/* READ and WRITE are instructions, whose one operand has TYPE.  */
struct float_register
{
  const char *read, *write;
  bool is_in_memory;
  tree type;
  /* The bits that are exception flags.  At most one register has any.  */
  unsigned flags;
};

/* Those of the current function's target: x86, AArch64, Arm or RISC-V, each
   known by a macro that only it defines.  */
std::vector<float_register>
float_registers ()
{
  std::vector<float_register> all;
  [[maybe_unused]] tree word = unsigned_type_node;
/* The x87's status word cannot be written alone, so its flags stay behind.  */
#if defined TARGET_80387
  if (TARGET_SSE)
    all.push_back ({ "stmxcsr %0", "ldmxcsr %0", true, word, 0x3f });
  if (TARGET_80387)
    all.push_back (
        { "fnstcw %0", "fldcw %0", true, short_unsigned_type_node, 0 });
#elif defined TARGET_OUTLINE_ATOMICS
  if (TARGET_FLOAT)
    all = { { "mrs %x0, fpcr", "msr fpcr, %x0", false, uint64_type_node, 0 },
            { "mrs %x0, fpsr", "msr fpsr, %x0", false, uint64_type_node,
              0x9f } };
#elif defined TARGET_THUMB1
  if (TARGET_HARD_FLOAT && !TARGET_THUMB1)
    all.push_back ({ "vmrs %0, fpscr", "vmsr fpscr, %0", false, word, 0x9f });
#elif defined TARGET_RVE
  if (TARGET_HARD_FLOAT)
    all.push_back ({ "frcsr %0", "fscsr %0", false, word, 0x1f });
#endif
  return all;
}

/* Where an instruction finds or leaves the value of WHICH.  */
tree
operand_for (function_builder &out, const float_register &which)
{
  tree variable = out.variable (which.type);
  TREE_ADDRESSABLE (variable) = which.is_in_memory;
  return variable;
}

tree
get (function_builder &out, const float_register &which)
{
  tree operand = operand_for (out, which);
  volatile_asm (out, which.read, which.is_in_memory ? "m" : "r", operand,
                NULL_TREE);
  return out.assign (operand);
}

void
set (function_builder &out, const float_register &which, tree value)
{
  tree operand = operand_for (out, which);
  out.store (operand, value);
  volatile_asm (out, which.write, which.is_in_memory ? "m" : "r", NULL_TREE,
                operand);
}

} // namespace

float_state
read_float_state (function_builder &out)
{
  float_state state;
  for (const float_register &each : float_registers ())
    state.push_back (get (out, each));
  return state;
}

void
write_float_state (function_builder &out, const float_state &state)
{
  const std::vector<float_register> all = float_registers ();
  for (std::size_t at = 0; at < all.size (); at++)
    set (out, all[at], state[at]);
}

tree
raised_exceptions (function_builder &out)
{
  for (const float_register &each : float_registers ())
    if (each.flags)
      return out.fold (BIT_AND_EXPR, unsigned_type_node,
                       out.convert (unsigned_type_node, get (out, each)),
                       build_int_cst (unsigned_type_node, each.flags));
  return NULL_TREE;
}

void
add_exceptions (function_builder &out, tree flags)
{
  for (const float_register &each : float_registers ())
    if (each.flags)
      {
        tree more = out.convert (each.type, flags);
        set (out, each,
             out.fold (BIT_IOR_EXPR, each.type, get (out, each), more));
      }
}

} // namespace peepx::loops
