#include "support/gcc.h"

#include "outline/gimple/legality/statements.h"
#include "outline/gimple/list/operands.h"

namespace peepx::outline
{
namespace
{

/* A standard type that can stand for TYPE in any unit, or null.  */
tree
standard_type (tree type)
{
  tree standard = NULL_TREE;
  if (VOID_TYPE_P (type))
    return void_type_node;
  if (POINTER_TYPE_P (type))
    standard = ptr_type_node;
  else if (TREE_CODE (type) == BOOLEAN_TYPE)
    standard = boolean_type_node;
  else if (INTEGRAL_TYPE_P (type))
    standard = build_nonstandard_integer_type (TYPE_PRECISION (type),
                                               TYPE_UNSIGNED (type));
  else if (SCALAR_FLOAT_TYPE_P (type))
    for (tree real :
         { long_double_type_node, double_type_node, float_type_node })
      if (TYPE_MODE (real) == TYPE_MODE (type))
        standard = real;
  return standard && TYPE_MODE (standard) == TYPE_MODE (type)
                 && useless_type_conversion_p (standard, type)
             ? standard
             : NULL_TREE;
}

/* The C front end drops DECL_HARD_REGISTER from a global that is declared
   twice.  */
bool
is_in_named_register (tree variable)
{
  return DECL_HARD_REGISTER (variable)
         || (DECL_REGISTER (variable) && is_global_var (variable));
}

/* Whether the address of OBJECT may be handed to another function.  */
std::optional<value_kind>
object_kind (tree object)
{
  if (TREE_CODE (object) == STRING_CST)
    return value_kind::global;
  if (TREE_CODE (object) == FUNCTION_DECL ? DECL_STATIC_CHAIN (object)
      : VAR_P (object)                    ? is_in_named_register (object)
                                          : TREE_CODE (object) != PARM_DECL)
    return {};
  /* Each function that names a table gets its own copy of it.  */
  if (is_table (object))
    return {};
  if (TREE_CODE (object) == FUNCTION_DECL || is_global_var (object))
    {
      /* Only its own group may name a symbol that is local to a COMDAT
         group.  */
      symtab_node *symbol = symtab_node::get (object);
      if ((symbol && symbol->comdat_local_p ()) || DECL_DLLIMPORT_P (object))
        return {};
      return value_kind::global;
    }
  /* Taking the address of anything else would force it out of registers.  */
  if (TREE_ADDRESSABLE (object)
      || (VAR_P (object) && DECL_MODE (object) == BLKmode))
    return value_kind::local;
  return {};
}

/* BASE + the sum of INDICES times their steps.  */
struct location
{
  value base = { NULL_TREE, 0, ptr_type_node, value_kind::name, role::address };
  std::vector<std::pair<tree, HOST_WIDE_INT>> indices;

