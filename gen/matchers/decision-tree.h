// A decision tree, so that rules which start alike share their tests.

#pragma once

#include <map>
#include <string>
#include <vector>

namespace peepx
{

// The C++ expression SUBJECT equals the constant VALUE, or is true if VALUE is
// empty.  Two values of one subject that are spelt differently must differ.
struct match_test
{
  std::string subject;
  std::string value = {};
};

class decision_tree
{
public:
  // Once TESTS pass, in order, the code returns true if ACTION does.  An action
  // is tried only after all that were added before it.
  void add (const std::vector<match_test> &tests, const std::string &action);

  // The statements, indented by INDENT columns.
  std::string to_cxx (unsigned indent) const;

private:
  // A choice on one subject, or an action, which has no cases.
  struct choice
  {
    std::string subject;
    std::map<std::string, std::size_t> cases; // Indexes into m_nodes.
  };
  using node = std::vector<choice>;

  void write (const node &, unsigned indent, std::string &out) const;
  void write_chain (const choice &, unsigned indent, std::string &out) const;
  void write_switch (const choice &, unsigned indent, std::string &out) const;

  std::vector<node> m_nodes{ 1 };
};

} // namespace peepx
