#include "audit/source/options.h"

namespace peepx::audit
{
namespace
{

// The masks in each later statement that changes target_flags by SYMBOL.  Null
// if some statement changes them in a way that is not plain.
std::optional<std::set<std::string>>
masks_changed (const token_list &body, std::size_t from,
               const std::string &symbol)
{
  std::set<std::string> masks;
  for (std::size_t at = from; at + 1 < body.size (); ++at)
    {
      const std::string &next = body[at + 1];
      if (!has_suffix (body[at], "target_flags")
          || (next != symbol && next != "=" && next != "^="))
        continue;
      for (at += 2; at < body.size () && body[at] != ";"; ++at)
        if (next != symbol
            || (is_identifier (body[at]) && !has_prefix (body[at], "MASK_")))
          return std::nullopt;
        else
          masks.insert (body[at]);
    }
  return masks;
}

// For the `if` at AT, which is in no other statement.
void
add_implications (const token_list &body, std::size_t at,
                  std::vector<std::string> &found)
{
  const std::size_t end = after_brackets (body, at + 1),
                    first = end + (end < body.size () && body[end] == "{");
  if (first + 3 >= body.size () || body[first] != "target_flags"
      || body[first + 1] != "|=" || !has_prefix (body[first + 2], "MASK_")
      || body[first + 3] != ";")
    return;
  const auto cleared = masks_changed (body, first + 3, "&="),
             set = masks_changed (body, first + 3, "|=");
  if (!cleared || !set || cleared->count (body[first + 2]))
    return;
  std::vector<std::string> causes;
  for (std::size_t i = at + 2; i + 1 < end; i += 2)
    if (!has_prefix (body[i], "TARGET_")
        || (i + 2 < end && body[i + 1] != "||"))
      return;
    else if (!set->count ("MASK_" + body[i].substr (7)))
      causes.push_back (body[i]);
  for (const std::string &cause : causes)
    found.push_back ("!" + cause + " || TARGET_" + body[first + 2].substr (5));
}

} // namespace

std::vector<std::string>
implied_options (library &code)
{
  const token_list body = code.words_of (code.hook ("TARGET_OPTION_OVERRIDE"));
  std::vector<std::string> found;
  int depth = 0, conditionals = 0;
  for (std::size_t at = 1; at + 1 < body.size () && body[at] != "return"; ++at)
    {
      depth += (body[at] == "{") - (body[at] == "}");
      if (body[at - 1] == "#")
        conditionals += has_prefix (body[at], "if") - (body[at] == "endif");
      const std::string &before = body[at - 1];
      if (body[at] == "if" && depth == 1 && conditionals == 0
          && (before == ";" || before == "{" || before == "}"))
        add_implications (body, at, found);
    }
  return found;
}

} // namespace peepx::audit
