#include "outline/machine/search/price.h"

namespace peepx::machine
{
namespace
{

/* How many words of literal pools lose their last load.  */
int
words_freed (const stream &text, const shape &form,
             const std::vector<usable_copy> &copies)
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

/* How many more instructions COPY executes once it is in a body of FORM.  */
unsigned
added_instructions (const shape &form, const usable_copy &copy)
{
  const convention &abi = *form.abi;
  const bool returns = abi.kind != convention::style::tail
                       && !form.ends_in_sibcall && !copy.is_suffix;
  return std::max<size_t> (copy.sequence->steps.size (), 1)
         + abi.prologue.size () + abi.epilogue.size () + returns;
}

} // namespace

benefit
pricer::bound (const stream &text, position start, position length,
               position copies) const
{
  const benefit jump = settings.near
                           ? nearness::short_bytes
                           : text.target_at (start).jump ().code.bytes;
  const benefit bytes = text.bytes (start, length)
                        + pool_word::bytes * text.literals (start, length);
  if (settings.stress)
    return bytes * copies;
  /* A copy at the end of a body may cost nothing to leave.  Bodies come last
     in the stream, so there is no telling here whether one is among them.  */
  const benefit free_site = unit.routines.back ().abi ? 2 * jump : 0;
  return std::max<benefit> (bytes - jump, 0) * copies - bytes + free_site;
}

/* What an older body gains beyond the copy that it ends with:

     old:  push               old:  mov  edi, 1
           mov  edi, 1   =>   new:  push
           call f                   call f
           pop;  ret                pop;  ret

   It loses its return, and its frame if the new body has all its calls.  The
   first such body is placed just before the new one and needs no jump.  */
benefit
pricer::suffix_saving (const stream &text, const usable_copy &copy,
                       bool &predecessor_found) const
{
  const routine &outer = text.owner (copy.start);
  const target &machine = unit.target_of (outer);
  benefit saving = outer.ends_in_sibcall ? 0 : outer.abi->return_code.bytes;
  const bool vanishes = text.starts_routine (copy.start);
  /* This foresees what layout::may_fall_through will decide.  */
  bool may_precede = !predecessor_found && !vanishes
                     && settings.may_fall_through
                     && !machine.is_checked_by_objtool;
  bool sheds_frame = outer.abi->kind == convention::style::framed;
  for (position place = copy.start; !text.starts_routine (place);)
    {
      const operation &op = text.operation_at (--place);
      may_precede &= !op.literal && !(outer.separable && op.names_symbol);
      sheds_frame = sheds_frame && !needs_frame (op, machine);
    }
  if (sheds_frame)
    saving += outer.abi->frame_bytes ();
  predecessor_found |= may_precede;
  /* The two then share a section, and so an unwind entry.  */
  if (vanishes || may_precede)
    saving += copy.sequence->code.bytes
              + (outer.separable && unit.has_eh_frame ? entry_bytes (unit, {})
                                                      : 0);
  return saving;
}

/* By how much the routine that holds COPY shrinks.  */
benefit
pricer::saving_at (const stream &text, const shape &form,
                   const usable_copy &copy, bool &predecessor_found) const
{
  benefit saving = text.bytes (copy.start, form.length)
                   - site_bytes (unit, *copy.sequence);
  if (copy.is_suffix)
    saving += suffix_saving (text, copy, predecessor_found);
  return saving;
}

/* What BODY adds to the unwind tables besides its own rows.  */
int
pricer::unwind_overhead (const routine &body) const
{
  const unwind_class kind = unwind_class_of (unit, body);
  int bytes = 0;
  if (body.separable || !shared_entries.count (kind))
    bytes += entry_bytes (unit, kind);
  if (!columns.count (kind.return_column))
    bytes += column_bytes (unit, kind);
  return bytes;
}

/* The routines that a body for COPIES would give their first range check.  */
std::set<const routine *>
pricer::needing_checks (const stream &text,
                        const std::vector<usable_copy> &copies) const
{
  std::set<const routine *> users;
  if (settings.range_check_bytes == 0)
    return users;
  for (const usable_copy &copy : copies)
    if (const routine &user = text.owner (copy.start); user.separable)
      users.insert (&user);
  /* The body of a single user lies in its section.  */
  if (users.size () == 1)
    return {};
  for (auto user = users.begin (); user != users.end ();)
    user = checked.count (*user) ? users.erase (user) : std::next (user);
  return users;
}

std::optional<plan>
pricer::price (const stream &text, const shape &form,
               const std::vector<usable_copy> &copies, benefit rival) const
{
  if (copies.size () < 2)
    return std::nullopt;
  const benefit bytes = text.bytes (copies.front ().start, form.length);
  /* The second is what may go with duplicate functions, in hundredths.  */
  benefit saving = 0, in_doubt = 0;
  bool predecessor_found = false;
  std::vector<usable_copy> kept;
  time_bill time;
  const std::vector<int> bonuses
      = settings.near ? short_form_savings (*settings.near, text, form, copies)
                      : std::vector<int> (copies.size ());
  for (const usable_copy &copy : copies)
    {
      const benefit sure = saving_at (text, form, copy, predecessor_found);
      const benefit own = sure + bonuses[&copy - copies.data ()];
      /* GCC chose the reach of branches and loads for the code it wrote, so a
         function must not grow anywhere.  */
      if (sure < 0 || own < (settings.stress || form.has_literal ? 0 : 1)
          || !time.add (unit, text.owner (copy.start), text.at (copy.start),
                        added_instructions (form, copy)))
        continue;
      saving += settings.stress ? bytes : own;
      in_doubt += own * (100 - text.owner (copy.start).survival_percent);
      kept.push_back (copy);
    }
  if (form.has_literal)
    saving += pool_word::bytes * words_freed (text, form, kept);
  /* Most plans end here, before the work of making their body.  */
  if (kept.size () < 2 || saving - bytes <= rival)
    return std::nullopt;

  routine body = make_body (text, form, kept);
  saving -= settings.stress
                ? bytes
                : body_bytes (unit, body) + unwind_overhead (body)
                      + settings.range_check_bytes
                            * int (needing_checks (text, kept).size ());
  if (settings.reaches_callees && !settings.stress)
    saving += short_sibcall_saving (unit, body);
  /* In the group of its users, a body goes when they do.  */
  if (body.group.empty ())
    saving -= in_doubt / 100;
  if (saving <= rival)
    return std::nullopt;
  return plan{ form, std::move (kept), std::move (body), saving,
               std::move (time) };
}

void
pricer::commit (const stream &text, const plan &chosen)
{
  const unwind_class kind = unwind_class_of (unit, chosen.body);
  if (!chosen.body.separable)
    shared_entries.insert (kind);
  columns.insert (kind.return_column);
  chosen.time.pay (text.unit);
  checked.merge (needing_checks (text, chosen.copies));
}

} // namespace peepx::machine
