// Multiplies a rule out.  Iterators, `one of`, either, optional and commuted
// each stand for several rules; define and let are replaced by their bodies.

#pragma once

#include "check/scope.h"

namespace peepx
{

// One way through a rule's choices.  Expanding under it again and again,
// with advance between, visits each way once, the first choices first.
class choice_path
{
public:
  // The next choice, among COUNT.
  std::size_t choose (std::size_t count);

  // False once every way has been taken.
  bool advance ();

  // A guess at the number of ways, from the choices on this one.
  std::size_t ways_like_this () const;

private:
  struct choice
  {
    std::size_t taken, count;
  };
  std::vector<choice> m_choices;
  std::size_t m_next = 0;
};

// What to leave in, for a .md file to expand.
struct folding
{
  bool iterators = false; // The back end's.
  bool operators = false; // `one of`.
};

struct expansion
{
  syntax::rule_body rule;
  std::string label;
  std::size_t size = 0; // In nodes.
};

// RULE with the choices of PATH made.  Throws input_error.
expansion expand (const syntax::rule &rule, const file_scope &scope,
                  choice_path &path, folding keep);

// The back end's iterators that RULE mentions.
std::vector<const syntax::named_list *> iterators_of (const syntax::rule &rule,
                                                      const file_scope &scope);

} // namespace peepx
