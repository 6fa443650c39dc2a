#include "upstream/md/pattern.h"

#include "check/build.h"
#include "check/effects.h"
#include "check/scope.h"
#include "emit/cxx-order.h"
#include "emit/rtl_text.h"
#include "emit/spelling.h"
#include "support/output.h"
#include "upstream/gnu_layout.h"
#include "upstream/md/offsets.h"

namespace peepx
{
namespace
{

// How many operands GCC's recognizer has room for.
constexpr std::size_t most_operands = 30;

bool
holds_text (const std::string &text, std::string_view part)
{
  return text.find (part) != text.npos;
}

// Where INSNS may go, other than to the next insn, and how many calls they
// make.
std::string
control_flow_of (const std::vector<instruction> &insns)
{
  std::set<std::string> exits;
  std::size_t calls = 0;
  for_each_part (insns, [&] (const expr &part) {
    const bool jumps = part.kind == op::set && part.args[0].kind == op::pc;
    if (jumps)
      exits.insert (part.args[1].kind == op::if_then_else ? "if" : "goto");
    for_each_node (part, [&] (const expr &e) {
      calls += e.kind == op::other && e.text == "call";
      if (jumps && e.kind == op::label_ref)
        exits.insert (std::to_string (e.args[0].operand.value_or (0)));
      if (e.kind == op::other && holds_text (e.text, "return"))
        exits.insert ("return");
    });
  });
  std::string text = std::to_string (calls);
  for (const std::string &each : exits)
    text += " " + each;
  return text;
}

// The conditions and statements of PATTERN.
std::vector<std::string *>
cxx_of (peephole &pattern)
{
  std::vector<std::string *> all;
  for (auto *texts : { &pattern.conditions, &pattern.preparation })
    for (std::string &each : *texts)
      all.push_back (&each);
  return all;
}

// Gives an operand of its own to each access that the C++ would otherwise find
// by its path from the insn, such as SET_SRC (PATTERN (peep2_next_insn (2))).
class access_namer
{
public:
  explicit access_namer (peephole &pattern) : m_pattern (pattern) {}

  void run ()
  {
    std::size_t step = 0;
    for (md_node &insn : m_pattern.match)
      if (insn.text != "match_scratch" && insn.text != "match_dup")
        visit (insn,
               "PATTERN (peep2_next_insn (" + std::to_string (step++) + "))");
    std::vector<std::string> &all = m_pattern.conditions;
    all.insert (all.begin (), m_equalities.begin (), m_equalities.end ());
  }

private:
  // Inner accesses come first, since their paths hold those of outer ones.
  void visit (md_node &node, const std::string &path)
  {
    const bool is_leaf
        = node.text == "match_operand" || node.text == "match_dup";
    if (node.text == "match_operand")
      m_first.emplace (node.items[0].text, node);
    for (std::size_t i = 0; !is_leaf && i < node.items.size (); ++i)
      if (md_node &item = node.items[i]; item.form == md_node::shape::rtx)
        visit (item, node.text == "set"
                         ? (i ? "SET_SRC (" : "SET_DEST (") + path + ")"
                         : "XEXP (" + path + ", " + std::to_string (i) + ")");
      else if (item.form == md_node::shape::vector)
        for (std::size_t j = 0; j < item.items.size (); ++j)
          visit (item.items[j], (node.text.rfind ("match_op", 0) == 0
                                     ? "XEXP (" + path + ", "
                                     : "XVECEXP (" + path + ", 0, ")
                                    + std::to_string (j) + ")");
    const std::vector<std::string *> texts = cxx_of (m_pattern);
    if ((is_leaf || node.text == "mem")
        && m_pattern.operand_count < most_operands
        && std::any_of (texts.begin (), texts.end (),
                        [&] (auto *text) { return holds_text (*text, path); }))
      {
        const std::string name = name_access (node);
        for (std::string *text : texts)
          *text = with_replaced (*text, path, name);
      }
  }

  std::string name_access (md_node &node)
  {
    const std::string known = "operands[" + node.items[0].text + "]";
    const auto first = m_first.find (node.items[0].text);
    if (node.text == "match_operand"
        || (node.text == "match_dup" && first == m_first.end ()))
      return known;
    const std::size_t index = m_pattern.operand_count++;
    const md_node number{
      md_node::shape::word, std::to_string (index), "", {}
    };
    if (node.text == "mem")
      {
        const md_node address{ md_node::shape::vector, "", "", node.items };
        node.text = "match_operator";
        node.items = { number,
                       { md_node::shape::string, "memory_operand", "", {} },
                       address };
        m_equalities.push_back ("MEM_P (" + operand_text (index) + ")");
      }
    else
      {
        node = first->second;
        node.items[0] = number;
        m_equalities.push_back (
            spelling::call ("rtx_equal_p", { known, operand_text (index) }));
      }
    return operand_text (index);
  }

