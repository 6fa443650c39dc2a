#include "mine/trial.h"

namespace peepx::mine
{
namespace
{

word
scramble (word x)
{
  x = (x + 0x9e3779b97f4a7c15) * 0xd6e8feb86659fd93;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93;
  return x ^ x >> 29;
}

// One of LIKELY half of the time, or never for the first sample.
word
pick (const std::vector<word> &likely, word seed, word key)
{
  const word chance = scramble (scramble (seed) ^ key);
  return seed != 0 && chance % 2 ? likely[chance / 2 % likely.size ()]
                                 : scramble (chance);
}

bool
holds (code test, std::int64_t a, std::int64_t b)
{
  switch (test)
    {
    case code::eq:
      return a == b;
    case code::ne:
      return a != b;
    case code::lt:
      return a < b;
    case code::le:
      return a <= b;
    case code::gt:
      return a > b;
    case code::ge:
      return a >= b;
    case code::ltu:
      return word (a) < word (b);
    case code::leu:
      return word (a) <= word (b);
    case code::gtu:
      return word (a) > word (b);
    default:
      return word (a) >= word (b);
    }
}

word
arithmetic (code kind, word a, word b, unsigned bits)
{
  const unsigned count = b % bits;
  switch (kind)
    {
    case code::plus:
      return a + b;
    case code::minus:
      return a - b;
    case code::mult:
      return a * b;
    case code::bit_and:
      return a & b;
    case code::ior:
      return a | b;
    case code::bit_xor:
      return a ^ b;
    case code::ashift:
      return a << count;
    case code::lshiftrt:
      return a >> count;
    case code::ashiftrt:
      return as_signed (a, bits) >> count;
    case code::rotatert:
      return a >> count | a << (bits - count) % bits;
    case code::neg:
      return -a;
    case code::bit_not:
      return ~a;
    case code::bswap:
      return __builtin_bswap64 (a) >> (64 - bits);
    default:
      return a;
    }
}

class runner
{
public:
  // With ALLOWED, a load must lie within those.
  runner (machine_state &state, const binding &bound,
          const std::vector<word> &likely, const access_list *allowed)
      : m_state (state), m_bound (bound), m_likely (likely), m_allowed (allowed)
  {
  }

  void run (const sequence &insns);

private:
  word value (const term &t)
  {
    return unmasked (t) & low_bits (t.bits ? t.bits : 64);
  }
  word unmasked (const term &);
  word address_of (const term &mem);
  word load (const term &mem);
  std::pair<word, word> sides_of (const term &comparison);
  void write (const term &reg, word value);
  void assign (const term &place, std::pair<word, word> result);
  void note (access_list &, const access &);

