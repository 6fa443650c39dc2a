#include "link/data/bases.h"

#include <queue>

#include "link/data/address-uses.h"

namespace peepx::link
{
namespace
{

using namespace machine;

/* A word of a function's pool that holds the address of a variable.  */
struct address_word
{
  routine_id owner;
  std::vector<uint32_t> loads;
  variable_address value;
  /* Unset if the value itself is needed.  */
  std::optional<access_map> accesses;
  bool has_base = false;

  /* Whether an address DISTANCE bytes below the value would do.  */
  bool accepts (int64_t distance) const
  {
    return distance == 0
           || (accesses
               && std::all_of (accesses->begin (), accesses->end (),
                               [&] (const auto &entry) {
                                 return entry.second.may_move (distance);
                               }));
  }
};

using place = variable_map::place;
using word_map = std::multimap<place, address_word>;

void
find_words (const image &whole, routine_id id, const variable_map &variables,
            word_map &found)
{
  const routine &function = whole.code.routines[id];
  std::map<uint32_t, std::vector<uint32_t>> loads;
  for (uint32_t index = 0; index < function.code.size (); index++)
    if (const instruction &insn = function.code[index];
        whole.code.operation_of (insn).literal
        && function.origin->words[insn.label].removable)
      loads[insn.label].push_back (index);
  if (loads.empty ())
    return;
  const control_flow flow (whole.code, function);
  for (const auto &[word, all] : loads)
    if (const std::optional<variable_address> value = read_address (
            whole.symbols, image::object_of (function),
            *whole.code.operation_of (function.code[all[0]]).literal))
      if (const std::optional<place> at = variables.find (*value))
        found.emplace (*at, address_word{ id, all, *value,
                                          accesses_from (whole.code, function,
                                                         flow, all) });
}

/* Whether the object USER would mean another thing by the name of BASE.  */
bool
is_hidden_from (const image &whole, object_id user,
                const variable_address &base)
{
  const elf_symbol *own = whole.symbols.find (user, base.symbol->name);
  return base.symbol->binding != STB_LOCAL
         && (own ? own->binding == STB_LOCAL
                 : whole.files.objects[user].renames_symbols);
}

/* The words that have no base yet, and could take BASE.  */
std::vector<word_map::iterator>
served_by (const image &whole, word_map &words, const place &base)
{
  const variable_address &named = words.lower_bound (base)->second.value;
  std::vector<word_map::iterator> served;
  for (auto at = words.lower_bound (base),
            end = words.upper_bound (
                { base.first, base.second + based_access::short_reach });
       at != end; ++at)
    if (!at->second.has_base
        && !is_hidden_from (whole, at->second.value.object, named)
        && at->second.accepts (at->first.second - base.second))
      served.push_back (at);
  return served;
}

size_t
worth_of (const image &whole, word_map &words, const place &base)
{
  const std::vector<word_map::iterator> served = served_by (whole, words, base);
  return served.empty () || served.front ()->first == served.back ()->first
             ? 0
             : served.size ();
}

/* A name for BASE in all objects.  A global symbol may be a common one, which
   no other can be set to.  */
std::string
export_base (image &whole, const variable_address &base, size_t number)
{
  if (base.symbol->binding != STB_LOCAL)
    return base.text ();
  const std::string name = "peepx.base." + std::to_string (number);
  /* Without a size, it does not hide the variable's name from a debugger.  */
  whole.appendices[base.object] += exported (name) + "\t.set\t" + name + ", "
                                   + base.text () + "\n\t.size\t" + name
                                   + ", 0\n";
  return name;
}

void
rebase (image &whole, const address_word &word, const std::string &base,
        int64_t distance)
{
  routine &function = whole.code.routines[word.owner];
  const auto change = [&] (uint32_t index, auto edit) {
    operation op = whole.code.operation_of (function.code[index]);
    edit (op);
    function.code[index].operation
        = whole.code.intern (function.domain, std::move (op));
  };
  for (uint32_t load : word.loads)
    change (load, [&] (operation &op) {
      op.literal = base;
      op.names_local_symbol = false;
      op.scope = 0;
    });
  if (distance != 0)
    for (const auto &entry : *word.accesses)
      change (entry.first,
              [&] (operation &op) { entry.second.move (op, distance); });
  function.origin->is_revised = true;
  /* The variable must not seem unused.  */
  whole.appendices[word.value.object] += reference_from (
      whole.functions[word.owner].place.symbol->name, word.value.symbol->name);
}

/* Leads each load to the first word of its pool that has its value.  That is no
   further ahead than its own.  */
void
merge_equal_words (const program &unit, routine &function)
{
  const std::vector<pool_word> &words = function.origin->words;
  std::vector<uint32_t> pools (words.size ());
  for (uint32_t i = 1; i < words.size (); i++)
    pools[i] = words[i].begin == words[i - 1].end ? pools[i - 1] : i;
  std::map<std::pair<uint32_t, std::string_view>, uint32_t> firsts;
  for (const bool is_changing : { false, true })
    for (instruction &insn : function.code)
      if (const operation &op = unit.operation_of (insn);
          op.literal && words[insn.label].removable
          && words[insn.label].begin > function.origin->slots[insn.slot].begin)
        {
          uint32_t &first
              = firsts
                    .try_emplace ({ pools[insn.label], *op.literal },
                                  insn.label)
                    .first->second;
          first = std::min (first, insn.label);
          insn.label = is_changing ? first : insn.label;
        }
}

} // namespace

/* The base that serves the most words is taken first.  */
std::vector<fixed_distance>
share_bases (image &whole, const trial_link &first)
{
  std::vector<fixed_distance> distances;
  if (first.image.type != ET_EXEC)
    return distances;
  const variable_map variables (whole.files, first);
  word_map words;
  for (routine_id id = 0; id < whole.functions.size (); id++)
    find_words (whole, id, variables, words);
  std::priority_queue<std::pair<size_t, place>> queue;
  for (auto at = words.begin (); at != words.end ();
       at = words.upper_bound (at->first))
    queue.emplace (worth_of (whole, words, at->first), at->first);
  while (!queue.empty () && queue.top ().first > 0)
    {
      const auto [worth, at] = queue.top ();
      queue.pop ();
      if (const size_t left = worth_of (whole, words, at); left < worth)
        {
          queue.emplace (left, at);
          continue;
        }
      const variable_address &base = words.lower_bound (at)->second.value;
      const std::string name = export_base (whole, base, distances.size ());
      for (const word_map::iterator &word : served_by (whole, words, at))
        {
          const int64_t distance = word->first.second - at.second;
          rebase (whole, word->second, name, distance);
          word->second.has_base = true;
          distances.push_back ({ word->second.value, base, distance });
        }
    }
  for (routine_id id = 0; id < whole.functions.size (); id++)
    if (whole.code.routines[id].origin->is_revised)
      merge_equal_words (whole.code, whole.code.routines[id]);
  return distances;
}

bool
keeps_distances (const inputs &files,
                 const std::vector<fixed_distance> &distances,
                 const trial_link &link)
{
  const variable_map variables (files, link);
  return std::all_of (
      distances.begin (), distances.end (), [&] (const fixed_distance &each) {
        const std::optional<place> variable = variables.find (each.variable),
                                   base = variables.find (each.base);
        return variable && base
               && variable->second - base->second == each.distance;
      });
}

} // namespace peepx::link
