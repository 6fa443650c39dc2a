// The limits past which input is refused.  doc/rules.md lists them.

#pragma once

#include <cstddef>

namespace peepx::limits
{

constexpr std::size_t tokens = 4000000;
constexpr std::size_t nesting = 100;
constexpr std::size_t number_bits = 1024;
constexpr std::size_t declarations = 1000;
constexpr std::size_t operator_choices = 32;
constexpr std::size_t operands = 64;
// GCC's MAX_RECOG_OPERANDS is never less.
constexpr std::size_t rtl_operands = 30;
constexpr std::size_t instructions = 16;
constexpr std::size_t instruction_parts = 32;
constexpr std::size_t commutative_operators = 8;
constexpr std::size_t instances_per_rule = 4096;
constexpr std::size_t nodes_per_instance = 2000;
constexpr std::size_t nodes_per_file = 4000000;

} // namespace peepx::limits
