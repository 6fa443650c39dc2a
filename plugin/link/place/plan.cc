#include "link/place/plan.h"

#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

/* The sections from the first to the last function of OBJECT that the program
   may copy.  It may take the length of one from the address of another.  */
std::pair<uint32_t, uint32_t>
copied_span (const image &whole, object_id id)
{
  const object_file &object = whole.files.objects[id];
  if (object.unit->keeps_order)
    return { 0, UINT32_MAX };
  std::pair<uint32_t, uint32_t> span = { UINT32_MAX, 0 };
  for (const elf_symbol &symbol : object.elf.symbols)
    if (symbol.type == STT_FUNC && symbol.section != 0
        && whole.data_symbols.count (symbol.name))
      span = { std::min (span.first, symbol.section),
               std::max (span.second, symbol.section) };
  return span.first < span.second ? span : std::pair (UINT32_MAX, 0u);
}

/* Compiled code does not mind where it lies, nor does a member of an archive.
   The user's own assembly may.  */
std::vector<bool>
movable_sections (const image &whole, object_id id)
{
  const object_file &object = whole.files.objects[id];
  std::vector<bool> movable (object.elf.sections.size ());
  if (!object.unit && object.member.empty ())
    return movable;
  const auto [first, last]
      = object.unit ? copied_span (whole, id) : std::pair (UINT32_MAX, 0u);
  for (uint32_t index = 0; index < movable.size (); index++)
    movable[index]
        = machine::begins_with (object.elf.sections[index].name, ".text")
          && (index < first || index > last);
  return movable;
}

} // namespace

plan::plan (const image &whole, const trial_link &first)
    : orders (whole.zones.size ()), pinned (whole.zones.size ())
{
  std::map<std::pair<std::string_view, std::string_view>, piece_id> by_name;
  std::map<std::string_view, object_id> objects;
  std::vector<bool> is_movable;
  for (object_id id = 0; id < whole.files.objects.size (); id++)
    {
      const object_file &object = whole.files.objects[id];
      objects[object.name] = id;
      const std::vector<bool> movable = movable_sections (whole, id);
      for (uint32_t index = 0; index < movable.size (); index++)
        if (const input_section *place = object.place_of (index);
            place && object.elf.sections[index].size > 0)
          if (const auto zone
              = whole.zone_of (object.linked->map.statement_of (*place));
              zone && whole.zones[*zone].is_ordered)
            {
              by_name[{ object.name, place->name }] = sections[{ id, index }]
                  = add ({ id, place->name, *zone,
                           int (object.elf.sections[index].alignment) });
              is_movable.push_back (movable[index]);
            }
    }
  std::vector<piece_id> listed;
  std::set<size_t> begun;
  for (const input_section &section : first.map.sections)
    {
      const auto zone = whole.zone_of (first.map.statement_of (section));
      const auto object = objects.find (section.file);
      if (!zone || !whole.zones[*zone].is_ordered || object == objects.end ())
        continue;
      const bool is_marker = whole.files.is_marker (section);
      const bool is_ambiguous
          = !first.map.find (section.file, section.name)
            || whole.files.objects[object->second].elf.sections.empty ();
      if (is_ambiguous || (is_marker && section.size == 0))
        if (by_name.try_emplace ({ section.file, section.name }, pieces.size ())
                .second)
          is_movable.resize (add ({ object->second, section.name, *zone }) + 1);
      const auto known = by_name.find ({ section.file, section.name });
      if (known == by_name.end ())
        continue;
      /* One pattern takes all of that name.  We know only what the map says. */
      if (is_ambiguous)
        pieces[known->second].size += section.size + section.size / 8 + 16;
      /* A boot loader may enter the image at its first byte.  */
      if (begun.insert (*zone).second || is_marker)
        is_movable[known->second] = false;
      listed.push_back (known->second);
    }
  set_orders (std::move (listed), is_movable);
}

/* Those that must stay come first.  LISTED has the linker's order, but lacks
   the pieces that only plain GCC's code has.  */
void
plan::set_orders (std::vector<piece_id> listed,
                  const std::vector<bool> &is_movable)
{
  for (piece_id id = 0; id < pieces.size (); id++)
    listed.push_back (id);
  std::stable_partition (listed.begin (), listed.end (),
                         [&] (piece_id id) { return !is_movable[id]; });
  std::vector<bool> is_placed (pieces.size ());
  for (piece_id id : listed)
    if (!is_placed[id])
      {
        is_placed[id] = true;
        orders[pieces[id].zone].push_back (id);
        pinned[pieces[id].zone]
            += !is_movable[id] || pinned[pieces[id].zone] == 0;
      }
}

