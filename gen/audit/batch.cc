#include "audit/batch.h"

#include <atomic>
#include <future>
#include <thread>

namespace peepx::audit
{

void
audit_all (const std::vector<const md_node *> &peepholes,
           const back_end_description &files,
           const std::function<void (std::size_t, const verdict &)> &take)
{
  const std::vector<const md_node *> forms = files.all_forms ();
  std::vector<std::promise<verdict>> results (peepholes.size ());
  std::atomic<std::size_t> started = 0;
  const auto work = [&] {
    back_end_sources sources (forms, files.folder, files.target);
    for (std::size_t i = started++; i < peepholes.size (); i = started++)
      results[i].set_value (audit_peephole (*peepholes[i], sources));
  };

  // Each worker reads the back end for itself, which has to pay.
  constexpr std::size_t least_share = 12;
  const std::size_t count = std::min<std::size_t> (
      std::max (std::thread::hardware_concurrency (), 1u),
      (peepholes.size () + least_share - 1) / least_share);
  std::vector<std::future<verdict>> awaited;
  awaited.reserve (results.size ());
  for (std::promise<verdict> &each : results)
    awaited.push_back (each.get_future ());
  std::vector<std::thread> workers;
  while (workers.size () < count)
    workers.emplace_back (work);
  for (std::size_t i = 0; i < awaited.size (); ++i)
    take (i, awaited[i].get ());
  for (std::thread &worker : workers)
    worker.join ();
}

} // namespace peepx::audit
