/* A decision to replace copies of a region by calls of one body.  */

#pragma once

#include "outline/gimple/list/listing.h"

namespace peepx::outline
{

/* What one copy passes: BASE + OFFSET, or just OFFSET if it is absolute.  */
struct argument
{
  value_kind kind;
  unsigned number;
  tree base;
  HOST_WIDE_INT offset;
  /* For a global, whether it may stand in a table.  */
  bool has_constant_address = false;
};

/* A value that the body is given, as an argument or in a row.  */
struct parameter
{
  tree type;
  /* One for each copy.  */
  std::vector<argument> arguments;
  /* The argument of the body's first call that it is, if any.  */
  std::optional<unsigned> passed_on_as;
  /* Whether the body reads it from the copy's row of a table.  */
  bool in_table = false;
  /* In a run, the output of the copy before that it takes.  */
  std::optional<unsigned> carries = {};
};

/* Where the body gets one of the values of the region.  */
struct source
{
  enum
  {
    constant,  /* The same in every copy.  */
    internal,  /* The result of the entry at offset INDEX.  */
    parameter, /* Parameter number INDEX.  */
  } from;
  unsigned index = 0;
  HOST_WIDE_INT displacement = 0;
  /* A parameter to add, where one pointer is used at several
     offsets.  */
  std::optional<unsigned> offset_parameter = {};
};

/* Link number CHOICE of the entry at OFFSET from the start of a copy.  */
struct exit_edge
{
  position offset;
  unsigned choice;
};

/* The links that lead to one place outside the region.  None stands for
   running off its end.  */
using region_exit = std::vector<exit_edge>;

struct plan
{
  explicit plan (std::vector<position> copies = {})
      : starts (std::move (copies))
  {
  }

  /* Each copy is LENGTH entries of the listing, from one of STARTS on.  Those
     ascend.  An "offset" counts from the start, and so holds for every copy. */
  position length = 0;
  std::vector<position> starts;
  /* Whether each copy can use the body.  In an accepted plan all can.  */
  std::vector<bool> fits;
  std::vector<parameter> parameters;
  /* One for each value of the region, in order.  */
  std::vector<source> sources;
  /* The offsets of the entries whose results are used outside.  */
  std::vector<position> outputs;
  /* With two, the body returns which one it took.  */
  std::vector<region_exit> exits;
  /* Whether an exception may leave the body, and may not pass through.  */
  bool may_throw = false, has_handlers = false;
  /* Whether some copy makes a call during which its frame stays.  */
  bool has_inner_call = false;
  /* The offset of a chained call that the body leaves to its caller, where it
     stays a jump.  It is the last thing before the first exit.  */
  std::optional<position> deferred_call;
  /* Whether each copy is a further turn of a loop; see runs.h.  */
  std::vector<bool> continues_run;
  /* What each copy saves, and what the body costs.  */
  std::vector<cost> savings;
  cost body_cost = 0;
  /* What each copy is expected to save, net of its share of the body but not
     of its row in a table, without the caution that goes into the choice.  */
  std::vector<cost> forecasts;

  cost benefit () const
  {
    return std::accumulate (savings.begin (), savings.end (), -body_cost);
  }
};

/* How the results of a body reach its caller.  Result 0 is the number of the
   exit, if there are two; the outputs follow.  */
struct result_layout
{
  result_layout (const listing &code, position start,
                 const std::vector<position> &outputs, unsigned exits);

  bool has_record () const { return types.size () > returned; }

  std::vector<tree> types;
  bool has_selector;
  /* How many of the first results are returned; two are packed in a double
     word.  The rest go through a record in the caller's frame.  */
  unsigned returned;
};

} // namespace peepx::outline
