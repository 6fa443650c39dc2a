// Flags hold the mode that they were set in, and then whether the compared
// values were equal, less unsigned, and less, as far as that mode tells.

#include "prove/flags.h"

#include "prove/evaluator.h"

#include <map>

namespace peepx::prove
{

namespace
{

enum relation : unsigned
{
  equal_bit,
  unsigned_less_bit,
  less_bit,
  relation_bits
};

// How much a mode tells of signed order.
enum class order
{
  nothing,
  sign,         // Whether a value that was compared with 0 is negative.
  against_zero, // All of it, for a comparison with 0.
  all
};

// Each of these modes tells of equality.
struct meaning
{
  order signed_order;
  bool has_unsigned_order;
};

// Nothing for a mode such as CCC, in which `==` stands for some other flag.
std::optional<meaning>
meaning_of (const target_facts &target, const value_type &mode)
{
  static const std::map<std::string, meaning> known
      = { { "CC", { order::all, true } },
          { "CC_SWP", { order::all, true } },
          { "CC_RSB", { order::all, true } },
          { "CCGC", { order::all, false } },
          { "CCNO", { order::against_zero, false } },
          { "CCGOC", { order::sign, false } },
          { "CC_NZ", { order::sign, false } },
          { "CCUNS", { order::nothing, true } },
          { "CCZ", { order::nothing, false } },
          { "CC_Z", { order::nothing, false } } };
  if (target.name == "rs6000" && mode.name == "CC")
    return meaning{ order::all, false };
  const auto found = known.find (mode.name);
  return found == known.end () ? std::nullopt : std::optional (found->second);
}

term
mode_tag (z3::context &z3, const value_type &mode)
{
  unsigned tag = 0;
  for (char c : mode.name)
    tag = tag * 31 + c;
  return z3.bv_val (tag, model_width (mode) - relation_bits);
}

bool
can_tell (const meaning &mode, op code)
{
  if (code == op::eq)
    return true;
  if (code == op::ult || code == op::ule)
    return mode.has_unsigned_order;
  return mode.signed_order
         >= (code == op::slt ? order::sign : order::against_zero);
}

} // namespace

term
compare_into_flags (const target_facts &target, const value_type &mode,
                    const term &a, const term &b)
{
  const term tag = mode_tag (a.ctx (), mode);
  const std::optional<meaning> told = meaning_of (target, mode);
  if (!told)
    return z3::concat (tag,
                       unknown_function (mode.name, relation_bits, { a, b }));
  const term untold = a.ctx ().bv_val (0, 1);
  term less = from_truth (a < b, 1);
  if (told->signed_order == order::nothing)
    less = untold;
  else if (told->signed_order != order::all)
    less = z3::ite (b == 0, less, unknown_function (mode.name, 1, { a, b }));
  const term below
      = told->has_unsigned_order ? from_truth (z3::ult (a, b), 1) : untold;
  return z3::concat (z3::concat (tag, less),
                     z3::concat (below, from_truth (a == b, 1)));
}

term
test_flags (const target_facts &target, const value_type &mode, op code,
            const term &flags)
{
  static const std::map<op, op> opposites = { { op::ne, op::eq },
                                              { op::sge, op::slt },
                                              { op::sgt, op::sle },
                                              { op::uge, op::ult },
                                              { op::ugt, op::ule } };
  // Floating values may be unordered, and then only != is an opposite.
  const bool is_floating = mode.name.find ("FP") != std::string::npos;
  if (opposites.count (code) && (code == op::ne || !is_floating))
    return !test_flags (target, mode, opposites.at (code), flags);

  const std::optional<meaning> told = meaning_of (target, mode);
  if (!told || !can_tell (*told, code))
    return unknown_function (mode.name + " " + std::string (rtl_code (code)), 1,
                             { flags })
           == 1;

  // Flags that were set in another mode mean something unknown.
  const term relation = z3::ite (
      flags.extract (width_of (flags) - 1, relation_bits)
          == mode_tag (flags.ctx (), mode),
      flags.extract (relation_bits - 1, 0),
      unknown_function ("read as " + mode.name, relation_bits, { flags }));
  const auto is_set = [&] (unsigned n) { return relation.extract (n, n) == 1; };
  const term equal = is_set (equal_bit),
             less = is_set (code >= op::ult ? unsigned_less_bit : less_bit);
  if (code == op::eq)
    return equal;
  return code == op::slt || code == op::ult ? less && !equal : less || equal;
}

} // namespace peepx::prove
