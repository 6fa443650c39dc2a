#include "support/gcc.h"

#include "outline/gimple/linkage.h"
#include "outline/gimple/table.h"

namespace peepx::outline
{
namespace
{

/* The bits and the sign of the narrowest integer that holds LEAST to MOST.  */
std::pair<unsigned, signop>
narrowest (HOST_WIDE_INT least, HOST_WIDE_INT most)
{
  for (unsigned bits = 8; bits < 64; bits *= 2)
    if (least >= 0 && most >> bits == 0)
      return { bits, UNSIGNED };
    else if (least == sext_hwi (least, bits) && most == sext_hwi (most, bits))
      return { bits, SIGNED };
  return { 64, SIGNED };
}

std::pair<unsigned, signop>
narrowest (const std::vector<argument> &column)
{
  const auto [least, most]
      = std::minmax_element (column.begin (), column.end (),
                             [] (const argument &a, const argument &b) {
                               return a.offset < b.offset;
                             });
  return narrowest (least->offset, most->offset);
}

tree
integer_type (std::pair<unsigned, signop> form)
{
  return build_nonstandard_integer_type (form.first, form.second == UNSIGNED);
}

tree
define_constant (const char *kind, tree contents)
{
  tree type = TREE_TYPE (contents);
  tree variable = build_decl (UNKNOWN_LOCATION, VAR_DECL,
                              get_identifier (private_name (kind).c_str ()),
                              build_qualified_type (type, TYPE_QUAL_CONST));
  SET_DECL_ASSEMBLER_NAME (variable, DECL_NAME (variable));
  TREE_STATIC (contents) = TREE_CONSTANT (contents) = 1;
  DECL_INITIAL (variable) = contents;
  TREE_STATIC (variable) = TREE_READONLY (variable) = 1;
  TREE_ADDRESSABLE (variable) = TREE_USED (variable) = 1;
  DECL_ARTIFICIAL (variable) = DECL_IGNORED_P (variable) = 1;
  /* Or else the target pads it for the sake of vector loads.  */
  DECL_USER_ALIGN (variable) = 1;
  return variable;
}

void
add_to_unit (tree variable)
{
  varpool_node::add (variable);
  varpool_node *node = varpool_node::get (variable);
  node->analyze ();
  /* It must vanish with its users, or it would keep what it names alive.  */
  resolve_unique_section (variable,
                          compute_reloc_for_constant (DECL_INITIAL (variable)),
                          flag_function_sections);
}

} // namespace

bool
fits_table (tree type, const std::vector<argument> &column)
{
  return std::all_of (column.begin (), column.end (), [&] (const argument &a) {
    if (a.kind == value_kind::global)
      return !VAR_P (a.base) || !DECL_THREAD_LOCAL_P (a.base);
    return a.kind == value_kind::absolute
           || (a.kind == value_kind::number && !INTEGRAL_TYPE_P (type));
  });
}

unsigned
field_bytes (tree type, const std::vector<argument> &column)
{
  if (POINTER_TYPE_P (type))
    return column.size () > 256 ? 2 : 1;
  return FLOAT_TYPE_P (type) ? int_size_in_bytes (type)
                             : narrowest (column).first / BITS_PER_UNIT;
}

table::table (const plan &chosen) : m_plan (chosen)
{
  list_addresses ();
  lay_out ();
  define_rows ();
}

void
table::list_addresses ()
{
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (const parameter &formal : m_plan.parameters)
    if (formal.in_table && POINTER_TYPE_P (formal.type))
      for (const argument &each : formal.arguments)
        if (const unsigned index = m_address_indices.size ();
            m_address_indices.try_emplace ({ each.number, each.offset }, index)
                .second)
          CONSTRUCTOR_APPEND_ELT (
              elements, size_int (index),
              fold_convert (ptr_type_node,
                            emitter ().materialize (ptr_type_node, each)));
  if (!elements)
    return;
  tree type = build_array_type_nelts (ptr_type_node, elements->length ());
  m_addresses
      = define_constant ("addresses", build_constructor (type, elements));
  add_to_unit (m_addresses);
}

/* Puts the widest fields first, so that only the end of a row needs padding. */
void
table::lay_out ()
{
  std::vector<field *> order;
  for (unsigned i = 0; i < m_plan.parameters.size (); i++)
    if (const parameter &formal = m_plan.parameters[i]; formal.in_table)
      {
        tree type = formal.type;
        if (POINTER_TYPE_P (type))
          type = integer_type (narrowest (0, m_address_indices.size () - 1));
        else if (!FLOAT_TYPE_P (type))
          type = integer_type (narrowest (formal.arguments));
        order.push_back (&(m_fields[i] = { type, 0 }));
      }
  std::stable_sort (order.begin (), order.end (), [] (field *a, field *b) {
    return int_size_in_bytes (a->type) > int_size_in_bytes (b->type);
  });
  for (field *each : order)
    {
      each->offset = m_row_bytes;
      m_row_bytes += int_size_in_bytes (each->type);
      if (STRICT_ALIGNMENT)
        m_alignment = std::max (m_alignment, TYPE_ALIGN_UNIT (each->type));
      else
        each->type = build_aligned_type (each->type, BITS_PER_UNIT);
    }
  m_row_bytes = ROUND_UP (m_row_bytes, m_alignment);
}

void
table::define_rows ()
{
  std::vector<unsigned char> bytes (m_row_bytes * m_plan.starts.size ());
  for (const auto &[index, place] : m_fields)
    {
      const parameter &formal = m_plan.parameters[index];
      unsigned char *at = bytes.data () + place.offset;
      for (const argument &each : formal.arguments)
        {
          const HOST_WIDE_INT number
              = POINTER_TYPE_P (formal.type)
                    ? m_address_indices.at ({ each.number, each.offset })
                    : each.offset;
          native_encode_expr (FLOAT_TYPE_P (formal.type)
                                  ? each.base
                                  : build_int_cst (place.type, number),
                              at, int_size_in_bytes (place.type));
          at += m_row_bytes;
        }
    }
  tree contents
      = build_string (bytes.size (), reinterpret_cast<char *> (bytes.data ()));
  TREE_TYPE (contents) = build_array_type_nelts (char_type_node, bytes.size ());
  m_rows = define_constant ("rows", contents);
  SET_DECL_ALIGN (m_rows, m_alignment * BITS_PER_UNIT);
  add_to_unit (m_rows);
}

argument
table::row (unsigned copy) const
{
  return { value_kind::global, 0, m_rows, HOST_WIDE_INT (copy) * m_row_bytes };
}

tree
table::load (const emitter &out, tree row, unsigned index) const
{
  const field &place = m_fields.at (index);
  tree type = m_plan.parameters[index].type;
  tree stored = out.fetch (memory_at (place.type, row, place.offset));
  if (!POINTER_TYPE_P (type))
    return out.convert (type, stored);
  return out.fetch (build4 (ARRAY_REF, ptr_type_node, m_addresses,
                            out.convert (sizetype, stored), NULL_TREE,
                            NULL_TREE));
}

} // namespace peepx::outline
