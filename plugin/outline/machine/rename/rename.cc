/* Copies of one computation often differ in nothing but their registers.  This
   stage runs on RTL, before the debug information is made, and renames
   registers so that a function's instructions match those seen before:

     f:  mov x0, x19        g:  mov x0, x20         g:  mov x0, x19
         mov w1, w20            mov w1, w19    =>       mov w1, w20
         bl  put                bl  put                 bl  put

   A value can take a register that others hold if they take its own in turn.
   No exchange makes an instruction longer, or uses a register that the function
   did not use already, so its frame stays as it is.

   GCC's own register renamer finds the values ("chains") and says which
   registers each may have.  This stage only chooses.  It cannot know what the
   search will find, so it goes by a cheap sign of repetition: how often each
   pair of nearby instructions has been seen in the unit so far.  */

#include "support/gcc.h"

#include <regrename.h>

#include "outline/machine/rename/rename.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx::machine
{
namespace
{

const tuning least_gain{
  "machine-rename-gain", 2, 0, 1000,
  "how much more a function must repeat earlier code for "
  "the machine outliner to rename registers; 0 never"
};

/* Limits on the work for one exchange, and for one function.  */
constexpr size_t max_chains = 12, max_insns = 600;
constexpr size_t effort_per_insn = 60;

using fingerprint = uint64_t;

fingerprint
blend (fingerprint a, fingerprint b)
{
  a = (a ^ b) * 0x9e3779b97f4a7c15 + b;
  return a ^ a >> 29;
}

/* Nothing here depends on an address or on a number that -g changes.  */
fingerprint
fingerprint_of (const rtx_insn *insn)
{
  fingerprint sum = 1;
  subrtx_iterator::array_type array;
  FOR_EACH_SUBRTX (part, array, PATTERN (insn), ALL)
    if (const_rtx x = *part)
      {
        sum = blend (sum, GET_CODE (x) * NUM_MACHINE_MODES + GET_MODE (x));
        if (REG_P (x))
          sum = blend (sum, REGNO (x));
        else if (CONST_INT_P (x))
          sum = blend (sum, INTVAL (x));
        else if (SYMBOL_REF_P (x))
          sum = blend (sum, htab_hash_string (XSTR (x, 0)));
        else if (GET_CODE (x) == LABEL_REF)
          part.skip_subrtxes ();
      }
  return sum;
}

/* Which instructions count as close.  They may yet be reordered.  */
constexpr size_t closeness = 2;

using chain_set = std::vector<du_head_p>;

class renamer
{
public:
  renamer (const back_end &machine, pair_counts &seen);
  /* Returns how many exchanges it made.  */
  unsigned run ();

private:
  struct place
  {
    rtx_insn *insn;
    fingerprint print;
    /* Counts the basic blocks and jumps before it.  */
    unsigned stretch;
  };
  using pair_list = std::vector<std::pair<size_t, size_t>>;

  pair_list pairs_around (const std::vector<size_t> &indices) const;
  void count_pairs (const pair_list &, int by);
  int repetition (const pair_list &) const;
  void find_chains ();
  void note_ties ();
  bool is_renamable (du_head_p) const;
  std::optional<chain_set> chains_to_exchange (du_head_p, unsigned other);
  bool exchange_is_free (const chain_set &, unsigned one, unsigned other) const;
  std::vector<size_t> places_of (const chain_set &) const;
  bool try_exchange (const chain_set &, unsigned one, unsigned other);

  const back_end &machine;
  pair_counts &seen;
  /* The function's instructions other than jumps, in order.  */
  std::vector<place> places;
  std::unordered_map<const rtx_insn *, size_t> indices;
  std::vector<du_head_p> chains;
  /* By chain number, those that share a register with it in an instruction.  */
  std::map<unsigned, chain_set> ties;
  size_t effort = 0;
};

renamer::renamer (const back_end &machine, pair_counts &seen)
    : machine (machine), seen (seen)
{
  unsigned stretch = 0;
  for (rtx_insn *insn = get_insns (); insn; insn = NEXT_INSN (insn))
    if (NONDEBUG_INSN_P (insn) && !JUMP_P (insn))
      {
        indices[insn] = places.size ();
        places.push_back ({ insn, fingerprint_of (insn), stretch });
      }
    else if (JUMP_P (insn) || LABEL_P (insn))
      stretch++;
}

/* The pairs of close instructions that include one of MEMBERS, each once.
   MEMBERS must ascend.  */
renamer::pair_list
renamer::pairs_around (const std::vector<size_t> &members) const
{
  pair_list pairs;
  for (size_t at : members)
    for (size_t step = 1; step <= closeness; step++)
      {
        if (at >= step && places[at - step].stretch == places[at].stretch
            && !std::binary_search (members.begin (), members.end (),
                                    at - step))
          pairs.emplace_back (at - step, at);
        if (at + step < places.size ()
            && places[at + step].stretch == places[at].stretch)
          pairs.emplace_back (at, at + step);
      }
  return pairs;
}

/* The key of a pair is a sum, so that the order of the two does not matter.  */
void
renamer::count_pairs (const pair_list &pairs, int by)
{
  for (const auto &[a, b] : pairs)
    seen[places[a].print + places[b].print] += by;
}

/* A second copy is worth most; later ones add less and less.  */
int
renamer::repetition (const pair_list &pairs) const
{
  int sum = 0;
  for (const auto &[a, b] : pairs)
    if (const auto count = seen.find (places[a].print + places[b].print);
        count != seen.end ())
      sum += floor_log2 (count->second) + 1;
  return sum;
}

/* A chain is one value's writes and reads.  */
void
renamer::find_chains ()
{
  std::set<unsigned> known;
  for (const place &each : places)
    if (const operand_rr_info *operands = insn_rr[INSN_UID (each.insn)].op_info)
      {
        extract_insn (each.insn);
        for (int i = 0; i < recog_data.n_operands; i++)
          for (int j = 0; j < operands[i].n_chains; j++)
            if (du_head_p chain
                = regrename_chain_from_id (operands[i].heads[j]->id);
                known.insert (chain->id).second)
              chains.push_back (chain);
      }
}

/* Short encodings, and moves that do nothing, need two operands in one
   register.  */
void
renamer::note_ties ()
{
  std::map<std::pair<size_t, unsigned>, du_head_p> holders;
  for (du_head_p chain : chains)
    for (const du_chain *use = chain->first; use; use = use->next_use)
      if (const auto index = indices.find (use->insn); index != indices.end ())
        if (du_head_p other
            = holders.try_emplace ({ index->second, chain->regno }, chain)
                  .first->second;
            other != chain)
          {
            ties[chain->id].push_back (other);
            ties[other->id].push_back (chain);
          }
}

bool
renamer::is_renamable (du_head_p chain) const
{
  return !chain->cannot_rename && chain->nregs == 1 && !fixed_regs[chain->regno]
         && !global_regs[chain->regno]
         && !(frame_pointer_needed
              && chain->regno == HARD_FRAME_POINTER_REGNUM);
}

/* The chains that must trade their two registers if FIRST is to have OTHER.
   One that holds OTHER while FIRST is live must take FIRST's register, which
   may displace a third, and so on.  Nothing if one of them cannot be
   renamed.  */
std::optional<chain_set>
renamer::chains_to_exchange (du_head_p first, unsigned other)
{
  chain_set members = { first };
  const auto include = [&] (du_head_p chain) {
    const auto holds = [&] (unsigned regno) {
      return regno >= chain->regno && regno < chain->regno + chain->nregs;
    };
    if ((holds (first->regno) || holds (other))
        && std::find (members.begin (), members.end (), chain)
               == members.end ())
      members.push_back (chain);
  };
  for (size_t i = 0; i < members.size (); i++)
    {
      du_head_p chain = members[i];
      if (members.size () > max_chains || !is_renamable (chain))
        return std::nullopt;
      unsigned id;
      bitmap_iterator iterator;
      EXECUTE_IF_SET_IN_BITMAP (&chain->conflicts, 0, id, iterator)
        {
          include (regrename_chain_from_id (id));
          effort++;
        }
      if (const auto tied = ties.find (chain->id); tied != ties.end ())
        std::for_each (tied->second.begin (), tied->second.end (), include);
    }
  return members;
}

void
flip (du_head_p chain, unsigned one, unsigned other)
{
  chain->regno = chain->regno == one ? other : one;
}

/* Asks GCC's own renamer whether each chain may have its new register.  */
bool
renamer::exchange_is_free (const chain_set &members, unsigned one,
                           unsigned other) const
{
  for (du_head_p chain : members)
    flip (chain, one, other);
  const bool is_free
      = std::all_of (members.begin (), members.end (), [&] (du_head_p chain) {
          const unsigned wanted = chain->regno,
                         old = wanted == one ? other : one;
          HARD_REG_SET unavailable;
          SET_HARD_REG_SET (unavailable);
          CLEAR_HARD_REG_BIT (unavailable, wanted);
          int uses = 0;
          const reg_class all
              = regrename_find_superclass (chain, &uses, &unavailable);
          /* GCC would prefer the register of a tied chain to the one asked
             about.  */
          const du_head_p tied = std::exchange (chain->tied_chain, nullptr);
          const int granted
              = find_rename_reg (chain, all, &unavailable, old, false);
          chain->tied_chain = tied;
          return uses >= 2 && granted == int (wanted);
        });
  for (du_head_p chain : members)
    flip (chain, one, other);
  return is_free;
}

/* The instructions that name any of MEMBERS, ascending.  */
std::vector<size_t>
renamer::places_of (const chain_set &members) const
{
  std::vector<size_t> found;
  for (du_head_p chain : members)
    for (const du_chain *use = chain->first; use; use = use->next_use)
      if (const auto index = indices.find (use->insn); index != indices.end ())
        found.push_back (index->second);
  std::sort (found.begin (), found.end ());
  found.erase (std::unique (found.begin (), found.end ()), found.end ());
  return found;
}

/* Queues the changes that give CHAIN the register REGNO.  */
void
propose (du_head_p chain, unsigned regno)
{
  for (du_chain *use = chain->first; use; use = use->next_use)
    {
      const rtx old = *use->loc;
      if (!REG_P (old))
        continue;
      /* A variable in just a part of the value is given up.  */
      if (DEBUG_INSN_P (use->insn) && REGNO (old) != chain->regno)
        {
          validate_change (use->insn, &INSN_VAR_LOCATION_LOC (use->insn),
                           gen_rtx_UNKNOWN_VAR_LOC (), true);
          continue;
        }
      const rtx fresh = gen_raw_REG (GET_MODE (old), regno);
      if (ORIGINAL_REGNO (old) >= FIRST_PSEUDO_REGISTER)
        ORIGINAL_REGNO (fresh) = ORIGINAL_REGNO (old);
      REG_ATTRS (fresh) = REG_ATTRS (old);
      REG_POINTER (fresh) = REG_POINTER (old);
      validate_change (use->insn, use->loc, fresh, true);
    }
}

/* Makes the exchange on trial, through GCC's queue of changes, and keeps it if
   the code is valid, no longer, and repeats more.  */
bool
renamer::try_exchange (const chain_set &members, unsigned one, unsigned other)
{
  const std::vector<size_t> changed = places_of (members);
  effort += changed.size ();
  if (changed.size () > max_insns)
    return false;
  const pair_list pairs = pairs_around (changed);
  const auto refresh = [&] {
    for (size_t at : changed)
      places[at].print = fingerprint_of (places[at].insn);
  };
  const auto length = [&] {
    int bytes = 0;
    for (size_t at : changed)
      bytes += machine.cost_of_registers (places[at].insn);
    return bytes;
  };

  /* A pair is no repetition of itself.  */
  count_pairs (pairs, -1);
  const int before = repetition (pairs), old_length = length ();
  for (du_head_p chain : members)
    propose (chain, chain->regno == one ? other : one);
  refresh ();
  const long needed = options ().stress ? 0 : least_gain.get ();
  const bool pays
      = repetition (pairs) >= before + needed && verify_changes (0)
        && length () <= old_length
        && claim_change (pass_id::outline_machine, current_function_decl,
                         INSN_LOCATION (places[changed[0]].insn));
  if (pays)
    {
      confirm_change_group ();
      for (du_head_p chain : members)
        flip (chain, one, other);
      df_set_regs_ever_live (other, true);
    }
  else
    {
      cancel_changes (0);
      refresh ();
    }
  count_pairs (pairs, 1);
  return pays;
}

/* Tries each value in each register that the function uses anyway,
   greedily.  */
unsigned
renamer::run ()
{
  std::vector<size_t> all (places.size ());
  std::iota (all.begin (), all.end (), 0);
  count_pairs (pairs_around (all), 1);
  find_chains ();
  note_ties ();

  unsigned exchanges = 0;
  for (du_head_p chain : chains)
    for (unsigned other = 0;
         other < FIRST_PSEUDO_REGISTER && is_renamable (chain)
         && effort < effort_per_insn * places.size () + 100000;
         other++)
      if (const unsigned own = chain->regno;
          other != own && df_regs_ever_live_p (other) && !fixed_regs[other]
          && !(frame_pointer_needed && other == HARD_FRAME_POINTER_REGNUM)
          && machine.registers_are_alike (own, other))
        if (const std::optional<chain_set> members
            = chains_to_exchange (chain, other))
          exchanges += exchange_is_free (*members, own, other)
                       && try_exchange (*members, own, other);
  return exchanges;
}

} // namespace

unsigned
rename_registers (const back_end &machine, pair_counts &seen)
{
  if (least_gain.get () == 0)
    return 0;
  df_note_add_problem ();
  df_analyze ();
  df_set_flags (DF_DEFER_INSN_RESCAN);
  regrename_init (true);
  regrename_analyze (nullptr, false);
  const unsigned exchanges = renamer (machine, seen).run ();
  regrename_finish ();
  return exchanges;
}

} // namespace peepx::machine
