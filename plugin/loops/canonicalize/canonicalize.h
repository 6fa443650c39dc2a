/* The first stage rewrites a function so that more of its nests look like what
   the model expects: counted loops with one exit, whose statements load and
   store single numbers.

     for (i = 0; i < n; i++)             for (i = 0; i < n; i++)
       {                                   {
         memset (c[i], 0, m * 4);            for (j = 0; j != m; j++)
                                               c[i][j] = 0;
         for (k = 0; k < 8 && k < p; k++)    for (k = 0; (k < 8) & (k < p); k++)
           f (std::min (x[k], y[k]));          f (y[k] < x[k] ? y[k] : x[k]);
       }                                   }

   These are the only changes that are made before it is known whether a nest
   will be rescheduled.  Each is claimed, so `limit' can bisect it, and the dump
   counts them.  From then on nothing touches the function until the new code of
   a region is committed.

   Some rewrites suit the model but not GCC, which does better with the call of
   memset than with the loop.  Those are undone when all regions have been
   decided, so the nest that runs when a check fails is the one the author
   wrote.  */

#pragma once

#include "support/gcc.h"

namespace peepx::loops
{

/* A store that stands in for a call of memset, memcpy or memmove.  Its
   alignment, and that of the load that feeds it, is only a guess.  */
struct block_store
{
  gassign *store = nullptr;
  /* Null for memset.  */
  gassign *load = nullptr;
  /* The call is right even if its two blocks overlap; the loop is not.  */
  bool is_move = false;
  /* If not null, a flag that must be set for the loops to cover the block.  */
  tree is_whole = NULL_TREE;
  /* The test of the outermost of those loops.  */
  gcond *start = nullptr;
};

/* What the later stages need to know of the rewrites.  */
struct canonical_form
{
  /* The headers of the loops that only cut a collapsed nest into rectangles.
     They are not affine themselves; the nests inside them are.  */
  std::set<basic_block> rectangle_loops;
  std::vector<block_store> block_stores;
  /* Each undoes one kind of temporary rewrite.  Oldest first.  */
  std::vector<std::function<void ()>> undo_steps;
};

/* Whether FN has a nest, or would have one once it is canonicalized.  Cheap,
   and needs no analysis to have been run.  */
bool may_have_nest (function *fn);

/* Rewrites the current function, whose loops must be in the state LOOPS_NORMAL,
   and leaves its loops, dominators and SSA form up to date.  The function does
   not compute what the source does until restore has been called.  */
canonical_form canonicalize ();

/* Undoes the temporary rewrites of FORM.  Regions may have been versioned
   since.  The CFG then needs cleaning.  */
void restore (const canonical_form &form);

} // namespace peepx::loops
