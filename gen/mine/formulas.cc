#include "mine/formulas.h"

#include <algorithm>

namespace peepx::mine
{
namespace
{

using place = const occurrence &;

word
shifted (word value, word count)
{
  return count < 64 ? value << count : 0;
}

bool
is_power (word value)
{
  return value && !(value & (value - 1));
}

bool
has_known_value (place p, unsigned index, unsigned bits)
{
  return !(~(p.facts[index].zeros | p.facts[index].ones) & low_bits (bits));
}

// Constant INDEX, brought to BITS bits.
formula
constant_in (const shape &window, unsigned index, unsigned bits)
{
  const unsigned own = window.touched.constant_bits[index];
  std::string text = constant_name (index);
  if (own != bits)
    text = (own < bits ? "sign_extend." : "lowpart.")
           + std::string (mode_of_width (bits)) + "(" + text + ")";
  return { text,
           [=] (place p) { return p.bound.constants[index] & low_bits (bits); },
           true };
}

// In a pattern, `$' stands for the operand.
struct unary_form
{
  const char *pattern;
  word (*apply) (word k, unsigned bits);
};

const unary_form unary_forms[] = {
  { "-$", [] (word k, unsigned) { return -k; } },
  { "~$", [] (word k, unsigned) { return ~k; } },
  { "$ + 1", [] (word k, unsigned) { return k + 1; } },
  { "$ - 1", [] (word k, unsigned) { return k - 1; } },
  { "1 << $", [] (word k, unsigned) { return shifted (1, k); } },
  { "~(-1 << $)", [] (word k, unsigned) { return ~shifted (-1, k); } },
  { "-1 << $", [] (word k, unsigned) { return shifted (-1, k); } },
  { "-1 u>> $",
    [] (word k, unsigned n) { return k < n ? low_bits (n) >> k : 0; } },
  { "bits($) - $", [] (word k, unsigned n) { return n - k; } },
  { "ctz($)",
    [] (word k, unsigned n) -> word { return k ? __builtin_ctzll (k) : n; } },
  { "clz($)",
    [] (word k, unsigned n) -> word {
      return k ? __builtin_clzll (k) + n - 64 : n;
    } },
  { "popcount($)",
    [] (word k, unsigned) -> word { return __builtin_popcountll (k); } },
};

struct binary_form
{
  const char *infix;
  word (*apply) (word, word);
  bool is_linear;
};

const binary_form binary_forms[] = {
  { " + ", [] (word a, word b) { return a + b; }, true },
  { " - ", [] (word a, word b) { return a - b; }, true },
  { " << ", shifted, false },
  { " u>> ", [] (word a, word b) { return b < 64 ? a >> b : 0; }, false },
  { " & ", [] (word a, word b) { return a & b; }, false },
  { " | ", [] (word a, word b) { return a | b; }, false },
};

std::string
with_operand (std::string_view pattern, const std::string &operand)
{
  std::string text;
  for (const char c : pattern)
    text += c == '$' ? operand : std::string (1, c);
  return text;
}

void
add_constant_conditions (const shape &window, place example,
                         std::vector<condition> &all)
{
  const std::vector<unsigned> &widths = window.touched.constant_bits;
  const unsigned in_addresses = window.touched.in_addresses;
  for (unsigned i = 0; i < widths.size (); i++)
    {
      const std::int64_t value = example.bound.constants[i];
      all.push_back (
          { constant_name (i) + " == " + std::to_string (value),
            [=] (place p) { return p.bound.constants[i] == value; } });
    }
  for (unsigned i = 0; i < widths.size (); i++)
    {
      const unsigned bits = widths[i];
      const formula k = constant_in (window, i, bits);
      const auto add = [&] (const std::string &pattern, auto test) {
        all.push_back ({ with_operand (pattern, k.text),
                         [=] (place p) { return test (k.value (p), p); } });
      };
      for (unsigned j = 0; j < widths.size (); j++)
        if (const formula other = constant_in (window, j, bits);
            j != i && !((in_addresses >> i ^ in_addresses >> j) & 1))
          {
            const word gap = k.value (example) - other.value (example);
            if (gap <= 8)
              add (
                  "$ == " + other.text + " + " + std::to_string (gap),
                  [=] (word v, place p) { return v - other.value (p) == gap; });
            add ("$ == -" + other.text, [=] (word v, place p) {
              return !((v + other.value (p)) & low_bits (bits));
            });
            add ("$ + " + other.text + " u< bits($)",
                 [=] (word v, place p) { return v + other.value (p) < bits; });
            add ("$ u<= " + other.text,
                 [=] (word v, place p) { return v <= other.value (p); });
          }
      add ("is_pow2($)", [] (word v, place) { return is_power (v); });
      add ("is_pow2($ + 1)", [=] (word v, place) {
        return is_power ((v + 1) & low_bits (bits));
      });
      add ("is_pow2(-$)",
           [=] (word v, place) { return is_power (-v & low_bits (bits)); });
      for (const word limit : { 32, 64, 128, 256 })
        if (limit <= low_bits (bits))
          add ("$ u< " + std::to_string (limit),
               [=] (word v, place) { return v < limit; });
      add ("$ != 0", [] (word v, place) { return v != 0; });
    }
}

void
add_known_bits (const shape &window, unsigned i, std::vector<condition> &all)
{
  for (const unsigned bits : { 64U, 32U })
    {
      if (bits > window.word_bits)
        continue;
      const std::string x = register_name (window, i, bits);
      all.push_back (
          { with_operand ("(known_zero($) | known_one($)) == -1", x),
            [=] (place p) { return has_known_value (p, i, bits); } });
      for (const unsigned low : { 0, 1, 7, 8, 15, 16, 31, 32 })
        if (low < bits)
          all.push_back (
              { "~known_zero(" + x + ") u>> " + std::to_string (low) + " == 0",
                [=] (place p) {
                  return !((~p.facts[i].zeros & low_bits (bits)) >> low);
                } });
      for (const unsigned low : { 8, 16, 32 })
        if (const unsigned spare = window.word_bits - low; low < bits)
          all.push_back (
              { "sign_copies(" + x + ") u> " + std::to_string (bits - low),
                [=] (place p) { return p.facts[i].sign_copies > spare; } });
    }
}

} // namespace

unsigned
declared_bits (const shape &window, unsigned index)
{
  unsigned bits = 0;
  for (const sequence *insns : { &window.premise, &window.insns })
    for_each_term (*insns, [&] (const term &t) {
      if (t.kind == code::reg && t.number == index)
        bits = std::max (bits, t.bits);
    });
  return bits;
}

std::string
register_name (const shape &window, unsigned index, unsigned bits)
{
  const std::string name (1, char ('a' + index));
  return bits == declared_bits (window, index)
             ? name
             : name + "." + mode_of_width (bits);
}

std::string
constant_name (unsigned index)
{
  return { "jkmnp"[index] };
}

std::vector<formula>
formulas_for (const shape &window, place example, unsigned bits)
{
  std::vector<formula> leaves;
  for (unsigned i = 0; i < window.touched.constant_bits.size (); i++)
    leaves.push_back (constant_in (window, i, bits));
  // A premise gives the other registers whose values are known.
  for (unsigned i = 0; i < window.touched.registers && window.length () == 1;
       i++)
    if (has_known_value (example, i, bits))
      leaves.push_back (
          { "known_one(" + register_name (window, i, bits) + ")",
            [=] (place p) { return p.facts[i].ones & low_bits (bits); } });

  std::vector<formula> all = leaves;
  for (const formula &k : leaves)
    for (const unary_form &form : unary_forms)
      all.push_back ({ with_operand (form.pattern, k.text), [=] (place p) {
                        return form.apply (k.value (p), bits);
                      } });
  for (const binary_form &form : binary_forms)
    for (const formula &a : leaves)
      for (const formula &b : leaves)
        if (&a != &b)
          all.push_back (
              { a.text + form.infix + b.text,
                [=] (place p) { return form.apply (a.value (p), b.value (p)); },
                form.is_linear });
  for (const int number : { 1, -1, 8, 16, 24, 31, 32, 255 })
    all.push_back (
        { std::to_string (number), [=] (place) { return word (number); } });
  return all;
}

std::vector<condition>
conditions_of (const shape &window, place example, unsigned written)
{
  std::vector<condition> all;
  add_constant_conditions (window, example, all);
  const unsigned count = window.touched.registers;
  const auto name = [&] (unsigned i) {
    return register_name (window, i, declared_bits (window, i));
  };
  for (unsigned i = 0; i < count; i++)
    add_known_bits (window, i, all);
  for (unsigned i = 0; i < count; i++)
    for (const unsigned bits : { 0, 8, 16, 32 })
      if (written >> i & 1 && bits < window.word_bits)
        all.push_back (
            { bits ? "only_low(" + name (i) + ", " + std::to_string (bits) + ")"
                   : "dead(" + name (i) + ")",
              [=] (place p) { return p.facts[i].needed_bits <= bits; } });
  for (unsigned i = 0; i < count; i++)
    for (unsigned j = 0; j < i; j++)
      all.push_back ({ "!same(" + name (j) + ", " + name (i) + ")",
                       [] (place) { return true; } });
  all.erase (
      std::remove_if (all.begin (), all.end (),
                      [&] (const condition &c) { return !c.holds (example); }),
      all.end ());
  return all;
}

} // namespace peepx::mine
