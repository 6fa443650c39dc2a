#include "loops/extract/survey/usual-values.h"

namespace peepx::loops::modelling
{

namespace
{

using symbol_set = std::set<symbol_id>;

/* A window that slides along one axis: the address or test has the terms
   (OUTPUT * STRIDE + TAP * DILATION) * UNIT.  */
struct axis
{
  symbol_id output;
  symbol_id stride;
  std::optional<symbol_id> tap = std::nullopt;
  std::optional<symbol_id> dilation = std::nullopt;
  polynomial unit = 1;
};

/* Whether NAME is tested for being 1 anywhere in the function.  */
bool
is_compared_with_one (tree name)
{
  imm_use_iterator uses;
  use_operand_p use = nullptr;
  FOR_EACH_IMM_USE_FAST (use, uses, name)
    {
      const gimple *user = USE_STMT (use);
      const bool is_assignment = is_gimple_assign (user);
      if (!is_assignment && gimple_code (user) != GIMPLE_COND)
        continue;
      const tree_code code = is_assignment ? gimple_assign_rhs_code (user)
                                           : gimple_cond_code (user);
      if ((code == EQ_EXPR || code == NE_EXPR)
          && integer_onep (gimple_op (user, is_assignment ? 2 : 1)))
        return true;
    }
  return false;
}

/* The symbols that divide every term of STEP.  */
symbol_set
factors_of (const polynomial &step)
{
  symbol_set result;
  if (!step.terms ().empty ())
    for (const symbol_id id : step.terms ().begin ()->first)
      if (step.with (id, 0) == 0)
        result.insert (id);
  return result;
}

/* Sorts the parameters of a region by the part that they play.  */
class role_finder
{
public:
  explicit role_finder (const sketch &region);
  guesses result () const;

private:
  bool bounds (symbol_id parameter, symbol_id iterator) const;
  bool is_divisor (symbol_id id) const;
  bool runs_ahead (const axis &one) const;
  bool gives_output_size (const axis &one) const;
  std::vector<axis> axes_of (const polynomial &value) const;
  bool form_a_window (const axis &a, const axis &b) const;
  void add (const axis &one);
  void add_test (const polynomial &difference);
  void add_access (const sketch::access &one);
  void add_increment (const sketch::access &one);
  void find_windows ();
  void find_multipliers (const sketch::access &store);
  void find_groups ();
  bool has_weights () const;
  void assign (usual_values &values, const symbol_set &symbols,
               int64_t value) const;

