/* GCC's side of a SCoP.

   A SCoP numbers its types, values, functions and arrays, and holds no tree.
   This table has the trees under the same numbers.  The extractor fills it, the
   check adds what it computes, and the generator reads it; the scheduler never
   sees it.

   Members marked "set by the check" are null until the check has been emitted.
   From then on they are GIMPLE values that dominate the new code.  */

#pragma once

#include "support/gcc.h"

#include "loops/scop/scop.h"

namespace peepx::loops
{

/* How to reach the cells of an array in memory.  */
struct array_trees
{
  /* The type for the offset operand of a MEM_REF.  */
  tree alias_pointer_type = NULL_TREE;
  /* What every cell is aligned to, in bits: less than the type's if packed.  */
  unsigned alignment = 0;
  /* The address of cell [0]...[0], which need not exist; set by the check.  */
  tree base = NULL_TREE;
  /* In bytes, of type sizetype, perhaps negative; set by the check.  */
  std::vector<tree> strides = {};
};

struct callee
{
  /* Null for an internal function.  */
  tree decl = NULL_TREE;
  combined_fn function = CFN_LAST;

  bool operator== (const callee &other) const
  {
    return decl == other.decl && function == other.function;
  }
};

/* Each list matches the one of that name in the SCoP.  */
struct scop_trees
{
  std::vector<tree> types, constants, invariants;
  std::vector<callee> functions;
  std::vector<array_trees> arrays;
  /* Of type ssizetype; set by the check.  */
  std::vector<tree> parameters;
  /* Where the source has each statement, and the first loop.  */
  std::vector<location_t> statements;
  location_t location = UNKNOWN_LOCATION;

  tree type_of (const node &one) const { return types[one.type->number]; }
  tree element_of (const array &whole) const
  {
    return types[whole.element->number];
  }
};

/* The tree code of ONE, or ERROR_MARK if it is not an operation.  */
inline tree_code
code_of (const node &one)
{
  static constexpr tree_code codes[] = {
#define OPERATION(NAME, CODE, OPERANDS) CODE,
#include "loops/scop/operations.def"
#undef OPERATION
  };
  return one.code ? codes[int (*one.code)] : ERROR_MARK;
}

/* The operation that does what CODE does, if a SCoP has one.  */
inline std::optional<opcode>
opcode_of (tree_code code)
{
  switch (code)
    {
#define OPERATION(NAME, CODE, OPERANDS)                                        \
  case CODE:                                                                   \
    return opcode::NAME;
#include "loops/scop/operations.def"
#undef OPERATION
    default:
      return std::nullopt;
    }
}

} // namespace peepx::loops
