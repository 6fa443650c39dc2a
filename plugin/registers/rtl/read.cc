/* First each instruction becomes a step whose operands are places.  Then the
   live places are found, and last the writes that reach one read are joined
   into a web.

   A write under a condition keeps the old value alive only if that is read
   where the condition fails.  So these start a web of their own:

     moveq r3, #2
     movne r3, #1  */

#include "registers/rtl/read.h"

#include "registers/rtl/describe.h"
#include "registers/targets/target.h"

namespace peepx::registers
{
namespace
{

/* Values are not followed past more blocks than these.  */
constexpr size_t max_between = 8;

/* The places that are live where a condition holds, and where it fails.  */
class conditional_liveness
{
public:
  explicit conditional_liveness (place_set live) : sides{ live, live } {}

  place_set live () const { return sides[0] | sides[1]; }

  /* Goes back over a step that has CONDITION: zero for none, and negated for
     its reverse.  Returns the places whose old values outlive the step even if
     it writes them.  */
  place_set pass (const step &passed, int condition)
  {
    if (std::abs (condition) != current || condition == 0)
      sides[0] = sides[1] = live ();
    current = std::abs (condition);
    place_set &own = sides[condition < 0];
    own &= ~passed.clobbers;
    for (const operand &each : passed.operands)
      if (each.is_written)
        own &= ~only (each.web);
    for (const operand &each : passed.operands)
      if (each.is_read)
        own |= only (each.web);
    if (condition != 0)
      return sides[condition > 0];
    sides[1] = own;
    return 0;
  }

private:
  place_set sides[2];
  int current = 0;
};

class reader
{
public:
  reader (const place_map &places, place_set open,
          const std::set<rtx_insn *> &fixed)
      : places (places), open (open), fixed (fixed), steps (places)
  {
  }

  reading run ();

private:
  void order_blocks ();
  void find_parent (size_t number);
  step &new_step (block &, int condition);
  void read_handler_entry (basic_block, block &);
  void read_block (basic_block, block &);
  void find_live_flags (basic_block, const block &);
  place_set live_out (size_t number) const;
  void find_live_places ();
  void show_kept_values (size_t number);

  int new_piece (place home, place_set allowed);
  int leader (int piece);
  void find_pieces ();
  void join_pieces ();

  const place_map &places;
  const place_set open;
  const std::set<rtx_insn *> &fixed;
  describer steps;
  reading made;
  code &function = made.function;

