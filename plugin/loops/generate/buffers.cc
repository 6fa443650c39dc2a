#include "loops/generate/buffers.h"

#include "support/options.h"

/* Only the front ends of the C family define it.  */
extern int flag_hosted __attribute__ ((weak));
/* Its header is not one that a plugin can include.  */
bool can_compare_and_swap_p (machine_mode, bool);

namespace peepx::loops
{
namespace
{

const tuning stack_bytes{
  "loops-stack-bytes", 0, 0, 1 << 20,
  "if not 0, stack for a nest's packed operands and expanded scalars"
};

constexpr char freestanding_attribute[] = "peepx freestanding";
constexpr unsigned pooled_buffer_bytes = 40 * 1024;
/* Each slot's flag has a cache line to itself.  */
constexpr unsigned flag_bytes = 64;

bool
unit_is_freestanding ()
{
  return &flag_hosted && !flag_hosted;
}

/* Kernels are built without floating point, and their .bss is real memory.
   AArch64's tiny code model reaches only 1 MiB.  */
bool
has_room_for_pool ()
{
#ifdef TARGET_OUTLINE_ATOMICS
  if (aarch64_cmodel == AARCH64_CMODEL_TINY
      || aarch64_cmodel == AARCH64_CMODEL_TINY_PIC)
    return false;
#endif
  return is_hosted () && have_insn_for (PLUS, SFmode);
}

/* A power of two: how many threads can pack at once.  */
unsigned
slot_count ()
{
  return POINTER_SIZE > 32 ? 64 : 16;
}

/* The flags, and then the slots.  It is hidden and in a COMDAT group, so each
   executable or shared library has one, and reaches it without the loader.  */
tree
pool ()
{
  /* Objects that disagree on the layout must not share it.  */
  tree name = get_identifier (("__peepx_pool_" + std::to_string (slot_count ())
                               + "x" + std::to_string (slot_bytes))
                                  .c_str ());
  if (varpool_node *known = varpool_node::get_for_asmname (name))
    return known->decl;
  const auto warning_size
      = std::exchange (warn_larger_than_size, HOST_WIDE_INT_MAX);
  tree decl = build_decl (
      BUILTINS_LOCATION, VAR_DECL, name,
      build_array_type_nelts (char_type_node,
                              slot_count () * (flag_bytes + slot_bytes)));
  warn_larger_than_size = warning_size;
  SET_DECL_ASSEMBLER_NAME (decl, name);
  TREE_STATIC (decl) = TREE_PUBLIC (decl) = TREE_ADDRESSABLE (decl) = 1;
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = DECL_COMDAT (decl) = 1;
  SET_DECL_ALIGN (decl, buffer_alignment * BITS_PER_UNIT);
  DECL_USER_ALIGN (decl) = 1;
  DECL_VISIBILITY (decl) = VISIBILITY_HIDDEN;
  DECL_VISIBILITY_SPECIFIED (decl) = 1;
  make_decl_one_only (decl, name);
#ifdef TARGET_THUMB1
  /* Arm reaches even a hidden symbol through the GOT if it is weak.  The group
     alone is enough to drop the other copies.  */
  DECL_WEAK (decl) = 0;
#endif
  varpool_node::finalize_decl (decl);
  return decl;
}

/* The address of element NUMBER, of BYTES each, from START bytes into the pool.
 */
tree
in_pool (function_builder &out, unsigned start, tree number, unsigned bytes)
{
  tree offset = out.compute (MULT_EXPR, sizetype,
                             out.convert (sizetype, number), size_int (bytes));
  return out.offset (
      build_fold_addr_expr (pool ()),
      out.compute (PLUS_EXPR, sizetype, offset, size_int (start)));
}

/* A hash of where the thread's stack lies.  A thread that starts its search
   there mostly finds the slot that it had before, still in its cache.  */
tree
favorite_slot (function_builder &out)
{
  tree type = unsigned_type_node;
  auto with = [&] (tree_code code, tree value, unsigned constant) {
    return out.compute (code, TREE_TYPE (value), value,
                        build_int_cstu (TREE_TYPE (value), constant));
  };
  tree here = out.convert (sizetype, out.stack_buffer (1, 1));
  constexpr unsigned golden_ratio = 0x9e3779b1;
  tree mixed
      = with (MULT_EXPR, out.convert (type, with (RSHIFT_EXPR, here, 16)),
              golden_ratio);
  return out.convert (index_type (), with (RSHIFT_EXPR, mixed,
                                           32 - exact_log2 (slot_count ())));
}

/* The number of the slot that was taken, or -1.  */
tree
take_slot (function_builder &out)
{
  tree first = favorite_slot (out),
       last_try = index_constant (slot_count () - 1);
  tree tries = out.variable (index_type ()),
       taken = out.variable (index_type ());
  out.write (tries, index_constant (0));
  out.repeat (loop_kind::brief, last_try, [&] {
    auto sum = [&] (tree a, tree b) {
      return out.compute (PLUS_EXPR, index_type (), a, b);
    };
    tree number = out.compute (BIT_AND_EXPR, index_type (),
                               sum (first, out.read (tries)), last_try);
    tree was = out.atomic (BUILT_IN_ATOMIC_EXCHANGE_4,
                           in_pool (out, 0, number, flag_bytes),
                           integer_one_node, MEMMODEL_ACQUIRE);
    tree is_free = out.compute (EQ_EXPR, boolean_type_node, was,
                                build_zero_cst (TREE_TYPE (was)));
    auto choose = [&] (tree variable, tree then, tree otherwise) {
      out.write (variable, out.compute (COND_EXPR, index_type (), is_free, then,
                                        otherwise));
    };
    choose (taken, number, index_constant (-1));
    choose (tries, index_constant (slot_count ()),
            sum (out.read (tries), index_constant (1)));
    return out.read (tries);
  });
  return out.read (taken);
}

} // namespace

bool
is_hosted ()
{
#ifdef TARGET_PREFER_AVX128
  if (ix86_cmodel == CM_KERNEL)
    return false;
#endif
#ifdef OPTION_GLIBC
  return !unit_is_freestanding ()
         && !lookup_attribute (freestanding_attribute,
                               DECL_ATTRIBUTES (current_function_decl));
#else
  return false;
#endif
}

bool
buffers_are_pooled ()
{
  return stack_bytes.get () == 0 && has_room_for_pool ()
         && can_compare_and_swap_p (SImode, false)
         && builtin_decl_explicit_p (BUILT_IN_ATOMIC_EXCHANGE_4);
}

unsigned
buffer_bytes ()
{
  if (buffers_are_pooled ())
    return pooled_buffer_bytes;
  /* Stays well under the limits that the user has asked to be warned of.  */
  constexpr HOST_WIDE_INT spills = 2048;
  const HOST_WIDE_INT limit
      = std::min<HOST_WIDE_INT> (warn_frame_larger_than_size, warn_stack_usage);
  return std::clamp<HOST_WIDE_INT> (limit - spills, 0, stack_bytes.get ());
}

HOST_WIDE_INT
stack_allowance ()
{
  /* Whoever grants buffers grants the spills and tiles that go with them.  */
  if (stack_bytes.get () > 0)
    return stack_bytes.get () + std::min (stack_bytes.get (), 4096L)
           + (is_hosted () ? 2048 : 256);
  return is_hosted () ? 2048 : 256;
}

tree
with_slot (function_builder &out, tree held,
           const std::function<void (tree)> &body)
{
  auto test = [&] (tree_code code, tree a, tree b) {
    return out.compute (code, boolean_type_node, a, b);
  };
  tree slot = out.variable (ptr_type_node), flag = out.variable (ptr_type_node);
  out.write (slot, held ? held : null_pointer_node);
  out.write (flag, null_pointer_node);
  out.branch (
      test (EQ_EXPR, held ? held : null_pointer_node, null_pointer_node), [&] {
        tree number = take_slot (out);
        out.branch (test (GE_EXPR, number, index_constant (0)), [&] {
          out.write (flag, in_pool (out, 0, number, flag_bytes));
          out.write (slot, in_pool (out, slot_count () * flag_bytes, number,
                                    slot_bytes));
        });
      });
  tree address = out.read (slot);
  tree has_slot = test (NE_EXPR, address, null_pointer_node);
  out.branch (
      has_slot, [&] { body (address); }, {},
      profile_probability::very_likely ());
  tree own = out.read (flag);
  out.branch (test (NE_EXPR, own, null_pointer_node), [&] {
    out.atomic (BUILT_IN_ATOMIC_STORE_4, own, integer_zero_node,
                MEMMODEL_RELEASE);
  });
  return has_slot;
}

void
mark_freestanding_functions ()
{
  if (!flag_generate_lto || !unit_is_freestanding ())
    return;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    DECL_ATTRIBUTES (node->decl)
        = tree_cons (get_identifier (freestanding_attribute), NULL_TREE,
                     DECL_ATTRIBUTES (node->decl));
}

} // namespace peepx::loops
