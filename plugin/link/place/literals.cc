/* A load reaches only forward, so one sweep decides all.  A value waits for as
   long as its first load can reach the next gap between pieces; it serves all
   the loads until then.  */

#include "link/place/literals.h"

#include <utility>

#include "link/objects/thumb-text.h"

namespace peepx::link
{
namespace
{

using machine::pool_word;

/* A word that has yet to be placed.  */
struct waiting_word
{
  /* The last address that all its loads reach.  */
  int64_t deadline;
  std::vector<const literal_load *> loads;
};

/* A longer one would put more calls and words out of reach than it saves.  */
constexpr int longest_string = 48;

int
padded (const movable_string &text)
{
  return (text.bytes + 3) / 4 * 4;
}

class pool_builder
{
public:
  pool_builder (image &whole, plan &places, const survey &found,
                const string_finder &, int margin);

  void sweep (unsigned zone);

  int words_saved = 0;

private:
  using load_list = std::vector<const literal_load *>;

  void choose_movable (piece_id, const load_list &all);
  int64_t deadline_of (const literal_load &, int64_t start) const;
  std::vector<std::string_view> due_before (piece_id next) const;
  int bytes_of (std::string_view value) const;
  int64_t end_of_next_pool (piece_id next) const;
  void write_pool (const std::vector<std::string_view> &values, unsigned zone);
  void write_entry (const waiting_word &, const movable_string *, piece &pool);
  bool is_loaded_again (std::string_view value, int64_t deadline) const;

