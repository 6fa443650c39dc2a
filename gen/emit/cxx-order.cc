#include "emit/cxx-order.h"

#include "check/build.h"
#include "check/operators.h"

#include <algorithm>

namespace peepx
{
namespace
{

enum class complexity
{
  constant,
  object,
  other,
  complement,
  binary,
  commutative
};

complexity
complexity_of (const expr &e, bool is_in_address)
{
  if (e.is_constant)
    return complexity::constant;
  if (e.args.empty () || e.kind == op::mem || e.kind == op::lowpart)
    return complexity::object;
  if (e.kind == op::neg || e.kind == op::bit_not)
    return complexity::complement;
  const operator_info *info = info_of (e.kind);
  if (!info
      || (info->shape != signature::binary && info->shape != signature::shift))
    return complexity::other;
  // In an address, a shift is a product.
  return is_commutative (e.kind) || (is_in_address && e.kind == op::shl)
             ? complexity::commutative
             : complexity::binary;
}

op
mirror_of (op kind)
{
  constexpr std::pair<op, op> mirrors[] = { { op::slt, op::sgt },
                                            { op::sle, op::sge },
                                            { op::ult, op::ugt },
                                            { op::ule, op::uge } };
  for (const auto &[one, other] : mirrors)
    if (kind == one || kind == other)
      return kind == one ? other : one;
  return kind;
}

// Memory in the other clauses is told by its address, so addresses change
// everywhere.  Anything else changes only in the match.
void
put_in_order (expr &e, bool is_matched, bool is_in_address)
{
  for (expr &arg : e.args)
    put_in_order (arg, is_matched, is_in_address || e.kind == op::mem);
  if (e.is_constant || e.args.size () != 2 || !(is_matched || is_in_address))
    return;
  const bool swaps
      = is_comparison (e.kind)
            ? e.args[0].is_constant
            : is_commutative (e.kind)
                  && complexity_of (e.args[0], is_in_address)
                         < complexity_of (e.args[1], is_in_address);
  if (!swaps)
    return;
  std::swap (e.args[0], e.args[1]);
  e.kind = mirror_of (e.kind);
}

bool
have_same_match (const instance &a, const instance &b)
{
  const auto same_insn = [] (const instruction &x, const instruction &y) {
    return std::equal (
        x.parts.begin (), x.parts.end (), y.parts.begin (), y.parts.end (),
        [] (const expr &p, const expr &q) { return peepx::equal (p, q); });
  };
  return std::equal (a.match.begin (), a.match.end (), b.match.begin (),
                     b.match.end (), same_insn);
}

} // namespace

instance
in_gcc_order (instance rule)
{
  const auto in_addresses = [] (expr &e) { put_in_order (e, false, false); };
  for_each_part (rule.match, [] (expr &e) { put_in_order (e, true, false); });
  for_each_part (rule.emit, in_addresses);
  for_each_test (rule, in_addresses);
  for (side_condition &each : rule.derived)
    in_addresses (each.test);
  return rule;
}

std::vector<instance>
with_gcc_order (const rule &r)
{
  std::vector<instance> all;
  for (const instance &written : r.instances)
    {
      all.push_back (written);
      if (!may_be_respelt (written))
        continue;
      instance ordered = in_gcc_order (written);
      const auto is_it = [&] (const instance &other) {
        return have_same_match (ordered, other);
      };
      if (!is_it (written)
          && std::none_of (r.instances.begin (), r.instances.end (), is_it))
        all.push_back (std::move (ordered));
    }
  return all;
}

bool
may_be_respelt (const instance &rule)
{
  const auto reads_insns = [] (const std::string &cxx) {
    return cxx.find ("peep2_next_insn") != std::string::npos;
  };
  bool is_exact = rule.is_verbatim || reads_insns (rule.preparation);
  const auto visit = [&] (const expr &root) {
    for_each_node (root, [&] (const expr &e) {
      is_exact |= e.kind == op::cxx && reads_insns (e.text);
    });
  };
  for_each_test (rule, visit);
  for_each_part (rule.emit, visit);
  return !is_exact;
}

} // namespace peepx
