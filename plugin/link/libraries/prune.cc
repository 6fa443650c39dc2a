#include "link/libraries/prune.h"

#include "link/image/symbols.h"
#include "link/libraries/cut-object.h"
#include "link/libraries/reach.h"
#include "link/linker/script.h"

namespace peepx::link
{
namespace
{

std::map<object_id, division>
divide_members (const inputs &files, const trial_link &first,
                const request &asked)
{
  const script_editor scripts (first);
  std::map<object_id, division> divisions;
  for (object_id id = 0; id < files.objects.size (); id++)
    {
      const object_file &object = files.objects[id];
      if (object.unit || !files.can_replace_member (id)
          || asked.excludes (object.member))
        continue;
      std::optional<division> code = divide (object.elf);
      const input_section *place
          = code ? object.place_of (code->section) : nullptr;
      if (place && scripts.may_order (object.linked->map.statement_of (*place)))
        divisions.emplace (id, std::move (*code));
    }
  return divisions;
}

class pruner
{
public:
  pruner (inputs &files, const std::map<object_id, division> &,
          const trial_link &first, request &asked, const fs::path &folder);

  /* Cuts what is not reached.  */
  void cut_members ();
  /* Takes for roots what LINK has shown to be needed.  Returns whether there
     was any that matters.  */
  bool learn_from (const trial_link &link);

  std::map<object_id, fs::path> pruned;
  size_t dropped_functions = 0;

private:
  inputs &files;
  request &asked;
  const fs::path &folder;
  const std::map<object_id, division> &divisions;
  reach used;
};

pruner::pruner (inputs &files, const std::map<object_id, division> &divisions,
                const trial_link &first, request &asked, const fs::path &folder)
    : files (files), asked (asked), folder (folder), divisions (divisions),
      used (files, divisions)
{
  /* The linker keeps no section for an expression such as LONG (f).  */
  words texts = asked.linker_command;
  for (const fs::path &path : first.scripts)
    if (fs::is_regular_file (path))
      texts.push_back (read_file (path));
  for (const std::string &text : texts)
    for (std::string_view word : words_in (text))
      used.keep (word);
  for (const auto &[id, code] : divisions)
    for (const elf_symbol &symbol : files.objects[id].elf.symbols)
      if (symbol.section == code.section && asked.excludes (symbol.name))
        used.keep (id, code.section);
}

void
pruner::cut_members ()
{
  pruned.clear ();
  dropped_functions = 0;
  for (const auto &[id, code] : divisions)
    {
      std::vector<bool> stay;
      for (size_t part = 0; part < code.parts.size (); part++)
        stay.push_back (used.is_reached (id, code.section, part));
      const size_t dropped = std::count (stay.begin (), stay.end (), false);
      if (dropped == 0 || dropped == stay.size ())
        continue;
      const fs::path path = folder / ("pruned" + std::to_string (id) + ".o");
      write_file (path, files.bytes_of_member (id));
      try
        {
          cut_object (path, code, stay);
          pruned[id] = path;
          dropped_functions += dropped;
        }
      catch (const refusal &reason)
        {
          asked.remark_missed (files.objects[id].name
                               + " keeps its unused functions: "
                               + reason.what ());
          used.keep (id, code.section);
        }
    }
}

/* A section that was thought unused may hold an address in a lost function.  */
bool
pruner::learn_from (const trial_link &link)
{
  const auto is_kept = [&] (object_id id, const std::string &section) {
    return link.map.by_name.count ({ files.objects[id].name, section }) > 0;
  };
  std::vector<object_id> needed;
  for (const auto &[id, path] : pruned)
    {
      const elf_file &elf = files.objects[id].elf;
      bool is_needed = link.map.by_name.count (
                           { files.objects[id].name,
                             elf.sections[divisions.at (id).section].name })
                       > 1;
      for (uint32_t index = 0; index < elf.sections.size (); index++)
        is_needed |= index != divisions.at (id).section
                     && !elf.sections[index].relocations.empty ()
                     && !used.is_reached (id, index)
                     && is_kept (id, elf.sections[index].name);
      if (is_needed)
        needed.push_back (id);
    }
  for (object_id id : needed)
    used.keep (id, divisions.at (id).section);
  return !needed.empty ();
}

} // namespace

bool
may_collect_garbage (const inputs &files)
{
  for (const object_file &object : files.objects)
    for (uint32_t index = 0; index < object.elf.sections.size (); index++)
      if (const elf_section &section = object.elf.sections[index];
          section.flags & (SHF_EXECINSTR | SHF_WRITE)
          && !(section.flags & SHF_GROUP) && !object.keeps (index))
        return true;
  return false;
}

std::optional<trial_link>
prune_libraries (inputs &files, linker &link, const trial_link &first,
                 request &asked, const fs::path &work_folder)
{
  constexpr int most_trials = 3;
  const std::map<object_id, division> divisions
      = divide_members (files, first, asked);
  if (divisions.empty () || !may_collect_garbage (files))
    return std::nullopt;
  pruner members (files, divisions, first, asked, work_folder);
  for (int trial = 0; trial < most_trials; trial++)
    {
      members.cut_members ();
      if (members.pruned.empty ())
        return std::nullopt;
      std::map<object_id, fs::path> objects = files.plain_choices ();
      objects.insert (members.pruned.begin (), members.pruned.end ());
      trial_link result = link.try_with (files.substitute (objects, "pruned"));
      if (members.learn_from (result))
        continue;
      if (error_besides_size (result, true))
        break;
      for (const auto &[id, path] : members.pruned)
        {
          files.objects[id].pruned = path;
          files.objects[id].elf = read_elf (read_file (path)).value ();
          /* It is in no image, and must not pass for its namesake.  */
          files.objects[id].elf.sections.back () = {};
        }
      asked.remark_done ("dropped " + std::to_string (members.dropped_functions)
                         + " unused functions from "
                         + std::to_string (members.pruned.size ())
                         + " members of libraries");
      return result;
    }
  asked.remark_missed (
      "libraries keep their unused functions: the linker needs them");
  return std::nullopt;
}

} // namespace peepx::link
