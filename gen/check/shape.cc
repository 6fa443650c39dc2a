#include "check/shape.h"

#include "check/build.h"
#include "check/operators.h"
#include "syntax/input_error.h"
#include "syntax/limits.h"

#include <algorithm>
#include <set>

namespace peepx
{
namespace
{

std::size_t
add_operand (instance &rule, operand_kind kind, const expr &node)
{
  operand added;
  added.name = to_text (node, rule.operand_names ());
  if (!node.args.empty () && kind == operand_kind::constant)
    added.name = "(" + added.name + ")";
  added.kind = kind;
  added.type = node.type;
  added.where = node.where;
  rule.operands.push_back (std::move (added));
  return rule.operands.size () - 1;
}

// GCC has folded `32 - n` by the time a rule sees it, so the match takes any
// constant there, and a condition compares the two.
void
name_constants (instance &rule, expr &e, const char *predicate)
{
  if (!e.is_constant || e.kind == op::literal || e.kind == op::operand)
    {
      for (expr &arg : e.args)
        name_constants (rule, arg, predicate);
      return;
    }
  if (!is_integer (e.type))
    throw input_error{ e.where, "GCC has worked this out before any rule "
                                "can match it" };
  const std::size_t index = add_operand (rule, operand_kind::constant, e);
  rule.operands[index].predicate = predicate;
  expr named = make_operand (rule, index, e.where);
  rule.conditions.insert (rule.conditions.begin (),
                          make_condition (op::eq, { named, e }, e.where));
  e = std::move (named);
}

void
collect_bound (const expr &e, std::set<std::size_t> &bound)
{
  if (e.kind == op::operand)
    bound.insert (e.operand.value_or (0));
  if (e.kind != op::lowpart)
    for (const expr &arg : e.args)
      collect_bound (arg, bound);
}

// An operand that occurs only inside `32 - n` or a lowpart gets no value.
void
check_bound (const instance &rule)
{
  std::set<std::size_t> bound;
  collect_bound (rule.pattern, bound);
  for_each_part (rule.match, [&] (const expr &e) { collect_bound (e, bound); });
  for (std::size_t i = 0; i < rule.operands.size (); ++i)
    if (rule.operands[i].kind <= operand_kind::label && !bound.count (i))
      throw input_error{ rule.operands[i].where,
                         in_quotes (rule.operands[i].name)
                             + " must also occur in the match by itself" };
}

// Gives each node of E that equals one of PARTS that part's operand.
void
refer_to_parts (expr &e, const std::vector<const expr *> &parts)
{
  for_each_node (e, [&] (expr &node) {
    for (const expr *part : parts)
      if (!node.operand && equal (node, *part))
        node.operand = part->operand;
  });
}

// Scratches and prepared operands are made after the conditions are tested.
void
check_available (const instance &rule, const expr &test)
{
  for_each_node (test, [&] (const expr &node) {
    if (node.kind == op::mem && !node.operand)
      throw input_error{ node.where, "this memory is not in the match" };
    for (std::size_t i = 0; i < rule.operands.size (); ++i)
      if (const operand &each = rule.operands[i];
          (each.kind == operand_kind::scratch
           || each.kind == operand_kind::prepared)
          && !rule.is_verbatim
          && (node.kind == op::cxx
                  ? node.text.find ("operands[" + std::to_string (i) + "]")
                        != std::string::npos
                  : node.operand == i))
        throw input_error{ node.where, in_quotes (each.name)
                                           + " does not exist until the "
                                             "conditions have held" };
  });
}

void
check_host_width (const expr &root)
{
  for_each_node (root, [] (const expr &node) {
    const bool is_wide = node.is_constant && node.type.bits > 64;
    if (is_wide && node.kind != op::operand
        && (node.kind != op::literal || !signed_value (node).fits_slong_p ()))
      throw input_error{ node.where, "an RTL constant has at most 64 bits" };
    if (node.kind == op::literal && !signed_value (node).fits_slong_p ())
      throw input_error{ node.where, "an RTL constant has at most 64 bits" };
    if (node.is_constant && node.kind != op::same)
      for (const expr &arg : node.args)
        if (arg.is_constant && arg.type.bits > 64)
          throw input_error{ arg.where, "an RTL constant has at most 64 bits" };
  });
}

// In an instruction, a constant becomes a const_int.
void
check_constants_in (const expr &e)
{
  if (e.is_constant && e.type.kind == type_kind::boolean)
    throw input_error{ e.where, "a condition that is known at compile time "
                                "cannot stand in an instruction" };
  if (e.is_constant && !e.args.empty () && !is_integer (e.type))
    throw input_error{ e.where, "this constant has no mode" };
  if (!e.is_constant)
    for (const expr &arg : e.args)
      check_constants_in (arg);
}

// Calls VISIT on each mem of INSNS whose address means what it did before
// them: one that uses no register they have set by then, and sets none.
template <typename Visit>
void
for_each_unmoved_mem (std::vector<instruction> &insns, Visit visit)
{
  std::vector<const expr *> changed;
  const auto is_changed = [&] (const expr &node) {
    return std::any_of (changed.begin (), changed.end (), [&] (const expr *c) {
      return c->kind == node.kind && c->text == node.text
             && c->operand == node.operand;
    });
  };
  for (instruction &insn : insns)
    {
      std::vector<const expr *> set_here;
      for (expr &part : insn.parts)
        for_each_node (part, [&] (expr &node) {
          bool moved = node.kind != op::mem;
          if (!moved)
            for_each_node (node.args[0],
                           [&] (const expr &n) { moved |= is_changed (n); });
          if (!moved)
            visit (node);
          if (node.kind != op::set && node.kind != op::clobber
              && !is_auto_increment (node.kind))
            return;
          const expr *reg = node.args.data ();
          while (!reg->args.empty () && reg->kind != op::mem)
            reg = reg->args.data ();
          if (reg->kind != op::mem)
            set_here.push_back (reg);
        });
      changed.insert (changed.end (), set_here.begin (), set_here.end ());
    }
}

// Adds to MADE the nodes of E that take a place in operands[] of their own.
void
collect_made (const expr &e, bool is_emitted, std::vector<const expr *> &made)
{
  const bool is_leaf = e.kind == op::literal || e.kind == op::operand;
  if (is_leaf
      || !(e.kind == op::lowpart || e.is_constant || (is_emitted && e.operand)))
    for (const expr &arg : e.args)
      collect_made (arg, is_emitted, made);
  else if (std::none_of (made.begin (), made.end (),
                         [&] (const expr *known) { return equal (*known, e); }))
    made.push_back (&e);
}

void
check_operand_count (const instance &rule, std::size_t named)
{
  std::vector<const expr *> made;
  for_each_part (rule.match,
                 [&] (const expr &e) { collect_made (e, false, made); });
  for_each_part (rule.emit,
                 [&] (const expr &e) { collect_made (e, true, made); });
  if (named + made.size () > limits::rtl_operands)
    throw input_error{
      rule.match[0].parts[0].where,
      "an RTL rule may have at most " + std::to_string (limits::rtl_operands)
          + " operands, counting the constants and low parts that it makes"
    };
}

void
put_constants_last (expr &e)
{
  for (expr &arg : e.args)
    put_constants_last (arg);
  if (e.args.size () != 2 || !e.args[0].is_constant || e.args[1].is_constant)
    return;
  constexpr std::pair<op, op> mirrors[] = { { op::slt, op::sgt },
                                            { op::sle, op::sge },
                                            { op::ult, op::ugt },
                                            { op::ule, op::uge } };
  if (is_commutative (e.kind) || is_comparison (e.kind))
    std::swap (e.args[0], e.args[1]);
  for (const auto &[one, other] : mirrors)
    if (e.kind == one || e.kind == other)
      e.kind = e.kind == one ? other : one;
}

void
check_is_matched (const expr &root)
{
  for_each_node (root, [] (const expr &node) {
    const bool asks_of_name
        = node.kind == op::single_use || node.kind == op::same
          || (node.kind >= op::uses && node.kind <= op::sign_copies);
    for (const expr &arg : node.args)
      if (asks_of_name && !arg.operand && !arg.is_constant)
        throw input_error{ arg.where, "this is not a part of the match" };
  });
}

std::vector<expr *>
commutable_nodes (expr &pattern)
{
  std::vector<expr *> nodes;
  for_each_node (pattern, [&] (expr &node) {
    if (is_commutative (node.kind) && !node.args[1].is_constant
        && !equal (node.args[0], node.args[1]))
      nodes.push_back (&node);
  });
  return nodes;
}

} // namespace

void
shape_rtl (instance &rule)
{
  for_each_part (rule.match, [&] (expr &part) {
    name_constants (rule, part, "const_int_operand");
  });
  check_bound (rule);

  std::vector<const expr *> mems, unmoved;
  for_each_part (rule.match, [&] (expr &part) {
    for_each_node (part, [&] (expr &node) {
      if (node.kind != op::mem)
        return;
      node.operand = add_operand (rule, operand_kind::part, node);
      mems.push_back (&node);
    });
  });
  for_each_test (rule, [&] (expr &test) {
    refer_to_parts (test, mems);
    check_available (rule, test);
    check_host_width (test);
  });

  // Reusing the matched rtx keeps what GCC knows about the memory.  The
  // back end's own patterns build a new one.
  for_each_unmoved_mem (rule.match, [&] (expr &m) { unmoved.push_back (&m); });
  if (!rule.is_verbatim)
    for_each_unmoved_mem (rule.emit,
                          [&] (expr &m) { refer_to_parts (m, unmoved); });
  for_each_part (rule.match, check_host_width);
  for_each_part (rule.emit, check_host_width);
  for_each_part (rule.emit, check_constants_in);
  check_operand_count (rule, rule.operands.size () - mems.size ());
}

std::vector<instance>
shape_gimple (instance rule)
{
  name_constants (rule, rule.pattern, "");
  check_bound (rule);
  put_constants_last (rule.pattern);
  put_constants_last (rule.replacement);
  for_each_test (rule, put_constants_last);

  std::vector<const expr *> parts;
  for_each_node (rule.pattern, [&] (expr &node) {
    if (node.args.empty ())
      return;
    const auto earlier
        = std::find_if (parts.begin (), parts.end (),
                        [&] (auto *p) { return equal (*p, node); });
    if (earlier != parts.end ())
      {
        node.operand = (*earlier)->operand;
        return;
      }
    node.operand = add_operand (rule, operand_kind::part, node);
    parts.push_back (&node);
  });
  for_each_test (rule, [&] (expr &test) { refer_to_parts (test, parts); });
  // The replacement takes the place of the root, so it cannot use it.
  refer_to_parts (rule.replacement, { parts.begin () + 1, parts.end () });
  for_each_test (rule, check_is_matched);
  check_is_matched (rule.replacement);

  const std::size_t count = commutable_nodes (rule.pattern).size ();
  if (count > limits::commutative_operators)
    throw input_error{ rule.pattern.where,
                       "a match may have at most "
                           + std::to_string (limits::commutative_operators)
                           + " commutative operators on two values" };
  std::vector<instance> orders (std::size_t{ 1 } << count, rule);
  for (std::size_t order = 1; order < orders.size (); ++order)
    {
      orders[order].is_commuted = true;
      const std::vector<expr *> nodes
          = commutable_nodes (orders[order].pattern);
      // Children first: a swap moves the nodes directly below it.
      for (std::size_t i = count; i-- > 0;)
        if (order >> i & 1)
          std::swap (nodes[i]->args[0], nodes[i]->args[1]);
    }
  return orders;
}

} // namespace peepx
