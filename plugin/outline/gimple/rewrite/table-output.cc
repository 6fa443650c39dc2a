#include "outline/gimple/rewrite/table-output.h"

#include "outline/gimple/legality/statements.h"

namespace peepx::outline
{
namespace
{

const char *
kind_of (tree table)
{
  tree mark = lookup_attribute (table_attribute, DECL_ATTRIBUTES (table));
  return TREE_STRING_POINTER (TREE_VALUE (TREE_VALUE (mark)));
}

/* For walk_stmt_load_store_addr_ops: adds a table to the vector at FOUND.  */
bool
note_table (gimple *, tree reference, tree, void *found)
{
  auto &tables = *static_cast<std::vector<tree> *> (found);
  if (tree object = get_base_address (reference);
      object && is_table (object)
      && !std::count (tables.begin (), tables.end (), object))
    tables.push_back (object);
  return false;
}

/* ELEMENT, an address or the difference of two, for the assembler.  The width
   of its conversions is that of the directive.  */
rtx
expand_element (tree element)
{
  while (CONVERT_EXPR_P (element))
    element = TREE_OPERAND (element, 0);
  if (TREE_CODE (element) != MINUS_EXPR)
    return expand_expr (element, NULL_RTX, VOIDmode, EXPAND_INITIALIZER);
  /* An offset stays outside the difference.  GCC would turn (a + 1) - b into
     a - (b - 1), and on x86 print that without its parentheses.  */
  rtx symbol, offset;
  split_const (expand_element (TREE_OPERAND (element, 0)), &symbol, &offset);
  rtx distance = gen_rtx_MINUS (ptr_mode, symbol,
                                expand_element (TREE_OPERAND (element, 1)));
  return offset == const0_rtx ? distance
                              : gen_rtx_PLUS (ptr_mode, distance, offset);
}

/* Writes TABLE, whose ADDRESSES are expanded, and returns its size.  */
HOST_WIDE_INT
write_table (tree table, const std::vector<rtx> &addresses)
{
  const char *name = XSTR (XEXP (DECL_RTL (table), 0), 0);
  const HOST_WIDE_INT size = int_size_in_bytes (TREE_TYPE (table));
#if defined ASM_OUTPUT_TYPE_DIRECTIVE && defined ASM_OUTPUT_SIZE_DIRECTIVE
  /* Disassemblers then show it as data.  */
  ASM_OUTPUT_TYPE_DIRECTIVE (asm_out_file, name, "object");
  ASM_OUTPUT_SIZE_DIRECTIVE (asm_out_file, name, size);
#endif
  assemble_label (asm_out_file, name);
  if (addresses.empty ())
    assemble_string (TREE_STRING_POINTER (DECL_INITIAL (table)), size);
  for (rtx address : addresses)
    assemble_integer (address, size / addresses.size (), DECL_ALIGN (table), 1);
  return size;
}

} // namespace

tree
declare_table (const char *kind, tree type)
{
  /* -Wlarger-than is about the author's objects.  */
  const auto limit = std::exchange (warn_larger_than_size, HOST_WIDE_INT_MAX);
  tree table = build_decl (UNKNOWN_LOCATION, VAR_DECL,
                           create_tmp_var_name ("peepx_table"),
                           build_qualified_type (type, TYPE_QUAL_CONST));
  warn_larger_than_size = limit;
  SET_DECL_ASSEMBLER_NAME (table, DECL_NAME (table));
  TREE_STATIC (table) = TREE_READONLY (table) = 1;
  TREE_ADDRESSABLE (table) = TREE_USED (table) = 1;
  DECL_ARTIFICIAL (table) = DECL_IGNORED_P (table) = 1;
  /* Or else the target pads it for the sake of vector loads.  */
  DECL_USER_ALIGN (table) = 1;
  DECL_ATTRIBUTES (table) = tree_cons (
      get_identifier (table_attribute),
      build_tree_list (NULL_TREE, build_string (strlen (kind), kind)),
      build_tree_list (get_identifier ("no_icf"), NULL_TREE));
  return table;
}

void
define_table (tree table, tree contents)
{
  TREE_STATIC (contents) = TREE_CONSTANT (contents) = 1;
  DECL_INITIAL (table) = contents;
  varpool_node::add (table);
  varpool_node *node = varpool_node::get (table);
  /* GCC is to drop the variable, even under -fno-toplevel-reorder.  */
  node->no_reorder = false;
  node->analyze ();
}

/* The expander takes a variable's address from its RTL.  With a symbol of our
   own there, GCC chooses no section for the table, and reaches it through no
   section anchor.  */
void
table_writer::claim ()
{
  std::vector<tree> &tables = m_claimed;
  const auto search = [&] (gimple *stmt) {
    walk_stmt_load_store_addr_ops (stmt, &tables, note_table, nullptr,
                                   note_table);
  };
  basic_block block;
  FOR_EACH_BB_FN (block, cfun)
    {
      for (auto at = gsi_start_phis (block); !gsi_end_p (at); gsi_next (&at))
        search (at.phi ());
      for (auto at = gsi_start_nondebug_bb (block); !gsi_end_p (at);
           gsi_next_nondebug (&at))
        search (gsi_stmt (at));
    }
  for (tree table : tables)
    {
      /* At link time the contents are read on demand.  */
      varpool_node::get (table)->get_constructor ();
      const char *kind = kind_of (table);
      const std::string name
          = m_names.try_emplace (kind, kind).first->second.next ();
      rtx symbol = gen_rtx_SYMBOL_REF (Pmode, ggc_strdup (name.c_str ()));
      SYMBOL_REF_FLAGS (symbol) = SYMBOL_FLAG_LOCAL;
      rtx place = gen_const_mem (DECL_MODE (table), symbol);
      set_mem_attributes (place, table, 1);
      SET_DECL_RTL (table, place);
    }
}

void
table_writer::write ()
{
  std::vector<tree> tables = std::exchange (m_claimed, {});
  if (tables.empty ())
    return;
  /* The size of each is a multiple of its alignment, so none needs padding. */
  std::stable_sort (tables.begin (), tables.end (), [] (tree a, tree b) {
    return DECL_ALIGN (a) > DECL_ALIGN (b);
  });
  /* Expanding the address of a string writes the string, in its section.  */
  std::unordered_map<tree, std::vector<rtx>> addresses;
  for (tree table : tables)
    if (tree contents = DECL_INITIAL (table);
        TREE_CODE (contents) == CONSTRUCTOR)
      for (const constructor_elt &each : CONSTRUCTOR_ELTS (contents))
        addresses[table].push_back (expand_element (each.value));

  switch_to_section (function_section (current_function_decl),
                     current_function_decl);
  assemble_align (DECL_ALIGN (tables[0]));
  HOST_WIDE_INT size = 0;
  for (tree table : tables)
    size += write_table (table, addresses[table]);
  /* RISC-V's assembler takes it for granted that code is aligned.  */
  const HOST_WIDE_INT unit = FUNCTION_BOUNDARY / BITS_PER_UNIT;
  if (size % unit)
    assemble_zeros (unit - size % unit);
  /* A variable that has no RTL and no users is not written again.  */
  for (tree table : tables)
    SET_DECL_RTL (table, NULL_RTX);
}

} // namespace peepx::outline
