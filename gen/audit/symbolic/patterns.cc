#include "audit/symbolic/patterns.h"

#include "audit/symbolic/relations.h"
#include "audit/symbolic/target.h"

#include <algorithm>

namespace peepx::audit
{
namespace
{

constexpr unsigned most_operands = 64;

using shape = md_node::shape;

const md_node &
field (const md_node &node, std::size_t index)
{
  if (index >= node.items.size ())
    throw gives_up{ in_quotes (node.text) + " lacks a field" };
  return node.items[index];
}

unsigned
operand_index (scene &s, const md_node &node)
{
  const integer number = number_about (s, field (node, 0).text);
  if (number.formula || number.number < 0 || number.number >= most_operands)
    throw gives_up{ in_quotes (node.text) + " has no operand number" };
  return number.number;
}

// The rtx of NODE, which is no operand.  PART gives that of each of its parts.
rtx *
plain_rtx (scene &s, const md_node &node, choice *mode,
           const std::function<rtx *(const md_node &)> &part)
{
  if (node.text == "const_int")
    return s.make_number (
        bits_of (s.z3, number_about (s, field (node, 0).text)));
  if (node.text == "reg")
    return s.make_register (mode, register_named (s, field (node, 0).text));
  rtx *made = s.make (s.code_named (node.text), mode);
  if (s.has_code (made, "SYMBOLIC")
      && !s.has_code (made, "label_ref high const"))
    throw gives_up{ "a " + in_quotes (node.text)
                    + " that is spelt out has no model" };
  for (const md_node &item : node.items)
    if (item.form == shape::rtx)
      made->parts.push_back (part (item));
    else if (item.form == shape::vector)
      for (const md_node &element : item.items)
        made->parts.push_back (part (element));
    else
      made->number = bits_of (s.z3, number_about (s, item.text));
  return made;
}

// A list of parts stands for a parallel in a define_insn.
md_node
as_one_insn (const md_node &parts)
{
  return parts.items.size () == 1
             ? parts.items[0]
             : md_node{ shape::rtx, "parallel", "", { parts } };
}

// Builds what a template stands for, given OPERANDS.
class template_filler
{
public:
  template_filler (interpreter &runner, pointer operands)
      : m_runner (runner), s (runner.s), m_operands (std::move (operands))
  {
  }

  rtx *fill (const md_node &node)
  {
    choice *mode = s.mode_named (node.mode.empty () ? "VOID" : node.mode);
    if (node.text == "match_scratch")
      return s.make (s.code_named ("scratch"), mode);
    if (node.text == "match_dup" || node.text == "match_operand")
      return operand (node);
    if (node.text != "match_op_dup" && node.text != "match_operator")
      return plain_rtx (s, node, mode,
                        [&] (const md_node &n) { return fill (n); });
    rtx *old = operand (node);
    const bool keeps_mode = node.mode.empty () && node.text == "match_op_dup";
    rtx *made = s.make (old->code, keeps_mode ? s.mode_of (old) : mode);
    for (const md_node &item : node.items.back ().items)
      made->parts.push_back (fill (item));
    return made;
  }

  // Runs STATEMENTS and emits INSNS, unless they are DONE.
  void expand (const std::string &statements, const md_node &insns)
  {
    if (const std::optional<value> is_done
        = m_runner.run (s.sources.code.statements (statements)))
      {
        if (!m_runner.decide (m_runner.as_truth (*is_done)))
          throw dead_end{};
        return;
      }
    for (const md_node &insn : insns.items)
      m_runner.emit (fill (insn));
  }

private:
  rtx *operand (const md_node &node)
  {
    const unsigned index = operand_index (s, node);
    const value &found = m_runner.cell ({ m_operands.to, index });
    if (!std::holds_alternative<rtx *> (found))
      throw gives_up{ "what its C++ makes of operand " + std::to_string (index)
                      + " is not understood" };
    return std::get<rtx *> (found);
  }

  interpreter &m_runner;
  scene &s;
  const pointer m_operands;
};

// Builds the most general instructions that a pattern matches.
class matcher
{
public:
  explicit matcher (scene &where) : s (where) {}

  std::map<unsigned, rtx *> operands;

