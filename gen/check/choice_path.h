#pragma once

#include <cstddef>
#include <vector>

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

} // namespace peepx