  bool add_reference (tree reference);
  bool add_pointer (tree pointer);
  bool add_scaled (tree amount, tree step);
};

/* Adds AMOUNT * STEP.  A constant goes into the offset, which wraps as an
   address does.  */
bool
location::add_scaled (tree amount, tree step)
{
  if (!cst_and_fits_in_hwi (step))
    return false;
  if (TREE_CODE (amount) == SSA_NAME)
    indices.emplace_back (amount, int_cst_value (step));
  else if (TREE_CODE (amount) == INTEGER_CST)
    {
      const offset_int sum
          = base.offset + wi::to_offset (amount) * int_cst_value (step);
      base.offset = wi::sext (sum, TYPE_PRECISION (sizetype)).to_shwi ();
    }
  else
    return false;
  return true;
}

bool
location::add_pointer (tree pointer)
{
  if (TREE_CODE (pointer) == ADDR_EXPR)
    return add_reference (TREE_OPERAND (pointer, 0));
  if (TREE_CODE (pointer) == SSA_NAME)
    {
      base.base = pointer;
      return true;
    }
  base.base = null_pointer_node;
  base.kind = value_kind::absolute;
  return add_scaled (pointer, size_one_node);
}

/* Flattens REFERENCE, so that `p->items[i].key' becomes p + 12 + i * 16.  Gives
   up on a variable offset or step, and on other address spaces.  */
bool
location::add_reference (tree reference)
{
  if (!ADDR_SPACE_GENERIC_P (TYPE_ADDR_SPACE (TREE_TYPE (reference))))
    return false;
  switch (TREE_CODE (reference))
    {
    case COMPONENT_REF:
      {
        tree field = TREE_OPERAND (reference, 1);
        return !DECL_BIT_FIELD (field) && !TREE_OPERAND (reference, 2)
               && TREE_CODE (DECL_FIELD_OFFSET (field)) == INTEGER_CST
               && add_scaled (byte_position (field), size_one_node)
               && add_reference (TREE_OPERAND (reference, 0));
      }
    case ARRAY_REF:
      {
        tree step = array_ref_element_size (reference);
        tree first = array_ref_low_bound (reference);
        return TREE_CODE (first) == INTEGER_CST
               && add_scaled (TREE_OPERAND (reference, 1), step)
               && add_scaled (first, ssize_int (-int_cst_value (step)))
               && add_reference (TREE_OPERAND (reference, 0));
      }
    case IMAGPART_EXPR:
      add_scaled (TYPE_SIZE_UNIT (TREE_TYPE (reference)), size_one_node);
      [[fallthrough]];
    case REALPART_EXPR:
    case VIEW_CONVERT_EXPR:
      return add_reference (TREE_OPERAND (reference, 0));
    case TARGET_MEM_REF:
      if (tree index = TMR_INDEX (reference))
        if (!add_scaled (index, TMR_STEP (reference) ? TMR_STEP (reference)
                                                     : size_one_node))
          return false;
      if (tree index = TMR_INDEX2 (reference))
        if (!add_scaled (index, size_one_node))
          return false;
      [[fallthrough]];
    case MEM_REF:
      return add_scaled (TREE_OPERAND (reference, 1), size_one_node)
             && add_pointer (TREE_OPERAND (reference, 0));
    default:
      {
        const std::optional<value_kind> kind = object_kind (reference);
        base.base = reference;
        base.kind = kind.value_or (value_kind::name);
        return kind.has_value ();
      }
    }
}

/* Whether REFERENCE covers all of its type.  A base class or a member may lend
   its tail padding to a neighbour, and a string may be shorter than its
   array.  */
bool
fills_its_type (tree reference)
{
  tree size = TYPE_SIZE (TREE_TYPE (reference));
  if (!size || !tree_fits_uhwi_p (size) || integer_zerop (size))
    return false;
  tree decl = TREE_CODE (reference) == COMPONENT_REF
                  ? TREE_OPERAND (reference, 1)
                  : reference;
  return DECL_P (decl) ? tree_int_cst_equal (DECL_SIZE (decl), size)
                       : TREE_CODE (decl) != STRING_CST;
}

/* Passing an uninitialized variable would turn a guarded use into a sure
   one.  */
bool
is_defined (tree operand)
{
  return TREE_CODE (operand) != SSA_NAME
         || !ssa_undefined_value_p (operand, false);
}

} // namespace

unsigned
alignment_for_inline_moves ()
{
  return current_target_costs ().moves_blocks_unaligned ? BITS_PER_UNIT
                                                        : BITS_PER_WORD;
}

tree
neutral_type (tree type)
{
  tree standard = standard_type (type);
  return standard ? standard : TYPE_MAIN_VARIANT (type);
}

/* For what has no neutral form, such as a vector type or a bit-field: NODE
   matches only itself.  A body with such a shape cannot be shared between
   units.  */
void
operand_reader::add_identity (const_tree node)
{
  add_shape (reinterpret_cast<intptr_t> (node));
  m_result.is_portable = false;
}

void
operand_reader::add_type (tree type)
{
  tree standard = standard_type (type);
  if (!standard)
    return add_identity (TYPE_MAIN_VARIANT (type));
  add_shape (TREE_CODE (standard));
  add_shape (TYPE_PRECISION (standard) * 2 + TYPE_UNSIGNED (standard));
}

bool
operand_reader::add_operand (tree operand, role use)
{
  if (TREE_CODE (operand) == SSA_NAME || is_gimple_min_invariant (operand))
    {
      add_shape (term::plain);
      m_result.terms.push_back (
          { term::plain, neutral_type (TREE_TYPE (operand)) });
      return add_value (operand, use);
    }
  if (handled_component_p (operand)
      && TREE_CODE (TREE_OPERAND (operand, 0)) == SSA_NAME)
    return add_part (operand);
  return add_memory (operand);
}

/* A name or an invariant.  An address is split into its object and an offset,
   so that &a[1] and &a[2] have one base.  */
bool
operand_reader::add_value (tree operand, role use)
{
  tree type = neutral_type (TREE_TYPE (operand));
  add_type (type);
  if (TREE_CODE (operand) == ADDR_EXPR)
    {
      location where;
      if (type != ptr_type_node || !where.add_pointer (operand))
        return false;
      where.base.use = use;
      m_result.values.push_back (where.base);
    }
  else if (TREE_CODE (operand) == SSA_NAME)
    /* A name is a value like any other where only constants are fixed.  */
    m_result.values.push_back ({ operand, 0, type, value_kind::name,
                                 use == role::fixed ? role::operand : use });
  else if (CONSTANT_CLASS_P (operand) && !POLY_INT_CST_P (operand)
           && is_gimple_reg_type (type))
    m_result.values.push_back ({ fold_convert (type, operand), 0, type,
                                 value_kind::number,
                                 standard_type (type) ? use : role::fixed });
  else
    return false;
  return is_defined (operand);
}

/* A part of a value in a register: a lane, half of a complex number, or the
   same bits as another type.  */
bool
operand_reader::add_part (tree reference)
{
  const tree_code code = TREE_CODE (reference);
  if (code == BIT_FIELD_REF)
    for (int i : { 1, 2 })
      {
        if (!tree_fits_shwi_p (TREE_OPERAND (reference, i)))
          return false;
        add_shape (tree_to_shwi (TREE_OPERAND (reference, i)));
      }
  else if (code != REALPART_EXPR && code != IMAGPART_EXPR
           && code != VIEW_CONVERT_EXPR)
    return false;
  add_shape (term::part);
  add_shape (code);
  add_type (TREE_TYPE (reference));
  m_result.terms.push_back (
      { term::part, neutral_type (TREE_TYPE (reference)), reference });
  return is_gimple_reg_type (TREE_TYPE (reference))
         && add_value (TREE_OPERAND (reference, 0), role::operand);
}

/* A load or a store.  A bit-field is described as its containing object
   together with the very field.  */
bool
operand_reader::add_memory (tree reference)
{
  term access = { term::memory, neutral_type (TREE_TYPE (reference)) };
  access.is_volatile = TREE_THIS_VOLATILE (reference);
  if (reverse_storage_order_for_component_p (reference))
    return false;
  if (TREE_CODE (reference) == COMPONENT_REF
      && DECL_BIT_FIELD_TYPE (TREE_OPERAND (reference, 1)))
    {
      /* The field's declaration says which neighbours a store may touch.  */
      if (TREE_OPERAND (reference, 2))
        return false;
      add_identity (TREE_OPERAND (reference, 1));
      m_result.items.add (item::bit_field);
      access.model = reference;
      reference = TREE_OPERAND (reference, 0);
      access.type = TYPE_MAIN_VARIANT (TREE_TYPE (reference));
    }
  else if (!fills_its_type (reference))
    return false;
  add_type (access.type);
  return add_access (reference, access);
}

/* The aggregate becomes an array of bytes, as aligned as it is known to be, up
   to what matters to the target.  */
bool
operand_reader::add_bytes (tree reference)
{
  if (!fills_its_type (reference) || TREE_THIS_VOLATILE (reference))
    return false;
  const HOST_WIDE_INT size = int_size_in_bytes (TREE_TYPE (reference));
  tree bytes = build_array_type_nelts (unsigned_char_type_node, size);
  add_shape (size);
  const unsigned alignment = std::max (TYPE_ALIGN (TREE_TYPE (reference)),
                                       alignment_for_inline_moves ());
  return add_access (reference,
                     { term::memory, build_aligned_type (bytes, alignment) });
}

bool
operand_reader::add_return_slot (tree reference)
{
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (reference));
  add_shape (int_size_in_bytes (type));
  add_shape (TREE_ADDRESSABLE (type));
  return fills_its_type (reference) && !TREE_THIS_VOLATILE (reference)
         && add_access (reference, { term::memory, type });
}