  const sketch &m_sketch;
  symbol_set m_strides, m_windows, m_increments;
  /* What is 1, as a dilation is, or 0 in every version.  */
  symbol_set m_ones, m_zeros;
  /* The iterators within a window, and those that move it.  */
  symbol_set m_taps, m_outputs;
  /* What looks like a stride, but cuts an array that is written into blocks. */
  symbol_set m_block_sizes;
  bool m_spoils_a_test = false;
};

/* Whether the loop of ITERATOR runs up to PARAMETER.  */
bool
role_finder::bounds (symbol_id parameter, symbol_id iterator) const
{
  const auto exit = m_sketch.exits ().find (iterator);
  return exit != m_sketch.exits ().end ()
         && exit->second.coefficient ({ parameter }) != 0;
}

/* In x * p + u * q, whether p is the stride and q the dilation.  The size of
   the output comes of dividing by the stride.  Without that clue, the window is
   taken to be the inner loop.  */
bool
role_finder::runs_ahead (const axis &one) const
{
  if (is_divisor (one.stride) != is_divisor (*one.dilation))
    return is_divisor (one.stride);
  return loop_depth (m_sketch[one.output].loop)
         < loop_depth (m_sketch[*one.tap].loop);
}

/* Whether the loop that moves the window ends at a quotient by the stride.  */
bool
role_finder::gives_output_size (const axis &one) const
{
  const auto &all = m_sketch.quotients ();
  return std::any_of (all.begin (), all.end (), [&] (const auto &each) {
    return each.divisor.as_symbol () == one.stride
           && bounds (each.result, one.output);
  });
}

bool
role_finder::is_divisor (symbol_id id) const
{
  const auto &all = m_sketch.quotients ();
  return std::any_of (all.begin (), all.end (), [id] (const auto &each) {
    return each.divisor.as_symbol () == id;
  });
}

/* All the ways to read two terms of VALUE as a window.  The i * n + j of a
   matrix is one too.  */
std::vector<axis>
role_finder::axes_of (const polynomial &value) const
{
  std::vector<axis> result;
  const std::map<symbol_id, polynomial> steps = m_sketch.steps (value);
  for (const auto &[output, ahead] : steps)
    for (const symbol_id stride : factors_of (ahead))
      for (const auto &[tap, along] : steps)
        {
          const polynomial unit = ahead.with (stride, 1);
          auto is_unit = [&unit] (const polynomial &step) {
            return step == unit || -step == unit;
          };
          if (is_unit (along))
            result.push_back ({ output, stride, tap, std::nullopt, unit });
          for (const symbol_id dilation : factors_of (along))
            if (const axis one{ output, stride, tap, dilation, unit };
                dilation != stride && is_unit (along.with (dilation, 1))
                && runs_ahead (one))
              result.push_back (one);
        }

  /* In (b * h + y * s + v) * w, the window moves with y and not with b.  */
  const std::vector<axis> all = std::exchange (result, {});
  for (const axis &one : all)
    if (std::none_of (all.begin (), all.end (), [&] (const axis &other) {
          return other.tap == one.tap && other.unit == one.unit
                 && loop_depth (m_sketch[other.output].loop)
                        > loop_depth (m_sketch[one.output].loop);
        }))
      result.push_back (one);
  return result;
}

void
role_finder::add (const axis &one)
{
  m_strides.insert (one.stride);
  m_outputs.insert (one.output);
  if (one.dilation)
    m_ones.insert (*one.dilation);
  if (one.tap)
    m_taps.insert (*one.tap);
}

/* A test with a term y * s is not affine.  But one of i * n + j, where j runs
   up to n, is on a flat index.  */
void
role_finder::add_test (const polynomial &difference)
{
  const std::vector<axis> axes = axes_of (difference);
  for (const auto &[output, step] : m_sketch.steps (difference))
    {
      const symbol_set factors = factors_of (step);
      if (step.degree () != 1 || factors.empty ())
        continue;
      m_spoils_a_test = true;
      if (axes.empty ())
        add ({ output, *factors.begin () });
    }
  for (const axis &each : axes)
    if (each.unit.degree () == 0
        && (!bounds (each.stride, *each.tap) || is_divisor (each.stride)))
      add (each);
}

/* Whether A and B are the axes of one window.  The strides of an array's own
   dimensions each divide the next, whereas here neither unit holds the other's
   stride.  And a cell is stored for each place of the window.  */
bool
role_finder::form_a_window (const axis &a, const axis &b) const
{
  auto is_output = [&] (const sketch::access &each) {
    std::map<symbol_id, polynomial> steps = m_sketch.steps (each.address);
    /* An index that was cut into blocks has the same two steps everywhere.  */
    return each.is_store () && steps.count (a.output) != 0
           && steps.count (b.output) != 0 && steps.count (*a.tap) == 0
           && steps.count (*b.tap) == 0
           && !(a.unit.degree () + b.unit.degree () == 0
                && steps[a.output] * b.unit == steps[b.output] * a.unit);
  };
  return symbol_set{ a.output, *a.tap, b.output, *b.tap }.size () == 4
         && !(a.unit == b.unit) && !mentions (a.unit, b.stride)
         && !mentions (b.unit, a.stride)
         && std::any_of (m_sketch.accesses ().begin (),
                         m_sketch.accesses ().end (), is_output);
}

/* One axis alone is a window's, if its stride gives the size of the output.  */
void
role_finder::add_access (const sketch::access &one)
{
  const std::vector<axis> axes = axes_of (one.address);
  for (const axis &a : axes)
    if (one.is_store () && bounds (a.stride, *a.tap))
      m_block_sizes.insert (a.stride);
    else if ((gives_output_size (a) && !a.dilation)
             || std::any_of (axes.begin (), axes.end (), [&] (const axis &b) {
                  return form_a_window (a, b);
                }))
      add (a);
}

/* An author who compares an increment with 1 has loops for that case.  */
void
role_finder::add_increment (const sketch::access &one)
{
  const std::map<symbol_id, polynomial> steps = m_sketch.steps (one.address);
  if (steps.size () != 1)
    return;
  const auto cells = steps.begin ()->second.divided_by (one.bytes);
  const auto id = cells ? cells->as_symbol () : std::nullopt;
  if (id
      && std::none_of (m_sketch[*id].names.begin (), m_sketch[*id].names.end (),
                       [] (tree name) {
                         return TREE_CODE (name) != SSA_NAME
                                || is_compared_with_one (name);
                       }))
    m_increments.insert (*id);
}

role_finder::role_finder (const sketch &region) : m_sketch (region)
{
  for (const polynomial &each : region.tests ())
    add_test (each);
  for (const sketch::access &each : region.accesses ())
    {
      add_access (each);
      add_increment (each);
    }
  /* The row of a matrix is no increment, though a column is walked by it.  */
  for (const sketch::access &each : region.accesses ())
    if (const auto steps = region.steps (each.address); steps.size () > 1)
      for (const auto &[iterator, step] : steps)
        for (const symbol_id id : factors_of (step))
          m_increments.erase (id);
  for (const symbol_id id : m_block_sizes)
    m_strides.erase (id);

  find_windows ();
  find_groups ();
  for (const sketch::access &each : region.accesses ())
    if (each.is_store ())
      find_multipliers (each);
}

/* A depthwise filter makes M channels out[c * M + m] of each in[c], and M is
   nearly always 1.  Only then do both arrays have c for their last index.  */
void
role_finder::find_multipliers (const sketch::access &store)
{
  for (const axis &one : axes_of (store.address))
    if (!one.dilation && one.unit == store.bytes
        && bounds (one.stride, *one.tap) && m_outputs.count (one.output) == 0
        && m_taps.count (*one.tap) == 0)
      for (const sketch::access &each : m_sketch.accesses ())
        if (m_sketch.steps (each.address)[one.output] == each.bytes
            && !mentions (each.address, *one.tap))
          m_ones.insert (one.stride);
}

/* Channel c of N is in the group c / (N / groups), and mostly there is but one.
 */
void
role_finder::find_groups ()
{
  for (const auto &[group, dividend, divisor] : m_sketch.quotients ())
    for (const auto &[size, whole, groups] : m_sketch.quotients ())
      if (dividend.as_symbol () && whole.as_symbol ()
          && divisor.as_symbol () == size
          && bounds (*whole.as_symbol (), *dividend.as_symbol ()))
        m_zeros.insert (group);
}

/* Only a window that ends in an innermost loop gains from a known size: it is
   unrolled, and the loop around it vectorized.  */
void
role_finder::find_windows ()
{
  if (std::all_of (m_taps.begin (), m_taps.end (), [this] (symbol_id tap) {
        return m_sketch[tap].loop->inner;
      }))
    return;
  for (const auto &[tap, difference] : m_sketch.exits ())
    for (const int sign : { 1, -1 })
      if (const auto size
          = (polynomial::of (tap)
             + (difference - difference.constant_term ()) * sign)
                .as_symbol ();
          size && m_taps.count (tap) != 0 && !m_sketch[*size].loop)
        m_windows.insert (*size);
}

/* Whether something is read for each tap of the window, wherever that is.  */
bool
role_finder::has_weights () const
{
  auto holds = [] (const polynomial &address, const symbol_set &symbols) {
    return address.mentions (
        [&symbols] (symbol_id id) { return symbols.count (id) != 0; });
  };
  const std::vector<sketch::access> &all = m_sketch.accesses ();
  return std::any_of (all.begin (), all.end (), [&] (const auto &each) {
    return holds (each.address, m_taps) && !holds (each.address, m_outputs);
  });
}

/* Keeps any value that a symbol has already.  */
void
role_finder::assign (usual_values &values, const symbol_set &symbols,
                     int64_t value) const
{
  for (const symbol_id id : symbols)
    for (tree name : m_sketch[id].names)
      if (TREE_CODE (name) == SSA_NAME && INTEGRAL_TYPE_P (TREE_TYPE (name)))
        values.numbers.emplace (SSA_NAME_VERSION (name), value);
}

/* Filters are mostly 3 wide, and pools 2 or 3 with a stride of 2.  */
guesses
role_finder::result () const
{
  guesses found;
  assign (found.unit_increments, m_increments, 1);
  if (m_strides.empty ())
    return found;
  found.is_general_model_useful = !m_spoils_a_test;

  constexpr int64_t any = 0;
  std::vector<std::pair<int64_t, int64_t>> strides_and_windows;
  if (std::includes (m_windows.begin (), m_windows.end (), m_strides.begin (),
                     m_strides.end ()))
    strides_and_windows = { { 2, 2 }, { 3, 3 } };
  else if (m_windows.empty ())
    strides_and_windows = { { 1, any }, { 2, any } };
  else if (has_weights ())
    strides_and_windows = { { 1, 3 }, { 2, 3 }, { 1, any }, { 2, any } };
  else
    strides_and_windows = { { 2, 2 }, { 2, 3 }, { 1, any }, { 2, any } };
  for (const auto &[stride, window] : strides_and_windows)
    {
      usual_values &values = found.versions.emplace_back ();
      assign (values, m_strides, stride);
      assign (values, m_ones, 1);
      assign (values, m_zeros, 0);
      if (window != any)
        assign (values, m_windows, window);
    }
  return found;
}

} // namespace

guesses
guess_values (const sketch &region)
{
  return role_finder (region).result ();
}

} // namespace peepx::loops::modelling
