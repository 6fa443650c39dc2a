// A .md file together with the back end that it belongs to.

#pragma once

#include "import/md_reader.h"

#include <filesystem>

namespace peepx
{

struct back_end_description
{
  std::string target;
  std::filesystem::path folder;
  std::unique_ptr<source_file> source;
  machine_description own; // The file, and those that it includes.

  // TARGET.md beside it, from which a part takes its iterators and predicates.
  std::unique_ptr<source_file> whole_source;
  machine_description whole;

  // Those of WHOLE, and then those of OWN from other files.
  std::vector<const md_node *> all_forms () const;
  std::vector<const md_form *> peepholes () const;
};

// Whether FORM has the fields of a define_peephole2.
bool is_peephole_shaped (const md_node &form);

// TARGET may be empty, if the path of SOURCE tells the back end.  Null after an
// error.
std::optional<back_end_description>
read_description (std::unique_ptr<source_file> source, std::string target,
                  diagnostics &report);

} // namespace peepx