  void match (const md_node &sequence)
  {
    for (const md_node &element : sequence.items)
      if (element.text == "match_scratch")
        m_scratches.push_back ({ &element, m_length, m_length });
      else if (element.text != "match_dup")
        declare_operands (element), ++m_length;
      else
        for (scratch &each : m_scratches)
          if (operand_index (s, *each.node) == operand_index (s, element))
            each.free_to = m_length;
    for (const md_node &element : sequence.items)
      if (element.text != "match_scratch" && element.text != "match_dup")
        if (s.matched.emplace_back (build (element))->identity)
          throw gives_up{ "an operand stands for a whole instruction" };
    if (s.matched.empty ())
      throw gives_up{ "it matches no instruction" };
  }

  void test_predicates (interpreter &runner)
  {
    for (const md_node *node : m_declarations)
      if (const std::string predicate = predicate_of (*node);
          !predicate.empty ())
        runner.in_new_frame (predicate, origin::description, [&] {
          runner.declare ("op", operands.at (operand_index (s, *node)));
          runner.declare (
              "mode", s.mode_named (node->mode.empty () ? "VOID" : node->mode));
          runner.require (
              s.sources.code.expression (predicate + " (op, mode)"));
          return unknown{};
        });
  }

  // As peep2_find_free_register does.
  void find_scratches (interpreter &runner, const pointer &array)
  {
    std::vector<term> taken{ stack_pointer (s) };
    for (const scratch &each : m_scratches)
      {
        rtx *found
            = s.make_open (codes ("reg"), s.mode_named (each.node->mode));
        s.reveal (found);
        const std::vector<term> numbers = registers_of (s, found);
        for (const term &regno : numbers)
          {
            s.way.assume (negated (is_live (s, each.free_from, regno)));
            for (std::size_t n = each.free_from; n < each.free_to; ++n)
              s.way.assume (negated (writes (s, s.matched[n], regno)));
            for (const term &other : taken)
              s.way.assume (regno != other);
            restrict_to_class (field (*each.node, 1).text, regno);
          }
        taken.insert (taken.end (), numbers.begin (), numbers.end ());
        operands[operand_index (s, *each.node)] = found;
        runner.store ({ array.to, operand_index (s, *each.node) }, found);
      }
  }

private:
  struct scratch
  {
    const md_node *node;
    std::size_t free_from, free_to;
  };

  static std::string predicate_of (const md_node &node)
  {
    return node.text == "match_scratch" ? "scratch_operand"
           : node.items.size () > 1 && node.items[1].form == shape::string
               ? node.items[1].text
               : "";
  }

  void restrict_to_class (const std::string &constraint, const term &regno)
  {
    const std::string name = s.sources.register_class (constraint.substr (
        std::min (constraint.find_first_not_of ("=&"), constraint.size ())));
    s.add_detail ([&where = s, name, regno] {
      const term anything = where.z3.bool_val (true);
      return name.empty ()
                 ? anything
                 : is_in_class (where, number_about (where, name), regno)
                       .value_or (anything);
    });
  }

  choice *any_mode () { return s.mode_choice (s.sources.modes.all ()); }

  name_set modes_among (std::initializer_list<mode_class> kinds) const
  {
    name_set result;
    for (const unsigned each : members_of (s.sources.modes.all ()))
      result[each] = std::count (kinds.begin (), kinds.end (),
                                 s.sources.modes[each].kind);
    return result;
  }

  // A match_dup may come before its operand.
  void declare_operands (const md_node &node)
  {
    if (node.form == shape::rtx && node.text == "call")
      throw gives_up{ "a call has no model" };
    if (node.text == "match_parallel")
      throw gives_up{ "it matches a parallel of any length" };
    if (node.form == shape::rtx
        && (node.text == "match_operand" || node.text == "match_operator"
            || node.text == "match_scratch"))
      {
        const std::string predicate = predicate_of (node);
        const bool has_mode = !node.mode.empty () && node.mode != "VOID"
                              && s.sources.checks_mode (predicate);
        rtx *made = s.make_open (
            s.sources.codes_accepted_by (predicate) & codes ("OPERAND")
                & ~codes (predicate.empty () ? "" : "subreg"),
            has_mode ? s.mode_named (node.mode) : any_mode ());
        made->is_operand = true;
        if (!operands.emplace (operand_index (s, node), made).second)
          throw gives_up{ "it matches an operand twice" };
        m_declarations.push_back (&node);
      }
    for (const md_node &item : node.items)
      declare_operands (item);
  }

