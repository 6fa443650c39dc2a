/* A trial compiles the whole unit, and so tries one change in every function
   at once.  Each function keeps the change if it came out smaller:

                        f      g      h
     defaults         100     60     80
     -fno-gcse         92*    64     80
     -fno-tree-ter     94     56*    78*      f still has -fno-gcse

   Choices of inlining are tried in the same way, as many at a time as touch
   different functions.  What functions share would blur their sizes, so the
   last two outliners are off meanwhile.  They have their say at the end, when
   the plan must beat the defaults as a whole.  */

#include "support/gcc.h"

#include <diagnostic.h>

#include "settings/inlining.h"
#include "settings/override.h"
#include "settings/search.h"
#include "support/environment.h"
#include "support/measured-copy.h"

namespace peepx::settings
{
namespace
{

/* What a copy has seen so far.  */
std::string sealed_names;

std::string
verdict_of_trial ()
{
  return std::to_string (warningcount + werrorcount) + sealed_names;
}

pass_set
only (pass_id pass)
{
  return pass_set ().set (static_cast<size_t> (pass));
}

/* A plan, and what comes of it.  */
struct measured_plan
{
  plan choices;
  outcome result;
};

/* Gives the function NAME in UNIT the form that it has in TRIAL.  */
void
take_function (outcome &unit, const outcome &trial, const std::string &name)
{
  unit.bytes += trial.bytes_of (name) - unit.bytes_of (name);
  if (const auto found = trial.functions.find (name);
      found != trial.functions.end ())
    unit.functions[name] = found->second;
  else
    unit.functions.erase (name);
}

class searcher
{
public:
  explicit searcher (long trials) : m_left (trials) {}

  search_result run ();

private:
  std::optional<outcome> measure (const plan &tried, const std::string &what);
  std::optional<outcome> measure_apart (plan tried, const std::string &what);
  bool is_safe (const std::string &function, const outcome &trial) const;
  bool improve (measured_plan &best, const plan &tried,
                const std::optional<outcome> &result) const;
  bool pays (const call_candidate &choice, const name_set &touched,
             const outcome &before, const outcome &after) const;
  void try_call_batch (measured_plan &best,
                       std::vector<call_candidate> &waiting);
  void choose_calls (measured_plan &best, long trials);
  bool try_row (measured_plan &best, size_t row);
  void choose_rows (measured_plan &best, long trials);
  measured_plan search ();

