#include "prove/prove.h"

#include "prove/interactions.h"
#include "prove/verdict.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <iostream>
#include <set>
#include <thread>

namespace peepx
{

namespace
{

using prove::finding;
using prove::verdict;

// Proves instances on all processors, in the background and in order.  Whoever
// reads the results in order sees the same thing on every run.
class proof_queue
{
public:
  struct job
  {
    const instance *subject;
    const rule *opens;   // The rule, if SUBJECT is its first instance.
    bool rule_can_match; // Valid once RESULT is.
    std::promise<bool> takes_long;
    std::promise<verdict> result;
  };

  explicit proof_queue (const rule_file &file) : m_target (file.target)
  {
    for (const rule &r : file.rules)
      for (const instance &subject : r.instances)
        if (!subject.is_commuted)
          m_jobs.push_back ({ &subject,
                              &subject == r.instances.data () ? &r : nullptr,
                              true,
                              {},
                              {} });
    std::size_t count = std::max (std::thread::hardware_concurrency (), 1u);
    while (m_threads.size () < std::min (count, m_jobs.size ()))
      m_threads.emplace_back ([this] { work (); });
  }

  ~proof_queue ()
  {
    for (std::thread &thread : m_threads)
      thread.join ();
  }

  job &next () { return m_jobs[m_read++]; }

private:
  // Which proofs share a judge depends only on how many there are.
  void work ()
  {
    const std::size_t batch = 1 + m_jobs.size () / most_batches;
    for (std::size_t first = batch * m_started++; first < m_jobs.size ();
         first = batch * m_started++)
      {
        prove::judge judge (m_target);
        for (std::size_t i = first;
             i < std::min (first + batch, m_jobs.size ()); ++i)
          run (m_jobs[i], judge);
      }
  }

  static void run (job &mine, prove::judge &judge)
  {
    bool is_long = false;
    verdict result = judge.decide (*mine.subject, [&] {
      is_long = true;
      mine.takes_long.set_value (true);
    });
    if (!is_long)
      mine.takes_long.set_value (false);
    if (mine.opens && result.kind != finding::wrong)
      {
        const std::vector<instance> &all = mine.opens->instances;
        mine.rule_can_match = std::any_of (
            all.begin (), all.end (), [&] (const instance &each) {
              return judge.can_apply (each) != false;
            });
      }
    mine.result.set_value (std::move (result));
  }

  static constexpr std::size_t most_batches = 64;

  const target_facts &m_target;
  std::vector<job> m_jobs;
  std::atomic<std::size_t> m_started = 0;
  std::size_t m_read = 0;
  std::vector<std::thread> m_threads;
};

// Whether SUBJECT depends on something that a proof cannot read, which might
// exclude a counterexample.
bool
has_opaque_condition (const instance &subject)
{
  static const std::set<std::string_view> understood
      = { "", "register_operand", "memory_operand", "const_int_operand",
          "scratch_operand" };
  bool found = !subject.preparation.empty ();
  for (const operand &o : subject.operands)
    found |= o.kind != operand_kind::operation && o.kind != operand_kind::part
             && !understood.count (o.predicate);
  auto inspect = [&] (const expr &top) {
    for_each_node (top, [&] (const expr &e) {
      found |= e.kind == op::cxx || e.kind == op::chosen;
    });
  };
  std::for_each (subject.conditions.begin (), subject.conditions.end (),
                 inspect);
  for (const auto *insns : { &subject.match, &subject.emit })
    for (const instruction &insn : *insns)
      std::for_each (insn.parts.begin (), insn.parts.end (), inspect);
  inspect (subject.replacement);
  return found;
}

std::string
title (const rule &r, const instance &subject)
{
  return "rule " + in_quotes (r.name)
         + (subject.label.empty () ? "" : " (" + subject.label + ")");
}

void
report_wrong (const rule &r, const instance &subject, const verdict &result,
              diagnostics &faults)
{
  faults.error (r.where, title (r, subject) + " is wrong: " + result.reason);
  std::string text = result.counterexample.empty () ? "any values show it"
                                                    : "counterexample:";
  for (const std::string &line : result.counterexample)
    text += "\n    " + line;
  if (has_opaque_condition (subject))
    text += "\n  proofs rely on neither C++ nor predicates; if those exclude "
            "this case, say so in "
            "an 'if', or mark the rule 'trusted'";
  faults.note (r.where, text);
}

// Takes the results for R from QUEUE, and reports the first instance that is
// refused.
void
conclude (const rule &r, proof_queue &queue, diagnostics &faults,
          proof_summary &summary)
{
  bool is_refused = false, needs_trust = false,
       can_match = !r.instances.empty ();
  for (const instance &subject : r.instances)
    {
      if (subject.is_commuted)
        continue;
      proof_queue::job &job = queue.next ();
      if (job.takes_long.get_future ().get ())
        std::clog << "peepx-gen: still proving " << title (r, subject)
                  << std::endl;
      verdict result = job.result.get_future ().get ();
      can_match &= job.rule_can_match;
      if (is_refused || result.kind == finding::proved)
        continue;
      if (r.trusted
          && (result.kind == finding::unmodelled
              || has_opaque_condition (subject)))
        {
          needs_trust = true;
          continue;
        }
      is_refused = true;
      if (result.kind == finding::wrong)
        report_wrong (r, subject, result, faults);
      else
        faults.error (r.where,
                      title (r, subject) + " cannot be proved: " + result.reason
                          + "; mark it 'trusted' to use it without a proof");
    }
  if (!is_refused && !can_match)
    faults.error (
        r.where,
        "rule " + in_quotes (r.name)
            + " can never match: no well-defined code meets its conditions");
  else if (!is_refused)
    ++(needs_trust ? summary.trusted : summary.proved);
}

} // namespace

proof_summary
prove_rules (const rule_file &file, diagnostics &faults, bool lint)
{
  constexpr std::size_t rules_between_reports = 1000;
  unsigned errors_before = faults.error_count ();
  proof_summary summary;
  proof_queue queue (file);
  std::size_t done = 0;
  for (const rule &r : file.rules)
    {
      conclude (r, queue, faults, summary);
      if (++done % rules_between_reports == 0)
        std::clog << "peepx-gen: checked " << done << " of "
                  << file.rules.size () << " rules" << std::endl;
    }
  if (lint && faults.error_count () == errors_before)
    prove::report_interactions (file, faults);
  return summary;
}

} // namespace peepx
