#include "loops/schedule/lanes/forms.h"

namespace peepx::loops
{
namespace
{

bool
is_boolean (const node &one)
{
  return one.type->kind == type_kind::boolean;
}

/* Whether a mask can select among values of TYPE: they are as wide as its
   lanes, or half as wide and still fill a vector.  */
bool
takes_masks (const lanes_step &strips, const scalar_type &type)
{
  return type.kind != type_kind::pointer && type.kind != type_kind::boolean
         && (type.bytes == strips.widest->bytes
             || (2 * type.bytes == strips.widest->bytes
                 && type.bytes * strips.width >= 16));
}

/* Booleans are masks of integers, on which logic and selection are bitwise.  */
bool
works_on_masks (const lanes_step &strips, const node &one,
                const std::vector<node> &nodes)
{
  if (one.code == opcode::cond)
    return is_boolean (one) || takes_masks (strips, *one.type);
  if (one.code == opcode::nop && is_boolean (nodes[one.operands[0]]))
    return one.type->is_integral ()
           && (is_boolean (one) || one.type->bytes == strips.widest->bytes);
  constexpr opcode logic[]
      = { opcode::bit_and, opcode::bit_ior, opcode::bit_xor,
          opcode::bit_not, opcode::eq,      opcode::ne };
  return is_boolean (one) && is_boolean (nodes[one.operands[0]])
         && std::count (std::begin (logic), std::end (logic), one.code);
}

/* Conversions between reals and integers of one size, and shifts and divisions
   by constants, which GCC expands well wherever its vectorizer would.  */
bool
is_left_to_gcc (const machine &target, const lanes_step &strips,
                const node &one, const std::vector<node> &nodes)
{
  const unsigned bytes = strips.widest->bytes;
  const node &first = nodes[one.operands.front ()];
  const bool converts
      = one.code == opcode::to_real || one.code == opcode::fix_trunc;
  const bool scales
      = (one.code == opcode::lshift || one.code == opcode::rshift
         || one.code == opcode::trunc_div || one.code == opcode::trunc_mod)
        && nodes[one.operands[1]].kind == node_kind::constant;
  auto fills_a_vector = [&] (const node &value) {
    return value.type->bytes == bytes
           && !target.vector_widths (*value.type).empty ();
  };
  return (converts || scales) && fills_a_vector (one) && fills_a_vector (first)
         && target.vector_timing (one, nodes, bytes * strips.width, bytes);
}

/* Whether ONE converts between a whole lane and half of one, as programs that
   mix float and double do at every turn.  */
bool
changes_size (const machine &target, const lanes_step &strips, const node &one,
              const scalar_type &from)
{
  auto is_fit = [&] (const scalar_type &type) {
    const std::vector<unsigned> widths = target.vector_widths (type);
    return takes_masks (strips, type)
           && std::count (widths.begin (), widths.end (), strips.width);
  };
  const scalar_type &integer = from.is_integral () ? from : *one.type;
  const bool is_plain = one.code == opcode::nop || one.code == opcode::convert;
  const bool is_of_int
      = (one.code == opcode::to_real || one.code == opcode::fix_trunc)
        && integer.kind == type_kind::signed_integer && integer.bytes == 4;
  return (is_plain || is_of_int) && is_fit (from) && is_fit (*one.type)
         && (from.bytes != one.type->bytes || is_of_int);
}

/* Whether node ONE of RUN is a counter that moves with NAME.  */
bool
counts_with (const node &one, const run_step &run, symbol name)
{
  return one.kind == node_kind::iterator
         && located (run.what->counters[one.index], run).mentions (name);
}

/* Each access of LOOP, as if it were held.  */
std::vector<held_cell>
accesses_in (const loop_step &loop)
{
  std::vector<held_cell> all;
  each_run (loop.body, [&] (const run_step &run) {
    const assignment &what = *run.what;
    all.push_back ({ located (what.write, run), true, !what.guard });
    for (unsigned n = 0; n < what.nodes.size (); n++)
      if (what.nodes[n].kind == node_kind::read)
        all.push_back ({ located (what.reads[what.nodes[n].index], run), false,
                         n <= what.guard.value_or (n) });
  });
  return all;
}

} // namespace

lane_home::place
home_of (const lanes_step &strips, const cell &place)
{
  return place.where == cell::place::scratch ? lane_home::place::buffer
                                             : strips.homes[place.array].where;
}

bool
varies (const lanes_step &strips, const cell &place)
{
  const lane_home::place home = home_of (strips, place);
  return home == lane_home::place::unmoved ? moves_with (place, strips.lane)
                                           : home != lane_home::place::shared;
}

/* A call that sets errno does so only where its result is a NaN, if it has a
   vector form at all.  The generator repeats it for such lanes.  */
bool
runs_in_vectors (const machine &target, const lanes_step &strips, node one,
                 const std::vector<node> &nodes)
{
  /* On 32-bit x86, shorter vectors would take the registers of the x87.  */
  auto is_short = [&] (const node &value) {
    return target.index_bits == 32 && !is_boolean (value)
           && value.type->bytes * strips.width < 16;
  };
  const scalar_type &first = *nodes[one.operands[0]].type;
  const bool is_test = is_boolean (one) && takes_masks (strips, first);
  one.sets_errno = false;
  return strips.width > 1 && !is_short (one)
         && !is_short (nodes[one.operands[0]])
         && (works_on_masks (strips, one, nodes)
             || is_left_to_gcc (target, strips, one, nodes)
             || changes_size (target, strips, one, first)
             || target.has_vector_form (one, nodes, strips.width,
                                        is_test ? first : *strips.widest));
}

std::vector<lane_form>
forms_of (const machine &target, const lanes_step &strips, const run_step &run)
{
  const assignment &what = *run.what;
  std::vector<lane_form> forms;
  for (const node &one : what.nodes)
    {
      lane_form form = lane_form::uniform;
      for (unsigned operand : one.operands)
        form = std::max (form, forms[operand]);
      if (one.kind == node_kind::read)
        {
          const cell place = located (what.reads[one.index], run);
          if (home_of (strips, place) == lane_home::place::shared)
            form = lane_form::in_turn;
          else if (varies (strips, place))
            form = strips.width > 1 ? lane_form::vectors : lane_form::scalars;
        }
      else if (counts_with (one, run, strips.lane))
        form = strips.width > 1 ? lane_form::vectors : lane_form::scalars;
      else if (form == lane_form::vectors || form == lane_form::scalars)
        form = runs_in_vectors (target, strips, one, what.nodes)
                   ? lane_form::vectors
                   : lane_form::scalars;
      forms.push_back (form);
    }
  return forms;
}

bool
can_mask (const lanes_step &strips, const run_step &run,
          const std::vector<lane_form> &forms)
{
  const assignment &what = *run.what;
  auto suits = [&] (unsigned n) {
    return is_boolean (what.nodes[n])
           || takes_masks (strips, *what.nodes[n].type);
  };
  for (unsigned n = *what.guard + 1; n < forms.size (); n++)
    if (const std::vector<unsigned> &operands = what.nodes[n].operands;
        forms[n] != lane_form::uniform
        && (forms[n] != lane_form::vectors
            || !std::all_of (operands.begin (), operands.end (), suits)))
      return false;
  return strips.width > 1 && varies (strips, located (what.write, run))
         && takes_masks (strips, *what.nodes[what.value].type);
}

bool
has_masked_vectors (const machine &target, const scop &model,
                    const lanes_step &strips, const cell &place)
{
  const scalar_type &element = *model.arrays[place.array].element;
  return step_along (model, place, strips.lane) == 1
         && takes_masks (strips, element)
         && target.has_masked_access (element, strips.width);
}

bool
keeps_guard (const run_step &first, const run_step &second)
{
  const assignment &a = *first.what, &b = *second.what;
  if (!a.guard || a.guard != b.guard)
    return false;
  const cell stored = located (a.write, first);
  auto is_same = [&] (const node &x, const node &y) {
    if (x.kind != y.kind || x.type->number != y.type->number)
      return false;
    if (x.kind == node_kind::iterator)
      return located (a.counters[x.index], first)
             == located (b.counters[y.index], second);
    if (x.kind != node_kind::read)
      return x.code == y.code && x.index == y.index && x.operands == y.operands;
    const cell place = located (a.reads[x.index], first);
    return is_same_cell (place, located (b.reads[y.index], second))
           && are_apart (place, stored);
  };
  return std::equal (a.nodes.begin (), a.nodes.begin () + *a.guard + 1,
                     b.nodes.begin (), is_same);
}

std::vector<held_cell>
held_cells (const loop_step &loop)
{
  std::vector<held_cell> held;
  if (!std::all_of (loop.body.begin (), loop.body.end (), [] (const step &one) {
        return std::holds_alternative<run_step> (one.action);
      }))
    return held;
  const std::vector<held_cell> all = accesses_in (loop);
  for (held_cell one : all)
    {
      auto is_same = [&] (const held_cell &other) {
        return is_same_cell (one.place, other.place);
      };
      if (moves_with (one.place, loop.counter)
          || std::any_of (held.begin (), held.end (), is_same))
        continue;
      for (const held_cell &other : all)
        if (is_same (other))
          {
            one.is_written |= other.is_written;
            one.is_certain |= other.is_certain;
          }
      if (std::all_of (all.begin (), all.end (), [&] (const held_cell &other) {
            return !(one.is_written || other.is_written) || is_same (other)
                   || stay_apart (one.place, other.place, loop);
          }))
        held.push_back (one);
    }
  return held;
}

bool
has_steady_guard (const run_step &run, const loop_step &loop,
                  const std::vector<held_cell> &held)
{
  const assignment &what = *run.what;
  auto is_steady = [&] (const node &one) {
    if (one.kind != node_kind::read)
      return !counts_with (one, run, loop.counter);
    const cell place = located (what.reads[one.index], run);
    return std::any_of (held.begin (), held.end (), [&] (const held_cell &h) {
      return !h.is_written && is_same_cell (h.place, place);
    });
  };
  return what.guard
         && std::all_of (what.nodes.begin (),
                         what.nodes.begin () + *what.guard + 1, is_steady);
}

} // namespace peepx::loops
