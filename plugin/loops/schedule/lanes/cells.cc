#include "loops/schedule/lanes/cells.h"

namespace peepx::loops
{
namespace
{

using op = index_expr::op;

/* A constant plus multiples of terms that are neither sums nor multiples.  The
   arithmetic wraps, as that of addresses does.  */
struct sum_of_terms
{
  std::vector<std::pair<index_expr, std::int64_t>> terms;
  std::int64_t constant = 0;

  sum_of_terms () = default;
  explicit sum_of_terms (const index_expr &e) { add (e, 1); }

  void add (const index_expr &e, std::int64_t factor);
  void add_term (const index_expr &term, std::int64_t factor);
};

std::int64_t
plus_product (std::int64_t total, std::int64_t a, std::int64_t b)
{
  return std::int64_t (std::uint64_t (total)
                       + std::uint64_t (a) * std::uint64_t (b));
}

void
sum_of_terms::add_term (const index_expr &term, std::int64_t factor)
{
  auto known = std::find_if (terms.begin (), terms.end (),
                             [&] (const auto &t) { return t.first == term; });
  if (known == terms.end ())
    known = terms.insert (known, { term, 0 });
  known->second = plus_product (known->second, factor, 1);
  if (known->second == 0)
    terms.erase (known);
}

void
sum_of_terms::add (const index_expr &e, std::int64_t factor)
{
  if (e.code == op::constant)
    constant = plus_product (constant, e.value, factor);
  else if (e.code == op::add || e.code == op::subtract)
    {
      add (e.operands[0], factor);
      add (e.operands[1], plus_product (0, factor, e.code == op::add ? 1 : -1));
    }
  else if (e.code == op::multiply || e.code == op::min || e.code == op::max)
    {
      const auto a = constant_value (e.operands[0]),
                 b = constant_value (e.operands[1]);
      if (e.code == op::multiply && (a || b))
        add (e.operands[a ? 1 : 0], plus_product (0, factor, a ? *a : *b));
      else if (a && b)
        add (e.operands[(*a < *b) == (e.code == op::max)], factor);
      else
        add_term (e, factor);
    }
  else
    add_term (e, factor);
}

/* A maximum is positive if either operand is, and a minimum if both are.  */
bool
is_positive (sum_of_terms all)
{
  for (auto term = all.terms.begin (); term != all.terms.end (); ++term)
    if (term->first.code == op::min || term->first.code == op::max)
      {
        const auto [extreme, factor] = *term;
        all.terms.erase (term);
        sum_of_terms second = all;
        all.add (extreme.operands[0], factor);
        second.add (extreme.operands[1], factor);
        return (extreme.code == op::max) == (factor > 0)
                   ? is_positive (all) || is_positive (second)
                   : is_positive (all) && is_positive (second);
      }
  return all.terms.empty () && all.constant > 0;
}

/* Whether E is positive in every iteration of LOOP.  */
bool
stays_positive (const index_expr &e, const loop_step &loop)
{
  const auto rise = factor_of (loop.counter, e);
  return rise
         && is_positive (sum_of_terms (
             replaced (e, loop.counter, *rise > 0 ? loop.low : loop.high)));
}

/* Whether TEST holds of the difference of some subscript of A and B.  */
template <typename Test>
bool
any_difference (const cell &a, const cell &b, Test test)
{
  for (std::size_t d = 0; a.where == b.where && d < a.subscripts.size (); d++)
    if (test (a.subscripts[d] - b.subscripts[d]))
      return true;
  return false;
}

} // namespace

index_expr
replaced (const index_expr &e, symbol name, const index_expr &value)
{
  if (e.code == op::variable && e.value == name)
    return value;
  index_expr result{ e.code, e.value, {} };
  for (const index_expr &operand : e.operands)
    result.operands.push_back (replaced (operand, name, value));
  return result;
}

std::optional<std::int64_t>
constant_value (const index_expr &e)
{
  const sum_of_terms all (e);
  return all.terms.empty () ? std::optional (all.constant) : std::nullopt;
}

index_expr
located (index_expr e, const run_step &run)
{
  for (symbol d = 0; d < run.coordinates.size (); d++)
    if (e.mentions (d))
      e = replaced (e, d, run.coordinates[d]);
  return e;
}

std::optional<std::int64_t>
factor_of (symbol name, const index_expr &e)
{
  std::int64_t found = 0;
  for (const auto &[term, factor] : sum_of_terms (e).terms)
    if (term == index_expr::variable (name))
      found = factor;
    else if (term.mentions (name))
      return std::nullopt;
  return found;
}

cell
located (const cell &place, const run_step &run)
{
  cell result = place;
  for (index_expr &subscript : result.subscripts)
    subscript = located (std::move (subscript), run);
  return result;
}

std::vector<cell>
cells_of (const run_step &run)
{
  std::vector<cell> all = { located (run.what->write, run) };
  for (const cell &read : run.what->reads)
    all.push_back (located (read, run));
  return all;
}

bool
moves_with (const cell &place, symbol name)
{
  return std::any_of (place.subscripts.begin (), place.subscripts.end (),
                      [&] (const index_expr &e) { return e.mentions (name); });
}

std::optional<std::int64_t>
step_along (const scop &model, const cell &place, symbol name)
{
  std::int64_t total = 0;
  for (std::size_t d = 0; d < place.subscripts.size (); d++)
    if (const auto cells = factor_of (name, place.subscripts[d]); cells != 0)
      {
        const auto pitch = place.where == cell::place::memory
                               ? model.arrays[place.array].strides[d]
                               : 1;
        if (!cells || !pitch)
          return std::nullopt;
        total = plus_product (total, *cells, *pitch);
      }
  return total;
}

bool
is_same_cell (const cell &a, const cell &b)
{
  return a.array == b.array && a.where == b.where
         && !any_difference (a, b, [] (const index_expr &gap) {
              return constant_value (gap) != 0;
            });
}

bool
are_apart (const cell &a, const cell &b)
{
  return a.array != b.array
         || any_difference (a, b, [] (const index_expr &gap) {
              return constant_value (gap).value_or (0) != 0;
            });
}

bool
stay_apart (const cell &fixed, const cell &other, const loop_step &loop)
{
  return fixed.array != other.array
         || any_difference (fixed, other, [&] (const index_expr &gap) {
              return stays_positive (gap, loop)
                     || stays_positive (gap * -1, loop);
            });
}

void
each_run (const code &steps,
          const std::function<void (const run_step &)> &visit)
{
  for (const step &one : steps)
    if (const auto *run = std::get_if<run_step> (&one.action))
      visit (*run);
    else if (const auto *branch = std::get_if<branch_step> (&one.action))
      {
        each_run (branch->then, visit);
        each_run (branch->otherwise, visit);
      }
    else
      each_run (std::get<loop_step> (one.action).body, visit);
}

void
each_inner_loop (const code &steps,
                 const std::function<void (const loop_step &)> &visit)
{
  for (const step &one : steps)
    if (const auto *branch = std::get_if<branch_step> (&one.action))
      {
        each_inner_loop (branch->then, visit);
        each_inner_loop (branch->otherwise, visit);
      }
    else if (const auto *loop = std::get_if<loop_step> (&one.action))
      has_loop (loop->body) ? each_inner_loop (loop->body, visit)
                            : visit (*loop);
}

bool
has_loop (const code &steps)
{
  return std::any_of (steps.begin (), steps.end (), [] (const step &one) {
    const auto *branch = std::get_if<branch_step> (&one.action);
    return branch ? has_loop (branch->then) || has_loop (branch->otherwise)
                  : std::holds_alternative<loop_step> (one.action);
  });
}

} // namespace peepx::loops
