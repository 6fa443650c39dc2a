// What a rule file declares outside its rules.

#pragma once

#include "check/rules.h"
#include "syntax/tree.h"

#include <map>

namespace peepx
{

template <typename T>
using by_name = std::map<std::string, const T *, std::less<>>;

// It points into the syntax tree, which must outlive it.
struct file_scope
{
  target_facts target;
  std::vector<tunable> tunables;
  by_name<syntax::definition> defines, predicates;
  by_name<syntax::named_list> lists, iterators, attributes;
};

file_scope make_scope (const syntax::file &file, diagnostics &report);

// The built-in facts of the back end NAME; none if it is not a known one.
target_facts built_in_facts (const std::string &name);

// The number of the register that the back end calls SPELLING, if it is known.
std::optional<unsigned> built_in_number (const target_facts &target,
                                         std::string_view spelling);

// GCC's back ends, and "gimple".
const std::vector<std::string> &target_names ();

const hard_register *find_register (const target_facts &target,
                                    std::string_view name);

// REG, or an earlier register of TARGET that has the same number.
const hard_register &first_name_of (const hard_register &reg,
                                    const target_facts &target);

// Decimal, 0x or 0b, with underscores if wanted.  Throws input_error.
mpz_class read_number (const syntax::node &number);

} // namespace peepx
