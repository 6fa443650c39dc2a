// RTL's codes and a target's modes, by number, so that an unknown one can be
// held as the set of those that it may be.

#pragma once

#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace peepx::audit
{

constexpr std::size_t most_names = 256;
using name_set = std::bitset<most_names>;

std::vector<unsigned> members_of (const name_set &set);

std::optional<unsigned> find_code (std::string_view name);
const std::string &code_name (unsigned code);

// The codes in LIST, which has spaces between them.  Besides codes it may name
// groups, such as "COMMUTATIVE"; vocabulary.cc lists them.
const name_set &codes (std::string_view list);

// The prelude numbers its MODE_ macros in this order.
enum class mode_class
{
  none, // VOID and BLK.
  flags,
  integer,
  partial_integer,
  fixed_point,
  floating,
  decimal,
  complex_integer,
  complex_floating,
  integer_vector,
  floating_vector
};

struct mode_info
{
  std::string name;
  mode_class kind = mode_class::none;
  unsigned bytes = 0, bits = 0;
  std::string element; // Of a vector or a complex number.
  bool has_fixed_size = true;
};

class mode_table
{
public:
  // The last stands for any mode that the table lacks.
  static constexpr unsigned void_mode = 0, block_mode = 1, unlisted_mode = 2;

  // Has the modes that every target has.
  mode_table ();

  // Adds those of a TARGET-modes.def.
  void add_definitions (std::string_view text);

  // Adds NAME if the name alone tells what it is, as CCZ and V4SI do.
  void add_named (const std::string &name);

  std::optional<unsigned> find (const std::string &name) const;
  const mode_info &operator[] (unsigned mode) const { return m_modes[mode]; }

  const name_set &all () const { return m_all; }
  const name_set &flags () const { return m_flags; }

private:
  void add (mode_info mode);
  void add_vector (const std::string &element, unsigned count);
  void add_definition (const std::string &kind,
                       const std::vector<std::string> &fields);

  std::vector<mode_info> m_modes;
  std::map<std::string, unsigned> m_numbers;
  name_set m_all, m_flags;
};

} // namespace peepx::audit
