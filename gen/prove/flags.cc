// Flags are a word of four fields.  From the lowest up: the relations that hold
// between the compared values; which of those bits are valid; which of them the
// mode promises; and a tag that is the same for modes that share their bits.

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
  below_bit,
  less_bit,
  sign_bit,
  relation_bits
};

enum class field : unsigned
{
  holding,
  valid,
  promised
};

constexpr unsigned tag_start = 3 * relation_bits, shared_tag = 1;

term
field_of (const term &flags, field which)
{
  const unsigned start = static_cast<unsigned> (which) * relation_bits;
  return flags.extract (start + relation_bits - 1, start);
}

term
has_tag (const term &flags, unsigned tag)
{
  return flags.extract (width_of (flags) - 1, tag_start) == int (tag);
}

unsigned
tag_of (const target_facts &target, const flags_mode &mode)
{
  return mode.shared ? shared_tag
                     : shared_tag + 1 + (&mode - target.flags_modes.data ());
}

int
promises (const flags_mode &mode)
{
  return mode.equal << equal_bit | (mode.below || mode.carry) << below_bit
         | (mode.less || mode.less_than_zero) << less_bit
         | (mode.sign || mode.less_than_zero) << sign_bit;
}

// The relations of FLAGS.  Those that were set in a mode that tells less, or
// tells it in other bits, mean something unknown.
term
relations_in (const target_facts &target, const flags_mode &mode,
              const term &flags)
{
  const int wanted = promises (mode);
  return z3::ite (
      has_tag (flags, tag_of (target, mode))
          && (field_of (flags, field::valid) & wanted) == wanted,
      field_of (flags, field::holding),
      unknown_function ("read as " + mode.name, relation_bits, { flags }));
}

// The bit that answers the strict form of CODE, if MODE can tell all of CODE.
std::optional<relation>
bit_for (const flags_mode &mode, op code)
{
  const bool is_strict = code == op::slt || code == op::ult;
  relation bit = equal_bit;
  if (code == op::ult || code == op::ule)
    bit = below_bit;
  else if (code != op::eq)
    bit = code == op::slt && mode.sign && !mode.less ? sign_bit : less_bit;
  if ((promises (mode) >> bit & 1) && (is_strict || mode.equal))
    return bit;
  return std::nullopt;
}

} // namespace

term
compare_into_flags (const target_facts &target, const value_type &mode,
                    const term &a, const term &b, bool is_arithmetic)
{
  z3::context &z3 = a.ctx ();
  const flags_mode *told = target.meaning_of (mode.name);
  term opaque = unknown_function (mode.name, model_width (mode), { a, b });
  if (!told || !promises (*told))
    return opaque;
  if (told->carry && !is_arithmetic)
    return z3::ite (b == 0, opaque,
                    compare_into_flags (target, mode, a, b, true));

  const term against_zero = b == 0, less = from_truth (a < b, 1);
  const term sign
      = z3::ite (against_zero, less, unknown_function (mode.name, 1, { a, b }));
  const term promised = z3.bv_val (promises (*told), relation_bits);
  term valid = promised;
  if (told->less && told->shared)
    valid = z3::ite (against_zero, promised | 1 << sign_bit, promised);
  const bool tells_sign = promises (*told) >> sign_bit & 1;
  const term holding = z3::concat (
      z3::concat (tells_sign ? sign : less, told->less ? less : sign),
      z3::concat (from_truth (z3::ult (a, b), 1), from_truth (a == b, 1)));
  const term tag
      = z3.bv_val (tag_of (target, *told), model_width (mode) - tag_start);
  return z3::concat (z3::concat (tag, promised),
                     z3::concat (valid, holding & valid));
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
  // A mode that is not declared may be for floating values.  Those may be
  // unordered, and then only != is an opposite.
  const flags_mode *told = target.meaning_of (mode.name);
  if (opposites.count (code) && (code == op::ne || told))
    return !test_flags (target, mode, opposites.at (code), flags);

  const std::optional<relation> bit
      = told ? bit_for (*told, code) : std::nullopt;
  if (!bit)
    return unknown_function (mode.name + " " + std::string (rtl_code (code)), 1,
                             { flags })
           == 1;
  const term relations = relations_in (target, *told, flags);
  const auto is_set
      = [&] (unsigned n) { return relations.extract (n, n) == 1; };
  if (code == op::eq || !told->equal)
    return is_set (*bit);
  return code == op::slt || code == op::ult
             ? is_set (*bit) && !is_set (equal_bit)
             : is_set (*bit) || is_set (equal_bit);
}

term
flags_serve_as (const term &before, const term &after)
{
  const term differences
      = field_of (before, field::holding) ^ field_of (after, field::holding);
  return before == after
         || (has_tag (before, shared_tag) && has_tag (after, shared_tag)
             && (field_of (before, field::promised)
                 & (differences | ~field_of (after, field::valid)))
                    == 0);
}

} // namespace peepx::prove
