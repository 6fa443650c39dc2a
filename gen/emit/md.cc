#include "emit/md.h"

#include "check/build.h"
#include "emit/cxx-order.h"
#include "syntax/cxx_text.h"
#include "upstream/description.h"
#include "upstream/md/early.h"
#include "upstream/md/folding.h"
#include "upstream/md/narrow_results.h"
#include "upstream/pd/match_pd.h"

#include <algorithm>
#include <filesystem>

namespace peepx
{
namespace
{

// The instances of R as GCC would spell their matches.
std::vector<instance>
instances_to_write (const rule &r, bool expands)
{
  if (r.verbatim && !r.folded.empty ())
    return r.folded;
  if (expands)
    return r.folded.empty () ? r.instances : r.folded;
  std::vector<instance> all;
  for (const instance &each : r.instances)
    all.push_back (may_be_respelt (each) ? in_gcc_order (each) : each);
  return all;
}

// Whether two instances differ in the mode of an operand.
bool
has_several_modes (const std::vector<instance> &all)
{
  const auto same_mode
      = [] (const operand &a, const operand &b) { return a.type == b.type; };
  return std::any_of (all.begin (), all.end (), [&] (const instance &each) {
    return !std::equal (each.operands.begin (), each.operands.end (),
                        all[0].operands.begin (), all[0].operands.end (),
                        same_mode);
  });
}

class md_writer
{
public:
  md_writer (const rule_file &rules, const md_options &options)
      : m_rules (rules), m_options (options),
        m_names (std::filesystem::path (rules.path).stem ().string ())
  {
    for (const md_node &form : options.back_end)
      m_names.learn (form);
  }

  std::string run ()
  {
    for (const rule &each : m_rules.rules)
      if (const std::optional<std::string> reason
          = why_not_upstream (each, m_rules))
        m_text += "\n" + md_comment (left_out_text (each, *reason));
      else
        write_rule (each);
    std::string head = "Peephole optimizations for the " + m_rules.target.name
                       + " back end.\n" + generated_text (m_rules);
    const bool needs_helpers = std::any_of (
        std::begin (helpers), std::end (helpers),
        [&] (const char *name) { return m_text.find (name) != m_text.npos; });
    if (needs_helpers)
      head += "\n\nSome patterns call functions that peepx ships in "
              "md/recog-helpers.cc.  Append that file to gcc/recog.cc, and "
              "md/recog-helpers.h to gcc/recog.h.";
    return md_comment (head) + m_names.definitions () + m_text;
  }

private:
  static constexpr const char *helpers[]
      = { "peep2_known_", "peep2_sign_copies", "peep2_only_low_p",
          "peep2_read_wider_p", "before_first_split_p" };

  void give_operators_predicates (instance &rule)
  {
    for_each_part (rule.match, [&] (const expr &part) {
      for_each_node (part, [&] (const expr &e) {
        if (e.kind != op::chosen)
          return;
        operand &chooser = rule.operands[e.chooser.value_or (0)];
        if (!chooser.choices.empty ())
          chooser.predicate = m_names.operator_predicate (chooser.choices);
      });
    });
  }

  std::vector<folded_pattern> patterns_of (std::vector<instance> &all,
                                           bool is_early)
  {
    const bool folds = !m_options.expands;
    const pattern_context context{ m_rules,
                                   m_names,
                                   folds && has_several_modes (all)
                                       ? mode_spelling::alike
                                       : mode_spelling::shortest,
                                   m_options.checks_new_insns,
                                   folds,
                                   narrow_results (all, m_rules.target) };
    std::vector<peephole> lowered;
    std::vector<std::size_t> origins;
    for (instance &each : all)
      {
        give_operators_predicates (each);
        for (peephole &pattern :
             is_early ? std::vector{ early_pattern_for (each, context) }
                      : peepholes_for (each, context))
          lowered.push_back (std::move (pattern));
        origins.resize (lowered.size (), &each - all.data ());
      }
    std::vector<folded_pattern> patterns;
    if (folds && all.size () > 1)
      patterns = fold_patterns (std::move (lowered), m_names);
    else
      for (peephole &each : lowered)
        patterns.push_back ({ std::move (each), patterns.size (), "" });
    for (folded_pattern &each : patterns)
      each.first = origins[each.first];
    return patterns;
  }

  // The comment for the pattern that starts with the instance NOW, after one
  // that started with BEFORE, if any.
  std::string describe (const rule &r, const instance &now,
                        const instance *before, bool is_early) const
  {
    const std::string reasons = is_early ? "" : derived_text (now);
    if (m_options.expands)
      return md_comment_as_it_is (origin_text (r, m_rules, now.label)
                                  + reasons);
    if (before == &now)
      return md_comment ("Likewise, where an offset is 0.");
    if (before)
      return md_comment ((change_text (now) == change_text (*before)
                              ? "Likewise.\n"
                              : change_text (now))
                         + (reasons == derived_text (*before) ? "" : reasons));
    std::string text = rule_comment (r);
    if (r.early && !is_early)
      text += "This cannot be done before register allocation, since "
              + why_not_early (r).value_or ("") + ".\n";
    return md_comment (text + (text.empty () ? "" : "\n") + change_text (now)
                       + operands_text (is_early ? early_instance (now) : now)
                       + "\n" + origin_text (r, m_rules, "") + reasons);
  }

  void write_rule (const rule &r)
  {
    const bool is_early = is_for_combine (r);
    std::vector<instance> all = instances_to_write (r, m_options.expands);
    const instance *before = nullptr;
    for (folded_pattern &pattern : patterns_of (all, is_early))
      {
        const instance &first = all[pattern.first];
        if (!r.verbatim)
          m_names.use_predicates (pattern.parts);
        m_text
            += "\n" + describe (r, first, before, is_early)
               + md_pattern_text (
                   is_early ? early_construct (first) : md_construct::peephole2,
                   pattern.parts,
                   "*" + with_replaced (r.name, "-", "_") + pattern.suffix
                       + (before ? "_" + std::to_string (pattern.first) : ""));
        before = &first;
      }
  }

  const rule_file &m_rules;
  const md_options &m_options;
  vocabulary m_names;
  std::string m_text;
};

} // namespace

std::string
emit_md (const rule_file &rules, const md_options &options)
{
  return rules.target.is_gimple () ? emit_match_pd (rules)
                                   : md_writer (rules, options).run ();
}

std::optional<std::string>
why_not_upstream (const rule &r, const rule_file &rules)
{
  if (rules.target.is_gimple ())
    return why_not_match_pd (r, rules);
  for (const instance &each : r.instances)
    if (std::optional<std::string> reason = why_not_peephole (each))
      return reason;
  return std::nullopt;
}

} // namespace peepx
