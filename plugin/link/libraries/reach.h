/* Which functions of the libraries the program can reach.  This is what
   --gc-sections finds, but by functions.

   Only the linker knows all its roots, so the answer is a guess as far as
   global symbols go: a section is taken for a root if it is the user's, or if
   nothing else explains why it was kept.  */

#pragma once

#include "link/libraries/division.h"
#include "link/objects/objects.h"

namespace peepx::link
{

class reach
{
public:
  /* DIVISIONS must outlive it.  */
  reach (const inputs &, const std::map<object_id, division> &divisions);

  /* These add roots.  */
  void keep (object_id, uint32_t section);
  void keep (std::string_view name);

  bool is_reached (object_id id, uint32_t section, size_t part = 0) const
  {
    return m_reached[m_first_nodes[id][section] + part];
  }

private:
  /* A function of a divided section, or else a whole section.  */
  using node = uint32_t;

  const division *division_of (object_id, uint32_t section) const;
  node node_at (object_id, uint32_t section, uint32_t offset) const;
  std::vector<node> targets_of (object_id, const elf_section &,
                                const elf_relocation &) const;
  void add_edges (object_id, uint32_t section, std::vector<bool> &is_named);
  void mark (node);

  const inputs &m_files;
  const std::map<object_id, division> &m_divisions;
  /* By object and section, and one past those.  */
  std::vector<std::vector<node>> m_first_nodes;
  std::multimap<std::string_view, node> m_definitions;
  std::vector<std::vector<node>> m_edges;
  std::vector<bool> m_reached;
};

} // namespace peepx::link
