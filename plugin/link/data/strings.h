/* Finds the strings that may lie in a pool, in place of their addresses:

     ldr  r1, 1f                  adr  r1, 1f
     ...                  =>      ...
   1:.word .LC0                 1:
                                .LC0: .ascii "text\000"

   A string is moved, never copied, so it keeps one address.  */

#pragma once

#include "link/image/image.h"

namespace peepx::link
{

struct movable_string
{
  object_id object;
  /* Its label and its text, as a view into that object's assembly.  */
  std::string_view lines;
  int bytes;
};

class string_finder
{
public:
  string_finder (const image &, const trial_link &first, const script_editor &);

  /* The string whose label is LITERAL, if it may go among the code of the
     routine USER.  */
  std::optional<movable_string> find (routine_id user,
                                      const std::string &literal) const;

private:
  void add_strings (const elf_section &);
  void find_landmarks ();
  bool shares_bytes (std::string_view text) const;
  bool is_same_memory (const input_section &, const input_section &) const;

  const image &m_whole;
  const trial_link &m_first;
  const script_editor &m_scripts;
  /* Each string of the image, backwards, and how often it is there.  */
  std::map<std::string, unsigned> m_reversed;
  /* The addresses of the script's symbols that the program uses.  */
  std::set<uint64_t> m_landmarks;
  /* By object, where its assembly has each label of a constant.  */
  std::vector<std::map<std::string_view, size_t>> m_labels;
};

} // namespace peepx::link
