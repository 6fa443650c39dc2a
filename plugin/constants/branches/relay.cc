/* A branch that needs a long form can go by way of a near jump to the same
   place.  Where there is none, one of several far branches becomes that jump:

        je    fail       6 bytes             je    relay      2 bytes
        ...                         =>       ...
        jg    fail       6 bytes             jle   next       2 bytes
     next:                            relay: jmp   fail       5 bytes
                                      next:

   Each branch that is taken then runs one instruction more.  */

#include "constants/branches/blocks.h"

#include "constants/branches/branches.h"
#include "constants/targets/target.h"
#include "support/remarks.h"

namespace peepx::constants
{
namespace
{

/* A jump or a branch at the end of a block.  */
struct leap
{
  basic_block from;
  int address;
  reach forms;
  int bytes;
  bool is_branch;
  /* It has been redirected, or others have been led to it.  */
  bool is_settled = false;

  edge way () const
  {
    return is_branch ? BRANCH_EDGE (from) : single_succ_edge (from);
  }
};

/* The leaps of a function by their target, each in the order of the code.  */
class leap_table
{
public:
  explicit leap_table (function *);

  /* By the index of the target.  */
  std::vector<std::vector<leap>> leaps;
  std::vector<int> addresses;
};

/* The first round takes each leap to be short.  */
leap_table::leap_table (function *fn)
    : leaps (last_basic_block_for_fn (fn)), addresses (leaps.size ())
{
  std::vector<std::pair<int, leap>> all;
  basic_block bb;
  FOR_EACH_BB_FN (bb, fn)
    {
      const bool is_branch = ends_in_branch (bb);
      const reach forms = is_branch ? branch_forms (BB_END (bb))
                          : simplejump_p (BB_END (bb)) ? jump_forms ()
                                                       : reach ();
      all.push_back ({ straight_bytes (bb),
                       { bb, 0, forms, forms.fewest_bytes (), is_branch } });
    }
  for (int round = 0; round < 3; round++)
    {
      int address = 0;
      for (auto &[straight, each] : all)
        {
          addresses[each.from->index] = address;
          each.address = address + straight;
          address = each.address + each.bytes;
        }
      for (auto &[straight, each] : all)
        if (each.bytes)
          each.bytes = each.forms.bytes_for (addresses[each.way ()->dest->index]
                                             - each.address);
    }
  for (const auto &[straight, each] : all)
    if (each.bytes)
      leaps[each.way ()->dest->index].push_back (each);
}

/* Decides on relays for the LEAPS to one target, which lies at GOAL.  */
class relay_planner
{
public:
  relay_planner (std::vector<leap> &leaps, int goal)
      : leaps (leaps), goal (goal)
  {
  }

  void run ();

private:
  /* How many leaps to either side are looked at.  */
  static constexpr size_t neighbours = 8;

  std::pair<size_t, size_t> around (size_t i) const
  {
    return { i - std::min (i, neighbours),
             std::min (i + neighbours + 1, leaps.size ()) };
  }
  int gain_by (const leap &user, const leap &relay) const;
  int gain_of (size_t relay) const;
  void make (size_t relay);

  std::vector<leap> &leaps;
  const int goal;
};

/* What USER saves if it goes to the jump of RELAY.  */
int
relay_planner::gain_by (const leap &user, const leap &relay) const
{
  const int jump
      = relay.address + (relay.is_branch ? relay.forms.fewest_bytes () : 0);
  if (&user == &relay || user.is_settled || !may_slow_down (user.way ()))
    return 0;
  return std::max (user.bytes - user.forms.bytes_for (jump - user.address), 0);
}

int
relay_planner::gain_of (size_t index) const
{
  const leap &relay = leaps[index];
  if (relay.is_settled
      || (relay.is_branch
          && !(ends_in_reversible_branch (relay.from)
               && may_slow_down (relay.way ()))))
    return 0;
  int gain = 0;
  if (relay.is_branch)
    gain = relay.bytes - relay.forms.fewest_bytes ()
           - jump_forms ().bytes_for (goal - relay.address);
  for (auto [i, end] = around (index); i < end; i++)
    gain += gain_by (leaps[i], relay);
  return gain;
}

/* Makes the branch at the end of BB skip a new jump to its target, and returns
   the block of that jump.  */
basic_block
branch_over_jump (basic_block bb)
{
  edge taken = BRANCH_EDGE (bb);
  basic_block target = taken->dest, next = FALLTHRU_EDGE (bb)->dest;
  basic_block jump = split_edge (FALLTHRU_EDGE (bb));
  if (!invert_jump (as_a<rtx_jump_insn *> (BB_END (bb)), block_label (next), 0))
    return nullptr;
  redirect_edge_succ (taken, next);
  std::swap (taken->probability, single_pred_edge (jump)->probability);
  jump->count = single_pred_edge (jump)->count ();
  update_br_prob_note (bb);
  redirect_edge_and_branch_force (single_succ_edge (jump), target);
  return jump;
}

/* The block that holds just the jump at the end of BB.  */
basic_block
lone_jump (basic_block bb)
{
  return straight_insns (bb).empty ()
             ? bb
             : split_block (bb, PREV_INSN (BB_END (bb)))->dest;
}

void
relay_planner::make (size_t index)
{
  leap &relay = leaps[index];
  const location_t where = INSN_LOCATION (BB_END (relay.from));
  const int gain = gain_of (index);
  if (!claim_change (pass_id::constants, cfun->decl, where))
    return;
  relay.is_settled = true;
  basic_block jump = relay.is_branch ? branch_over_jump (relay.from)
                                     : lone_jump (relay.from);
  for (auto [i, end] = around (index); jump && i < end; i++)
    if (gain_by (leaps[i], relay) > 0)
      {
        leaps[i].is_settled = true;
        jump->count += leaps[i].way ()->count ();
        redirect_edge_and_branch (leaps[i].way (), jump);
      }
  remark_done (pass_id::constants, cfun->decl, where,
               "led far branches through a near jump, to save about "
                   + std::to_string (gain) + " bytes");
}

/* Each leap that is still long gets the best of the relays that serve it.  */
void
relay_planner::run ()
{
  for (size_t user = 0; user < leaps.size (); user++)
    {
      if (leaps[user].bytes == leaps[user].forms.fewest_bytes ())
        continue;
      std::pair<int, size_t> best = { 0, 0 };
      for (auto [i, end] = around (user); i < end; i++)
        if (i == user || gain_by (leaps[user], leaps[i]) > 0)
          best = std::max (best, { gain_of (i), i });
      if (best.first > 0)
        make (best.second);
    }
}

} // namespace

void
relay_far_jumps (function *fn)
{
  leap_table table (fn);
  for (size_t target = 0; target < table.leaps.size (); target++)
    relay_planner (table.leaps[target], table.addresses[target]).run ();
}

} // namespace peepx::constants
