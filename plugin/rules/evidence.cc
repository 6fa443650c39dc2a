#include "rules/evidence.h"

#include "rules/facts.h"
#include "support/compiler-copy.h"

namespace peepx::rules
{
namespace
{

struct miss
{
  const void *code;
  unsigned rule, rank;
  location_t where;
  std::string reason;
};

struct tally
{
  unsigned long count = 0;
  std::string first_place;
};

// A compiler process handles one unit.
struct
{
  std::optional<std::string> file;
  std::optional<std::set<unsigned>> selected;
  bool prints_facts = false;

  // Of the running pass, in the order in which they were met.
  std::vector<miss> misses;
  std::map<std::pair<const void *, unsigned>, std::size_t> miss_at;
  std::set<const void *> rewritten;

  std::map<std::pair<unsigned, std::string>, tally> tallies;
} evidence;

void
add_to_tally (unsigned rule, const std::string &reason, location_t where)
{
  tally &total = evidence.tallies[{ rule, reason }];
  if (total.count++ > 0)
    return;
  const expanded_location place
      = expand_location (LOCATION_LOCUS (where) > BUILTINS_LOCATION
                             ? where
                             : DECL_SOURCE_LOCATION (current_function_decl));
  for (const char *c = place.file ? place.file : ""; *c; c++)
    total.first_place += ISCNTRL (*c) ? '?' : *c;
  total.first_place += ":" + std::to_string (place.line);
}

} // namespace

bool
read_evidence_option (const plugin_argument &argument)
{
  const std::string_view key = argument.key;
  const std::string value = argument.value ? argument.value : "";
  if (key == "evidence.file")
    evidence.file = value;
  else if (key == "evidence.facts")
    evidence.prints_facts = true;
  else if (key == "evidence.rules")
    {
      std::set<unsigned> &selected = evidence.selected.emplace ();
      std::istringstream numbers (value);
      for (unsigned number; numbers >> number; numbers.ignore ())
        selected.insert (number);
    }
  else
    return false;
  return true;
}

bool
is_selected (const rule_info &rule)
{
  return !evidence.selected || evidence.selected->count (rule.number);
}

void
record_firing (const rule_info &rule, const rule_place &place)
{
  if (!evidence.file)
    return;
  add_to_tally (rule.number, "", place.where);
  evidence.rewritten.insert (place.code);
}

void
record_miss (const rule_info &rule, const rule_place &place, unsigned rank,
             std::string_view reason)
{
  if (!evidence.file || !place.code)
    return;
  const miss here
      = { place.code, rule.number, rank, place.where, std::string (reason) };
  const auto [known, is_new] = evidence.miss_at.try_emplace (
      { place.code, rule.number }, evidence.misses.size ());
  if (is_new)
    evidence.misses.push_back (here);
  else if (evidence.misses[known->second].rank < rank)
    evidence.misses[known->second] = here;
}

void
finish_places ()
{
  for (const miss &each : evidence.misses)
    if (!evidence.rewritten.count (each.code))
      add_to_tally (each.rule, each.reason, each.where);
  evidence.misses.clear ();
  evidence.miss_at.clear ();
  evidence.rewritten.clear ();
}

void
write_evidence ()
{
  if (evidence.prints_facts)
    fputs (fact_list::false_facts ().c_str (), stdout);
  if (!evidence.file || is_compiler_copy ())
    return;
  FILE *out = fopen (evidence.file->c_str (), "w");
  if (out)
    for (const auto &[key, total] : evidence.tallies)
      fprintf (out, "%u\t%lu\t%s\t%s\n", key.first, total.count,
               total.first_place.c_str (), key.second.c_str ());
  if (!out || fclose (out) != 0)
    error_at (UNKNOWN_LOCATION, "peepx: cannot write %qs: %m",
              evidence.file->c_str ());
}

} // namespace peepx::rules