/* Alignment is part of the shape: on many targets a packed field takes other
   instructions.  */
bool
operand_reader::add_access (tree reference, term access)
{
  if (reverse_storage_order_for_component_p (reference))
    return false;
  const unsigned alignment
      = std::min (get_object_alignment (reference), TYPE_ALIGN (access.type));
  if (alignment < TYPE_ALIGN (access.type))
    access.type = build_aligned_type (access.type, alignment);
  add_shape (alignment);
  add_shape (access.is_volatile);
  return add_location (reference, access);
}

bool
operand_reader::add_address_of (tree reference)
{
  return add_location (reference, { term::pointer, ptr_type_node });
}

void
operand_reader::add_pointer (tree pointer, HOST_WIDE_INT offset)
{
  add_shape (term::pointer);
  add_shape (0);
  m_result.terms.push_back ({ term::pointer, ptr_type_node });
  m_result.values.push_back (
      { pointer, offset, ptr_type_node, value_kind::name, role::address });
}

bool
operand_reader::add_location (tree reference, term where)
{
  location parts;
  if (!parts.add_reference (reference) || !is_defined (parts.base.base))
    return false;
  if (parts.base.kind == value_kind::name
      && neutral_type (TREE_TYPE (parts.base.base)) != ptr_type_node)
    return false;
  add_shape (where.form);
  add_shape (parts.indices.size ());
  m_result.values.push_back (parts.base);
  for (auto [index, step] : parts.indices)
    {
      add_shape (step);
      where.steps.push_back (step);
      m_result.items.add (item::at_index);
      if (!add_value (index, role::operand))
        return false;
    }
  m_result.terms.push_back (std::move (where));
  return true;
}

} // namespace peepx::outline
