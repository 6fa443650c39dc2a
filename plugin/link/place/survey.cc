/* A function's record gives the length of each instruction, and its object the
   length of the whole.  The difference lies somewhere in the function, so each
   place in it is known to within that:

     section .text    | other code | function f     ?? | pool | function g ...
                                        ^ low..high  */

#include "link/place/plan.h"

#include "outline/machine/code/assembly.h"
#include "outline/machine/search/body-text.h"
#include "outline/machine/search/body.h"
#include "outline/machine/shorten/tail-calls.h"

namespace peepx::link
{
namespace
{

using namespace machine;

class surveyor
{
public:
  surveyor (const image &whole, plan &places) : whole (whole), places (places)
  {
  }

  survey run ();

private:
  void measure_section (object_id, uint32_t section, piece_id,
                        const std::vector<routine_id> &functions);
  int foreign_size (const object_file &, uint32_t section) const;
  int measure_function (routine_id, point start);
  void measure_body (routine_id, piece_id);
  int note (const reference &, const snippet &code, bool leaves);
  bool ends_with_jump (const routine &function) const;
  std::optional<point> point_of (const definition &) const;
  void find_last_calls (routine_id);
  void find_foreign_calls ();

  const image &whole;
  plan &places;
  survey found;
  int last_pool = 0;
};

bool
is_trailing (const function_origin &origin, const pool_word &word)
{
  return word.removable && !origin.slots.empty ()
         && word.begin > origin.slots.back ().begin;
}

/* Notes the instruction AT, if it is of interest.  Returns its greatest size.
 */
int
surveyor::note (const reference &at, const snippet &code, bool leaves)
{
  const routine &owner = whole.code.routines[at.owner];
  const instruction &insn = owner.code[at.index];
  const operation &op = whole.code.operation_of (insn);
  if (op.literal
      && (!owner.origin
          || is_trailing (*owner.origin, owner.origin->words[insn.label])))
    if (const std::optional<far_load> form
        = far_load_for (whole.processor, code))
      {
        const std::vector<std::string_view> parts = words_in (*op.literal);
        const object_id object = image::object_of (owner);
        std::string identity = *op.literal;
        /* A name that the object does not list is one of the assembler's.  */
        if (op.scope != 0 && !parts.empty ())
          identity = whole.symbols.find (object, parts[0])
                         ? replaced (*op.literal, parts[0],
                                     whole.symbols.identity (object, parts[0]))
                         : std::to_string (object) + ':' + identity;
        found.loads.push_back (
            { at, identity,
              owner.origin ? std::to_string (insn.label) : *op.literal,
              *form });
      }
  const std::optional<std::string_view> symbol = named_callee (op);
  if (!op.body && !symbol)
    return code.bytes;
  transfer call = { at, code,
                    forms_of (whole.processor, whole.code.target_of (owner),
                              code, leaves) };
  const auto callee = whole.callees.find (insn.operation);
  if (op.body)
    call.body = resolve_body (whole.code, *op.body);
  else if (callee != whole.callees.end ()
           && takes_short_forms (whole.processor, *callee->second.symbol))
    {
      call.callee = callee->second;
      call.symbol = *symbol;
    }
  call.leaves = leaves;
  const bool stays_long
      = (!call.body && !call.callee)
        || !whole.is_within (call.callee, whole.zone_of (at.owner),
                             transfer_forms::middle_reach);
  if (stays_long)
    call.forms.middle = call.forms.relay = "";
  const int bytes = call.code.bytes
      = code.bytes + (stays_long ? call.forms.unrelaxed_bytes : 0);
  if ((call.body || call.callee) && !insn.joined
      && !(call.forms.near.empty () && call.forms.middle.empty ()))
    found.transfers.push_back (std::move (call));
  return bytes;
}

/* Whether nothing follows the last instruction of FUNCTION, and that is the one
   that was noted last.  */
bool
surveyor::ends_with_jump (const routine &function) const
{
  const function_origin &origin = *function.origin;
  if (found.transfers.empty () || origin.slots.empty ())
    return false;
  const transfer &last = found.transfers.back ();
  /* An empty function would have the address of the next.  */
  if (&whole.code.routines[last.owner] != &function
      || last.at.low == found.starts[last.owner]->low
      || last.index + 2 != function.code.size ())
    return false;
  const std::string_view text
      = whole.files.objects[image::object_of (function)].code.assembly;
  const size_t end = origin.slots.back ().end;
  for (std::string_view line : lines_of (text.substr (end, origin.end - end)))
    if (const std::string_view word = machine::statement (line).mnemonic;
        !word.empty () && word.back () != ':' && !begins_with (word, ".cfi_")
        && !is_one_of (word, { ".loc", ".size", ".fnend", ".cantunwind" }))
      return false;
  return true;
}

/* Returns the size of the function ID.  */
int
surveyor::measure_function (routine_id id, point start)
{
  const routine &function = whole.code.routines[id];
  const std::vector<pool_word> &words = function.origin->words;
  const std::vector<bool> loaded = loaded_words (whole.code, function);
  /* The padding before a pool or a table may grow as the code shrinks.  */
  int unknown = whole.functions[id].unknown_bytes
                + places.pieces[start.piece].alignment - 2;
  last_pool = 0;
  for (size_t i = 0; i < words.size (); i++)
    if (loaded[i] && words[i].removable)
      (is_trailing (*function.origin, words[i]) ? last_pool : unknown)
          += pool_word::bytes;
  found.starts[id] = start;
  int bytes = 0;
  for (uint32_t index = 0; index < function.code.size (); index++)
    if (const instruction &insn = function.code[index];
        insn.operation == program::fence)
      bytes += insn.original_bytes;
    else if (const operation &op = whole.code.operation_of (insn);
             op.kind != flow::label)
      bytes += note (
          { id,
            index,
            { start.piece, start.low + bytes, start.low + bytes + unknown } },
          op.code, op.kind == flow::exit);
  return bytes + unknown + last_pool;
}

void
surveyor::measure_body (routine_id id, piece_id own)
{
  const routine &body = whole.code.routines[id];
  const std::vector<body_line> lines = lines_of_body (whole.code, body);
  /* No branch in so few instructions needs a long form.  */
  constexpr size_t few = 30;
  int unknown = 0, bytes = 0;
  for (const instruction &insn : body.code)
    if (lines.size () > few
        && whole.code.operation_of (insn).kind == flow::branch)
      unknown += 6;
  found.starts[id] = { own, 0, 0 };
  const size_t transfers = found.transfers.size ();
  for (const body_line &line : lines)
    if (!line.insn)
      bytes += line.code.bytes;
    else
      {
        const uint32_t index = line.insn - body.code.data ();
        bytes
            += note ({ id, index, { own, bytes, bytes + unknown } }, line.code,
                     whole.code.operation_of (*line.insn).kind == flow::exit
                         || (body.ends_in_sibcall && &line == &lines.back ()));
      }
  const int pool = pool_word::bytes * literals_of (whole.code, body).size ();
  found.last_pool_bytes[own] = pool;
  found.is_last_in_piece[id] = true;
  places.pieces[own].alignment
      = pool ? 4 : whole.code.target_of (body).leaf->return_code.bytes;
  places.pieces[own].size = bytes + unknown + (pool ? pool + 2 : 0);
  if (found.transfers.size () > transfers && !pool)
    found.transfers.back ().ends_piece
        = &body.code[found.transfers.back ().index] == lines.back ().insn;
}

/* The linker has relaxed the section once already.  Another time, only its
   calls may come out longer.  */
int
surveyor::foreign_size (const object_file &object, uint32_t index) const
{
  const elf_section &section = object.elf.sections[index];
  uint64_t bytes = object.place_of (index)->size;
  for (const elf_relocation &relocation : section.relocations)
    bytes += 2 * is_relaxed_call (whole.processor, section, relocation);
  return object.unit ? section.size : std::min (bytes, section.size);
}

void
surveyor::measure_section (object_id id, uint32_t index, piece_id own,
                           const std::vector<routine_id> &functions)
{
  const object_file &object = whole.files.objects[id];
  /* The end of the last function, in the object and in the image.  */
  int was = 0, is = 0;
  for (routine_id function : functions)
    {
      const definition &place = whole.functions[function].place;
      is += place.offset - was
            + (was > 0 ? places.pieces[own].alignment - 2 : 0);
      is += measure_function (function, { own, is, is });
      was = place.offset + place.symbol->size;
    }
  const int rest = functions.empty () ? foreign_size (object, index)
                                      : object.elf.sections[index].size - was;
  places.pieces[own].size = is + rest;
  /* The assembler pads a section to its alignment.  */
  if (!functions.empty () && rest < places.pieces[own].alignment)
    {
      found.last_pool_bytes[own] = last_pool;
      found.is_last_in_piece[functions.back ()] = true;
    }
  if (!functions.empty () && rest == 0
      && ends_with_jump (whole.code.routines[functions.back ()]))
    found.transfers.back ().ends_piece = true;
}

std::optional<point>
surveyor::point_of (const definition &place) const
{
  if (const auto known = whole.routines.find (place);
      known != whole.routines.end ())
    return found.starts[known->second];
  const std::optional<piece_id> own
      = places.piece_of (place.object, place.section);
  if (!own)
    return std::nullopt;
  const int size = places.pieces[*own].size, offset = place.offset;
  const int lost = std::max<int> (
      whole.files.objects[place.object].elf.sections[place.section].size - size,
      0);
  return whole.files.objects[place.object].unit && offset > 0
             ? point{ *own, 0, size }
             : point{ *own, std::max (offset - lost, 0),
                      std::min (offset, size) };
}

/* Such routines are short, so a call is taken to be anywhere in its own.  */
void
surveyor::find_last_calls (routine_id id)
{
  const routine &owner = whole.code.routines[id];
  std::vector<size_t> calls;
  if (owner.origin)
    calls = last_calls (whole.code, owner);
  else if (short_sibcall_saving (whole.code, owner) > 0)
    calls = { owner.code.size () - 2 };
  for (size_t index : calls)
    {
      const operation &op = whole.code.operation_of (owner.code[index]);
      point at = *found.starts[id];
      at.high += owner.origin ? whole.functions[id].place.symbol->size
                              : places.pieces[at.piece].size;
      std::optional<point> to;
      if (const auto callee = whole.callees.find (owner.code[index].operation);
          op.body)
        to = found.starts[resolve_body (whole.code, *op.body)];
      else if (callee != whole.callees.end ()
               && takes_short_forms (whole.processor, *callee->second.symbol))
        to = point_of (callee->second);
      if (to && places.pieces[to->piece].zone != whole.zone_of (id))
        to.reset ();
      found.last_calls.push_back (
          { { id, uint32_t (index), at },
            !op.body && !op.names_symbol,
            to,
            !owner.origin && index > 0 && to && to->high == 0
                && places.pieces[to->piece].alignment <= 2 });
    }
}

void
surveyor::find_foreign_calls ()
{
  for (const auto &[key, own] : places.sections)
    {
      const auto [id, index] = key;
      const elf_file &elf = whole.files.objects[id].elf;
      const elf_section &section = elf.sections[index];
      if (const auto next
          = whole.routines.lower_bound ({ id, index, 0, nullptr });
          next != whole.routines.end () && next->first.object == id
          && next->first.section == index)
        continue;
      for (const elf_relocation &relocation : section.relocations)
        if (is_relaxed_call (whole.processor, section, relocation))
          if (const auto callee
              = whole.symbols.resolve (id, elf.symbols[relocation.symbol]))
            if (const std::optional<point> to = point_of (*callee))
              {
                const int offset = relocation.offset * places.pieces[own].size
                                   / section.size;
                found.foreign_calls.push_back (
                    { { own, offset, offset }, *to });
              }
    }
}

survey
surveyor::run ()
{
  found.starts.resize (whole.code.routines.size ());
  found.is_last_in_piece.resize (whole.code.routines.size ());
  found.last_pool_bytes.resize (places.pieces.size ());
  for (const auto &[key, own] : places.sections)
    {
      std::vector<routine_id> functions;
      for (auto next
           = whole.routines.lower_bound ({ key.first, key.second, 0, nullptr });
           next != whole.routines.end () && next->first.object == key.first
           && next->first.section == key.second;
           ++next)
        functions.push_back (next->second);
      measure_section (key.first, key.second, own, functions);
    }
  for (const auto &[id, own] : places.bodies)
    measure_body (id, own);
  for (transfer &call : found.transfers)
    {
      call.to = call.body ? found.starts[*call.body] : point_of (*call.callee);
      if (call.to
          && places.pieces[call.to->piece].zone != whole.zone_of (call.owner))
        call.to.reset ();
    }
  for (routine_id id = 0; id < found.starts.size (); id++)
    if (found.starts[id])
      find_last_calls (id);
  find_foreign_calls ();
  return std::move (found);
}

} // namespace

survey
measure (const image &whole, plan &places)
{
  return surveyor (whole, places).run ();
}

} // namespace peepx::link
