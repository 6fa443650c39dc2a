/* Gives bodies their order, their sections and their names.  */

#pragma once

#include "outline/machine/body-text.h"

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
  explicit layout (const program &unit);

  /* The body that stands for ID, which may have become a mere jump.  */
  routine_id resolve (routine_id id) const;
  const std::string &name_of (routine_id id) const
  {
    return names[resolve (id)];
  }
  /* Whether the body ID runs on into the next, and so needs no last jump.  */
  bool falls_through (routine_id id) const { return bool (successors[id]); }

  std::vector<cluster> clusters;

private:
  using chain = std::vector<routine_id>;

  std::optional<routine_id> jump_target (routine_id id) const;
  void form_chains ();
  const std::string &group_of (size_t chain_index);
  std::optional<std::string> content_of (size_t chain_index);
  void find_users ();
  void add_user (routine_id function, const routine &caller);
  std::vector<cgraph_node *> user_nodes (routine_id body) const;
  void place (size_t chain_index);

  const program &unit;
  std::vector<std::string> names;
  std::vector<std::optional<routine_id>> successors;
  std::vector<chain> chains;
  std::vector<size_t> chain_indices;
  std::vector<std::optional<std::string>> groups;
  std::set<std::string> contents;
  /* For each body, the functions that reach it, in order.  */
  std::vector<std::vector<routine_id>> users;
  std::map<std::pair<std::string, unwind_class>, size_t> shared_clusters;
};

} // namespace peepx::machine
