/* How a body and its callers exchange values, and the statements that both
   sides build for it.  */

#pragma once

#include "outline/gimple/plan.h"

namespace peepx::outline
{

/* Builds statements at the end of a block.  */
class emitter
{
public:
  basic_block block = nullptr;
  location_t location = UNKNOWN_LOCATION;

  void add (gimple *stmt) const;
  tree compute (tree type, tree_code code, tree first,
                tree second = NULL_TREE) const;
  /* A name for REFERENCE: a load, or a part or view of another name.  */
  tree fetch (tree reference) const;
  tree convert (tree type, tree operand) const;
  /* OPERAND + AMOUNT, which wraps if it is an integer.  */
  tree displace (tree operand, HOST_WIDE_INT amount) const;
  /* The value of WHAT as a TYPE.  */
  tree materialize (tree type, const argument &what) const;
};

/* A reference to the TYPE at POINTER + OFFSET that may alias anything.  */
tree memory_at (tree type, tree pointer, HOST_WIDE_INT offset);

struct signature
{
  signature (const listing &code, const plan &chosen);

  /* The types of the function's parameters.  A pointer to the record of
     results, if there is one, comes last.  */
  std::vector<tree> parameter_types () const;
  tree return_type () const;
  bool has_record () const { return results.types.size () > results.returned; }
  /* The type of the record of results, and the place of result INDEX in it.  */
  tree record_type () const;
  tree in_record (tree pointer, unsigned index) const;

  /* Turns the results that are returned into the function's value, and
     back.  */
  tree pack (const emitter &out, const std::vector<tree> &values) const;
  std::vector<tree> unpack (const emitter &out, tree packed) const;

  const plan &chosen;
  const result_layout results;
  /* The plan's parameters, in the order in which they are passed.  */
  std::vector<unsigned> order;
};

/* The type in which a parameter of TYPE is passed.  */
tree passed_type (tree type);

} // namespace peepx::outline
