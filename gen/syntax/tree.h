// A rule file as it was written, before any name is looked up.

#pragma once

#include "support/diagnostics.h"

#include <optional>
#include <string>
#include <vector>

namespace peepx::syntax
{

enum class node_kind
{
  name,   // TEXT, or TEXT.MODE.  Among an iterator's values, an operator too.
  number, // TEXT.
  string, // TEXT.
  cxx,    // TEXT, with a cxx_hole for each `$name`; the names are in ARGS.
  call,   // TEXT.MODE(ARGS); also `a = b` (set), `clobber a` and `use a`.
  operation, // TEXT is the operator, such as "u>>" or "?", or names one.
  tuple      // ARGS.
};

constexpr char cxx_hole = '\0';

struct node
{
  node_kind kind = node_kind::name;
  std::string text;
  std::string mode;
  std::vector<node> args;
  source_place where;
  source_place mode_where;
  std::string chooser; // The `one of` operand that expansion replaced by TEXT.
  std::size_t height = 1;
};

// NAME: KIND MODE "DETAIL" at FROM..TO, or NAME: one of CHOICES.
struct declaration
{
  node name;
  node kind;
  std::optional<node> mode;
  std::optional<node> detail;
  std::vector<node> choices;
  std::optional<std::size_t> from, to;
};

// for (NAMES) in VALUES.  With several names, each value is a tuple.
struct iteration
{
  std::vector<node> names;
  std::vector<node> values;
};

// define NAME(PARAMETERS) = BODY; also `let` and `predicate`.
struct definition
{
  node name;
  std::vector<node> parameters;
  node body;
};

struct cost_clause
{
  node cost;
  node limit;
};

struct warn_clause
{
  std::string message;
  node when;
};

// Each element of MATCH and EMIT is a tuple: the parts of one instruction, or
// one expression.
struct rule_body
{
  bool trusted = false, verbatim = false, early = false;
  std::vector<declaration> declarations;
  std::vector<node> match, emit;
  std::vector<node> conditions, assertions, kept, preparation;
  std::vector<cost_clause> costs;
  std::vector<warn_clause> warnings;
};

struct rule : rule_body
{
  node name;
  std::string comment, trust_reason;
  bool is_audited = false; // By the parser, in a file with a back end.
  std::vector<iteration> iterations;
  std::vector<definition> lets;
};

// register NAME: MODE = SPELLING NUMBER
struct register_declaration
{
  node name, mode, spelling;
  std::optional<std::size_t> number;
};

struct tunable_declaration
{
  node name, value;
  std::string help;
};

// list, iterator, attribute or fact NAME = VALUES
struct named_list
{
  node name;
  std::vector<node> values;
};

struct file
{
  std::optional<node> target;
  std::string back_end;          // The path of a .md file; may be empty.
  std::vector<named_list> facts; // `word` is the fact word_bits.
  std::vector<register_declaration> registers;
  std::vector<tunable_declaration> tunables;
  std::vector<named_list> lists, iterators, attributes;
  std::vector<definition> defines, predicates;
  std::vector<rule> rules; // Those without a syntax error.
};

// Calls VISIT on the root of each expression of RULE, the match first.
template <typename Rule, typename Visit>
void
for_each_expression (Rule &rule, Visit &&visit)
{
  for (auto *list : { &rule.match, &rule.emit, &rule.conditions,
                      &rule.assertions, &rule.kept, &rule.preparation })
    for (auto &root : *list)
      visit (root);
  for (auto &clause : rule.costs)
    visit (clause.cost);
  for (auto &clause : rule.warnings)
    visit (clause.when);
}

} // namespace peepx::syntax
