/* How a body and its callers exchange values, and the statements that both
   sides build for it.  */

#pragma once

#include "outline/gimple/rewrite/table.h"

namespace peepx::outline
{

/* For a plan with a selector, three outputs and a table, on a target that
   returns two words:

       word_pair body (arguments..., void *row, void *record)

   returns the selector and the first output, and stores the others in the
   record.  */
struct signature
{
  /* Adds the plan's tables to the unit.  CHOSEN must outlive the signature.  */
  signature (const listing &code, const plan &chosen);

  /* The types of the function's parameters.  Pointers to the row of the
     table and to the record of results, if there are such, come last.  */
  std::vector<tree> parameter_types () const;
  tree return_type () const;
  /* The type of the record of results, and the place of result INDEX in it.  */
  tree record_type () const;
  tree in_record (tree pointer, unsigned index) const;

  /* Turns the results that are returned into the function's value, and
     back.  */
  tree pack (gimple_builder &out, const std::vector<tree> &values) const;
  std::vector<tree> unpack (gimple_builder &out, tree packed) const;

  const plan &chosen;
  /* Of each entry of the first copy.  */
  const std::vector<description> descriptions;
  const result_layout results;
  /* The plan's parameters, in the order in which they are passed.  */
  std::vector<unsigned> order;
  std::optional<table> constants;
};

/* The type in which a parameter of TYPE is passed.  */
tree passed_type (tree type);

} // namespace peepx::outline
