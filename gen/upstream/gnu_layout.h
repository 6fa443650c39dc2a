// Lays out C++ and comments as GCC's coding conventions ask: 80 columns, a
// space before a parenthesis, operators at the start of a line, and tabs.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace peepx::gnu
{

constexpr std::size_t line_width = 80;

// A line break, then tabs and spaces up to COLUMN.
std::string new_line (std::size_t column);

// CXX with the insides of its literals and comments turned to backquotes.
std::string masked (std::string_view cxx);

// Whether the line breaks of CXX matter, so that it has to stay as it is.
bool is_delicate (std::string_view cxx);

// CXX on one line, with GCC's spacing.
std::string tidied (std::string_view cxx);

// The arms of CONDITION, which binds as an arm of && does, each tidied.
std::vector<std::string> conjuncts (const std::string &condition);

// TEXT cut at each space that is outside brackets.
std::vector<std::string> words_outside_brackets (const std::string &text);

// The expression CXX, starting at COLUMN and leaving room for TAIL characters.
std::string expression (const std::string &cxx, std::size_t column,
                        std::size_t tail);

// The statements CXX, each after a line break and at COLUMN.
std::string statements (const std::string &cxx, std::size_t column);

// The lines of a comment that says TEXT, none longer than WIDTH.
std::vector<std::string> comment_lines (std::string_view text,
                                        std::size_t width);

// TEXT as a /* comment */ that starts at COLUMN.
std::string c_comment (std::string_view text, std::size_t column);

} // namespace peepx::gnu
