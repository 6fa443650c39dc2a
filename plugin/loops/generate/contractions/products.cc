#include "loops/generate/contractions/products.h"

#include "loops/generate/tiles/vectors.h"

namespace peepx::loops
{
namespace
{

constexpr int group_bytes = 4;

tree
integer_of (unsigned bytes, bool is_signed)
{
  return build_nonstandard_integer_type (bytes * BITS_PER_UNIT, !is_signed);
}

tree
word_type ()
{
  return integer_of (group_bytes, false);
}

tree
word (std::int64_t value)
{
  return build_int_cst (word_type (), value);
}

/* A bit-field counts as all the bytes that hold it.  */
std::int64_t
least_value (tree type)
{
  return TYPE_UNSIGNED (type)
             ? 0
             : -(std::int64_t (1) << (tree_to_uhwi (TYPE_SIZE (type)) - 1));
}

/* What FACTOR is more than its core.  */
tree
offset_of (function_context &context, const assignment &update,
           const product_factor &factor)
{
  function_builder &out = context.out;
  tree total = word (0);
  auto add = [&] (tree_code code, unsigned n) {
    tree part = out.convert (word_type (), value_of (context, update, n));
    total = out.fold (code, word_type (), total, part);
  };
  for (unsigned n : factor.added)
    add (PLUS_EXPR, n);
  for (unsigned n : factor.subtracted)
    add (MINUS_EXPR, n);
  return total;
}

/* Whether VALUE, modulo 2^32, is one of COUNT numbers from LEAST on.  */
tree
is_among (function_builder &out, tree value, std::int64_t least,
          std::int64_t count)
{
  return out.compare (LT_EXPR,
                      out.fold (MINUS_EXPR, word_type (), value, word (least)),
                      word (count));
}

bool
has_missing_terms (const contraction_tile &tile)
{
  return std::any_of (tile.rows.begin (), tile.rows.end (),
                      [&] (const axis &row) {
                        return tile.has_varying_window (row.coordinate);
                      });
}

/* The scheduler knows only the bytes of a type, and so takes a conversion to a
   bit-field of 17 to 31 bits for a change of sign.  */
bool
wraps_early (function_context &context, const assignment &update)
{
  return std::any_of (
      update.nodes.begin (), update.nodes.end (), [&] (const node &one) {
        tree type = context.trees.type_of (one);
        return INTEGRAL_TYPE_P (type) && one.type->bytes == group_bytes
               && !type_has_mode_precision_p (type);
      });
}

} // namespace

/* Sixteen bits must hold a whole factor.  Eight hold only the core, and a
   missing term needs one that the offset cancels.  */
tree
has_small_offsets (function_context &context, const contraction_tile &tile)
{
  function_builder &out = context.out;
  const integer_product &product = *tile.product;
  const unsigned bytes = product.instruction.operand_bytes;
  if (wraps_early (context, *tile.update))
    return boolean_false_node;
  tree all = boolean_true_node;
  for (const product_factor *factor : { &product.row, &product.lane })
    {
      if (!factor->has_offset () || bytes == group_bytes
          || (bytes == 1 && !has_missing_terms (tile)))
        continue;
      const std::int64_t least = least_value (
          context.trees.type_of (tile.update->nodes[factor->core]));
      tree offset = offset_of (context, *tile.update, *factor);
      all = out.both (
          all, bytes == 1
                   ? is_among (out, offset, -least - 255, 256)
                   : is_among (out, offset, -32768 - least, 65536 - 255));
    }
  return all;
}

product_writer::product_writer (contraction_site &site, index_box all_terms)
    : m_site (site), m_out (site.out), m_tile (site.tile),
      m_product (*m_tile.product), m_instruction (m_product.instruction),
      m_all_terms (std::move (all_terms)), m_terms (site.volume (m_all_terms)),
      m_line_bytes (m_out.arithmetic (
          BIT_AND_EXPR,
          m_out.sum (m_out.scale (m_terms, m_instruction.operand_bytes),
                     group_bytes - 1),
          index_constant (-group_bytes)))
{
}

/* After the last group comes what the offset of the rows adds to each lane.  */
tree
product_writer::panel_bytes () const
{
  return m_out.scale (m_out.sum (m_line_bytes, group_bytes),
                      m_tile.shape.lanes ());
}

tree
product_writer::operand_type (bool is_signed) const
{
  return integer_of (m_instruction.operand_bytes,
                     is_signed && m_instruction.operand_bytes < group_bytes);
}

/* Whether the lines of the rows hold other values than their factor.  */
bool
product_writer::needs_correction () const
{
  return m_instruction.operand_bytes == 1
         && (m_product.row.has_offset ()
             || m_instruction.has_signed_rows
                    == TYPE_UNSIGNED (m_site.type_of (m_product.row.core)));
}

/* Stores FACTOR as a TYPE for each term of WINDOW.  Where that is one byte, the
   least core becomes the least TYPE.  The operands are also added to the
   variable TOTAL, if there is one.  */
void
product_writer::fill_line (const product_factor &factor, tree type,
                           const index_box &window, tree line, tree total)
{
  const unsigned bytes = m_instruction.operand_bytes;
  const unsigned n = bytes == 1 ? factor.core : factor.whole;
  tree bits = integer_of (bytes, false);
  const std::int64_t shift
      = bytes == 1 ? least_value (type) - least_value (m_site.type_of (n)) : 0;
  auto copy = [&] {
    tree value
        = m_out.convert (bits, value_of (m_site.context, m_site.update, n));
    value = m_out.convert (
        type, m_out.fold (PLUS_EXPR, bits, value, build_int_cst (bits, shift)));
    tree at = m_out.scale (m_site.position_in (m_all_terms), bytes);
    m_out.store (buffer_memory (m_out.offset (line, at), type), value);
    if (total)
      m_out.store (total,
                   m_out.fold (PLUS_EXPR, word_type (), m_out.assign (total),
                               m_out.convert (word_type (), value)));
  };
  /* Windows are short, and wider vectors would leave most to the remainder.  */
  constexpr unsigned short_vector = 16;
  m_site.each_term (window, m_site.reads_for (n, {}), loop_kind::independent,
                    copy, m_tile.terms.size () > 1 ? short_vector : 0);
}

/* Each lane becomes a line first, which GCC can vectorize, and is then dealt
   out a group at a time.  Its last group is filled up with zeros.  */
void
product_writer::pack_lanes (index_range lanes, tree panel, tree lines)
{
  tree last_group = m_out.sum (m_line_bytes, -group_bytes);
  auto pack_lane = [&] (tree lane) {
    auto slot = [&] (tree at) {
      return buffer_memory (
          m_out.offset (panel,
                        m_out.sum (m_out.scale (at, m_tile.shape.lanes ()),
                                   m_out.scale (lane, group_bytes))),
          word_type ());
    };
    auto group = [&] (tree at) {
      return buffer_memory (m_out.offset (lines, at), word_type ());
    };
    m_site.bind (m_tile.lane.coordinate, m_out.sum (lanes.first, lane));
    m_out.store (
        group (m_out.arithmetic (MAX_EXPR, last_group, index_constant (0))),
        word (0));
    tree total
        = needs_correction () ? m_out.variable (word_type ()) : NULL_TREE;
    if (total)
      m_out.store (total, word (0));
    fill_line (m_product.lane, operand_type (m_instruction.has_signed_lanes),
               m_all_terms, lines, total);
    m_out.count (index_constant (0), last_group, index_constant (group_bytes),
                 loop_kind::hot, [&] (tree at) {
                   tree value = m_out.assign (group (at));
                   m_out.store (slot (at), value);
                 });
    if (!total)
      return;
    tree correction
        = m_out.fold (MULT_EXPR, word_type (), m_out.assign (total), excess ());
    m_out.store (slot (m_line_bytes), correction);
  };
  m_out.count (index_constant (0), m_out.difference (lanes.last, lanes.first),
               index_constant (1), loop_kind::brief, pack_lane);
}

/* What the factor of the rows is more than the operand in their lines.  */
tree
product_writer::excess ()
{
  if (!needs_correction ())
    return word (0);
  return m_out.fold (
      PLUS_EXPR, word_type (),
      offset_of (m_site.context, m_site.update, m_product.row),
      word (least_value (m_site.type_of (m_product.row.core))
            - least_value (operand_type (m_instruction.has_signed_rows))));
}

/* Spare rows and lanes keep whatever the panels held.  That cannot trap, and
   their sums are dropped.  */
void
product_writer::pack_rows (const tile_rows &rows, tree lines)
{
  tree type = operand_type (m_instruction.has_signed_rows);
  tree neutral
      = m_out.convert (type, m_out.fold (NEGATE_EXPR, word_type (), excess ()));
  rows.each (false, [&] (tree row) {
    tree line
        = m_out.offset (lines, m_out.arithmetic (MULT_EXPR, row, m_line_bytes));
    const index_box window = m_site.box_of (m_tile.terms);
    auto clear = [&] (tree term) {
      tree at = m_out.scale (term, m_instruction.operand_bytes);
      m_out.store (buffer_memory (m_out.offset (line, at), type), neutral);
    };
    if (has_missing_terms (m_tile))
      m_out.branch (
          m_out.compare (NE_EXPR, m_site.volume (window), m_terms),
          [&] {
            m_out.count (index_constant (0), m_out.sum (m_terms, -1),
                         index_constant (1), loop_kind::independent, clear);
          },
          {}, profile_probability::even ());
    fill_line (m_product.row, type, window, line, NULL_TREE);
  });
}

/* All three are vectors of words.  */
tree
product_writer::multiply_add (tree row, tree lanes, tree sum)
{
  tree words = TREE_TYPE (sum);
  if (m_instruction.operand_bytes == group_bytes)
    return m_out.verbatim (PLUS_EXPR, words, sum,
                           m_out.verbatim (MULT_EXPR, words, row, lanes));
  const unsigned width = m_tile.shape.width;
  auto narrow = [&] (tree value, bool is_signed) {
    return m_out.convert (
        build_vector_type (operand_type (is_signed),
                           width * group_bytes / m_instruction.operand_bytes),
        value);
  };
  tree a = narrow (row, m_instruction.has_signed_rows),
       b = narrow (lanes, m_instruction.has_signed_lanes);
  return m_out.verbatim (DOT_PROD_EXPR, words, a, b, sum);
}

void
product_writer::add (const std::vector<tree> &sums, tree panel, tree lines)
{
  const tile_shape &shape = m_tile.shape;
  tree words = build_vector_type (word_type (), shape.width);
  auto lanes_at = [&] (tree at) {
    tree group = m_out.offset (panel, m_out.scale (at, shape.lanes ()));
    std::vector<tree> loaded;
    for (unsigned column = 0; column < shape.vectors; column++)
      loaded.push_back (m_out.assign (
          buffer_memory (group, words, column * shape.width * group_bytes)));
    return loaded;
  };
  std::vector<tree> totals, starts;
  const std::vector<tree> corrections
      = needs_correction () ? lanes_at (m_line_bytes) : std::vector<tree> ();
  for (std::size_t at = 0; at < sums.size (); at++)
    {
      tree value = m_out.convert (words, m_out.assign (sums[at]));
      if (!corrections.empty ())
        value = m_out.verbatim (PLUS_EXPR, words, value,
                                corrections[at % shape.vectors]);
      m_out.store (totals.emplace_back (m_out.variable (words)), value);
    }
  for (unsigned row = 0; row < shape.rows; row++)
    starts.push_back (m_out.offset (lines, m_out.scale (m_line_bytes, row)));
  auto add_group = [&] (tree at) {
    const std::vector<tree> lanes = lanes_at (at);
    for (unsigned row = 0; row < shape.rows; row++)
      {
        tree group = m_out.assign (
            buffer_memory (m_out.offset (starts[row], at), word_type ()));
        tree copies = m_out.splat (words, group);
        for (unsigned column = 0; column < shape.vectors; column++)
          {
            tree total = totals[row * shape.vectors + column];
            m_out.store (total, multiply_add (copies, lanes[column],
                                              m_out.assign (total)));
          }
      }
  };
  m_out.count (index_constant (0), m_out.sum (m_line_bytes, -group_bytes),
               index_constant (group_bytes), loop_kind::hot, add_group);
  for (std::size_t at = 0; at < sums.size (); at++)
    m_out.store (sums[at], m_out.convert (TREE_TYPE (sums[at]),
                                          m_out.assign (totals[at])));
}

} // namespace peepx::loops
