#include "rules/rule.h"

#include "rules/evidence.h"
#include "support/remarks.h"

namespace peepx::rules
{

static const tuning max_rewrites{
  "rules-max-rewrites", 8, 1, 1000,
  "rewrites allowed for each instruction or statement"
};

static const tuning warnings{
  "rules-warnings", 0, 0, 1,
  "give the warnings that rules raise as warnings, not as remarks"
};

bool
near_miss (const rule_info &rule, const rule_place &place, unsigned rank,
           const char *text)
{
  record_miss (rule, place, rank, text);
  return false;
}

std::string
firing::describe () const
{
  return std::string (m_rule.name) + " (" + m_rule.origin + ")";
}

bool
firing::affords (std::uint64_t cost, const tuning &limit) const
{
  if (limit.get () == 0 || cost <= std::uint64_t (limit.get ())
      || options ().stress)
    return true;
  return refuse ("its cost of " + std::to_string (cost) + " is above "
                 + limit.name + "=" + std::to_string (limit.get ()));
}

bool
firing::refuse (const std::string &reason) const
{
  record_miss (m_rule, m_place, UINT_MAX, reason);
  if (remarks_wanted ())
    remark_missed (pass_id::rules, current_function_decl, m_place.where,
                   "did not apply " + describe () + ": " + reason);
  return false;
}

// A rule's warning is a remark unless the user asks, since people build with
// -Werror.
bool
firing::claim () const
{
  if (!is_selected (m_rule)
      || !claim_change (pass_id::rules, current_function_decl, m_place.where))
    return false;
  record_firing (m_rule, m_place);
  if (remarks_wanted ())
    remark_done (pass_id::rules, current_function_decl, m_place.where,
                 "applied " + describe ());
  for (const char *message : m_warnings)
    if (warnings.get ())
      warning_at (m_place.where, 0, "peepx: rules: %s: %s", m_rule.name,
                  message);
    else
      remark_done (pass_id::rules, current_function_decl, m_place.where,
                   std::string (m_rule.name) + ": " + message);
  return true;
}

rewrite_budget::rewrite_budget (std::size_t length)
    : m_left (length * max_rewrites.get ())
{
}

bool
rewrite_budget::spend (location_t where)
{
  if (--m_left > 0)
    return true;
  remark_missed (pass_id::rules, current_function_decl, where,
                 "stopped at the bound on rewrites",
                 "look for rules that undo each other with `peepx-gen check', "
                 "or raise rules-max-rewrites");
  return false;
}

} // namespace peepx::rules
