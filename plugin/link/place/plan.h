/* Where the code will lie.

   In a zone whose order we choose, a piece is one input section: the user's, a
   library's, or ours.  All sizes are upper bounds, so a distance that is short
   here is short in the image.  */

#pragma once

#include <climits>

#include "link/image/image.h"
#include "link/objects/processor.h"

namespace peepx::link
{

using piece_id = uint32_t;

struct piece
{
  object_id object;
  std::string section;
  unsigned zone;
  int alignment = 2;
  /* With every call and jump in its long form.  */
  int size = 0;
};

/* A place in a piece, as far as it is known.  */
struct point
{
  piece_id piece;
  int low, high;
};

/* An instruction of a routine.  */
struct reference
{
  routine_id owner;
  uint32_t index;
  point at;
};

/* A direct call or jump.  */
struct transfer : reference
{
  machine::snippet code;
  transfer_forms forms;
  /* Its target: a body, or else a symbol as its own object spells that.  */
  std::optional<routine_id> body = {};
  std::string symbol = {};
  std::optional<definition> callee = {};
  /* Unset if the target is in no piece of this zone.  */
  std::optional<point> to = {};
  /* It never returns, and it is the last thing in its piece.  */
  bool leaves = false, ends_piece = false;
  /* A jump to its target that may be nearer than that.  */
  std::optional<piece_id> relay = {};
};

/* The load of a literal whose word is at the end of its routine.  */
struct literal_load : reference
{
  /* Equal for equal values.  */
  std::string identity;
  /* Its routine's number for the word.  */
  std::string word;
  far_load form;
};

/* A call that could be a jump, if all those of its routine could.  */
struct last_call : reference
{
  bool is_indirect;
  /* Unset if the callee is in no piece of this zone.  */
  std::optional<point> to;
  /* It ends a body, and needs no bytes if its callee comes next.  */
  bool may_run_on;
};

/* A call that only the linker can shorten.  */
struct foreign_call
{
  point at, to;
};

struct survey
{
  /* These two are in the order of the code within each piece.  */
  std::vector<transfer> transfers;
  std::vector<literal_load> loads;
  std::vector<last_call> last_calls;
  std::vector<foreign_call> foreign_calls;
  /* By routine_id, for those in pieces.  */
  std::vector<std::optional<point>> starts;
  /* By piece, the bytes of the literals at its very end.  */
  std::vector<int> last_pool_bytes;
  /* By routine_id.  */
  std::vector<bool> is_last_in_piece;
};

class plan
{
public:
  /* Begins with the order of FIRST, the link of the user's own objects.  */
  plan (const image &, const trial_link &first);

  piece_id add (piece);

  /* Gives a piece to each body that has none, and takes away those of bodies
     that are no more.  Returns the new pieces, which are in no order yet.  */
  std::vector<piece_id> update_bodies (const image &);

  /* By zone, the addresses at which a piece could be put, if each has its size
     less its SAVINGS.  */
  std::vector<std::vector<int64_t>>
  gaps (const std::vector<int> &savings) const;

  /* The pieces to put into each gap of each zone.  */
  using insertions
      = std::map<std::pair<unsigned, size_t>, std::vector<piece_id>>;
  void insert (const insertions &);

  std::optional<piece_id> piece_of (object_id, uint32_t section) const;

  /* By piece, the one that follows it.  */
  std::vector<std::optional<piece_id>> successors () const;

  /* The address of each piece, if each has its size less its SAVINGS.  Zones
     lie out of one another's reach.  */
  std::vector<int64_t> addresses (const std::vector<int> &savings) const;

  std::vector<piece> pieces;
  /* By zone: its pieces, and how many at the front must stay as they are.  */
  std::vector<std::vector<piece_id>> orders;
  std::vector<size_t> pinned;
  std::map<routine_id, piece_id> bodies;
  std::map<std::pair<object_id, uint32_t>, piece_id> sections;
  /* Pairs of which the first runs on into the second.  */
  std::vector<std::pair<piece_id, piece_id>> joints;

private:
  void set_orders (std::vector<piece_id> listed,
                   const std::vector<bool> &is_movable);
};

/* Finds all that depends on distances, and sets the sizes in PLACES.  */
survey measure (const image &, plan &places);

/* Makes CODE the final text of the instruction AT.  */
void revise (image &, const reference &at, const machine::snippet &code);

/* The symbol of the body ID.  */
std::string body_name (routine_id id);

} // namespace peepx::link
