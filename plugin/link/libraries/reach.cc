#include "link/libraries/reach.h"

#include "link/objects/processor.h"

namespace peepx::link
{

reach::reach (const inputs &files,
              const std::map<object_id, division> &divisions)
    : m_files (files), m_divisions (divisions),
      m_first_nodes (files.objects.size ())
{
  node count = 0;
  std::vector<std::pair<object_id, uint32_t>> kept;
  for (object_id id = 0; id < files.objects.size (); id++)
    {
      const object_file &object = files.objects[id];
      for (uint32_t index = 0; index < object.elf.sections.size (); index++)
        {
          const division *divided = division_of (id, index);
          m_first_nodes[id].push_back (count);
          count += divided ? divided->parts.size () : 1;
          if (object.keeps (index))
            kept.emplace_back (id, index);
        }
      m_first_nodes[id].push_back (count);
      for (const elf_symbol &symbol : object.elf.symbols)
        if (symbol.binding != STB_LOCAL && symbol.section != 0)
          m_definitions.emplace (
              symbol.name, node_at (id, symbol.section,
                                    offset_of (object.elf.machine, symbol)));
    }
  m_edges.resize (count);
  m_reached.resize (count);
  std::vector<bool> is_named (count);
  for (const auto &[id, index] : kept)
    add_edges (id, index, is_named);
  for (const auto &[id, index] : kept)
    if (files.objects[id].member.empty ()
        || std::none_of (is_named.begin () + m_first_nodes[id][index],
                         is_named.begin () + m_first_nodes[id][index + 1],
                         [] (bool named) { return named; }))
      keep (id, index);
}

const division *
reach::division_of (object_id id, uint32_t section) const
{
  const auto found = m_divisions.find (id);
  return found != m_divisions.end () && found->second.section == section
             ? &found->second
             : nullptr;
}

reach::node
reach::node_at (object_id id, uint32_t section, uint32_t offset) const
{
  const division *divided = division_of (id, section);
  return m_first_nodes[id][section] + (divided ? divided->part_at (offset) : 0);
}

/* A global name leads to all that define it, so that weakness needs no care. */
std::vector<reach::node>
reach::targets_of (object_id id, const elf_section &section,
                   const elf_relocation &relocation) const
{
  const elf_file &elf = m_files.objects[id].elf;
  const elf_symbol &symbol = elf.symbols[relocation.symbol];
  if (symbol.binding == STB_LOCAL)
    return { node_at (id, symbol.section,
                      division_of (id, symbol.section)
                          ? target_offset (elf, section, relocation)
                          : 0) };
  constexpr std::string_view real = "__real_";
  const bool is_real = symbol.name.compare (0, real.size (), real) == 0;
  std::vector<node> targets;
  for (const std::string &name :
       { symbol.name, is_real ? symbol.name.substr (real.size ())
                              : "__wrap_" + symbol.name })
    for (auto [at, end] = m_definitions.equal_range (name); at != end; ++at)
      targets.push_back (at->second);
  return targets;
}

/* IS_NAMED gains the nodes of other sections that this one leads to.  */
void
reach::add_edges (object_id id, uint32_t index, std::vector<bool> &is_named)
{
  const elf_section &section = m_files.objects[id].elf.sections[index];
  const node first = m_first_nodes[id][index],
             end = m_first_nodes[id][index + 1];
  /* An unwind table keeps no code; its code keeps it.  */
  if (section.flags & SHF_LINK_ORDER)
    return;
  for (const elf_relocation &relocation : section.relocations)
    for (node target : targets_of (id, section, relocation))
      {
        m_edges[node_at (id, index, relocation.offset)].push_back (target);
        if (target < first || target >= end)
          is_named[target] = true;
      }
  const division *divided = division_of (id, index);
  if (!divided)
    return;
  for (const thumb_reference &call : divided->crossings)
    m_edges[node_at (id, index, call.at)].push_back (
        node_at (id, index, call.target));
  for (size_t part : divided->open_ended)
    m_edges[first + part].push_back (first + part + 1);
}

void
reach::mark (node root)
{
  for (std::vector<node> pending = { root }; !pending.empty ();)
    {
      const node next = pending.back ();
      pending.pop_back ();
      if (m_reached[next])
        continue;
      m_reached[next] = true;
      pending.insert (pending.end (), m_edges[next].begin (),
                      m_edges[next].end ());
    }
}

void
reach::keep (object_id id, uint32_t section)
{
  for (node each = m_first_nodes[id][section];
       each < m_first_nodes[id][section + 1]; each++)
    mark (each);
}

void
reach::keep (std::string_view name)
{
  for (auto [at, end] = m_definitions.equal_range (name); at != end; ++at)
    mark (at->second);
}

} // namespace peepx::link
