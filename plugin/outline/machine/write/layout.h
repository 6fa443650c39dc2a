/* Gives bodies their order, their sections and their names.

   A body that ends by jumping to another is placed just before it where that is
   possible, and loses the jump.  Such a run of bodies is a chain:

     one:  mov  edi, 1            one:  mov  edi, 1
           jmp  two        =>     two:  mov  esi, 10
     two:  mov  esi, 10                 jmp  put
           jmp  put

   Chains that go into one section and unwind alike make a cluster.  */

#pragma once

#include <set>

#include "outline/machine/search/body-text.h"
#include "outline/machine/write/host.h"

namespace peepx::machine
{

/* Bodies that lie together and share an entry in the unwind tables.  */
struct cluster
{
  unwind_class unwinding;
  std::vector<routine_id> bodies;
  std::string section;
  /* Empty unless the linker is to keep one copy for all units.  */
  std::string comdat_group;
  /* The function that it is written after.  */
  routine_id follows;
  /* Whether other units may call its bodies.  */
  bool is_public = false;
};

class layout
{
public:
  /* UNIT must not change from here on.  */
  layout (const program &unit, host &compiler);

  routine_id resolve (routine_id id) const { return resolve_body (unit, id); }
  const std::string &name_of (routine_id id) const
  {
    return names[resolve (id)];
  }
  /* Whether the body ID runs on into the next, and so needs no last jump.  */
  bool falls_through (routine_id id) const { return bool (successors[id]); }

  std::vector<cluster> clusters;
  /* For each function, the clusters that are written after it.  */
  std::vector<std::vector<size_t>> followers;

private:
  using chain = std::vector<routine_id>;

  bool may_fall_through (routine_id id, routine_id next) const;
  void form_chains ();
  const std::string &group_of (size_t chain_index);
  std::optional<std::string> content_of (size_t chain_index);
  void find_users ();
  void add_user (routine_id function, const routine &caller);
  void place (size_t chain_index);
  void join (const chain &members, const cluster &shared);

  const program &unit;
  host &compiler;
  /* These are by routine_id.  */
  std::vector<std::string> names;
  std::vector<std::optional<routine_id>> successors;
  std::vector<size_t> chain_indices;
  std::vector<user_list> users;
  std::vector<chain> chains;
  /* By chain, unset until it is known.  */
  std::vector<std::optional<std::string>> groups;
  /* Those that have a name.  */
  std::set<std::string> contents;
  /* The cluster for each section that bodies share with their users.  */
  std::map<std::pair<std::string, unwind_class>, size_t> shared_clusters;
};

} // namespace peepx::machine
