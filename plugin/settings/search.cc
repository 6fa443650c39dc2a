/* A trial compiles the whole unit, and so tries one change in every function
   at once.  Each function keeps the change if it came out smaller:

                        f      g      h
     defaults         100     60     80
     -fno-gcse         92*    64     80
     -fno-tree-ter     94     56*    78*      f still has -fno-gcse

   Choices of inlining are tried in the same way, as many at a time as touch
   different functions.  A function pays for its share of the bodies that it
   calls.  That is only a guide, since its partners have changed too.  So what
   has been taken is measured again, and dropped unless the unit has shrunk.  */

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
  bool is_safe (const std::string &function, const outcome &trial) const;
  void settle (const std::string &what);
  bool pays (const call_candidate &choice, const name_set &touched,
             const outcome &trial) const;
  void try_call_batch (std::vector<call_candidate> &waiting);
  void choose_calls (long trials);
  void try_row (size_t row);
  void choose_rows ();
  void try_without (pass_id pass);
  void search ();

  long m_left;
  search_result m_found;
  /* In a copy, what it is to try.  */
  std::optional<plan> m_tried;
  /* What the defaults give.  */
  outcome m_plain;
  /* The best plan that has been measured as it stands, and that with the
     choices taken since.  */
  measured_plan m_best, m_hoped;
  bool m_is_settled = true;
  const source_calls m_calls;
};

/* Returns nothing if the trial fails, and in a copy from then on.  */
std::optional<outcome>
searcher::measure (const plan &tried, const std::string &what)
{
  if (m_left == 0)
    return std::nullopt;
  m_left--;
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

bool
searcher::is_safe (const std::string &function, const outcome &trial) const
{
  return !gains_dependence (function, trial, m_plain, is_firmware ());
}

/* Keeps the choices since the last call if the unit is smaller, and safe.  */
void
searcher::settle (const std::string &what)
{
  if (std::exchange (m_is_settled, true))
    return;
  if (const std::optional<outcome> result = measure (m_hoped.choices, what);
      result && result->bytes < m_best.result.bytes
      && std::all_of (
          result->functions.begin (), result->functions.end (),
          [&] (const auto &each) { return is_safe (each.first, *result); }))
    m_best = { m_hoped.choices, *result };
  m_hoped = m_best;
}

/* Whether CHOICE has made the functions TOUCHED smaller.  If one of its hosts
   has been inlined in turn, the bytes have gone elsewhere.  */
bool
searcher::pays (const call_candidate &choice, const name_set &touched,
                const outcome &trial) const
{
  long gain = 0;
  for (const std::string &name : touched)
    if (!is_safe (name, trial)
        || (name != choice.function && !trial.functions.count (name)))
      return false;
    else
      gain += m_hoped.result.bytes_of (name) - trial.bytes_of (name);
  /* A function also needs padding, and perhaps unwind data.  */
  const long overhead = flag_unwind_tables || flag_exceptions ? 24 : 1;
  return gain > (choice.choice == call_choice::call ? overhead : 0);
}

/* Tries as many of WAITING as touch different functions.  */
void
searcher::try_call_batch (std::vector<call_candidate> &waiting)
{
  std::vector<std::pair<call_candidate, name_set>> batch;
  std::vector<call_candidate> later;
  name_set taken;
  plan tried = m_hoped.choices;
  for (const call_candidate &each : waiting)
    {
      name_set touched = m_calls.hosts (each.function, m_hoped.result);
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
  const std::optional<outcome> result = measure (
      tried, std::to_string (batch.size ()) + " choices of inlining");
  for (const auto &[each, touched] : batch)
    if (result && pays (each, touched, *result))
      {
        m_hoped.choices.calls[each.function] = each.choice;
        for (const std::string &name : touched)
          take_function (m_hoped.result, *result, name);
        m_is_settled = false;
      }
}

void
searcher::choose_calls (long trials)
{
  std::vector<call_candidate> waiting = m_calls.candidates (m_best.result);
  for (const long reserve = m_left - trials;
       m_left > reserve + 1 && !waiting.empty ();)
    {
      try_call_batch (waiting);
      if (m_left - reserve > long (waiting.size ()) + 1)
        settle ("those taken");
    }
  settle ("those taken");
}

void
searcher::try_row (size_t row)
{
  plan tried = m_hoped.choices;
  for (const auto &[name, function] : m_hoped.result.functions)
    tried.flipped[name].flip (row);
  const std::optional<outcome> result = measure (tried, flag_of (row));
  if (!result)
    return;
  for (const auto &[name, function] : result->functions)
    if (function.bytes < m_hoped.result.bytes_of (name)
        && !m_plain.sealed.count (name) && is_safe (name, *result))
      {
        m_hoped.choices.flipped[name].flip (row);
        take_function (m_hoped.result, *result, name);
        m_is_settled = false;
      }
}

/* Goes round the table until no row helps any more.  Where trials are short,
   to try a new row is worth more than to check each one.  */
void
searcher::choose_rows ()
{
  constexpr long rows_per_check = 6;
  const row_set rows = open_rows (allowed_rows ());
  const long count = long (rows.count ());
  long tried = 0, last_gain = 0;
  for (size_t row = 0; m_left > 1 && tried - last_gain < count;
       row = (row + 1) % row_count ())
    if (rows[row])
      {
        const long before = m_best.result.bytes;
        try_row (row);
        if (++tried + m_left > count + 1 || tried % rows_per_check == 0)
          settle ("those taken");
        if (m_best.result.bytes < before)
          last_gain = tried;
      }
  settle ("those taken");
}

void
searcher::try_without (pass_id pass)
{
  m_hoped.choices.passes_off.set (static_cast<size_t> (pass));
  m_is_settled = false;
  settle (std::string ("without ") + pass_name (pass));
}

void
searcher::search ()
{
  constexpr long least_trials_for_passes = 20;
  m_best = m_hoped = { {}, m_plain };
  /* At link time, the early passes and inlining are over.  */
  if (!in_lto_p)
    {
      if (m_left >= least_trials_for_passes)
        for (pass_id pass : { pass_id::outline_early, pass_id::outline_late })
          try_without (pass);
      choose_calls (m_left / 3);
    }
  choose_rows ();
}

search_result
searcher::run ()
{
  if (const std::optional<outcome> plain = measure ({}, "the defaults"))
    {
      m_plain = *plain;
      m_found.measured = true;
      search ();
    }
  m_found.best = m_tried.value_or (m_best.choices);
  return m_found;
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
