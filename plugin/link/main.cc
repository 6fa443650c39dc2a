/* peepx-link, which peepx.specs has the driver run in place of collect2.
   A build that runs the linker itself writes `peepx-link --linker=ld' for `ld'.

   A compiler sees one unit.  This step sees the image, by letting the user's
   own linker do its job several times:

     1. Link the user's objects, for a map of the sections that survive and of
        the statement that takes each.                                  linker/
     2. Link plain GCC's code, which the objects carry too, and take the smaller
        compilation of each unit.                                       objects/
     3. Drop the functions of libraries that nothing uses.            libraries/
     4. Join the records of the surviving functions, and fold twins.      image/
     5. Share constants and addresses.                                     data/
     6. Use what is known of callers and callees.                         calls/
     7. Outline, order the sections, and shorten what then reaches.       place/
     8. Link the new objects on trial.
     9. Link the smallest of the three for good, with the user's own command.

   Whatever goes wrong before the last leaves the user's objects as they are. */

#include <iostream>

#include "link/libraries/prune.h"
#include "link/linker/lto.h"
#include "link/objects/choice.h"
#include "link/optimize.h"
#include "link/report.h"

namespace peepx::link
{
namespace
{

linked_choice
link_plain_code (const inputs &files, linker &link)
{
  std::map<object_id, fs::path> objects;
  for (object_id id = 0; id < files.objects.size (); id++)
    if (files.objects[id].unit)
      objects[id] = files.objects[id].plain.object;
  linked_choice plain = { files.substitute (objects, "plain"), {} };
  plain.link = link.try_with (plain.changes);
  files.split_at_markers (plain.link.map);
  return plain;
}

/* A link of the chosen compilations, and of what is used of the libraries.  */
trial_link
link_choices (inputs &files, linker &link, const trial_link &given,
              request &asked, const fs::path &folder)
{
  std::optional<trial_link> chosen
      = prune_libraries (files, link, given, asked, folder);
  const std::map<object_id, fs::path> plain = files.plain_choices ();
  if (!chosen && plain.empty ())
    return given;
  if (!chosen)
    chosen = link.try_with (files.substitute (plain, "chosen"));
  files.split_at_markers (chosen->map);
  return std::move (*chosen);
}

/* An image that links beats one that does not.  */
bool
is_better (const trial_link &one, const trial_link &other)
{
  return std::pair (!one.succeeded, one.image.flash_bytes ())
         < std::pair (!other.succeeded, other.image.flash_bytes ());
}

/* A script may pad sections, and a linker put veneers among them.  Even if no
   order works, much of the saving can be had.  */
std::optional<linked_choice>
try_to_optimize (inputs &files, linker &link, const trial_link &first,
                 const std::set<std::string> &data_symbols, request &asked,
                 const fs::path &folder)
{
  const std::pair<placing, const char *> attempts[]
      = { { placing::tight, "distances get a margin: " },
          { placing::loose, "sections keep their order: " },
          { placing::none, "no code is shared: " } };
  for (const auto &[how, otherwise] : attempts)
    try
      {
        return optimize (files, link, first, data_symbols, how, asked, folder);
      }
    catch (const refusal &reason)
      {
        asked.remark_missed (otherwise + std::string (reason.what ()));
      }
  return std::nullopt;
}

/* Returns what the last link is to be given.  */
substitution
choose_objects (linker &link, request &asked, const fs::path &folder)
{
  linked_choice given = { {}, link.try_with ({}) };
  if (given.link.image.type == ET_REL)
    throw refusal ("the link is partial");
  if (error_besides_size (given.link, true))
    throw refusal ("the link fails");
  inputs files (given.link, asked, folder);
  if (std::none_of (
          files.objects.begin (), files.objects.end (),
          [] (const object_file &object) { return object.unit.has_value (); }))
    {
      asked.remark_missed ("image left alone: no object was compiled at -Os or "
                           "-Oz with peepx.specs");
      asked.report_fault = write_reports (asked, files, given.link, given.link);
      return {};
    }
  files.split_at_markers (given.link.map);
  const std::set<std::string> data_symbols = symbols_used_as_data (files);
  const bool is_given_right = std::none_of (
      files.objects.begin (), files.objects.end (),
      [&] (const object_file &object) {
        return object.unit
               && misplaces_a_body (object, object.elf, data_symbols);
      });
  const linked_choice plain = link_plain_code (files, link);
  choose_compilations (files, plain.link, data_symbols, asked);
  const trial_link chosen
      = link_choices (files, link, given.link, asked, folder);
  for (object_file &object : files.objects)
    object.linked = &chosen;
  const std::optional<linked_choice> optimized
      = try_to_optimize (files, link, chosen, data_symbols, asked, folder);

  const linked_choice *best
      = is_given_right && !is_better (plain.link, given.link) ? &given : &plain;
  if (optimized && (asked.stress || is_better (optimized->link, best->link)))
    best = &*optimized;
  else
    asked.remark_missed (
        best == &plain
            ? "plain GCC's code is taken, since it is the smallest"
            : "the objects are taken as they are, since they are the smallest");
  asked.remark_done ("the image takes "
                     + std::to_string (best->link.image.flash_bytes ())
                     + " bytes, and plain GCC's "
                     + std::to_string (plain.link.image.flash_bytes ()));
  asked.report_fault = write_reports (asked, files, best->link, plain.link);
  return best == &plain ? files.plain_objects () : best->changes;
}

int
link_image (const words &arguments)
{
  request asked (arguments);
  std::optional<temporary_folder> work;
  std::optional<linker> link;
  substitution changes;
  try
    {
      if (const std::optional<std::string> stream = asked.stream_input ())
        throw refusal (*stream + " can be read only once");
      if (!asked.is_off)
        {
          link.emplace (asked.linker_command, work.emplace ().path);
          changes = choose_objects (*link, asked, work->path);
        }
    }
  catch (const std::exception &reason)
    {
      asked.remark_missed (std::string ("image left alone: ") + reason.what ());
      withdraw_report (asked);
    }
  if (asked.report_fault)
    throw std::runtime_error (*asked.report_fault);
  return link ? link->link_with (changes) : run ({ asked.linker_command });
}

} // namespace
} // namespace peepx::link

int
main (int count, char **given)
{
  using namespace peepx::link;
  const words arguments (given + 1, given + count);
  defer_signals ();
  int status = EXIT_FAILURE;
  try
    {
      const std::optional<int> as_wrapper = act_as_lto_wrapper (arguments);
      status = as_wrapper ? *as_wrapper : link_image (arguments);
    }
  catch (const std::exception &fault)
    {
      raise_deferred_signal ();
      std::cerr << "peepx-link: error: " << fault.what () << '\n';
    }
  return status;
}
