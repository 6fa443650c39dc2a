#include "support/gcc.h"

#include "outline/gimple/rewrite/table-output.h"
#include "outline/gimple/rewrite/table.h"
#include "support/options.h"

namespace peepx::outline
{
namespace
{

/* A packed field lies within four bytes, wherever it begins.  */
constexpr unsigned max_packed_bits = 25;

/* What the code for a packed field takes beyond a plain load.  */
constexpr unsigned bytes_to_unpack = 24;

tree
integer_type (std::pair<unsigned, signop> form)
{
  return build_nonstandard_integer_type (form.first, form.second == UNSIGNED);
}

/* A copy of VALUE whose origin GCC cannot see.  It would otherwise take a table
   plus a distance for an address within that table.  */
tree
conceal (gimple_builder &out, tree value)
{
  const auto operand = [] (const char *constraint, tree name) {
    vec<tree, va_gc> *operands = nullptr;
    tree text = build_string (strlen (constraint) + 1, constraint);
    vec_safe_push (operands,
                   build_tree_list (build_tree_list (NULL_TREE, text), name));
    return operands;
  };
  tree result = make_ssa_name (TREE_TYPE (value));
  gasm *copy = gimple_build_asm_vec ("", operand ("0", value),
                                     operand ("=r", result), nullptr, nullptr);
  SSA_NAME_DEF_STMT (result) = copy;
  out.add (copy);
  return result;
}

} // namespace

table::table (const listing &code, const plan &chosen)
    : m_plan (chosen), m_model (code.owner (chosen.starts[0]).addresses)
{
  list_addresses ();
  lay_out ();
  pack ();
  define_rows (code);
}

/* Each address is listed once, however many rows have it.  The contents are
   valid for GCC to write too, which it does if the link lacks the plugin.  */
void
table::list_addresses ()
{
  std::vector<tree> addresses;
  for (const parameter &formal : m_plan.parameters)
    if (formal.in_table && lists_addresses (formal.arguments))
      for (const argument &each : formal.arguments)
        if (m_address_indices
                .try_emplace ({ each.number, each.offset }, addresses.size ())
                .second)
          addresses.push_back (invariant (ptr_type_node, each));
  if (addresses.empty ())
    return;
  tree element = integer_type ({ 8 * m_model.address_bytes, SIGNED });
  tree type = build_array_type_nelts (element, addresses.size ());
  m_addresses = declare_table ("addresses", type);
  const auto as_number = [] (tree address) {
    return fold_convert (pointer_sized_int_node, address);
  };
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (size_t i = 0; i < addresses.size (); i++)
    {
      tree number = as_number (addresses[i]);
      if (!m_model.is_absolute)
        number = build2 (MINUS_EXPR, pointer_sized_int_node, number,
                         as_number (build_fold_addr_expr (m_addresses)));
      CONSTRUCTOR_APPEND_ELT (elements, size_int (i),
                              build1 (NOP_EXPR, element, number));
    }
  define_table (m_addresses, build_constructor (type, elements));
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
        if (lists_addresses (formal.arguments))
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
  const bool is_listed = lists_addresses (formal.arguments);
  std::vector<HOST_WIDE_INT> numbers;
  for (const argument &each : formal.arguments)
    numbers.push_back (is_listed
                           ? m_address_indices.at ({ each.number, each.offset })
                           : number_in (each));
  return numbers;
}

/* Drops what NUMBERS have in common: their least, and low bits that are always
   zero.  4096, 4160 and 4288 thus take two bits.  */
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

/* Each function gets a table of its own rows, which goes where it goes.  */
void
table::define_rows (const listing &code)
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
  const std::vector<position> &starts = m_plan.starts;
  for (size_t first = 0, end = 0; first < starts.size (); first = end)
    {
      while (end < starts.size ()
             && code[starts[end]].owner == code[starts[first]].owner)
        end++;
      const size_t size = (end - first) * m_row_bytes;
      tree contents = build_string (
          size, reinterpret_cast<char *> (&bytes[first * m_row_bytes]));
      TREE_TYPE (contents) = build_array_type_nelts (char_type_node, size);
      tree rows = declare_table ("rows", TREE_TYPE (contents));
      SET_DECL_ALIGN (rows, m_alignment * BITS_PER_UNIT);
      define_table (rows, contents);
      for (size_t offset = 0; offset < size; offset += m_row_bytes)
        m_rows.push_back (
            { value_kind::global, 0, rows, HOST_WIDE_INT (offset) });
    }
}

/* Reads a packed field a byte at a time, which suits any alignment and byte
   order.  */
tree
table::unpack (gimple_builder &out, tree row, const packing &form, tree type)
{
  tree word = uint32_type_node;
  const auto apply = [&] (tree_code code, tree operand, unsigned number) {
    tree own = TREE_TYPE (operand);
    return number
               ? out.verbatim (code, own, operand, build_int_cst (own, number))
               : operand;
  };
  const unsigned skipped = form.first_bit % 8;
  tree bits = NULL_TREE;
  for (unsigned i = 0; 8 * i < skipped + form.width; i++)
    {
      tree byte = out.assign (
          memory_at (unsigned_char_type_node, row, form.first_bit / 8 + i));
      byte = apply (LSHIFT_EXPR, out.convert_verbatim (word, byte), 8 * i);
      bits = bits ? out.verbatim (BIT_IOR_EXPR, word, bits, byte) : byte;
    }
  bits = apply (RSHIFT_EXPR, bits, skipped);
  if ((skipped + form.width) % 8)
    bits = apply (BIT_AND_EXPR, bits, (1u << form.width) - 1);
  bits = apply (LSHIFT_EXPR,
                out.convert_verbatim (unsigned_type_for (type), bits),
                form.scale);
  return out.convert_verbatim (type, displace (out, bits, form.least));
}

/* A field is stored as narrowly as it fits, and widened here.  */
tree
table::load (gimple_builder &out, tree row, unsigned index) const
{
  const field &place = m_fields.at (index);
  tree type = m_plan.parameters[index].type;
  tree number_type = POINTER_TYPE_P (type) ? sizetype : type;
  tree stored = place.bits
                    ? unpack (out, row, *place.bits, number_type)
                    : out.convert_verbatim (
                        number_type,
                        out.assign (memory_at (place.type, row, place.offset)));
  if (!lists_addresses (m_plan.parameters[index].arguments))
    return out.convert_verbatim (type, stored);
  return load_address (out, stored);
}

/* Reads the address that has the number INDEX in the list.  */
tree
table::load_address (gimple_builder &out, tree index) const
{
  tree element = TREE_TYPE (TREE_TYPE (m_addresses));
  tree start = out.verbatim (NOP_EXPR, ptr_type_node,
                             build_fold_addr_expr (m_addresses));
  if (!m_model.is_absolute)
    start = conceal (out, start);
  tree offset
      = out.verbatim (MULT_EXPR, sizetype, index, TYPE_SIZE_UNIT (element));
  tree place = out.verbatim (POINTER_PLUS_EXPR, ptr_type_node, start, offset);
  tree number = out.convert_verbatim (
      pointer_sized_int_node, out.assign (memory_at (element, place, 0)));
  if (!m_model.is_absolute)
    number
        = out.verbatim (PLUS_EXPR, pointer_sized_int_node, number,
                        out.convert_verbatim (pointer_sized_int_node, start));
  return out.convert_verbatim (ptr_type_node, number);
}

} // namespace peepx::outline
