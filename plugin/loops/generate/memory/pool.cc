#include "loops/generate/memory/pool.h"

#include "loops/generate/function/intrinsics.h"

namespace peepx::loops
{
namespace
{

/* Each slot's flag has a cache line to itself.  */
constexpr unsigned flag_bytes = 64;

/* A power of two: how many threads can pack at once.  */
unsigned
slot_count ()
{
  return POINTER_SIZE > 32 ? 32 : 16;
}

/* The flags, and then the slots.  It is hidden and in a COMDAT group, so each
   executable or shared library has one, and reaches it without the loader.  */
tree
pool ()
{
  /* Objects that disagree on the layout must not share it.  */
  tree name = get_identifier (("__peepx_pool_" + std::to_string (slot_count ())
                               + "x" + std::to_string (slot_bytes ()))
                                  .c_str ());
  if (varpool_node *known = varpool_node::get_for_asmname (name))
    return known->decl;
  /* To declare it would draw -Wlarger-than.  */
  const auto warning_size
      = std::exchange (warn_larger_than_size, HOST_WIDE_INT_MAX);
  tree decl = build_decl (
      BUILTINS_LOCATION, VAR_DECL, name,
      build_array_type_nelts (char_type_node,
                              slot_count () * (flag_bytes + slot_bytes ())));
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

/* The address of element NUMBER of a table that starts START bytes into the
   pool, and whose elements have BYTES each.  */
tree
in_pool (function_builder &out, unsigned start, tree number, unsigned bytes)
{
  tree offset = out.fold (MULT_EXPR, sizetype, out.convert (sizetype, number),
                          size_int (bytes));
  return out.offset (build_fold_addr_expr (pool ()),
                     out.fold (PLUS_EXPR, sizetype, offset, size_int (start)));
}

/* A hash of where the thread's stack lies.  A thread that starts its search
   there mostly finds the slot that it had before, still in its cache.  */
tree
preferred_slot (function_builder &out)
{
  tree type = unsigned_type_node;
  auto with = [&] (tree_code code, tree value, unsigned constant) {
    return out.fold (code, TREE_TYPE (value), value,
                     build_int_cstu (TREE_TYPE (value), constant));
  };
  tree stack = out.convert (sizetype, out.stack_buffer (1, 1));
  /* Fibonacci hashing.  The low bits change with the depth of calls.  */
  constexpr unsigned golden_ratio = 0x9e3779b1;
  tree mixed
      = with (MULT_EXPR, out.convert (type, with (RSHIFT_EXPR, stack, 16)),
              golden_ratio);
  return out.convert (index_type (), with (RSHIFT_EXPR, mixed,
                                           32 - exact_log2 (slot_count ())));
}

/* Tries each slot once.  Returns the number of the one that was taken, or -1.
   The exchange acquires what the store in with_slot releases, so a slot's
   former owner has finished with it.  */
tree
take_slot (function_builder &out)
{
  tree first = preferred_slot (out),
       last_try = index_constant (slot_count () - 1);
  tree tries = out.variable (index_type ()),
       taken = out.variable (index_type ());
  out.store (tries, index_constant (0));
  out.repeat (loop_kind::brief, last_try, [&] {
    tree number = out.arithmetic (
        BIT_AND_EXPR, out.sum (first, out.assign (tries)), last_try);
    tree was = atomic (out, BUILT_IN_ATOMIC_EXCHANGE_4,
                       in_pool (out, 0, number, flag_bytes), integer_one_node,
                       MEMMODEL_ACQUIRE);
    tree is_free = out.compare (EQ_EXPR, was, build_zero_cst (TREE_TYPE (was)));
    out.store (taken, out.select (is_free, number, index_constant (-1)));
    out.store (tries, out.select (is_free, index_constant (slot_count ()),
                                  out.sum (out.assign (tries), 1)));
    return out.assign (tries);
  });
  return out.assign (taken);
}

} // namespace

/* About the L2 cache of one core.  */
unsigned
slot_bytes ()
{
  return (POINTER_SIZE > 32 ? 512 : 128) * 1024;
}

tree
with_slot (function_builder &out, tree held,
           const std::function<void (tree)> &body)
{
  /* FLAG stays null unless a slot is taken here, and so must be given back.  */
  tree slot = out.variable (ptr_type_node), flag = out.variable (ptr_type_node);
  out.store (slot, held ? held : null_pointer_node);
  out.store (flag, null_pointer_node);
  out.branch (
      out.compare (EQ_EXPR, held ? held : null_pointer_node, null_pointer_node),
      [&] {
        tree number = take_slot (out);
        out.branch (out.compare (GE_EXPR, number, index_constant (0)), [&] {
          out.store (flag, in_pool (out, 0, number, flag_bytes));
          out.store (slot, in_pool (out, slot_count () * flag_bytes, number,
                                    slot_bytes ()));
        });
      });
  tree address = out.assign (slot);
  tree has_slot = out.compare (NE_EXPR, address, null_pointer_node);
  out.branch (
      has_slot, [&] { body (address); }, {},
      profile_probability::very_likely ());
  tree own = out.assign (flag);
  out.branch (out.compare (NE_EXPR, own, null_pointer_node), [&] {
    atomic (out, BUILT_IN_ATOMIC_STORE_4, own, integer_zero_node,
            MEMMODEL_RELEASE);
  });
  return has_slot;
}

} // namespace peepx::loops