  rtx *build (const md_node &node)
  {
    if (node.form != shape::rtx)
      throw gives_up{ "it has " + in_quotes (node.text)
                      + " in place of an rtx" };
    if (!has_prefix (node.text, "match_"))
      {
        rtx *made = plain_rtx (s, node,
                               node.mode.empty () ? any_mode ()
                                                  : s.mode_named (node.mode),
                               [&] (const md_node &n) { return build (n); });
        return constrained (made);
      }
    const auto found = operands.find (operand_index (s, node));
    if (found == operands.end ())
      throw gives_up{ "it repeats an operand that it does not match" };
    rtx *made = found->second;
    if (node.text == "match_op_dup")
      made = s.make (made->code, made->mode);
    else if (node.text != "match_operator")
      return made;
    if (is_all (made, "mem"))
      throw gives_up{ "a match_operator that stands for memory has no model" };
    made->identity.reset ();
    for (const md_node &item : node.items.back ().items)
      made->parts.push_back (build (item));
    s.narrow (made->code,
              codes (made->parts.size () == 1   ? "UNARY"
                     : made->parts.size () == 2 ? "BINARY COMPARISON"
                                                : "EXTRACT if_then_else fma"));
    return constrained (made);
  }

  bool is_all (rtx *x, std::string_view list) const
  {
    return (s.options (x->code) & ~codes (list)).none ();
  }

  void share_mode (rtx *a, rtx *b)
  {
    if (is_all (b, "const_int") && s.options (a->mode).count () > 1)
      s.narrow (a->mode,
                modes_among ({ mode_class::integer, mode_class::partial_integer,
                               mode_class::flags }));
    if (!is_all (a, "const_int PLACE") && !is_all (b, "const_int PLACE")
        && (s.options (a->mode).count () > 1
            || s.options (b->mode).count () > 1))
      s.unify (a->mode, b->mode);
  }

  // Narrows the parts of X to what well-formed RTL can have there.
  rtx *constrained (rtx *x)
  {
    x->is_matched = true;
    const std::vector<rtx *> &parts = x->parts;
    if (is_all (x, "reg") && is_flags_register (s, *x->number).is_true ())
      s.narrow (x->mode, s.options (x->mode).count () > 1
                             ? s.sources.modes.flags ()
                             : s.sources.modes.all ());
    if (parts.size () == 1 && is_all (x, "UNARY"))
      s.narrow (parts[0]->mode, ~name_set ().set (mode_table::block_mode));
    if (is_all (x, "compare") && s.options (x->mode).count () > 1)
      s.narrow (x->mode, s.sources.modes.flags ());
    if (s.options (x->mode).count () > 1 && is_all (x, "SAME_MODE SHIFT"))
      s.narrow (x->mode,
                ~modes_among ({ mode_class::flags, mode_class::complex_integer,
                                mode_class::complex_floating }));
    if (parts.size () == 1 && is_all (x, "zero_extend sign_extend"))
      {
        const name_set scalars = modes_among (
            { mode_class::integer, mode_class::partial_integer });
        for (const auto &[one, other] :
             { std::pair (x, parts[0]), std::pair (parts[0], x) })
          if (s.options (one->mode).count () > 1
              && (s.options (other->mode) & ~scalars).none ())
            s.narrow (one->mode, scalars);
      }
    if (is_all (x, "mem"))
      x->is_volatile = s.way.fresh (0);
    for (std::size_t i = 0; i < parts.size (); ++i)
      if (parts[i]->identity && !is_all (x, "cond_exec"))
        s.narrow (parts[i]->code, allowed_in (x, i));
    if (parts.size () == 2 && is_all (x, "set") && is_all (parts[0], "pc"))
      for (std::size_t i = 1; i < parts[1]->parts.size (); ++i)
        if (parts[1]->parts[i]->identity && is_all (parts[1], "if_then_else"))
          s.narrow (parts[1]->parts[i]->code, codes ("PLACE"));
    if (parts.size () == 2 && is_all (x, "set compare COMPARISON")
        && !is_all (parts[0], "EXTRACT"))
      share_mode (parts[0], parts[1]);
    if (parts.size () == 2 && is_all (x, "set") && parts[1]->identity
        && !is_all (parts[1], "const_int PLACE") && !is_all (parts[0], "pc")
        && (s.options (parts[0]->mode) & ~s.sources.modes.flags ()).none ())
      s.narrow (parts[1]->code, ~codes ("CONSTANT PLACE"));
    for (std::size_t i = 0; i < parts.size (); ++i)
      if (is_all (x, i == 0 ? "SAME_MODE SHIFT strict_low_part AUTO_INC"
                            : "SAME_MODE if_then_else"))
        share_mode (x, parts[i]);
    return x;
  }