  /* By GCC's index of a block, its number here.  */
  std::vector<int> numbers;
  /* By step.  */
  std::vector<int> conditions;
  int condition_count = 0;
  /* By block.  */
  std::vector<place_set> live_in, results;
  /* Pieces of webs, and for each a piece of the same web.  */
  std::vector<web> pieces;
  std::vector<int> links;
};

void
reader::order_blocks ()
{
  std::vector<int> order (n_basic_blocks_for_fn (cfun));
  numbers.resize (last_basic_block_for_fn (cfun));
  order.resize (pre_and_rev_post_order_compute (nullptr, order.data (), false));
  for (int index : order)
    {
      numbers[index] = made.blocks.size ();
      made.blocks.push_back (BASIC_BLOCK_FOR_FN (cfun, index));
    }

  HARD_REG_SET read_by_caller;
  REG_SET_TO_HARD_REG_SET (read_by_caller, df->exit_block_uses);
  function.blocks.resize (order.size ());
  results.resize (order.size ());
  for (size_t number = 0; number < order.size (); number++)
    {
      edge way;
      edge_iterator iterator;
      FOR_EACH_EDGE (way, iterator, made.blocks[number]->succs)
        if (way->dest == EXIT_BLOCK_PTR_FOR_FN (cfun))
          results[number] = places.of_registers (read_by_caller);
        else
          function.blocks[number].successors.push_back (
              numbers[way->dest->index]);
    }
}

void
reader::find_parent (size_t number)
{
  const basic_block own = made.blocks[number],
                    parent = get_immediate_dominator (CDI_DOMINATORS, own);
  if (parent == ENTRY_BLOCK_PTR_FOR_FN (cfun))
    return;
  std::vector<int> between;
  for (size_t done = 0; done <= between.size (); done++)
    for (edge way : made.blocks[done ? between[done - 1] : number]->preds)
      {
        if ((way->flags & EDGE_COMPLEX) || between.size () > max_between)
          return;
        if (const int before = numbers[way->src->index];
            way->src != parent
            && !std::count (between.begin (), between.end (), before))
          between.push_back (before);
      }
  function.blocks[number].parent = numbers[parent->index];
  function.blocks[number].between = std::move (between);
}

step &
reader::new_step (block &owner, int condition)
{
  owner.steps.push_back (function.steps.size ());
  conditions.push_back (condition);
  made.sites.emplace_back ();
  function.steps.emplace_back ().site = owner.steps.back ();
  return function.steps.back ();
}

/* The unwinder keeps no register that a call may clobber, and passes the
   exception in some of them.  */
void
reader::read_handler_entry (basic_block source, block &owner)
{
  step &entry = new_step (owner, 0);
  entry.does = action::rigid;
  HARD_REG_SET lost = eh_edge_abi.full_reg_clobbers ();
  df_ref def;
  FOR_EACH_ARTIFICIAL_DEF (def, source->index)
  SET_HARD_REG_BIT (lost, DF_REF_REGNO (def));
  entry.clobbers = places.of_registers (lost);
}

void
reader::read_block (basic_block source, block &owner)
{
  if (bb_has_eh_pred (source))
    read_handler_entry (source, owner);
  rtx test = nullptr;
  rtx_insn *insn;
  FOR_BB_INSNS (source, insn)
    {
      if (!NONDEBUG_INSN_P (insn))
        continue;
      int condition = 0;
      if (GET_CODE (PATTERN (insn)) == COND_EXEC)
        {
          const rtx own = COND_EXEC_TEST (PATTERN (insn));
          const bool is_reverse
              = test && GET_CODE (own) == reversed_comparison_code (test, insn)
                && rtx_equal_p (XEXP (own, 0), XEXP (test, 0))
                && rtx_equal_p (XEXP (own, 1), XEXP (test, 1));
          if (!is_reverse && !(test && rtx_equal_p (own, test)))
            test = own, condition_count++;
          condition = is_reverse ? -condition_count : condition_count;
        }
      if (test && (condition == 0 || modified_in_p (test, insn)))
        test = nullptr;
      step &added = new_step (owner, condition);
      steps.describe (insn, !fixed.count (insn), added, made.sites.back ());
    }
  find_live_flags (source, owner);
}

void
reader::find_live_flags (basic_block source, const block &owner)
{
  const unsigned flags = flags_regno ();
  if (flags == INVALID_REGNUM)
    return;
  bool is_live = bitmap_bit_p (DF_LR_OUT (source), flags);
  for (auto index = owner.steps.rbegin (); index != owner.steps.rend ();
       ++index)
    if (rtx_insn *insn = made.sites[*index].insn)
      {
        made.sites[*index].flags_are_live = is_live;
        if (CALL_P (insn) || df_find_def (insn, regno_reg_rtx[flags]))
          is_live = false;
        if (df_find_use (insn, regno_reg_rtx[flags]))
          is_live = true;
      }
}

place_set
reader::live_out (size_t number) const
{
  place_set live = results[number];
  for (int successor : function.blocks[number].successors)
    live |= live_in[successor];
  return live;
}

void
reader::find_live_places ()
{
  live_in.resize (function.blocks.size ());
  std::vector<std::optional<place_set>> last_out (live_in.size ());
  for (bool has_changed = true; std::exchange (has_changed, false);)
    for (size_t number = live_in.size (); number-- > 0;)
      if (const place_set out = live_out (number);
          std::exchange (last_out[number], out) != out)
        {
          conditional_liveness state (out);
          const std::vector<int> &order = function.blocks[number].steps;
          for (auto index = order.rbegin (); index != order.rend (); ++index)
            state.pass (function.steps[*index], conditions[*index]);
          live_in[number] = state.live ();
          has_changed = true;
        }
}

/* Makes an operand of each clobbered place that is read later, and marks the
   conditional writes that keep the old value.  */
void
reader::show_kept_values (size_t number)
{
  conditional_liveness state (live_out (number));
  const std::vector<int> &order = function.blocks[number].steps;
  for (auto index = order.rbegin (); index != order.rend (); ++index)
    {
      step &current = function.steps[*index];
      place_set unnamed = current.clobbers & state.live ();
      const place_set kept = state.pass (current, conditions[*index]);
      for (const operand &each : current.operands)
        if (each.is_written)
          unnamed &= ~only (each.web);
      for_each_place (unnamed, [&] (place home) {
        current.operands.push_back ({ home, false, true, false,
                                      uint8_t (UNITS_PER_WORD), only (home) });
      });
      for (operand &each : current.operands)
        each.is_read |= each.is_written && (kept & only (each.web));
    }
}

int
reader::new_piece (place home, place_set allowed)
{
  links.push_back (pieces.size ());
  pieces.push_back ({ home, home, allowed });
  return links.back ();
}

int
reader::leader (int piece)
{
  while (links[piece] != piece)
    piece = links[piece] = links[links[piece]];
  return piece;
}

/* Each write starts a piece, and so does each place that is live at the start
   of a block.  Pieces that meet on an edge are linked.  */
void
reader::find_pieces ()
{
  for (size_t number = 0; number < function.blocks.size (); number++)
    for_each_place (live_in[number], [&] (place home) {
      function.blocks[number].live_in.push_back (
          { new_piece (home, number == 0 ? only (home) : ~place_set (0)) });
    });

  for (size_t number = 0; number < function.blocks.size (); number++)
    {
      block &current = function.blocks[number];
      std::array<int, 64> held;
      for (const live_web &each : current.live_in)
        held[pieces[each.web].home] = each.web;
      for (int index : current.steps)
        {
          std::vector<operand> &operands = function.steps[index].operands;
          for (operand &each : operands)
            if (each.is_read)
              each.web = held[each.web];
          for (operand &each : operands)
            if (!each.is_read)
              each.web = held[each.web] = new_piece (each.web, ~place_set (0));
        }
      for (int successor : current.successors)
        for (const live_web &each : function.blocks[successor].live_in)
          links[leader (each.web)] = leader (held[pieces[each.web].home]);
      for_each_place (results[number], [&] (place home) {
        current.results.push_back (held[home]);
        pieces[held[home]].allowed = only (home);
        pieces[held[home]].width = UNITS_PER_WORD;
      });
    }
}

void
reader::join_pieces ()
{
  std::vector<int> web_of (pieces.size (), -1);
  for (size_t piece = 0; piece < pieces.size (); piece++)
    {
      int &number = web_of[leader (piece)];
      const place home = pieces[piece].home;
      if (number < 0)
        {
          number = function.webs.size ();
          function.webs.push_back ({ home, home, open | only (home) });
        }
      web &whole = function.webs[number];
      whole.allowed &= pieces[piece].allowed;
      whole.width = std::max (whole.width, pieces[piece].width);
    }

  for (block &current : function.blocks)
    {
      for (live_web &each : current.live_in)
        each.web = web_of[leader (each.web)];
      for (int &result : current.results)
        result = web_of[leader (result)];
    }
  for (step &current : function.steps)
    for (operand &each : current.operands)
      {
        web &whole = function.webs[each.web = web_of[leader (each.web)]];
        each.allowed &= open | only (whole.home);
        whole.allowed &= each.allowed;
        whole.width = std::max (whole.width, each.width);
      }
}

reading
reader::run ()
{
  function.slots = places.all_slots ();
  function.kinds.assign (64, 15);
  for_each_place (places.all_registers (), [&] (place each) {
    function.kinds[each] = processor::kind_of_register (places.regno_at (each));
    if (processor::is_short_register (places.regno_at (each)))
      function.short_registers |= only (each);
  });

  order_blocks ();
  calculate_dominance_info (CDI_DOMINATORS);
  for (size_t number = 0; number < made.blocks.size (); number++)
    {
      find_parent (number);
      read_block (made.blocks[number], function.blocks[number]);
    }
  free_dominance_info (CDI_DOMINATORS);
  find_live_places ();
  for (size_t number = 0; number < made.blocks.size (); number++)
    show_kept_values (number);
  find_pieces ();
  join_pieces ();
  return std::move (made);
}

} // namespace

reading
read_function (const place_map &places, place_set open,
               const std::set<rtx_insn *> &fixed)
{
  return reader (places, open, fixed).run ();
}

unsigned
flags_regno ()
{
  unsigned flags, other;
  return targetm.fixed_condition_code_regs (&flags, &other) ? flags
                                                            : INVALID_REGNUM;
}

} // namespace peepx::registers
