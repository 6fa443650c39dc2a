/* A decision to replace copies of a region by calls of one body.  */

#pragma once

#include "outline/gimple/listing.h"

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
struct departure
{
  position offset;
  unsigned choice;
};

/* The links that lead to one place outside the region.  None stands for
   running off its end.  */
using way_out = std::vector<departure>;

/* The saving of a copy that cannot use the body.  */
constexpr cost unfit = INT64_MIN;

struct plan
{
  position length = 0;
  std::vector<position> starts;
  std::vector<parameter> parameters;
  /* One for each value of the region, in order.  */
  std::vector<source> sources;
  /* The offsets of the entries whose results are used outside.  */
  std::vector<position> outputs;
  /* With two, the body returns which one it took.  */
  std::vector<way_out> exits;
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

  std::vector<tree> types;
  bool has_selector;
  /* How many of the first results are returned; two are packed in a double
     word.  The rest go through a record in the caller's frame.  */
  unsigned returned;
};

} // namespace peepx::outline