  peephole &m_pattern;
  std::map<std::string, md_node> m_first;
  std::vector<std::string> m_equalities;
};

// A register that is only read, and about which nothing is asked but whether it
// overlaps another, may as well be a subreg: it has one value throughout.
void
drop_needless_kind_tests (const instance &rule, peephole &pattern)
{
  const rule_effects effects = effects_of (rule);
  for (std::size_t i = 0; i < effects.places.size (); ++i)
    {
      const expr &name = effects.places[i].name;
      if (name.kind != op::operand || effects.match.last_write (i)
          || effects.emit.last_write (i)
          || rule.operands[name.operand.value_or (0)].predicate
                 != "register_operand")
        continue;
      const std::string own = operand_text (name.operand.value_or (0)),
                        test = "REG_P (" + own + ")";
      bool is_needed = false;
      for (const std::string *text : cxx_of (pattern))
        is_needed
            |= *text != test
               && text->rfind ("!reg_overlap_mentioned_p (", 0) != 0
               && (holds_text (*text, own)
                   || mentions_word (with_replaced (*text, "operands[", ""),
                                     "operands"));
      std::vector<std::string> &all = pattern.conditions;
      if (!is_needed)
        all.erase (std::remove (all.begin (), all.end (), test), all.end ());
    }
}

// "(!REG_P (x) || A)" is A, once REG_P (x) has held.
void
use_kind_tests (std::vector<std::string> &conditions)
{
  for (auto known = conditions.begin (); known != conditions.end (); ++known)
    for (auto later = known + 1;
         known->rfind ("REG_P (", 0) == 0 && later != conditions.end ();
         ++later)
      if (const std::string start = "(!" + *known + " || ";
          later->rfind (start, 0) == 0 && later->back () == ')')
        if (std::string rest
            = later->substr (start.size (), later->size () - start.size () - 1);
            is_balanced (rest) && binds_as_and (rest))
          *later = std::move (rest);
}

// A condition is an expression, so one that needs variables becomes a FAIL.
void
move_tests_of_offsets (peephole &pattern)
{
  std::vector<std::string> kept, statements;
  for (const std::string &condition : pattern.conditions)
    if (holds_text (condition, "&offset1"))
      statements.push_back (
          "if ("
          + (condition.rfind ("!(", 0) == 0 && condition.back () == ')'
                     && spelling::is_primary (condition.substr (1))
                 ? spelling::bare (condition.substr (1))
                 : "!" + spelling::primary (condition))
          + ") FAIL;");
    else
      kept.push_back (condition);
  pattern.conditions = std::move (kept);
  std::vector<std::string> &all = pattern.preparation;
  all.insert (all.begin (), statements.begin (), statements.end ());
  if (std::any_of (all.begin (), all.end (), [] (const std::string &text) {
        return holds_text (text, "&offset1");
      }))
    all.insert (all.begin (),
                "/* Accesses are known to be apart only by their offsets from "
                "one base.  */"
                    + offset_declaration);
}

// NODE with each operand as a match_dup.
std::string
as_template (const md_node &node)
{
  if (node.text == "match_operand" || node.text == "match_dup")
    return "$" + node.items[0].text;
  std::string text = "(" + node.text + ":" + node.mode;
  for (const md_node &item : node.items)
    text += " " + as_template (item);
  return text + ")";
}

std::string rtx_maker (const md_node &node);

std::string
rtx_makers (const std::vector<md_node> &nodes)
{
  std::string text;
  for (const md_node &node : nodes)
    text += ", " + rtx_maker (node);
  return text;
}

// C++ that makes the rtx NODE.
std::string
rtx_maker (const md_node &node)
{
  if (node.form == md_node::shape::word)
    return node.text;
  if (node.form == md_node::shape::string)
    return cxx_string (node.text);
  if (node.form == md_node::shape::vector)
    return "gen_rtvec (" + std::to_string (node.items.size ())
           + rtx_makers (node.items) + ")";
  const std::string &code = node.text;
  const std::string mode = (node.mode.empty () ? "VOID" : node.mode) + "mode";
  if (code == "pc" || code == "simple_return" || code == "return")
    return (code == "return" ? "ret" : code) + "_rtx";
  const std::string first = node.items.empty () ? "" : node.items[0].text;
  const std::string own = "operands[" + first + "]";
  if (code == "match_dup")
    return own;
  if (code == "const_int")
    return first == "0"
               ? "const0_rtx"
               : "GEN_INT (" + spelling::integer_text (mpz_class (first)) + ")";
  if (code == "match_op_dup")
    return "gen_rtx_fmt_" + std::string (node.items[1].items.size (), 'e')
           + " (GET_CODE (" + own + "), "
           + (node.mode.empty () ? "GET_MODE (" + own + ")" : mode)
           + rtx_makers (node.items[1].items) + ")";
  if (code == "clobber" && first == "reg")
    return spelling::call (
        "gen_hard_reg_clobber",
        { node.items[0].mode + "mode", node.items[0].items[0].text });
  if (code == "set")
    return "gen_rtx_SET (" + rtx_makers (node.items).substr (2) + ")";
  return "gen_rtx_" + upper_case (code) + " (" + mode + rtx_makers (node.items)
         + ")";
}

} // namespace

insn_question
question_about (md_node insn, const pattern_context &context)
{
  const hard_register *flags = find_register (context.file.target, "flags");
  std::string mode = "VOID", clobbered;
  if (flags && insn.text == "parallel" && insn.items[0].items.size () == 2)
    if (const md_node last = insn.items[0].items[1];
        last.text == "clobber" && last.items[0].text == "reg"
        && last.items[0].items[0].text == flags->spelling
        && !last.items[0].mode.empty ())
      {
        mode = last.items[0].mode;
        clobbered = flags->spelling;
        insn = md_node (insn.items[0].items[0]);
      }
  return { context.names.pattern_predicate (clobbered), rtx_maker (insn),
           mode + "mode" };
}

void
check_new_insns (peephole &pattern, const pattern_context &context)
{
  std::set<std::string> seen;
  for (const md_node &insn : pattern.match)
    seen.insert (as_template (insn));
  std::string text, tests;
  std::size_t count = 0;
  for (const md_node &insn : pattern.emit)
    {
      if (insn.text == "use" || insn.text == "clobber"
          || insn.text == "const_int"
          || !seen.insert (as_template (insn)).second)
        continue;
      const std::string name = "new" + std::to_string (++count);
      const insn_question question = question_about (insn, context);
      text += "rtx " + name + " = " + question.pattern + ";";
      tests += (tests.empty () ? "!" : " || !")
               + spelling::call (question.predicate, { name, question.mode });
    }
  if (count > 0)
    pattern.preparation.push_back (text + "if (" + tests + ") FAIL;");
}

std::optional<std::string>
why_not_peephole (const instance &rule)
{
  if (!rule.is_verbatim && !mentions_word (rule.preparation, "DONE")
      && control_flow_of (rule.match) != control_flow_of (rule.emit))
    return "it changes where control may go, and the peephole2 pass would not "
           "update the flow graph";
  return std::nullopt;
}

peephole
lower_for_back_end (const instance &rule, const pattern_context &context)
{
  const target_facts &target = context.file.target;
  peephole pattern = lower (rule, target, host::back_end, context.modes);
  // A back end has no way to tune a limit, so its default applies.
  const rtl_text text (rule, target, host::back_end);
  for (const cost_guard &guard : rule.guards)
    if (const mpz_class &limit
        = context.file.tunables[guard.limit].default_value;
        limit != 0)
      pattern.conditions.push_back (text.as_unsigned (guard.cost)
                                    + " <= " + limit.get_str ());
  for (auto each = rule.warnings.rbegin (); each != rule.warnings.rend ();
       ++each)
    pattern.preparation.insert (
        pattern.preparation.begin (),
        "if (dump_file"
            + (each->when.kind == op::literal
                   ? ""
                   : " && " + text.condition (each->when))
            + ")\n  fprintf (dump_file, \"%s\\n\", "
            + cxx_string (each->message) + ");");
  std::vector<std::string> arms;
  for (const std::string &condition : pattern.conditions)
    for (std::string &arm : gnu::conjuncts (condition))
      arms.push_back (std::move (arm));
  pattern.conditions = rule.is_verbatim ? arms : distinct_cells (arms);
  return pattern;
}

std::vector<peephole>
peepholes_for (const instance &rule, const pattern_context &context)
{
  peephole pattern = lower_for_back_end (rule, context);
  if (rule.is_verbatim)
    {
      move_tests_of_offsets (pattern);
      return { pattern };
    }
  if (!rule.unmodelled)
    drop_needless_kind_tests (rule, pattern);
  use_kind_tests (pattern.conditions);
  access_namer (pattern).run ();
  for (const std::size_t index : context.narrow_results)
    if (const operand_kind kind = rule.operands.at (index).kind;
        kind == operand_kind::reg || kind == operand_kind::any)
      pattern.conditions.push_back (spelling::call (
          "!peep2_read_wider_p",
          { std::to_string (rule.match.size ()), operand_text (index) }));
  // The pass looks for the insn that takes over the frame's description.
  if (rule.match.size () == 1 && rule.emit.empty ())
    pattern.conditions.emplace_back (
        "!RTX_FRAME_RELATED_P (peep2_next_insn (0))");
  move_tests_of_offsets (pattern);
  std::vector<peephole> all;
  if (context.adds_offsets && may_be_respelt (rule))
    all = patterns_without_offset (pattern);
  all.insert (all.begin (), std::move (pattern));
  if (context.checks_new_insns && !mentions_word (rule.preparation, "DONE"))
    for (peephole &each : all)
      check_new_insns (each, context);
  return all;
}

} // namespace peepx
