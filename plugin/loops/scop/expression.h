/* What a statement computes: a graph of typed values, in a list in which
   operands come before their users.

     c[i][j] + a[i][k] * 2.0       v0 = double read 0; v1 = double read 1;
                                   v2 = double C0; v3 = double mult v1 v2;
                                   v4 = double plus v0 v3

   A type says only what bears on the choice of a schedule.  Constants,
   invariants and functions are opaque: they have a number, under which
   scop-trees.h keeps what GCC needs to compute with them.  */

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace peepx::loops
{

struct scalar_type;

/* Types never change, so copies of a SCoP share them.  */
using type_ref = std::shared_ptr<const scalar_type>;

enum class type_kind
{
  boolean,
  signed_integer,
  unsigned_integer,
  pointer,
  real,
  complex
};

struct scalar_type
{
  /* Its index in scop::types.  */
  unsigned number = 0;
  /* One word, and no other type's: "float", "unsigned_char".  */
  std::string name;
  type_kind kind = type_kind::signed_integer;
  unsigned bytes = 0;
  /* Unset by -ffinite-math-only, and for all but reals.  */
  bool has_nans = false;
  /* The type of each half of a complex number; otherwise null.  */
  type_ref part;

  bool is_integral () const
  {
    return kind == type_kind::boolean || kind == type_kind::signed_integer
           || kind == type_kind::unsigned_integer;
  }
  /* Whether its arithmetic rounds, so that the order of a sum shows.  */
  bool is_floating () const
  {
    return part ? part->is_floating () : kind == type_kind::real;
  }
};

enum class opcode
{
#define OPERATION(NAME, CODE, OPERANDS) NAME,
#include "loops/scop/operations.def"
#undef OPERATION
};

enum class node_kind
{
  /* scop::constants[INDEX].  */
  constant,
  /* scop::invariants[INDEX], a value that is computed before the nest.  */
  invariant,
  /* Iterator INDEX of the statement, converted to TYPE.  */
  iterator,
  /* scop::parameters[INDEX], converted to TYPE.  */
  parameter,
  /* statement::reads[INDEX].  */
  read,
  /* CODE on OPERANDS.  */
  operation,
  /* scop::functions[INDEX] on OPERANDS.  It touches no memory, but for errno
     where node::sets_errno.  */
  call
};

/* One value in a statement's expression graph.  */
struct node
{
  node_kind kind = node_kind::constant;
  type_ref type;
  unsigned index = 0;
  /* Set for an operation, and only then.  */
  std::optional<opcode> code;
  /* The call must stay a scalar call to the library.  Its order is free.  */
  bool sets_errno = false;
  /* If not 0, the source makes all calls with this number as one, whichever
     statements hold them.  It bears only on speed.  */
  unsigned call_number = 0;
  /* Indices of earlier nodes.  */
  std::vector<unsigned> operands;
};

} // namespace peepx::loops