piece_id
plan::add (piece added)
{
  pieces.push_back (std::move (added));
  return pieces.size () - 1;
}

std::vector<piece_id>
plan::update_bodies (const image &whole)
{
  std::vector<piece_id> added;
  std::set<piece_id> gone;
  for (routine_id id = whole.functions.size ();
       id < whole.code.routines.size (); id++)
    if (const auto known = bodies.find (id);
        resolve_body (whole.code, id) != id)
      {
        if (known == bodies.end ())
          continue;
        gone.insert (known->second);
        bodies.erase (known);
      }
    else if (known == bodies.end ()
             && whole.zones[whole.zone_of (id)].is_ordered)
      /* No pattern of the user's takes a section with such a name.  */
      added.push_back (bodies[id]
                       = add ({ image::object_of (whole.code.routines[id]),
                                '.' + body_name (id), whole.zone_of (id) }));
  for (std::vector<piece_id> &order : orders)
    order.erase (std::remove_if (order.begin (), order.end (),
                                 [&] (piece_id id) { return gone.count (id); }),
                 order.end ());
  return added;
}

std::optional<piece_id>
plan::piece_of (object_id object, uint32_t section) const
{
  const auto found = sections.find ({ object, section });
  return found == sections.end () ? std::nullopt
                                  : std::optional (found->second);
}

std::vector<std::optional<piece_id>>
plan::successors () const
{
  std::vector<std::optional<piece_id>> found (pieces.size ());
  for (const std::vector<piece_id> &order : orders)
    for (size_t i = 1; i < order.size (); i++)
      found[order[i - 1]] = order[i];
  return found;
}

std::vector<int64_t>
plan::addresses (const std::vector<int> &savings) const
{
  constexpr int64_t between_zones = int64_t (1) << 32;
  std::vector<int64_t> found (pieces.size (), -between_zones);
  int64_t next = 0;
  for (const std::vector<piece_id> &order : orders)
    {
      for (piece_id id : order)
        {
          /* Whatever comes before, the padding is no more than this.  */
          found[id] = next + std::max (pieces[id].alignment - 2, 0);
          next = found[id] + pieces[id].size
                 - (id < savings.size () ? savings[id] : 0);
        }
      next += between_zones;
    }
  return found;
}

std::vector<std::vector<int64_t>>
plan::gaps (const std::vector<int> &savings) const
{
  const std::vector<int64_t> starts = addresses (savings);
  std::vector<std::vector<int64_t>> found (orders.size ());
  for (unsigned zone = 0; zone < orders.size (); zone++)
    for (size_t i = pinned[zone]; i > 0 && i <= orders[zone].size (); i++)
      {
        const piece_id last = orders[zone][i - 1];
        found[zone].push_back (starts[last] + pieces[last].size
                               - savings[last]);
      }
  return found;
}

void
plan::insert (const insertions &added)
{
  for (unsigned zone = 0; zone < orders.size (); zone++)
    {
      std::vector<piece_id> order;
      for (size_t i = 0; i < orders[zone].size (); i++)
        {
          order.push_back (orders[zone][i]);
          if (const auto more = added.find ({ zone, i + 1 - pinned[zone] });
              more != added.end ())
            order.insert (order.end (), more->second.begin (),
                          more->second.end ());
        }
      orders[zone] = std::move (order);
    }
}

std::string
body_name (routine_id id)
{
  return "peepx.outlined." + std::to_string (id);
}

void
revise (image &whole, const reference &at, const machine::snippet &code)
{
  machine::routine &owner = whole.code.routines[at.owner];
  machine::instruction &insn = owner.code[at.index];
  machine::operation op = whole.code.operation_of (insn);
  op.code = code;
  op.literal.reset ();
  op.body.reset ();
  /* The last call of such a body is written as this jump.  */
  if (owner.ends_in_sibcall && at.index + 2 == owner.code.size ())
    whole.target_of (at.owner).sibcalls[code.text] = code;
  insn.operation = whole.code.intern (owner.domain, std::move (op));
  if (owner.origin)
    owner.origin->is_revised = true;
}

} // namespace peepx::link
