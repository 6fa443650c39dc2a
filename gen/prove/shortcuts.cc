#include "prove/shortcuts.h"

#include "prove/evaluator.h"
#include "prove/laws.h"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace peepx::prove
{

namespace
{

bool
is_variable (const term &t)
{
  return t.num_args () == 0 && kind_of (t) == Z3_OP_UNINTERPRETED;
}

// The conjuncts of FORMULA that mention VARIABLE and no other.
term
bounds_on (const term &variable, const term &formula)
{
  term result = formula.ctx ().bool_val (true);
  if (formula.is_and ())
    for (unsigned i = 0; i < formula.num_args (); ++i)
      result = both (result, bounds_on (variable, formula.arg (i)));
  else if (std::vector<term> all = parts_of (formula, is_variable);
           all.size () == 1 && z3::eq (all[0], variable))
    result = formula;
  return result;
}

template <typename function>
term
map_arguments (const term &t, function &&change)
{
  z3::expr_vector arguments (t.ctx ());
  for (unsigned i = 0; i < t.num_args (); ++i)
    arguments.push_back (change (t.arg (i)));
  return t.decl () (arguments);
}

// Applies CHANGE to each a != b that FORMULA is a positive combination of.
template <typename function>
term
map_differences (const term &formula, function &change)
{
  if (formula.is_and () || formula.is_or ())
    return map_arguments (
        formula, [&] (const term &t) { return map_differences (t, change); });
  if (formula.is_distinct () && formula.num_args () == 2
      && formula.arg (0).is_bv ())
    return change (formula.arg (0), formula.arg (1));
  return formula;
}

class peeler
{
public:
  term operator() (const term &a, const term &b)
  {
    if (z3::eq (a, b))
      return a.ctx ().bool_val (false);
    if (a.num_args () == 0 || a.num_args () != b.num_args ()
        || !z3::eq (a.decl (), b.decl ()))
      return a != b;
    if (auto known = m_done.find ({ a.id (), b.id () }); known != m_done.end ())
      return known->second;
    term result = a.ctx ().bool_val (false);
    for (unsigned i = 0; i < a.num_args (); ++i)
      result = either (result, (*this) (a.arg (i), b.arg (i)));
    return m_done.emplace (std::pair (a.id (), b.id ()), result).first->second;
  }

private:
  std::map<std::pair<unsigned, unsigned>, term> m_done;
};

class prober
{
public:
  term operator() (const term &a, const term &b)
  {
    m_steps = 0;
    if (!shifts (a) && !shifts (b))
      return a != b;
    std::string name = "position " + std::to_string (m_count++);
    term position = a.ctx ().bv_const (name.c_str (), position_bits);
    m_steps = 0;
    term differs = bit (a, position) != bit (b, position);
    if (m_steps > max_steps)
      return a != b;
    return z3::ult (position, int (width_of (a))) && differs;
  }

private:
  // Enough for the sum of two positions in the widest value that is probed.
  static constexpr unsigned position_bits = 9,
                            max_width = 1 << (position_bits - 1);
  static constexpr unsigned max_steps = 200;

  // Whether following a bit of T would meet a shift by an unknown count.
  bool shifts (const term &t)
  {
    if (++m_steps > max_steps)
      return false;
    switch (kind_of (t))
      {
      case Z3_OP_BSHL:
      case Z3_OP_BLSHR:
      case Z3_OP_BASHR:
        return !t.arg (1).is_numeral () || shifts (t.arg (0));
      case Z3_OP_BNOT:
      case Z3_OP_EXTRACT:
      case Z3_OP_ZERO_EXT:
      case Z3_OP_SIGN_EXT:
        return shifts (t.arg (0));
      case Z3_OP_BAND:
      case Z3_OP_BOR:
      case Z3_OP_BXOR:
        return shifts (t.arg (0)) || shifts (t.arg (1));
      case Z3_OP_ITE:
        return shifts (t.arg (1)) || shifts (t.arg (2));
      default:
        return false;
      }
  }

  term shifted_bit (const term &t, const term &position)
  {
    int width = width_of (t);
    term count = resize (t.arg (1), position_bits, false);
    term is_small = z3::ult (z3::zext (t.arg (1), 1), width);
    if (kind_of (t) == Z3_OP_BSHL)
      return is_small && z3::uge (position, count)
             && bit (t.arg (0), position - count);
    term fill
        = kind_of (t) == Z3_OP_BASHR
              ? bit (t.arg (0), t.ctx ().bv_val (width - 1, position_bits))
              : t.ctx ().bool_val (false);
    return z3::ite (is_small && z3::ult (position + count, width),
                    bit (t.arg (0), position + count), fill);
  }

  term selected_bit (const term &t, const term &position)
  {
    unsigned width = std::max (width_of (t), position_bits);
    return z3::lshr (resize (t, width, false), resize (position, width, false))
               .extract (0, 0)
           == 1;
  }

  // The bit of T at POSITION, if that is within T.
  term bit (const term &t, const term &position)
  {
    if (width_of (t) > max_width)
      m_steps = max_steps;
    if (++m_steps > max_steps || t.num_args () == 0
        || (t.num_args () > 2 && !t.is_ite ()))
      return selected_bit (t, position);
    auto of = [&] (unsigned i) { return bit (t.arg (i), position); };
    auto is_within = [&] (unsigned i) {
      return z3::ult (position, int (width_of (t.arg (i))));
    };
    switch (kind_of (t))
      {
      case Z3_OP_BNOT:
        return !of (0);
      case Z3_OP_BAND:
        return of (0) && of (1);
      case Z3_OP_BOR:
        return of (0) || of (1);
      case Z3_OP_BXOR:
        return of (0) != of (1);
      case Z3_OP_ITE:
        return z3::ite (t.arg (0), of (1), of (2));
      case Z3_OP_EXTRACT:
        return bit (t.arg (0), position + int (t.lo ()));
      case Z3_OP_ZERO_EXT:
        return is_within (0) && of (0);
      case Z3_OP_SIGN_EXT:
        return z3::ite (is_within (0), of (0), t.arg (0) < 0);
      case Z3_OP_BSHL:
      case Z3_OP_BLSHR:
      case Z3_OP_BASHR:
        return shifted_bit (t, position);
      default:
        return selected_bit (t, position);
      }
  }

  unsigned m_count = 0, m_steps = 0;
};

// Groups conjuncts by the variables that they share, with a union-find forest.
class splitter
{
public:
  void add (const term &formula)
  {
    if (formula.is_and ())
      {
        for (unsigned i = 0; i < formula.num_args (); ++i)
          add (formula.arg (i));
        return;
      }
    m_conjuncts.push_back ({ formula, m_conjuncts.size (), 0 });
    visit (formula, m_conjuncts.size () - 1);
  }

  std::size_t size () const { return m_conjuncts.size (); }

  // The groups that have one of the first WANTED conjuncts.
  std::vector<term> parts (std::size_t wanted)
  {
    std::map<std::size_t, std::pair<unsigned, term>> groups;
    for (std::size_t i = 0; i < m_conjuncts.size (); ++i)
      {
        if (i >= wanted && !groups.count (root (i)))
          continue;
        const conjunct &next = m_conjuncts[i];
        auto &[size, all]
            = groups
                  .try_emplace (root (i), 0,
                                next.formula.ctx ().bool_val (true))
                  .first->second;
        size += next.size;
        all = both (all, next.formula);
      }
    std::multimap<unsigned, term> by_size;
    for (const auto &group : groups)
      by_size.insert (group.second);
    std::vector<term> result;
    for (const auto &group : by_size)
      result.push_back (group.second);
    return result;
  }

private:
  struct conjunct
  {
    term formula;
    std::size_t parent;
    unsigned size;
  };

  std::size_t root (std::size_t i) const
  {
    return m_conjuncts[i].parent == i ? i : root (m_conjuncts[i].parent);
  }

  void visit (const term &t, std::size_t owner)
  {
    if (t.num_args () == 0 && !is_variable (t))
      return;
    if (auto [first, is_new] = m_owners.emplace (t.id (), owner); !is_new)
      {
        m_conjuncts[root (owner)].parent = root (first->second);
        return;
      }
    ++m_conjuncts[owner].size;
    for (unsigned i = 0; i < t.num_args (); ++i)
      visit (t.arg (i), owner);
  }

  std::vector<conjunct> m_conjuncts;
  std::unordered_map<unsigned, std::size_t> m_owners;
};

// Whether T is a + b, or the low bits of that.
bool
is_sum (const term &t)
{
  if (kind_of (t) == Z3_OP_EXTRACT)
    return t.lo () == 0 && is_sum (t.arg (0));
  return kind_of (t) == Z3_OP_BADD && t.num_args () == 2;
}

term
addend (const term &sum, unsigned n)
{
  if (kind_of (sum) == Z3_OP_EXTRACT)
    return addend (sum.arg (0), n).extract (sum.hi (), 0);
  return sum.arg (n);
}

// Whether T is (a + b) * c or (a + b) << c, for an unknown c.
bool
scales_a_sum (const term &t)
{
  return (kind_of (t) == Z3_OP_BMUL || kind_of (t) == Z3_OP_BSHL)
         && t.num_args () == 2 && !t.arg (1).is_numeral ()
         && is_sum (t.arg (0));
}

term
multiplied_out (const term &t)
{
  return t.decl () (addend (t.arg (0), 0), t.arg (1))
         + t.decl () (addend (t.arg (0), 1), t.arg (1));
}

// A quotient that is rounded, or may be undefined, is a choice among values.
// This takes such choices out of sums and products, so that the laws of
// division apply to each case as they stand.
class choice_lifter
{
public:
  term operator() (const term &t)
  {
    if (t.num_args () == 0)
      return t;
    if (auto known = m_done.find (t.id ()); known != m_done.end ())
      return known->second;
    return m_done.emplace (t.id (), lifted (map_arguments (t, *this)))
        .first->second;
  }

private:
  static bool divides (const term &t)
  {
    return !parts_of (t, is_division).empty ();
  }

  term lifted (const term &t)
  {
    const Z3_decl_kind kind = kind_of (t);
    if ((kind != Z3_OP_BADD && kind != Z3_OP_BSUB && kind != Z3_OP_BMUL)
        || t.num_args () != 2 || m_lifts > most_lifts)
      return t;
    for (unsigned n = 0; n < 2; ++n)
      if (const term choice = t.arg (n); choice.is_ite () && divides (choice))
        {
          ++m_lifts;
          const auto with = [&] (const term &arm) {
            return lifted (n == 0 || kind == Z3_OP_BMUL
                               ? t.decl () (arm, t.arg (1 - n))
                               : t.decl () (t.arg (0), arm));
          };
          const term yes = with (choice.arg (1));
          return z3::ite (choice.arg (0), yes, with (choice.arg (2)));
        }
    return kind == Z3_OP_BMUL && !divides (t.arg (0)) && divides (t.arg (1))
               ? term (t.arg (1) * t.arg (0))
               : t;
  }

  static constexpr unsigned most_lifts = 64;
  unsigned m_lifts = 0;
  std::unordered_map<unsigned, term> m_done;
};

class generalizer
{
public:
  explicit generalizer (bool forget) : m_forget (forget) {}

  term operator() (const term &t)
  {
    if (auto known = m_done.find (t.id ()); known != m_done.end ())
      return known->second;
    term result = t;
    if (is_variable (t) || (m_forget && is_pair (t)))
      result = t.ctx ().constant (t.ctx ().int_symbol (m_variables++),
                                  t.get_sort ());
    else if (m_forget && kind_of (t) == Z3_OP_BMUL && is_hard (t)
             && kind_of (t.arg (1)) == Z3_OP_BNEG)
      result = -(*this) (t.arg (0) * t.arg (1).arg (0));
    else if (m_forget && scales_a_sum (t))
      result = (*this) (multiplied_out (t));
    else if (m_forget && is_division (t) && is_remainder (t))
      result = (*this) (by_its_quotient (t));
    else if (m_forget && (is_hard (t) || is_division (t)))
      result
          = unknown_function ("some " + t.decl ().name ().str (), width_of (t),
                              { (*this) (t.arg (0)), (*this) (t.arg (1)) });
    else if (t.num_args () > 0)
      result = map_arguments (t, *this);
    m_seen.push_back (t);
    return m_done.emplace (t.id (), result).first->second;
  }

private:
  static bool is_pair (const term &t)
  {
    return kind_of (t) == Z3_OP_CONCAT && is_variable (t.arg (0))
           && (is_variable (t.arg (1)) || is_pair (t.arg (1)));
  }

  bool m_forget;
  int m_variables = 0;
  std::unordered_map<unsigned, term> m_done;
  std::vector<term> m_seen; // Keeps the keys of M_DONE from being reused.
};

} // namespace

term
peel_differences (const term &formula)
{
  peeler peel;
  return map_differences (formula, peel);
}

term
probe_differences (const term &formula)
{
  prober probe;
  return map_differences (formula, probe);
}

std::vector<term>
independent_parts (const term &fault, const term &given)
{
  splitter groups;
  groups.add (fault);
  std::size_t wanted = groups.size ();
  groups.add (given);
  return groups.parts (wanted);
}

std::vector<bounded_variable>
bounded_factors (const term &formula)
{
  std::set<unsigned> seen;
  std::vector<term> factors;
  for (const term &product : parts_of (formula, is_hard))
    collect (product, is_variable, seen, factors);
  std::vector<bounded_variable> result;
  for (const term &factor : factors)
    if (term bounds = bounds_on (factor, formula); !bounds.is_true ())
      result.push_back ({ factor, bounds });
  return result;
}

term
generalize (const term &formula, bool forget)
{
  return generalizer (forget) (forget ? with_laws (choice_lifter () (formula))
                                      : formula);
}

} // namespace peepx::prove
