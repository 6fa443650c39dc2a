// The iterators and attributes of a machine description, and the copies of a
// pattern that they stand for.

#pragma once

#include "import/md_reader.h"

#include <map>

namespace peepx::audit
{

struct pattern_instance
{
  md_node body;
  std::string label;                   // "SWI = SI"; empty without iterators.
  std::vector<std::string> conditions; // Those of the iterators' values.
};

// It points into the forms that it is given, which must outlive it.
class iterator_table
{
public:
  static constexpr std::size_t most_instances = 4096;

  void add (const md_node &form);

  // Empty if there would be too many.
  std::vector<pattern_instance> instances_of (const md_node &pattern) const;

private:
  struct table
  {
    std::string kind; // "mode", "code" or "int".
    const md_node *members;
  };

  // The value of each iterator, by its name.
  using selection = std::map<std::string, std::string>;

  void collect (const md_node &node, selection &used) const;
  std::optional<std::string> attribute (const std::string &reference,
                                        const selection &chosen) const;
  std::string substituted (const std::string &text,
                           const selection &chosen) const;
  void substitute (md_node &node, const selection &chosen) const;

  std::map<std::string, table> m_iterators;
  std::multimap<std::string, table> m_attributes;
};

} // namespace peepx::audit
