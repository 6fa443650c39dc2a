#include "loops/generate/commit/counters.h"

#include "loops/cfg-update.h"
#include "loops/generate/function/builder.h"
#include "loops/generate/library.h"
#include "loops/generate/memory/limits.h"
#include "support/remarks.h"

/* Its header is not one that a plugin can include.  */
bool can_compare_and_swap_p (machine_mode, bool);

namespace peepx::loops
{
namespace
{

/* Why the program cannot count; null if it can.  */
const char *
obstacle_to_counting ()
{
  if (!is_hosted ())
    return "the target has no files";
  if (!can_compare_and_swap_p (SImode, false)
      || !builtin_decl_explicit_p (BUILT_IN_ATOMIC_FETCH_ADD_4))
    return "the target has no atomic instructions";
  for (const char *name : { "fopen", "fread", "fileno", "mmap", "fclose" })
    if (const symtab_node *own
        = symtab_node::get_for_asmname (get_identifier (name));
        own && (VAR_P (own->decl) || !TREE_PUBLIC (own->decl)))
      return "the source uses a name of the C library for something else";
  return nullptr;
}

/* The relaxed atomic operation of SIZED_1's family, on BYTES at ADDRESS.  */
tree
relaxed (function_builder &out, built_in_function sized_1, unsigned bytes,
         tree address, tree value = NULL_TREE)
{
  tree function = builtin_decl_explicit (
      built_in_function (sized_1 + exact_log2 (bytes)));
  std::vector<tree> arguments = { address };
  if (value)
    arguments.push_back (out.convert (
        build_nonstandard_integer_type (bytes * BITS_PER_UNIT, 1), value));
  arguments.push_back (build_int_cst (integer_type_node, MEMMODEL_RELAXED));
  tree result = TREE_TYPE (TREE_TYPE (function));
  return out.call (function, VOID_TYPE_P (result) ? NULL_TREE : result,
                   arguments);
}

/* Where FILE is now mapped, or -1.  To read it first shows that it is whole,
   and that it is not that of a later build.  */
tree
map_file (function_builder &out, const count_file &file)
{
  auto text = [] (const std::string &letters) {
    return build_string_literal (letters.size () + 1, letters.c_str ());
  };
  auto integer
      = [] (int value) { return build_int_cst (integer_type_node, value); };
  tree bytes = build_int_cst (size_type_node, file.bytes ());
  tree one = build_one_cst (size_type_node), zero = index_constant (0);
  tree result = out.variable (index_type ());
  out.store (result, index_constant (-1));
  tree stream = call_library (out, "fopen", ptr_type_node,
                              { text (file.path), text ("r+") });
  out.branch (out.compare (NE_EXPR, stream, null_pointer_node), [&] {
    tree copy = out.stack_buffer (file.bytes (), count_file::word_bytes);
    tree got = call_library (out, "fread", size_type_node,
                             { copy, bytes, one, stream });
    tree stamp = out.assign (buffer_memory (copy, uint64_type_node));
    tree is_ours = out.compare (EQ_EXPR, stamp,
                                build_int_cstu (uint64_type_node, file.stamp));
    out.branch (out.both (out.compare (EQ_EXPR, got, one), is_ours), [&] {
      constexpr int read_and_write = 3, shared = 1;
      tree descriptor
          = call_library (out, "fileno", integer_type_node, { stream });
      /* The offset is 0 whether off_t takes one word or an aligned pair.  */
      out.store (
          result,
          call_library (out, "mmap", index_type (),
                        { null_pointer_node, bytes, integer (read_and_write),
                          integer (shared), descriptor, zero, zero, zero }));
    });
    call_library (out, "fclose", integer_type_node, { stream });
  });
  return out.assign (result);
}

/* A new variable of the unit, which starts as 0.  */
tree
static_variable (tree type)
{
  tree name = clone_function_name_numbered (cfun->decl, "map");
  tree decl = build_decl (BUILTINS_LOCATION, VAR_DECL, name, type);
  SET_DECL_ASSEMBLER_NAME (decl, name);
  TREE_STATIC (decl) = TREE_ADDRESSABLE (decl) = 1;
  DECL_ARTIFICIAL (decl) = DECL_IGNORED_P (decl) = 1;
  varpool_node::finalize_decl (decl);
  return decl;
}

/* A function that adds 1 to the word of FILE whose number it is given.  Threads
   that come first together each map the file, which does no harm.  */
tree
write_counter (const count_file &file, location_t where)
{
  tree mapping = build_fold_addr_expr (static_variable (index_type ()));
  const unsigned pointer_bytes = int_size_in_bytes (index_type ());
  function_builder out ("count", void_type_node, { index_type () }, where);
  tree start = out.variable (index_type ());
  out.store (start,
             out.convert (index_type (), relaxed (out, BUILT_IN_ATOMIC_LOAD_1,
                                                  pointer_bytes, mapping)));
  out.branch (
      out.compare (EQ_EXPR, out.assign (start), index_constant (0)),
      [&] {
        keeping_errno (out, [&] { out.store (start, map_file (out, file)); });
        relaxed (out, BUILT_IN_ATOMIC_STORE_1, pointer_bytes, mapping,
                 out.assign (start));
      },
      {}, profile_probability::very_unlikely ());
  tree first = out.assign (start);
  out.branch (out.compare (NE_EXPR, first, index_constant (-1)), [&] {
    /* Without wide atomics, only the low half of a word counts.  */
    const unsigned width = can_compare_and_swap_p (DImode, false) ? 8 : 4;
    tree offset
        = out.sum (out.scale (out.parameter (0), count_file::word_bytes),
                   BYTES_BIG_ENDIAN ? count_file::word_bytes - width : 0);
    relaxed (out, BUILT_IN_ATOMIC_FETCH_ADD_1, width,
             out.offset (out.convert (ptr_type_node, first), offset),
             integer_one_node);
  });
  return out.finish ();
}

} // namespace

tree
count_outcomes (new_code &nest)
{
  if (const char *obstacle = obstacle_to_counting ())
    {
      nest.details.why_not_counted = obstacle;
      return NULL_TREE;
    }
  /* Tests that read alike share a word.  Word 0 is the stamp.  */
  std::vector<check_outcome> outcomes;
  std::vector<std::pair<edge, size_t>> words;
  for (unsigned v = 0; v < nest.versions.size (); v++)
    for (const auto &[from, failed] : nest.versions[v].ends)
      {
        const check_outcome fresh{ v, failed };
        const size_t at = std::find (outcomes.begin (), outcomes.end (), fresh)
                          - outcomes.begin ();
        if (at == outcomes.size ())
          outcomes.push_back (fresh);
        words.emplace_back (EDGE_SUCC (from, 0), at + 1);
      }

  nest.details.counts = new_count_file (std::move (outcomes));
  tree counter = write_counter (*nest.details.counts, nest.location);
  gimple_builder out (nest.location);
  for (const auto &[way, word] : words)
    {
      out.set_block (split_edge (way));
      out.call (counter, NULL_TREE, { index_constant (word) });
    }
  update_virtual_operands ();
  return counter;
}

} // namespace peepx::loops
