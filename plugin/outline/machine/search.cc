#include "outline/machine/search.h"

#include "outline/machine/arrange.h"
#include "outline/machine/body-text.h"
#include "outline/machine/copy.h"
#include "outline/machine/frames.h"
#include "outline/machine/gather-frames.h"
#include "outline/sharing/range-checks.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx::machine
{
namespace
{

const tuning max_rounds{ "machine-rounds", 5, 1, 20,
                         "how often the machine outliner searches the code "
                         "that its last search left" };
const tuning max_length{ "machine-max-length", 256, 2, 4096,
                         "the most instructions that one search puts into a "
                         "body" };

using repeats::benefit;

/* A body, and the copies that would give way to it.  */
struct plan
{
  shape form = {};
  std::vector<usable_copy> copies;
  routine body;
  benefit saving = 0;
};

/* What the unwind tables have been charged for so far.  */
struct paid_entries
{
  std::set<unwind_class> shared;
  std::set<unsigned> columns;
  /* Routines that have a range check.  */
  std::set<const routine *> checked;
};

class round : public repeats::client
{
public:
  round (program &unit, paid_entries &paid)
      : unit (unit), text (unit), paid (paid)
  {
  }

  /* Returns whether it made a body.  */
  bool run ();

  benefit bound (position start, position length,
                 position copies) const override;
  benefit evaluate (repeats::repeat &candidate) override;
  void accept (const repeats::repeat &, benefit) override;

private:
  void consider (const shape &form, const std::vector<position> &starts);
  void consider_group (const shape &form, std::vector<usable_copy> copies);
  void drop_split_addresses (const shape &, std::vector<usable_copy> &) const;
  benefit saving_of (const shape &form, const usable_copy &copy,
                     bool &predecessor_found) const;
  int words_freed (const shape &form,
                   const std::vector<usable_copy> &copies) const;
  void shed_frame (routine &body);
  int unwind_overhead (const routine &body) const;
  std::set<const routine *>
  needing_checks (const std::vector<usable_copy> &copies) const;
  bool claim (const plan &chosen) const;

  program &unit;
  stream text;
  paid_entries &paid;
  const bool may_run_on = !sharing::bodies_begin_sections ();
  const int check_bytes = sharing::range_check_bytes ();
  plan best;
  bool made_body = false;
  /* Bodies whose last instructions have become a jump.  */
  std::vector<routine *> closed;
};

bool
round::run ()
{
  repeats::limits bounds;
  bounds.max_length = max_length.get ();
  repeats::choose (text.symbols (), *this, bounds);
  text.store ();
  for (routine *body : closed)
    {
      body->closes_with_jump = true;
      shed_frame (*body);
    }
  return made_body;
}

/* Whether OP needs the body that it is in to have a frame.  */
bool
needs_frame (const operation &op, const target &machine)
{
  const convention &leaf = machine.leaf_convention ();
  return op.kind == flow::call
         || (op.kind == flow::visit && machine.visits_need_frame_record)
         || ((op.uses | op.defs) & leaf.reserved)
         || !code_in_body (op, leaf, machine);
}

/* Makes a leaf of a framed body whose calls have all gone into the body that it
   jumps to.  */
void
round::shed_frame (routine &body)
{
  const target &machine = unit.target_of (body);
  if (body.linkage->kind != convention::style::framed
      || std::any_of (body.code.begin (), body.code.end () - 2,
                      [&] (const instruction &insn) {
                        return needs_frame (unit.operation_of (insn), machine);
                      }))
    return;
  body.linkage = &machine.leaf_convention ();
  for (instruction &insn : body.code)
    {
      insn.frame = unit.intern (entry_frame (machine));
      insn.live |= body.linkage->reserved;
    }
}

benefit
round::bound (position start, position length, position copies) const
{
  const target &machine = unit.target_of (text.owner (start));
  const benefit jump = machine.jump ().code.bytes;
  const benefit bytes = text.bytes (start, length)
                        + pool_word::bytes * text.literals (start, length);
  if (options ().stress)
    return bytes * copies;
  /* A copy at the end of a body may cost nothing to leave.  Bodies come last
     in the stream, so there is no telling here whether one is among them.  */
  const benefit free_site = unit.routines.back ().linkage ? 2 * jump : 0;
  return std::max<benefit> (bytes - jump, 0) * copies - bytes + free_site;
}

/* A body that ends with the copy loses its return, and the first such body is
   placed just before the new one and needs no jump either.  */
benefit
round::saving_of (const shape &form, const usable_copy &copy,
                  bool &predecessor_found) const
{
  const int site = copy.way_in->code.bytes;
  benefit saving = text.bytes (copy.start, form.length) - site;
  if (!copy.way_in->shelter.empty ())
    saving -= keeper_bytes (unit);
  if (!copy.is_suffix)
    return saving;
  const routine &outer = text.owner (copy.start);
  if (!outer.closes_with_jump)
    saving += outer.linkage->return_code.bytes;
  const bool vanishes = text.starts_routine (copy.start);
  bool may_precede = !predecessor_found && !vanishes && may_run_on
                     && !unit.target_of (outer).is_checked_by_objtool;
  bool sheds_frame = outer.linkage->kind == convention::style::framed;
  for (position place = copy.start; !text.starts_routine (place);)
    {
      const operation &op = text.operation_at (--place);
      may_precede &= !op.literal && !(outer.separable && op.names_symbol);
      sheds_frame = sheds_frame && !needs_frame (op, unit.target_of (outer));
    }
  if (sheds_frame)
    saving += frame_bytes (*outer.linkage);
  predecessor_found |= may_precede;
  if (vanishes || may_precede)
    saving += site
              + (outer.separable && unit.has_eh_frame ? entry_bytes (unit, {})
                                                      : 0);
  return saving;
}

/* How many words of literal pools lose their last load.  */
int
round::words_freed (const shape &form,
                    const std::vector<usable_copy> &copies) const
{
  std::map<std::pair<const routine *, uint32_t>, unsigned> loads;
  int freed = 0;
  for (const usable_copy &copy : copies)
    for (position place = copy.start; place < copy.start + form.length; place++)
      if (text.operation_at (place).literal)
        freed += ++loads[{ &text.owner (place), text.at (place).label }]
                 == text.loads_holding_word (place);
  return freed;
}

int
round::unwind_overhead (const routine &body) const
{
  const unwind_class kind = unwind_class_of (unit, body);
  int bytes = 0;
  if (body.separable || !paid.shared.count (kind))
    bytes += entry_bytes (unit, kind);
  if (!paid.columns.count (kind.return_column))
    bytes += column_bytes (unit, kind);
  return bytes;
}

/* The routines that a body for COPIES would give their first range check.  */
std::set<const routine *>
round::needing_checks (const std::vector<usable_copy> &copies) const
{
  std::set<const routine *> users;
  if (check_bytes == 0)
    return users;
  for (const usable_copy &copy : copies)
    users.insert (&text.owner (copy.start));
  /* The body of a single user lies in its section.  */
  if (users.size () == 1)
    return {};
  for (auto user = users.begin (); user != users.end ();)
    user = paid.checked.count (*user) ? users.erase (user) : std::next (user);
  return users;
}

/* If the body for COPIES may lie in another section than one of them, drops
   those that would leave half of an address behind.  */
void
round::drop_split_addresses (const shape &form,
                             std::vector<usable_copy> &copies) const
{
  const auto lies_apart = [&] (const usable_copy &copy) {
    return text.owner (copy.start).may_lie_apart;
  };
  if (unit.target_of (text.owner (copies.front ().start)).relaxes_address_halves
      && std::any_of (copies.begin (), copies.end (), lies_apart))
    copies.erase (std::remove_if (copies.begin (), copies.end (),
                                  [&] (const usable_copy &copy) {
                                    return splits_address (text, form,
                                                           copy.start);
                                  }),
                  copies.end ());
}

void
round::consider_group (const shape &form, std::vector<usable_copy> copies)
{
  const benefit bytes = text.bytes (copies.front ().start, form.length);
  drop_split_addresses (form, copies);
  /* The second is in hundredths.  */
  benefit saving = 0, in_doubt = 0;
  bool predecessor_found = false;
  std::vector<usable_copy> kept;
  for (const usable_copy &copy : copies)
    {
      const benefit own = saving_of (form, copy, predecessor_found);
      /* GCC chose the reach of branches and loads for the code it wrote, so a
         function must not grow anywhere.  */
      if (own < (options ().stress || form.has_literal ? 0 : 1))
        continue;
      saving += options ().stress ? bytes : own;
      in_doubt += own * (100 - text.owner (copy.start).survival_percent);
      kept.push_back (copy);
    }
  if (form.has_literal)
    saving += pool_word::bytes * words_freed (form, kept);
  if (kept.size () < 2 || saving - bytes <= best.saving)
    return;

  routine body = make_body (text, form, kept.front ());
  for (const usable_copy &copy : kept)
    add_user (body, text, form, copy);
  saving -= options ().stress
                ? bytes
                : body_bytes (unit, body) + unwind_overhead (body)
                      + check_bytes * int (needing_checks (kept).size ());
  /* In the group of its users, a body goes when they do.  */
  if (!body.group)
    saving -= in_doubt / 100;
  if (saving > best.saving)
    best = { form, std::move (kept), std::move (body), saving };
}

void
round::consider (const shape &form, const std::vector<position> &starts)
{
  if (bound (starts.front (), form.length, starts.size ()) <= best.saving)
    return;
  /* In the order of their first copies, which -g does not change.  */
  std::map<frame_id, size_t> group_numbers;
  std::vector<std::vector<usable_copy>> groups;
  for (position start : starts)
    if (const std::optional<usable_copy> copy = check_copy (text, form, start))
      {
        const auto [entry, is_new]
            = group_numbers.try_emplace (copy->unwinding, groups.size ());
        if (is_new)
          groups.emplace_back ();
        groups[entry->second].push_back (*copy);
      }
  for (std::vector<usable_copy> &group : groups)
    if (group.size () > 1)
      consider_group (form, std::move (group));
}

benefit
round::evaluate (repeats::repeat &candidate)
{
  best = {};
  const position first = candidate.starts.front ();
  const target &machine = unit.target_of (text.owner (first));
  for (const convention &linkage : machine.conventions)
    for (const shape &form :
         longest_shapes (text, first, candidate.length, linkage))
      consider (form, candidate.starts);
  if (best.saving <= 0)
    return 0;
  candidate.length = best.form.length;
  candidate.starts.clear ();
  for (const usable_copy &copy : best.copies)
    candidate.starts.push_back (copy.start);
  return best.saving;
}

bool
round::claim (const plan &chosen) const
{
  const position first = chosen.copies.front ().start;
  const std::optional<function_origin> &origin = text.owner (first).origin;
  if (!origin)
    return claim_change (pass_id::outline_machine, NULL_TREE, UNKNOWN_LOCATION);
  return claim_change (pass_id::outline_machine, origin->decl,
                       origin->slots[text.at (first).slot].location);
}

void
round::accept (const repeats::repeat &, benefit)
{
  if (!claim (best))
    return;
  const unwind_class kind = unwind_class_of (unit, best.body);
  if (!best.body.separable)
    paid.shared.insert (kind);
  paid.columns.insert (kind.return_column);
  paid.checked.merge (needing_checks (best.copies));

  const routine_id id = unit.routines.size ();
  unit.routines.push_back (std::move (best.body));
  for (const usable_copy &copy : best.copies)
    {
      text.replace (copy.start, best.form.length,
                    make_site (text, best.form, copy, id));
      if (copy.is_suffix && best.form.linkage->kind != convention::style::tail)
        closed.push_back (&text.owner (copy.start));
    }
  made_body = true;
}

} // namespace

void
outline_repeats (program &unit)
{
  paid_entries paid;
  for (routine &function : unit.routines)
    gather_frame_code (unit, function);
  for (long i = 0; i < max_rounds.get (); i++)
    {
      arrange_repeats (unit);
      if (!round (unit, paid).run ())
        break;
    }
}

} // namespace peepx::machine