  long m_left;
  search_result m_found;
  /* In a copy, what it is to try.  */
  std::optional<plan> m_tried;
  /* What the defaults give.  */
  outcome m_plain;
  const source_calls m_calls;
};

/* Returns nothing if the trial fails, and in a copy from then on.  */
std::optional<outcome>
searcher::measure (const plan &tried, const std::string &what)
{
  if (m_left == 0)
    return std::nullopt;
  m_left--, m_found.trials++;
  const std::optional<measured_copy> copy = measure_copy (verdict_of_trial);
  if (in_measured_copy ())
    m_tried = tried, m_left = 0;
  m_found.log += what + ": "
                 + (copy ? std::to_string (copy->size.bytes) : "failed") + '\n';
  if (!copy)
    return std::nullopt;
  outcome result = read_outcome (copy->size, copy->assembly);
  std::istringstream verdict (copy->verdict);
  verdict >> result.warnings;
  for (std::string name; verdict >> name;)
    result.sealed.insert (name);
  /* People build with -Werror.  */
  if (m_found.measured && result.warnings > m_plain.warnings)
    return std::nullopt;
  return result;
}

std::optional<outcome>
searcher::measure_apart (plan tried, const std::string &what)
{
  tried.passes_off
      |= only (pass_id::outline_late) | only (pass_id::outline_machine);
  return measure (tried, what);
}

bool
searcher::is_safe (const std::string &function, const outcome &trial) const
{
  return !gains_dependence (function, trial, m_plain, is_firmware ());
}

/* Makes TRIED the best plan if its RESULT is smaller, and safe.  */
bool
searcher::improve (measured_plan &best, const plan &tried,
                   const std::optional<outcome> &result) const
{
  if (!result || result->bytes >= best.result.bytes)
    return false;
  for (const auto &[name, function] : result->functions)
    if (!is_safe (name, *result))
      return false;
  best = { tried, *result };
  return true;
}

/* Whether CHOICE has made the functions TOUCHED smaller.  If one of its hosts
   has been inlined in turn, the bytes have gone elsewhere.  */
bool
searcher::pays (const call_candidate &choice, const name_set &touched,
                const outcome &before, const outcome &after) const
{
  long gain = 0;
  for (const std::string &name : touched)
    if (!is_safe (name, after)
        || (name != choice.function && !after.functions.count (name)))
      return false;
    else
      gain += before.bytes_of (name) - after.bytes_of (name);
  /* A function also needs padding, and perhaps unwind data.  */
  const long overhead = flag_unwind_tables || flag_exceptions ? 24 : 1;
  return gain > (choice.choice == call_choice::call ? overhead : 0);
}

/* Tries as many of WAITING as touch different functions.  */
void
searcher::try_call_batch (measured_plan &best,
                          std::vector<call_candidate> &waiting)
{
  std::vector<std::pair<call_candidate, name_set>> batch;
  std::vector<call_candidate> later;
  name_set taken;
  plan tried = best.choices;
  for (const call_candidate &each : waiting)
    {
      name_set touched = m_calls.hosts (each.function, best.result);
      touched.insert (each.function);
      if (std::any_of (touched.begin (), touched.end (),
                       [&] (const auto &name) { return taken.count (name); }))
        {
          later.push_back (each);
          continue;
        }
      taken.insert (touched.begin (), touched.end ());
      tried.calls[each.function] = each.choice;
      batch.emplace_back (each, touched);
    }
  waiting = std::move (later);
  const std::optional<outcome> result = measure_apart (
      tried, std::to_string (batch.size ()) + " choices of inlining");
  if (result)
    for (const auto &[each, touched] : batch)
      if (pays (each, touched, best.result, *result))
        {
          best.choices.calls[each.function] = each.choice;
          for (const std::string &name : touched)
            take_function (best.result, *result, name);
        }
}

void
searcher::choose_calls (measured_plan &best, long trials)
{
  std::vector<call_candidate> waiting = m_calls.candidates (best.result);
  measured_plan hoped = best;
  while (--trials > 0 && !waiting.empty ())
    try_call_batch (hoped, waiting);
  /* One choice may have changed others that GCC makes.  */
  if (!hoped.choices.calls.empty ())
    improve (best, hoped.choices,
             measure_apart (hoped.choices, "the chosen inlining"));
}

/* Returns whether any function has taken it.  */
bool
searcher::try_row (measured_plan &best, size_t row)
{
  plan tried = best.choices;
  for (const auto &[name, function] : best.result.functions)
    tried.flipped[name].flip (row);
  const std::optional<outcome> result = measure_apart (tried, flag_of (row));
  if (!result)
    return false;
  long saved = 0;
  for (const auto &[name, function] : result->functions)
    if (const long gain = best.result.bytes_of (name) - function.bytes;
        gain > 0 && !m_plain.sealed.count (name)
        && !gains_dependence (name, *result, best.result, is_firmware ()))
      {
        best.choices.flipped[name].flip (row);
        take_function (best.result, *result, name);
        saved += gain;
      }
  m_found.log += "  saves " + std::to_string (saved) + '\n';
  return saved > 0;
}

/* Goes round the table until no row helps any more.  */
void
searcher::choose_rows (measured_plan &best, long trials)
{
  const row_set rows = open_rows (allowed_rows ());
  size_t idle = 0;
  for (size_t row = 0; trials > 0 && idle < rows.count ();
       row = (row + 1) % row_count ())
    if (rows[row])
      {
        trials--;
        idle = try_row (best, row) ? 1 : idle + 1;
      }
}

search_result
searcher::run ()
{
  if (const std::optional<outcome> plain = measure ({}, "the defaults"))
    {
      m_plain = *plain;
      m_found.measured = true;
      const measured_plan best = search ();
      m_found.best = best.choices;
      m_found.bytes_saved = m_plain.bytes - best.result.bytes;
    }
  if (m_tried)
    m_found.best = *m_tried;
  return m_found;
}

measured_plan
searcher::search ()
{
  measured_plan best{ {}, m_plain };
  /* At link time, the early passes and inlining are over.  */
  const bool may_choose_passes = !in_lto_p && m_left > 10;
  const auto try_without = [&] (pass_id pass) {
    plan tried = best.choices;
    tried.passes_off |= only (pass);
    if (may_choose_passes)
      improve (best, tried,
               measure (tried, std::string ("without ") + pass_name (pass)));
  };
  try_without (pass_id::outline_early);
  const std::optional<outcome> apart = measure_apart (best.choices, "apart");
  if (!apart)
    return best;
  measured_plan each_best{ best.choices, *apart };
  if (!in_lto_p)
    choose_calls (each_best, m_left / 3);
  choose_rows (each_best, m_left - 1 - may_choose_passes);
  improve (best, each_best.choices, measure (each_best.choices, "the plan"));
  try_without (pass_id::outline_late);
  return best;
}

} // namespace

search_result
search_for_plan (long trials)
{
  return searcher (trials).run ();
}

void
note_sealed_function (const std::string &name)
{
  sealed_names += ' ' + name;
}

} // namespace peepx::settings
