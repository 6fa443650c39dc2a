// RTL as the miner sees it: small trees of integer operations.
//
// The probe in the compiler reads and writes them in prefix order, three words
// to a node: a code, a mode, and a number.  That is the count of operands, the
// index of a variable, or the value of a leaf.  So `r0 = r1 + c0' is
//
//     set VOID 2  reg SI 0  plus SI 2  reg SI 1  constant SI 0

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace peepx::mine
{

using word = std::uint64_t;

enum class code
{
  reg,      // A variable for a general register.
  constant, // A variable for a number other than 0.
  hard,     // A register by its number; in a shape, the flags.
  number,
  pc,
  label,
  mem,
  set,
  clobber,
  parallel,
  if_then_else,
  compare,
  eq,
  ne,
  lt,
  le,
  gt,
  ge,
  ltu,
  leu,
  gtu,
  geu,
  plus,
  minus,
  mult,
  bit_and,
  ior,
  bit_xor,
  ashift,
  lshiftrt,
  ashiftrt,
  neg,
  bit_not,
  rotatert,
  bswap,
  zero_extend,
  sign_extend,
  zero_extract,
  sign_extract,
  post_inc,
  pre_dec,
  post_modify,
  pre_modify
};

struct term
{
  code kind = code::number;
  std::string mode;
  unsigned bits = 0; // 0 unless the mode is an integer's.
  std::int64_t number = 0;
  std::vector<term> operands;
};

using sequence = std::vector<term>;

constexpr unsigned most_registers = 6, most_constants = 5;

// What the variables of a sequence stand for.
struct binding
{
  std::uint8_t registers[most_registers] = {};
  std::int64_t constants[most_constants] = {};
};

// Null if TEXT has anything that the miner cannot run.
std::optional<sequence> read_sequence (const std::string &text);

// INSNS for the probe, where BOUND gives the numbers of the registers.
std::string write_sequence (const sequence &insns, const binding &bound);

// The RTL name of KIND, and its operator in a rule if it has one.
const char *rtl_name (code kind);
const char *infix_of (code kind);

const char *mode_of_width (unsigned bits);

inline bool
is_comparison (code kind)
{
  return kind >= code::eq && kind <= code::geu;
}

inline word
low_bits (unsigned bits)
{
  return bits >= 64 ? ~word (0) : (word (1) << bits) - 1;
}

inline std::int64_t
as_signed (word value, unsigned bits)
{
  return std::int64_t (value << (64 - bits)) >> (64 - bits);
}

// Calls VISIT on each node of INSNS, parents first.
template <typename Terms, typename Visit>
void
for_each_term (Terms &terms, const Visit &visit)
{
  for (auto &each : terms)
    {
      visit (each);
      for_each_term (each.operands, visit);
    }
}

// What a sequence touches.  Registers are masks of its variables.
struct footprint
{
  explicit footprint (const sequence &);

  unsigned reads = 0, writes = 0;
  unsigned in_addresses = 0; // A mask of constants.
  unsigned widest_access = 0;
  unsigned registers = 0; // How many there are.
  std::vector<unsigned> constant_bits;
  bool loads = false, stores = false, jumps = false, sets_flags = false;

private:
  void add (const term &, bool is_written, bool is_in_address);
};

} // namespace peepx::mine
