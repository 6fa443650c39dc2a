#include "support/gcc.h"

#include "outline/gimple/rewrite/signature.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

/* Every passable type fits in a cell of the record of results.  */
tree
cell_type ()
{
  return build_aligned_type (
      uint64_type_node,
      std::max (TYPE_ALIGN (uint64_type_node), TYPE_ALIGN (double_type_node)));
}

/* A function that is only called directly may get a private convention.  */
void
expose_function (tree fndecl)
{
  cgraph_node::get_create (fndecl)
      ->function_symbol ()
      ->call_for_symbol_thunks_and_aliases (
          [] (cgraph_node *node, void *) {
            node->local = false;
            return false;
          },
          nullptr, true);
}

/* Describes each statement of the first copy anew, for the forms of its
   terms.  */
std::vector<description>
describe_region (const listing &code, const plan &chosen)
{
  const function_scope scope (code.owner (chosen.starts[0]).node->decl);
  std::vector<description> descriptions (chosen.length);
  for (position offset = 0; offset < chosen.length; offset++)
    {
      const position at = chosen.starts[0] + offset;
      /* Only the values are ordered by rank, and they come from the
         listing.  */
      if (code[at].kind == entry_kind::phi)
        descriptions[offset]
            = *describe (as_a<gphi *> (code[at].stmt), code.edges_of (at));
      else if (code[at].stmt)
        descriptions[offset] = *describe (code[at].stmt, code[at].inverted,
                                          [] (tree) { return 0; });
    }
  return descriptions;
}

tree
word_type ()
{
  return build_nonstandard_integer_type (BITS_PER_WORD, true);
}

} // namespace

tree
passed_type (tree type)
{
  /* Some ABIs widen small integers, and then both sides must agree on it.  */
  return INTEGRAL_TYPE_P (type)
                 && TYPE_PRECISION (type) < TYPE_PRECISION (integer_type_node)
             ? integer_type_node
             : type;
}

signature::signature (const listing &code, const plan &chosen)
    : chosen (chosen), descriptions (describe_region (code, chosen)),
      results (code, chosen.starts[0], chosen.outputs, chosen.exits.size ())
{
  /* A function whose address is passed is no longer only called directly.  */
  for (const parameter &formal : chosen.parameters)
    for (const argument &each : formal.arguments)
      if (each.kind == value_kind::global
          && TREE_CODE (each.base) == FUNCTION_DECL)
        expose_function (each.base);

  const unsigned none = chosen.parameters.size ();
  order.assign (std::count_if (chosen.parameters.begin (),
                               chosen.parameters.end (),
                               [] (const parameter &p) { return !p.in_table; }),
                none);
  if (order.size () < chosen.parameters.size ())
    constants.emplace (code, chosen);
  /* A parameter that the body's first call passes on takes the same place
     there, which saves a move.  The others fill the gaps.  */
  std::deque<unsigned> unplaced;
  for (unsigned i = 0; i < chosen.parameters.size (); i++)
    if (chosen.parameters[i].in_table)
      continue;
    else if (const std::optional<unsigned> place
             = chosen.parameters[i].passed_on_as;
             place && *place < order.size () && order[*place] == none)
      order[*place] = i;
    else
      unplaced.push_back (i);
  for (unsigned &place : order)
    if (place == none)
      {
        place = unplaced.front ();
        unplaced.pop_front ();
      }
}

std::vector<tree>
signature::parameter_types () const
{
  std::vector<tree> types;
  for (unsigned index : order)
    types.push_back (passed_type (chosen.parameters[index].type));
  if (constants)
    types.push_back (ptr_type_node);
  if (results.has_record ())
    types.push_back (ptr_type_node);
  return types;
}

tree
signature::return_type () const
{
  if (results.returned == 2)
    return build_nonstandard_integer_type (2 * BITS_PER_WORD, true);
  return results.returned ? results.types[0] : void_type_node;
}

tree
signature::record_type () const
{
  return build_array_type_nelts (cell_type (),
                                 results.types.size () - results.returned);
}

tree
signature::in_record (tree pointer, unsigned index) const
{
  return memory_at (results.types[index], pointer,
                    (index - results.returned)
                        * int_size_in_bytes (cell_type ()));
}

/* Two results go as the halves of a complex number, viewed as one integer.  The
   expander keeps those in two registers, with no shifts.  */
tree
signature::pack (gimple_builder &out, const std::vector<tree> &values) const
{
  if (results.returned < 2)
    return results.returned ? values[0] : NULL_TREE;
  tree first = out.convert_verbatim (word_type (), values[0]);
  tree second = out.convert_verbatim (word_type (), values[1]);
  tree pair = out.verbatim (COMPLEX_EXPR, build_complex_type (word_type ()),
                            first, second);
  return out.assign (build1 (VIEW_CONVERT_EXPR, return_type (), pair));
}

std::vector<tree>
signature::unpack (gimple_builder &out, tree packed) const
{
  if (results.returned < 2)
    return std::vector<tree> (results.returned, packed);
  tree pair = out.assign (
      build1 (VIEW_CONVERT_EXPR, build_complex_type (word_type ()), packed));
  std::vector<tree> values;
  for (tree_code half : { REALPART_EXPR, IMAGPART_EXPR })
    values.push_back (
        out.convert_verbatim (results.types[values.size ()],
                              out.assign (build1 (half, word_type (), pair))));
  return values;
}

} // namespace peepx::outline
