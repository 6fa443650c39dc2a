/* Gives the linker an order for the sections that one statement takes.  The
   first pattern that matches a section places it, so patterns for single
   sections go just before the user's own:

     *(.text .text.*)    =>    lib/uart.?(.text.put)
                               main.?(.text.main)
                               *(.text .text.*)

   Nothing else in the script changes, nor needs to be understood.  */

#pragma once

#include "link/linker/linker.h"

namespace peepx::link
{

class script_editor
{
public:
  explicit script_editor (const trial_link &link);

  /* Whether the scripts have STATEMENT, and leave the order within it open.  */
  bool may_order (const statement &) const;

  /* PATTERNS are to go before STATEMENT, after any that it has already.  */
  void insert (const statement &, const std::string &patterns);

  /* Writes the scripts that have changed into FOLDER.  */
  void add_to (substitution &, const fs::path &folder) const;

private:
  struct script
  {
    /* Empty for the linker's own.  */
    fs::path path;
    std::string text;
    std::map<size_t, std::string> insertions;
  };

  bool leaves_order_open (const statement &) const;

  std::vector<script> m_scripts;
  /* By the text of a statement.  */
  mutable std::map<std::string, bool> m_answers;
};

/* A pattern for SECTION of the file PATH, or of its MEMBER.  It has a wildcard:
   the linker would load a file that is named in full, if it did not know it by
   that very name.  IS_ALSO_MEMBER says that some archive has a member called
   PATH.  */
std::string section_pattern (const std::string &path, const std::string &member,
                             bool is_also_member, const std::string &section);

} // namespace peepx::link
