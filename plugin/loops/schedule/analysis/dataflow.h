/* Which stores reach which reads, by isl's dataflow analysis.

     S0: t[0] = a[i];           flow:  S0[i] -> S2[i], S1[i] -> S2[i]
     S1: if (c[i]) t[0] = 0;
     S2: b[i] = t[0];

   Value-based dependences link a read to the stores whose value it can see.  A
   write hides all earlier stores to its cell, so no value above passes from one
   iteration to the next, and each could have a `t' of its own.  A may-write
   hides nothing, so S0 still reaches S2.

   The edges of dependences.h are memory-based, and tie each iteration above to
   all later ones.  Those that are not value-based exist only because a cell is
   used again, and would go if its array were made private.

   Relations name the statement at position P of a group "SP".  */

#pragma once

#include "loops/schedule/analysis/statement.h"

namespace peepx::loops
{

/* The name of the statement at POSITION.  */
std::string tuple_name (unsigned position);
/* The position of the statement called NAME.  */
unsigned position_of (const char *name);
/* The domain of the statement at POSITION, with that name.  */
isl::set named_domain (const group &stmts, unsigned position);

/* What isl needs to know of a group.  To ask about some arrays alone, as
   privatization does, narrow the ranges of the three relations.  */
struct access_relations
{
  /* From instances to cells.  */
  isl::union_map reads, writes, may_writes;
  /* The order of the source.  */
  isl::schedule order;
};

/* STMTS, of which there must be some, have the coordinates of the source.  */
access_relations accesses_of (const group &stmts);

struct dataflow
{
  /* From each store to the reads that may see its value.  */
  isl::union_map flow;
  /* From instances to the cells whose value on entry they may read.  */
  isl::union_map live_in;
};

dataflow compute_dataflow (const access_relations &accesses);

} // namespace peepx::loops
