#include "support/gcc.h"

#include "outline/gimple/linkage.h"
#include "outline/gimple/table.h"
#include "support/options.h"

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

/* A packed field lies within four bytes, wherever it begins.  */
constexpr unsigned max_packed_bits = 25;

/* What the code for a packed field takes beyond a plain load.  */
constexpr unsigned bytes_to_unpack = 24;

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
  pack ();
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
        order.push_back (&(m_fields[i] = { type }));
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

/* What the rows hold for parameter INDEX, unless it is a real.  */
std::vector<HOST_WIDE_INT>
table::numbers_of (unsigned index) const
{
  const parameter &formal = m_plan.parameters[index];
  std::vector<HOST_WIDE_INT> numbers;
  for (const argument &each : formal.arguments)
    numbers.push_back (POINTER_TYPE_P (formal.type)
                           ? m_address_indices.at ({ each.number, each.offset })
                           : each.offset);
  return numbers;
}

std::optional<table::packing>
table::packing_of (const std::vector<HOST_WIDE_INT> &numbers)
{
  const HOST_WIDE_INT least
      = *std::min_element (numbers.begin (), numbers.end ());
  unsigned HOST_WIDE_INT used = 0;
  for (unsigned HOST_WIDE_INT number : numbers)
    used |= number - least;
  const unsigned scale = used ? ctz_hwi (used) : 0;
  const unsigned width = floor_log2 (used >> scale | 1) + 1;
  if (width > max_packed_bits)
    return {};
  return packing{ least, scale, width };
}

/* Lays the fields out anew, bit by bit, if there are enough rows to pay for the
   code that reads them.  */
void
table::pack ()
{
  std::map<unsigned, field> packed = m_fields;
  unsigned bits = 0;
  for (auto &[index, place] : packed)
    {
      if (!FLOAT_TYPE_P (place.type))
        place.bits = packing_of (numbers_of (index));
      if (place.bits)
        continue;
      place.type = build_aligned_type (place.type, BITS_PER_UNIT);
      place.offset = bits / 8;
      bits += 8 * int_size_in_bytes (place.type);
    }
  for (auto &[index, place] : packed)
    if (place.bits)
      place.bits->first_bit = std::exchange (bits, bits + place.bits->width);

  const unsigned bytes = CEIL (bits, 8);
  const size_t rows = m_plan.starts.size ();
  const size_t code = options ().stress ? 0 : bytes_to_unpack * packed.size ();
  if (BITS_PER_UNIT != 8 || rows * bytes + code >= rows * m_row_bytes)
    return;
  m_fields = std::move (packed);
  m_row_bytes = bytes;
  m_alignment = 1;
}

void
table::define_rows ()
{
  std::vector<unsigned char> bytes (m_row_bytes * m_plan.starts.size ());
  for (const auto &[index, place] : m_fields)
    {
      const std::vector<HOST_WIDE_INT> numbers = numbers_of (index);
      for (size_t copy = 0; copy < numbers.size (); copy++)
        if (unsigned char *row = &bytes[copy * m_row_bytes]; place.bits)
          {
            const packing &form = *place.bits;
            unsigned HOST_WIDE_INT rest = numbers[copy];
            rest = (rest - form.least) >> form.scale << form.first_bit % 8;
            for (row += form.first_bit / 8; rest; rest >>= 8)
              *row++ |= rest;
          }
        else
          native_encode_expr (
              FLOAT_TYPE_P (place.type)
                  ? m_plan.parameters[index].arguments[copy].base
                  : build_int_cst (place.type, numbers[copy]),
              row + place.offset, int_size_in_bytes (place.type));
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

/* Reads a packed field a byte at a time, which suits any alignment and byte
   order.  */
tree
table::unpack (const emitter &out, tree row, const packing &form, tree type)
{
  tree word = uint32_type_node;
  const auto apply = [&] (tree_code code, tree operand, unsigned number) {
    tree own = TREE_TYPE (operand);
    return number
               ? out.compute (own, code, operand, build_int_cst (own, number))
               : operand;
  };
  const unsigned skipped = form.first_bit % 8;
  tree bits = NULL_TREE;
  for (unsigned i = 0; 8 * i < skipped + form.width; i++)
    {
      tree byte = out.fetch (
          memory_at (unsigned_char_type_node, row, form.first_bit / 8 + i));
      byte = apply (LSHIFT_EXPR, out.convert (word, byte), 8 * i);
      bits = bits ? out.compute (word, BIT_IOR_EXPR, bits, byte) : byte;
    }
  bits = apply (RSHIFT_EXPR, bits, skipped);
  if ((skipped + form.width) % 8)
    bits = apply (BIT_AND_EXPR, bits, (1u << form.width) - 1);
  bits = apply (LSHIFT_EXPR, out.convert (unsigned_type_for (type), bits),
                form.scale);
  return out.convert (type, out.displace (bits, form.least));
}

tree
table::load (const emitter &out, tree row, unsigned index) const
{
  const field &place = m_fields.at (index);
  tree type = m_plan.parameters[index].type;
  tree number_type = POINTER_TYPE_P (type) ? sizetype : type;
  tree stored = place.bits ? unpack (out, row, *place.bits, number_type)
                           : out.convert (number_type,
                                          out.fetch (memory_at (place.type, row,
                                                                place.offset)));
  if (!POINTER_TYPE_P (type))
    return stored;
  return out.fetch (build4 (ARRAY_REF, ptr_type_node, m_addresses, stored,
                            NULL_TREE, NULL_TREE));
}

} // namespace peepx::outline