  image &whole;
  plan &places;
  const survey &found;
  const int margin;
  /* By piece, the loads whose words leave it.  */
  std::vector<load_list> movable;
  /* For each value, about where the loads that are still to come lie.  */
  std::map<std::string_view, std::deque<int64_t>> coming;
  std::map<std::string_view, waiting_word> waiting;
  /* By the value of a word, the string that may still stand in for it.  */
  std::map<std::string_view, movable_string> strings;
  std::vector<piece_id> order;
  int64_t address = 0, pool_bytes = 0;
  unsigned words_written = 0;
};

pool_builder::pool_builder (image &whole, plan &places, const survey &found,
                            const string_finder &finder, int margin)
    : whole (whole), places (places), found (found), margin (margin),
      movable (places.pieces.size ())
{
  std::vector<load_list> all (places.pieces.size ());
  std::set<std::string_view> staying;
  for (const literal_load &load : found.loads)
    {
      all[load.at.piece].push_back (&load);
      const std::optional<movable_string> text = finder.find (
          load.owner,
          *whole.code
               .operation_of (whole.code.routines[load.owner].code[load.index])
               .literal);
      /* Only the short load has a form that gives an address.  */
      if (text && text->bytes <= longest_string && load.form.bytes == 2)
        strings.emplace (load.identity, *text);
      else
        staying.insert (load.identity);
    }
  for (std::string_view value : staying)
    strings.erase (value);
  for (unsigned zone = 0; zone < places.orders.size (); zone++)
    for (size_t i = places.pinned[zone];
         i > 0 && i <= places.orders[zone].size (); i++)
      choose_movable (places.orders[zone][i - 1],
                      all[places.orders[zone][i - 1]]);
}

/* The processor counts from the word after that of the load.  */
int64_t
pool_builder::deadline_of (const literal_load &load, int64_t start) const
{
  return start + load.at.low + 2 + load.form.reach - margin;
}

/* A word moves if all its loads are sure to reach the end of a pool that
   follows the piece ID, and holds all the piece's words.  */
void
pool_builder::choose_movable (piece_id id, const load_list &all)
{
  using word = std::pair<routine_id, std::string_view>;
  piece &own = places.pieces[id];
  std::set<word> words, staying;
  for (const literal_load *load : all)
    words.insert ({ load->owner, load->word });
  const int last_pool = found.last_pool_bytes[id];
  const int end = own.size + 2 + pool_word::bytes * words.size () - last_pool;
  for (const literal_load *load : all)
    if (deadline_of (*load, 0) < end)
      staying.insert ({ load->owner, load->word });
  /* Those that stay come between the loads and the new pool.  */
  int pool = last_pool;
  std::set<word> moved;
  for (const literal_load *load : all)
    if (const word key = { load->owner, load->word }; !staying.count (key))
      {
        movable[id].push_back (load);
        if (moved.insert (key).second && pool > 0
            && load->owner == all.back ()->owner
            && found.is_last_in_piece[load->owner])
          pool -= pool_word::bytes;
      }
  own.size -= last_pool - pool;
  words_saved += moved.size ();
  /* Without its pool, a body needs no padding.  */
  if (last_pool > 0 && pool == 0 && whole.code.routines[all.back ()->owner].abi)
    own = { own.object, own.section, own.zone, 2, own.size - 2 };
  const int needed = own.size + 2 + pool_word::bytes * (moved.size () - 1);
  if (std::any_of (movable[id].begin (), movable[id].end (), [&] (auto *load) {
        return deadline_of (*load, 0) < needed;
      }))
    {
      words_saved -= moved.size ();
      own.size += last_pool - pool + 2;
      own.alignment = std::max (own.alignment, 4);
      movable[id].clear ();
    }
}

bool
pool_builder::is_loaded_again (std::string_view value, int64_t deadline) const
{
  const std::deque<int64_t> &later = coming.at (value);
  return !later.empty () && later.front () + pool_bytes + 16 < deadline;
}

int
pool_builder::bytes_of (std::string_view value) const
{
  const auto text = strings.find (value);
  return text == strings.end () ? pool_word::bytes : padded (text->second);
}

/* If all that waits, and all that NEXT loads, went into one pool after it.  */
int64_t
pool_builder::end_of_next_pool (piece_id next) const
{
  std::set<std::string_view> values;
  for (const auto &[value, word] : waiting)
    values.insert (value);
  for (const literal_load *load : movable[next])
    values.insert (load->identity);
  int64_t end
      = address + places.pieces[next].alignment + places.pieces[next].size + 2;
  for (std::string_view value : values)
    end += bytes_of (value);
  return end;
}

/* The values that must be placed before NEXT, by their deadlines.  If there are
   any, those that gain nothing by waiting join them.  */
std::vector<std::string_view>
pool_builder::due_before (piece_id next) const
{
  std::vector<std::pair<int64_t, std::string_view>> sorted;
  for (const auto &[value, word] : waiting)
    sorted.emplace_back (word.deadline, value);
  std::sort (sorted.begin (), sorted.end ());
  const int64_t start = address + places.pieces[next].alignment - 2;
  int64_t tightest = INT64_MAX;
  for (const literal_load *load : movable[next])
    tightest = std::min (tightest, deadline_of (*load, start));
  /* Each word makes the next pool a word further off, wherever it goes.  */
  const int64_t last_word = end_of_next_pool (next);
  std::vector<std::string_view> due;
  if (sorted.empty ()
      || std::min (sorted.front ().first, tightest) >= last_word)
    return due;
  for (const auto &[deadline, value] : sorted)
    if (std::min (deadline, tightest) < last_word
        || !is_loaded_again (value, deadline))
      due.push_back (value);
  return due;
}

/* Adds WORD to POOL, or else TEXT, whose address it would hold.  */
void
pool_builder::write_entry (const waiting_word &word, const movable_string *text,
                           piece &pool)
{
  const literal_load &first = *word.loads[0];
  const std::string name = "peepx.literal." + std::to_string (words_written++);
  const int bytes = text ? padded (*text) : pool_word::bytes;
  whole.appendices[pool.object]
      += "\t.pushsection\t" + pool.section + ",\"a\",%progbits\n\t.p2align\t2\n"
         + exported (name) + "\t.type\t" + name + ", %object\n\t.size\t" + name
         + ", " + std::to_string (bytes) + '\n' + name + ":\n"
         + (text ? std::string (text->lines) + "\t.p2align\t2"
                 : "\t.word\t"
                       + *whole.code
                              .operation_of (whole.code.routines[first.owner]
                                                 .code[first.index])
                              .literal)
         + "\n\t.popsection\n";
  if (text)
    whole.edits[pool.object]
               [text->lines.data ()
                - whole.files.objects[pool.object].code.assembly.data ()]
        = { text->lines.size (), "" };
  pool.size += bytes;
  address += bytes;
  pool_bytes += bytes;
  words_saved -= !text;
  for (const literal_load *load : word.loads)
    {
      const machine::instruction &insn
          = whole.code.routines[load->owner].code[load->index];
      const std::string form
          = text ? address_of_literal (whole.code.operation_of (insn).code)
                 : load->form.text;
      revise (whole, *load,
              { machine::with_name (form, name), load->form.bytes });
    }
}

/* Each word is written in the object of its first load, where its symbol has
   the right meaning.  So a pool is one section for each run of those.

   The words are sure to be in reach.  A string takes the place of one only if
   those after it still are.  */
void
pool_builder::write_pool (const std::vector<std::string_view> &values,
                          unsigned zone)
{
  if (values.empty ())
    return;
  address += 2;
  std::vector<int64_t> slack (values.size () + 1, INT64_MAX);
  for (size_t i = values.size (); i-- > 0;)
    slack[i] = std::min<int64_t> (slack[i + 1], waiting.at (values[i]).deadline
                                                    - address
                                                    - pool_word::bytes * i);
  int64_t grown = 0;
  for (size_t i = 0; i < values.size (); i++)
    {
      const waiting_word word
          = std::move (waiting.extract (values[i]).mapped ());
      const object_id object
          = image::object_of (whole.code.routines[word.loads[0]->owner]);
      if (i == 0 || places.pieces[order.back ()].object != object)
        order.push_back (places.add (
            { object,
              ".peepx.literals." + std::to_string (places.pieces.size ()), zone,
              i == 0 ? 4 : 2 }));
      const int more = bytes_of (values[i]) - pool_word::bytes;
      const auto text = strings.extract (values[i]);
      const bool fits = text && text.mapped ().object == object
                        && grown + more <= slack[i + 1];
      grown += fits ? more : 0;
      write_entry (word, fits ? &text.mapped () : nullptr,
                   places.pieces[order.back ()]);
    }
}

void
pool_builder::sweep (unsigned zone)
{
  int64_t estimate = address = pool_bytes = 0;
  for (piece_id id : places.orders[zone])
    {
      for (const literal_load *load : movable[id])
        coming[load->identity].push_back (estimate + places.pieces[id].size);
      estimate += places.pieces[id].size + places.pieces[id].alignment - 2;
    }
  for (piece_id id : places.orders[zone])
    {
      write_pool (due_before (id), zone);
      address += places.pieces[id].alignment - 2;
      for (const literal_load *load : movable[id])
        {
          waiting_word &word
              = waiting
                    .try_emplace (load->identity, waiting_word{ INT64_MAX, {} })
                    .first->second;
          word.deadline
              = std::min (word.deadline, deadline_of (*load, address));
          word.loads.push_back (load);
          coming[load->identity].pop_front ();
        }
      address += places.pieces[id].size;
      order.push_back (id);
    }
  std::vector<std::string_view> rest;
  for (const auto &[value, word] : waiting)
    rest.push_back (value);
  write_pool (rest, zone);
  places.orders[zone] = std::exchange (order, {});
}

} // namespace

unsigned
share_literals (image &whole, plan &places, const survey &found,
                const string_finder &finder, int margin)
{
  pool_builder builder (whole, places, found, finder, margin);
  for (unsigned zone = 0; zone < places.orders.size (); zone++)
    builder.sweep (zone);
  return builder.words_saved;
}

} // namespace peepx::link
