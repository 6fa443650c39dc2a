/* What placing and writing bodies ask of the program that runs the outliner.
   It knows the sections and symbols of the unit, and its debug information.  */

#pragma once

#include "outline/machine/code/program.h"

namespace peepx::machine
{

/* The functions that reach a body, if only through other bodies; ascending.  */
using user_list = std::vector<routine_id>;

/* The definitions of two labels, as lines of assembly.  */
struct range_labels
{
  std::string begin, end;
};

/* Where a body is written, and after which function.  */
struct seat
{
  std::string name, section, comdat_group;
  routine_id follows;
};

class host
{
public:
  virtual ~host () = default;

  /* Where the body ID goes, if the host has chosen that.  It must then do so
     for all, and their symbols are visible to other objects.  */
  virtual std::optional<seat> seat_of (routine_id) const
  {
    return std::nullopt;
  }

  /* Whether the unit has .cfi directives, so that bodies need them too.  */
  virtual bool has_unwind_directives () const = 0;

  /* Has the unit's debug information claim the code between two new labels in
     SECTION: tools look for a line only in a unit that claims the address.  The
     labels are empty if there is no need for them, and must be written
     otherwise.  */
  virtual range_labels add_debug_range (const std::string &section) = 0;

  /* The rest is for a host that chooses no seats.  */

  /* The section that a body shares with USERS, if there is one, and otherwise
     the section of its own for the body NAME.  See sharing/sections.h.  */
  virtual std::optional<std::string>
  section_among (const user_list & /* users */) const
  {
    return {};
  }
  virtual std::string separate_section (const user_list & /* users */,
                                        std::string_view /* name */) const
  {
    return {};
  }

  /* Whether a body with a section of its own must begin that section.  */
  virtual bool bodies_begin_sections () const { return false; }

  /* A new name for a body that is private to the unit.  */
  virtual std::string local_name () { return {}; }

  /* Whether bodies may be COMDAT.  If so, their content must include what
     `placement_content' says of their users, and `content_name' names them.  */
  virtual bool may_use_comdat () const { return false; }
  virtual std::string placement_content (const user_list &) const { return {}; }
  virtual std::string content_name (std::string_view) const { return {}; }
};

} // namespace peepx::machine