  name_set allowed_in (rtx *x, std::size_t index) const
  {
    if (is_all (x, "parallel")
        && s.options (x->parts[index]->code)[*find_code ("set")])
      return codes ("set clobber use");
    if (is_all (x, "label_ref"))
      return codes ("PLACE");
    // A scratch has become a register, or has stayed a scratch.
    if (is_all (x, "clobber")
        && s.options (x->parts[0]->code)[*find_code ("scratch")])
      return codes ("reg scratch");
    if (is_all (x, "clobber"))
      return codes ("reg mem");
    if (index == 0 && is_all (x, "set"))
      return codes ("reg mem pc strict_low_part zero_extract");
    return codes ("reg mem CONSTANT PLACE FORMULA unspec_volatile");
  }

  scene &s;
  std::size_t m_length = 0;
  std::vector<scratch> m_scratches;
  std::vector<const md_node *> m_declarations;
};

void
require_condition (interpreter &runner, const std::string &condition)
{
  library &code = runner.s.sources.code;
  if (has_prefix (condition, "{"))
    runner.s.way.assume (runner.as_truth (
        runner.run (code.statements (condition)).value_or (unknown{})));
  else if (const cxx_node &test = code.expression (condition);
           test.kind != construct::unreadable
           || !tokens_of (condition).empty ())
    runner.require (test);
}

pointer
declare_operand_array (interpreter &runner, const std::vector<value> &first)
{
  pointer array = runner.make_array (most_operands);
  std::copy_n (first.begin (),
               std::min<std::size_t> (first.size (), most_operands),
               array.to->cells.begin ());
  runner.declare ("operands", array);
  return array;
}

} // namespace

std::map<unsigned, rtx *>
apply_peephole (scene &s, const pattern_instance &peephole)
{
  const md_node &body = peephole.body;
  interpreter tester (s, purpose::condition),
      preparer (s, purpose::preparation);
  s.way.assume (
      truth_about (s, "GET_MODE_SIZE (Pmode) <= MAX (4, UNITS_PER_WORD)"));
  for (const std::string &fact : s.sources.option_facts)
    s.add_detail ([&s, &fact] { return truth_about (s, fact); });
  for (const std::string &condition : peephole.conditions)
    require_condition (tester, condition);

  matcher window (s);
  window.match (field (body, 0));
  std::vector<value> operands (most_operands);
  for (const auto &[index, operand] : window.operands)
    operands[index] = operand;
  const value first = tester.call ("peep2_next_insn", { known_integer (0) });
  const pointer tested = declare_operand_array (tester, operands);
  tester.declare ("insn", first);
  window.test_predicates (tester);
  require_condition (tester, field (body, 1).text);

  const pointer prepared = declare_operand_array (preparer, tested.to->cells);
  preparer.declare ("curr_insn", first);
  window.find_scratches (preparer, prepared);
  template_filler (preparer, prepared)
      .expand (body.items.size () > 3 ? body.items[3].text : "",
               field (body, 2));
  return window.operands;
}

std::optional<value>
call_generator (interpreter &runner, const std::string &name,
                const std::vector<value> &arguments)
{
  const md_node *pattern
      = has_prefix (name, "gen_")
            ? runner.s.sources.named_pattern (name.substr (4))
            : nullptr;
  if (!pattern)
    return std::nullopt;
  scene &s = runner.s;
  return runner.in_new_frame (name, origin::gcc, [&] () -> value {
    template_filler filler (runner, declare_operand_array (runner, arguments));
    if (pattern->text != "define_expand")
      return filler.fill (as_one_insn (field (*pattern, 1)));
    // An expander gives a sequence, which is emitted as one.
    const std::size_t start = s.emitted.size ();
    filler.expand (pattern->items.size () > 3 ? pattern->items[3].text : "",
                   field (*pattern, 1));
    rtx *sequence = s.make (s.code_named ("sequence"), s.mode_named ("VOID"),
                            { s.emitted.begin () + start, s.emitted.end () });
    s.emitted.resize (start);
    return sequence;
  });
}

} // namespace peepx::audit