  machine_state &m_state;
  const binding &m_bound;
  const std::vector<word> &m_likely;
  const access_list *m_allowed;
};

void
runner::note (access_list &list, const access &made)
{
  if (list.count < std::size (list.items))
    list.items[list.count++] = made;
  else
    m_state.is_lost = true;
}

// What lies above a narrow result is unknown.
void
runner::write (const term &reg, word value)
{
  const unsigned index = m_bound.registers[reg.number];
  m_state.registers[index] = (value & low_bits (reg.bits))
                             | (scramble (value) & ~low_bits (reg.bits));
  m_state.written_bits[index] = reg.bits;
}

word
runner::address_of (const term &mem)
{
  const term &address = mem.operands[0];
  if (address.kind < code::post_inc)
    return value (address);
  const word before = value (address.operands[0]);
  const word after = address.kind == code::post_inc ? before + mem.bits / 8
                     : address.kind == code::pre_dec
                         ? before - mem.bits / 8
                         : value (address.operands[1]);
  write (address.operands[0], after);
  return address.kind == code::post_inc || address.kind == code::post_modify
             ? before
             : after & low_bits (address.bits);
}

// Likely values lie at the multiples of 8, where the samples' pointers lead.
word
runner::load (const term &mem)
{
  const word address = address_of (mem);
  word result = 0;
  for (word at = address + mem.bits / 8; at-- != address;)
    {
      if (m_allowed && !m_allowed->byte_at (at))
        return m_state.is_lost = true;
      result = result << 8
               | m_state.stores.byte_at (at).value_or (
                   pick (m_likely, m_state.memory_seed, at / 8) >> at % 8 * 8);
    }
  note (m_state.loads, { address, mem.bits / 8, result });
  return result;
}

std::pair<word, word>
runner::sides_of (const term &comparison)
{
  const term &left = comparison.operands[0];
  if (!left.bits)
    return { m_state.compared[0], m_state.compared[1] };
  return { as_signed (value (left), left.bits),
           as_signed (value (comparison.operands[1]), left.bits) };
}

word
runner::unmasked (const term &t)
{
  switch (t.kind)
    {
    case code::reg:
      return m_state.registers[m_bound.registers[t.number]];
    case code::constant:
      return m_bound.constants[t.number];
    case code::label:
      return 1;
    case code::mem:
      return load (t);
    case code::if_then_else:
      return value (t.operands[value (t.operands[0]) ? 1 : 2]);
    case code::sign_extend:
      return as_signed (value (t.operands[0]), t.operands[0].bits);
    case code::zero_extract:
    case code::sign_extract:
      {
        const word field = value (t.operands[0]) >> value (t.operands[2]) % 64;
        const unsigned width = (value (t.operands[1]) - 1) % 64 + 1;
        return t.kind == code::zero_extract ? field & low_bits (width)
                                            : as_signed (field, width);
      }
    default:
      if (is_comparison (t.kind))
        {
          const auto [a, b] = sides_of (t);
          return holds (t.kind, a, b);
        }
      if (!t.bits || t.operands.empty ())
        return 0;
      const word a = value (t.operands[0]);
      return arithmetic (t.kind, a,
                         t.operands.size () > 1 ? value (t.operands[1]) : 0,
                         t.bits);
    }
}

void
runner::assign (const term &place, std::pair<word, word> result)
{
  if (place.kind == code::reg)
    write (place, result.first);
  else if (place.kind == code::mem)
    note (m_state.stores, { address_of (place), place.bits / 8, result.first });
  else if (place.kind == code::pc)
    m_state.jumped = result.first;
  else
    std::tie (m_state.compared[0], m_state.compared[1]) = result;
}

// All parts of an insn read before any writes.
void
runner::run (const sequence &insns)
{
  for (const term &insn : insns)
    {
      const bool has_parts = insn.kind == code::parallel;
      const term *const parts = has_parts ? insn.operands.data () : &insn;
      const std::size_t count = has_parts ? insn.operands.size () : 1;
      std::pair<word, word> results[3];
      for (std::size_t i = 0; i < count; i++)
        if (const term &source = parts[i].operands.back ();
            parts[i].kind == code::clobber)
          results[i] = { scramble (i), m_state.memory_seed };
        else if (source.kind == code::compare)
          results[i] = sides_of (source);
        else
          results[i].first = value (source);
      for (std::size_t i = 0; i < count; i++)
        assign (parts[i].operands[0], results[i]);
    }
}

// Whether each byte that A stores ends up the same in B.
bool
is_stored_in (const access_list &a, const access_list &b)
{
  for (unsigned i = 0; i < a.count; i++)
    for (unsigned j = 0; j < a.items[i].bytes; j++)
      if (const word at = a.items[i].address + j;
          a.byte_at (at) != b.byte_at (at))
        return false;
  return true;
}

} // namespace

std::optional<std::uint8_t>
access_list::byte_at (word address) const
{
  for (unsigned i = count; i-- > 0;)
    if (const word offset = address - items[i].address; offset < items[i].bytes)
      return items[i].value >> 8 * offset;
  return std::nullopt;
}

binding
on_own_registers (binding bound)
{
  for (unsigned i = 0; i < most_registers; i++)
    bound.registers[i] = i;
  return bound;
}

machine_state
trial::draw (word seed) const
{
  machine_state state;
  state.memory_seed = seed;
  for (std::size_t i = 0; i < m_place.facts.size (); i++)
    {
      const register_facts &facts = m_place.facts[i];
      const word value = as_signed (pick (m_likely, seed, ~i),
                                    m_shape.word_bits + 1 - facts.sign_copies);
      state.registers[i] = (value & ~facts.zeros) | facts.ones;
    }
  state.compared[0] = pick (m_likely, seed, 1);
  state.compared[1] = pick (m_likely, seed, 2);
  return state;
}

// A test for equality is seldom true by chance, so samples are drawn until both
// ways of a branch have their share, and then taken in turn.
trial::trial (const shape &window, const occurrence &place)
    : m_shape (window),
      m_place (place), m_likely{ 0, 0, 1, ~word (0), 0x80, 0x8000, 0x80000000 }
{
  constexpr std::size_t samples = 64, most_draws = 600;
  for (std::size_t i = 0; i < window.touched.constant_bits.size (); i++)
    if (const word k = place.bound.constants[i];
        !(window.touched.in_addresses >> i & 1))
      m_likely.insert (m_likely.end (), { k, k, -k, ~k, k + 1, k - 1, k + 256,
                                          k + 65536, word (1) << k % 64 });
  const binding own = on_own_registers (place.bound);
  std::vector<std::pair<machine_state, machine_state>> ways[2];
  for (word seed = 0;
       seed < most_draws && ways[0].size () + ways[1].size () < samples; seed++)
    {
      machine_state before = draw (seed);
      runner (before, own, m_likely, nullptr).run (window.premise);
      before.loads = {};
      machine_state after = before;
      runner (after, own, m_likely, nullptr).run (window.insns);
      if (!window.touched.jumps || ways[after.jumped].size () < samples / 2)
        ways[after.jumped].emplace_back (before, after);
    }
  for (std::size_t i = 0; i < samples; i++)
    for (const auto &way : ways)
      if (i < way.size ())
        {
          m_before.push_back (way[i].first);
          m_after.push_back (way[i].second);
        }
}

void
trial::run (const step &next, machine_state &state, std::size_t sample) const
{
  runner (state, next.bound, m_likely, &m_after[sample].loads)
      .run (*next.insns);
}

unsigned
trial::wrong_registers (const machine_state &state, std::size_t sample) const
{
  const machine_state &goal = m_after[sample];
  unsigned wrong = 0;
  for (std::size_t i = 0; i < m_place.facts.size (); i++)
    if ((state.registers[i] ^ goal.registers[i])
        & low_bits (m_place.facts[i].needed_bits)
        & low_bits (goal.written_bits[i] ? goal.written_bits[i] : 64))
      wrong |= 1U << i;
  return wrong;
}

bool
trial::agrees (const machine_state &state, std::size_t sample) const
{
  const machine_state &goal = m_after[sample];
  return !state.is_lost && state.jumped == goal.jumped
         && !wrong_registers (state, sample)
         && (!m_place.flags_are_live
             || (state.compared[0] == goal.compared[0]
                 && state.compared[1] == goal.compared[1]))
         && is_stored_in (state.stores, goal.stores)
         && is_stored_in (goal.stores, state.stores);
}

bool
trial::passes (const std::vector<step> &steps) const
{
  for (std::size_t i = 0; i < m_before.size (); i++)
    {
      machine_state state = m_before[i];
      for (const step &each : steps)
        run (each, state, i);
      if (!agrees (state, i))
        return false;
    }
  return true;
}

} // namespace peepx::mine
