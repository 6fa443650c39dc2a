/* The records of all live functions as one program, for the machine outliner.

   A zone is what one statement of the script has taken, or one part of that.
   Only functions of one zone share anything, so shared code lies in the memory
   of all its users, however the script has chosen those.  */

#pragma once

#include "link/image/twins.h"
#include "link/linker/script.h"
#include "outline/machine/write/edits.h"

namespace peepx::link
{

using machine::routine_id;

struct zone
{
  statement taken_by;
  /* Whether we choose the order of its sections.  Each body then has its own.
   */
  bool is_ordered;

  /* The addresses of its output section, in the first link.  */
  uint64_t begin = 0, end = 0;
  /* One of its sections there.  Null if it has no function of ours.  */
  const input_section *sample = nullptr;
};

/* What the image knows of a function beyond its record.  */
struct function_facts
{
  definition place;
  /* Its COMDAT group, or "".  */
  std::string group;
  /* What it takes beyond its instructions and its removable literals: tables,
     padding, inline assembly and the long forms of branches.  */
  int unknown_bytes;
};

class image
{
public:
  /* FIRST is the link of the user's own objects.  */
  image (inputs &, const symbol_table &, const trial_link &first,
         const std::vector<live_function> &, const twin_map &,
         const std::set<std::string> &data_symbols,
         const script_editor *scripts);

  static object_id object_of (const machine::routine &owner)
  {
    return owner.source - 1;
  }
  unsigned zone_of (routine_id id) const
  {
    return m_domain_zones[code.routines[id].domain];
  }
  machine::stored_target &target_of (routine_id id)
  {
    return *m_targets[code.routines[id].domain];
  }
  /* Whether PLACE, or else ZONE itself, is at most REACH bytes from anything in
     ZONE.  */
  bool is_within (const std::optional<definition> &place, unsigned zone,
                  int reach) const;
  /* Nothing unless that statement has taken some live function.  */
  std::optional<unsigned> zone_of (const statement &) const;

  /* The function that INSN is sure to call or jump to, if it has a record.  */
  std::optional<routine_id>
  function_called_by (const machine::instruction &insn) const;

  inputs &files;
  const symbol_table &symbols;
  const std::set<std::string> &data_symbols;
  const uint16_t processor;
  machine::program code;
  std::vector<zone> zones;
  /* By routine_id.  */
  std::vector<function_facts> functions;
  /* The same functions, by their places.  */
  std::map<definition, routine_id> routines;
  /* Where each direct call or jump leads, if that is known.  */
  std::unordered_map<machine::operation_id, definition> callees;
  /* By object, the assembly that is to follow its own.  */
  std::vector<std::string> appendices;
  /* By object, changes to what is no instruction in its assembly.  */
  std::vector<machine::text_edits> edits;

private:
  /* How the numbers of one object's records map to the image's.  */
  struct numbering
  {
    object_id object = -1;
    uint32_t first_loop = 0;
    std::map<std::pair<unsigned, unsigned>, unsigned> domains = {};
    std::map<std::pair<unsigned, machine::operation_id>, machine::operation_id>
        operations = {};
    std::vector<machine::frame_id> frames = {};
  };

  numbering begin_object (object_id);
  void add_zones (const link_map &, const std::vector<live_function> &,
                  const script_editor *scripts);
  unsigned add_domain (numbering &, unsigned stored_domain, unsigned zone);
  machine::operation_id add_operation (numbering &, unsigned domain,
                                       machine::operation_id stored);
  void add_function (numbering &, const live_function &, unsigned zone);
  bool is_private (object_id, const machine::operation &) const;
  std::string name_for (const definition &twin, object_id user);

  const twin_map &m_twins;
  std::map<std::string, unsigned> m_zone_numbers;
  std::map<std::pair<unsigned, std::string>, unsigned> m_domain_numbers;
  std::vector<unsigned> m_domain_zones;
  std::vector<std::shared_ptr<machine::stored_target>> m_targets;
  std::map<definition, std::string> m_aliases;
};

/* The lines that let other objects of the image refer to NAME.  */
std::string exported (const std::string &name);

} // namespace peepx::link
