#include "link/place/padding.h"

namespace peepx::link
{
namespace
{

/* A relocation that reaches only so far, or a joint.  */
struct bond
{
  piece_id from, to;
  /* The offset of its end less that of its start.  */
  int64_t offset;
  short_reach reach;
};

struct exact_piece
{
  int64_t size = 0, alignment = 1, address = 0;
  std::vector<bond> bonds;
};

class filler
{
public:
  filler (const image &, plan &,
          const std::map<object_id, elf_file> &new_objects,
          const std::set<piece_id> &gone);

  void sweep (unsigned zone, int64_t start);

private:
  void add_bonds (piece_id, const elf_file &, const elf_section &);
  int64_t end_of (size_t index) const
  {
    return pieces[order[index]].address + pieces[order[index]].size;
  }
  size_t lay_out (size_t first, size_t last);
  bool try_move (size_t from, size_t to, piece_id aligned);
  bool fill_before (size_t index);

  plan &places;
  std::vector<exact_piece> pieces;
  std::multimap<std::string_view, std::pair<piece_id, int64_t>> symbols;
  std::vector<piece_id> order;
  size_t pinned = 0;
};

filler::filler (const image &whole, plan &places,
                const std::map<object_id, elf_file> &new_objects,
                const std::set<piece_id> &gone)
    : places (places), pieces (places.pieces.size ())
{
  std::map<std::pair<object_id, std::string_view>, piece_id> by_name;
  for (const std::vector<piece_id> &each : places.orders)
    for (piece_id id : each)
      if (!gone.count (id))
        by_name[{ places.pieces[id].object, places.pieces[id].section }] = id;
  for (const bool has_symbols : { false, true })
    for (object_id id = 0; id < whole.files.objects.size (); id++)
      {
        const elf_file &elf = new_objects.count (id)
                                  ? new_objects.at (id)
                                  : whole.files.objects[id].elf;
        for (const elf_symbol &symbol : elf.symbols)
          if (const auto own
              = by_name.find ({ id, elf.sections[symbol.section].name });
              !has_symbols && own != by_name.end () && !symbol.name.empty ()
              && symbol.name[0] != '$')
            symbols.emplace (
                symbol.name,
                std::pair (own->second, offset_of (elf.machine, symbol)));
        for (const elf_section &section : elf.sections)
          if (const auto own = by_name.find ({ id, section.name });
              has_symbols && own != by_name.end ())
            add_bonds (own->second, elf, section);
      }
  for (const auto &[from, to] : places.joints)
    for (piece_id end : { from, to })
      pieces[end].bonds.push_back ({ from, to, -pieces[from].size, { 0, 0 } });
}

void
filler::add_bonds (piece_id id, const elf_file &elf, const elf_section &section)
{
  pieces[id].size = section.size;
  pieces[id].alignment = section.alignment;
  for (const elf_relocation &relocation : section.relocations)
    if (const std::optional<short_reach> reach
        = reach_of (elf.machine, relocation.type))
      {
        const elf_symbol &symbol = elf.symbols[relocation.symbol];
        for (auto [at, end] = symbols.equal_range (symbol.name); at != end;
             ++at)
          if (const auto [to, offset] = at->second;
              symbol.binding != STB_LOCAL
              || places.pieces[to].object == places.pieces[id].object)
            for (piece_id each : { id, to })
              pieces[each].bonds.push_back (
                  { id, to, offset - int64_t (relocation.offset), *reach });
      }
}

/* Gives addresses from the index FIRST on, to all that a bond can reach from
   LAST.  Returns the end of the pieces that begin within it.  */
size_t
filler::lay_out (size_t first, size_t last)
{
  constexpr int64_t longest_bond = 4096;
  size_t near = first;
  for (size_t index = first; index < order.size (); index++)
    {
      exact_piece &own = pieces[order[index]];
      own.address = (end_of (index - 1) + own.alignment - 1) & -own.alignment;
      if (index <= last || own.address <= end_of (last) + longest_bond)
        near = index + 1;
      else if (own.address > end_of (near - 1) + longest_bond)
        break;
    }
  return near;
}

/* Gives the piece at the index FROM the index TO, if that leaves less padding
   before ALIGNED, and all in reach.  */
bool
filler::try_move (size_t from, size_t to, piece_id aligned)
{
  const size_t low = std::min (from, to), high = std::max (from, to);
  const auto padding = [&] {
    const size_t at = std::find (order.begin () + low, order.end (), aligned)
                      - order.begin ();
    return pieces[aligned].address - end_of (at - 1);
  };
  const auto rotate = [&] (bool is_forward) {
    std::rotate (order.begin () + low,
                 order.begin () + (is_forward ? low + 1 : high),
                 order.begin () + high + 1);
    return lay_out (low, high);
  };
  const auto holds = [&] (const bond &each) {
    const int64_t distance
        = pieces[each.to].address - pieces[each.from].address + each.offset;
    return distance >= each.reach.least && distance <= each.reach.most;
  };
  const int64_t before = padding ();
  const size_t end = rotate (from < to);
  if (padding () < before
      && std::all_of (order.begin () + low, order.begin () + end,
                      [&] (piece_id id) {
                        return std::all_of (pieces[id].bonds.begin (),
                                            pieces[id].bonds.end (), holds);
                      }))
    return true;
  rotate (from > to);
  return false;
}

/* One piece may come from behind the aligned ones at INDEX, or go there from
   the run before them.  */
bool
filler::fill_before (size_t index)
{
  constexpr size_t tries = 16;
  const piece_id aligned = order[index];
  const int64_t alignment = pieces[aligned].alignment,
                padding = pieces[aligned].address - end_of (index - 1);
  const auto is_free
      = [&] (size_t at) { return pieces[order[at]].alignment <= 2; };
  const auto rest
      = [&] (size_t at) { return pieces[order[at]].size % alignment; };
  /* Much padding is worth a longer search.  */
  const size_t end = std::min (order.size (), index + tries * alignment / 4);
  for (size_t at = index + 1; at < end; at++)
    if (is_free (at) && rest (at) > 0 && rest (at) <= padding
        && try_move (at, index, aligned))
      return true;
  size_t last = index;
  while (last + 1 < end && !is_free (last + 1))
    last++;
  for (size_t at = index - 1;
       at >= pinned && at + tries > index && is_free (at); at--)
    if (rest (at) + padding >= alignment && try_move (at, last, aligned))
      return true;
  return false;
}

void
filler::sweep (unsigned zone, int64_t start)
{
  order = places.orders[zone];
  pinned = places.pinned[zone];
  pieces[order[0]].address = start;
  for (size_t index = 1, laid = 1; index < order.size (); index++)
    {
      if (pieces[order[index]].alignment <= 2)
        continue;
      lay_out (laid, index);
      laid = index;
      const piece_id aligned = order[index];
      while (index >= pinned && pieces[aligned].address > end_of (index - 1)
             && fill_before (index))
        index = std::find (order.begin () + index - 1, order.end (), aligned)
                - order.begin ();
      laid = std::min (laid, index);
    }
  places.orders[zone] = order;
}

} // namespace

/* A zone begins where its first piece did, unless earlier code has shrunk.  */
void
fill_padding (const image &whole, plan &places,
              const std::map<object_id, elf_file> &new_objects,
              const std::set<piece_id> &gone)
{
  filler zones (whole, places, new_objects, gone);
  for (unsigned zone = 0; zone < places.orders.size (); zone++)
    if (!places.orders[zone].empty ())
      {
        const piece &first = places.pieces[places.orders[zone][0]];
        const object_file &object = whole.files.objects[first.object];
        if (const input_section *place
            = object.linked->map.find (object.name, first.section))
          zones.sweep (zone, place->address);
      }
}

} // namespace peepx::link
