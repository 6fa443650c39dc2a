#include "check/expand.h"

#include "syntax/input_error.h"
#include "syntax/limits.h"

#include <algorithm>
#include <set>

namespace peepx
{

using syntax::node;
using syntax::node_kind;

namespace
{

using bindings = std::map<std::string, node, std::less<>>;

// Equal for equal trees, and short enough to show.
std::string
spelling (const node &n)
{
  std::string text = n.text + (n.mode.empty () ? "" : "." + n.mode);
  std::replace (text.begin (), text.end (), syntax::cxx_hole, '$');
  if (n.kind == node_kind::operation && n.args.size () == 2)
    return "(" + spelling (n.args[0]) + " " + text + " " + spelling (n.args[1])
           + ")";
  for (const node &arg : n.args)
    text += (&arg == n.args.data () ? "(" : ", ") + spelling (arg);
  return n.args.empty () ? text : text + ")";
}

bool
is_call (const node &n, std::string_view name)
{
  return n.kind == node_kind::call && n.text == name;
}

bool
commutes (std::string_view symbol)
{
  return symbol == "+" || symbol == "*" || symbol == "&" || symbol == "|"
         || symbol == "^";
}

// The right operand that makes SYMBOL do nothing.
std::optional<std::string>
identity_of (std::string_view symbol)
{
  for (std::string_view zero : { "+", "-", "|", "^", "<<", ">>", "u>>", "s>>" })
    if (symbol == zero)
      return "0";
  for (std::string_view one : { "*", "/", "u/", "s/" })
    if (symbol == one)
      return "1";
  return symbol == "&" ? std::optional<std::string> ("-1") : std::nullopt;
}

void
expect_arguments (const node &call, std::size_t count)
{
  if (call.args.size () != count)
    throw input_error{ call.where, in_quotes (call.text) + " takes "
                                       + std::to_string (count) + " argument"
                                       + (count == 1 ? "" : "s") };
}

class expander
{
public:
  expander (const syntax::rule &rule, const file_scope &scope,
            choice_path &path, folding keep)
      : m_rule (rule), m_scope (scope), m_path (path), m_keep (keep)
  {
  }

  expansion run ()
  {
    syntax::rule_body &out = m_result.rule = m_rule;
    for (const syntax::iteration &each : m_rule.iterations)
      bind_iteration (each);
    if (!m_keep.iterators)
      for (const syntax::named_list *each : iterators_of (m_rule, m_scope))
        bind_back_end_iterator (*each);
    for (syntax::declaration &each : out.declarations)
      expand_declaration (each);

    std::size_t roots = 0;
    syntax::for_each_expression (out, [&] (node &root) {
      m_in_match = roots++ < out.match.size ();
      root = expand_node (root, {});
    });
    m_in_match = false;
    add_predicate_meanings ();
    return std::move (m_result);
  }

private:
  void note (const std::string &choice)
  {
    m_result.label += (m_result.label.empty () ? "" : ", ") + choice;
  }

  void bind (const node &name, const node &value)
  {
    if (!m_values.emplace (name.text, value).second)
      throw input_error{ name.where,
                         in_quotes (name.text) + " is declared twice" };
    note (name.text + " = " + spelling (value));
  }

  // One of VALUES, where the name of a list stands for its members.
  const node &choose_among (const std::vector<node> &values)
  {
    const node &value = values[m_path.choose (values.size ())];
    const auto list = m_scope.lists.find (value.text);
    if (value.kind != node_kind::name || list == m_scope.lists.end ())
      return value;
    const std::vector<node> &members = list->second->values;
    if (members.empty ())
      throw input_error{ value.where, in_quotes (value.text) + " is empty" };
    return members[m_path.choose (members.size ())];
  }

  void bind_iteration (const syntax::iteration &loop)
  {
    const node &value = choose_among (loop.values);
    const bool is_tuple = value.kind == node_kind::tuple;
    if ((is_tuple ? value.args.size () : 1) != loop.names.size ())
      throw input_error{ value.where, "expected one value for each name of "
                                      "the iterator" };
    for (std::size_t i = 0; i < loop.names.size (); ++i)
      bind (loop.names[i], is_tuple ? value.args[i] : value);
  }

  void bind_back_end_iterator (const syntax::named_list &iterator)
  {
    if (iterator.values.empty ())
      return;
    const node &value = choose_among (iterator.values);
    const bool is_conditional = value.kind == node_kind::tuple;
    const node &chosen = is_conditional ? value.args[0] : value;
    bind (iterator.name, chosen);
    m_attributes.bind (iterator.name.text, chosen.text);
    if (is_conditional)
      m_result.rule.conditions.push_back (value.args.back ());
  }

  const node *value_of (const std::string &name,
                        const bindings &arguments) const
  {
    for (const bindings *table : { &arguments, &m_values })
      if (const auto found = table->find (name); found != table->end ())
        return &found->second;
    return nullptr;
  }

  std::string expand_word (const std::string &word,
                           const bindings &arguments) const
  {
    const node *value = value_of (word, arguments);
    return m_attributes.substituted (value ? value->text : word);
  }

  void expand_declaration (syntax::declaration &d)
  {
    if (m_values.count (d.name.text))
      throw input_error{ d.name.where,
                         in_quotes (d.name.text) + " is declared twice" };
    m_result.size += 1 + d.choices.size ();
    d.kind.text = expand_word (d.kind.text, {});
    if (d.mode)
      d.mode->text = expand_word (d.mode->text, {});
    if (d.detail && d.detail->kind == node_kind::string)
      d.detail->text = m_attributes.substituted (d.detail->text);
    else if (d.detail)
      d.detail->text = expand_word (d.detail->text, {});
    if (d.choices.empty () || m_keep.operators)
      return;
    node value = choose_among (d.choices);
    if (value.kind != node_kind::name)
      throw input_error{ value.where, "expected an operator" };
    value.chooser = d.name.text;
    bind (d.name, value);
  }

  // What a predicate is declared to mean is tested as well as assumed.
  void add_predicate_meanings ()
  {
    for (const syntax::declaration &d : m_result.rule.declarations)
      {
        const auto found
            = m_scope.predicates.find (d.detail ? d.detail->text : "");
        if (found == m_scope.predicates.end () || m_absent.count (d.name.text))
          continue;
        const syntax::definition &meaning = *found->second;
        m_result.rule.conditions.push_back (expand_node (
            meaning.body, { { meaning.parameters[0].text, d.name } }));
      }
  }

  // A choice is made in the match; elsewhere the same text follows it.
  std::size_t choice (const node &at, const std::string &key, std::size_t count)
  {
    const auto made = m_made.find (key);
    if (made != m_made.end ())
      return made->second;
    if (!m_in_match)
      throw input_error{ at.where, in_quotes (at.text)
                                       + " is not in the match; give the "
                                         "choice a name with 'let'" };
    return m_made[key] = m_path.choose (count);
  }

  static std::string key_of (const node &n, const bindings &arguments)
  {
    std::string key = spelling (n);
    for (const auto &argument : arguments)
      key += ";" + spelling (argument.second);
    return key;
  }

  void charge (const node &n, const source_place &where)
  {
    m_result.size += 1 + n.text.size () / 256;
    if (m_result.size > limits::nodes_per_instance)
      throw input_error{ where,
                         "a rule may expand to at most "
                             + std::to_string (limits::nodes_per_instance)
                             + " operators and operands" };
  }

  node copy_of (const node &value, const node &use)
  {
    charge (value, use.where);
    node result{ value.kind,  value.text,       value.mode,   {},
                 value.where, value.mode_where, value.chooser };
    for (const node &arg : value.args)
      result.args.push_back (copy_of (arg, use));
    return result;
  }

  node expand_node (const node &n, const bindings &arguments)
  {
    charge (n, n.where);
    if (++m_depth > limits::nesting)
      throw input_error{ n.where, "definitions nest more than "
                                      + std::to_string (limits::nesting)
                                      + " deep; does one use itself?" };
    node result = n.kind == node_kind::name   ? expand_name (n, arguments)
                  : n.kind == node_kind::call ? expand_call (n, arguments)
                  : n.kind == node_kind::operation
                      ? expand_operation (n, arguments)
                      : expand_parts (n, arguments);
    --m_depth;
    return result;
  }

  node expand_parts (const node &n, const bindings &arguments)
  {
    node result{ n.kind,   n.text,  expand_word (n.mode, arguments),
                 {},       n.where, n.mode_where,
                 n.chooser };
    if (n.kind == node_kind::cxx || n.kind == node_kind::string)
      result.text = m_attributes.substituted (n.text);
    else if (const node *value = value_of (n.text, arguments);
             value && value->kind == node_kind::name)
      {
        result.text = value->text;
        result.chooser = value->chooser;
      }
    for (const node &arg : n.args)
      if (n.kind != node_kind::tuple || !is_optional_part (arg))
        result.args.push_back (expand_node (arg, arguments));
      else if (!choice (arg, key_of (arg, arguments), 2))
        result.args.push_back (expand_node (arg.args[0], arguments));
      else if (m_in_match)
        note ("no " + spelling (arg.args[0]));
    return result;
  }

  static bool is_optional_part (const node &n)
  {
    return is_call (n, "optional") && n.args.size () == 1
           && (is_call (n.args[0], "set") || is_call (n.args[0], "clobber")
               || is_call (n.args[0], "use"));
  }

  const syntax::definition *definition_of (const std::string &name) const
  {
    for (const syntax::definition &each : m_rule.lets)
      if (each.name.text == name)
        return &each;
    const auto found = m_scope.defines.find (name);
    return found == m_scope.defines.end () ? nullptr : found->second;
  }

  const syntax::declaration *declaration_of (const std::string &name) const
  {
    for (const syntax::declaration &each : m_result.rule.declarations)
      if (each.name.text == name)
        return &each;
    return nullptr;
  }

  node expand_name (const node &n, const bindings &arguments)
  {
    node result;
    if (const node *value = value_of (n.text, arguments))
      {
        result = copy_of (*value, n);
        if (!arguments.count (n.text))
          result.where = n.where;
        if (result.kind == node_kind::cxx && !arguments.count (n.text))
          result = expand_parts (result, {});
      }
    else if (definition_of (n.text) && !declaration_of (n.text))
      result = expand_definition (n, arguments);
    else
      return expand_parts (n, arguments);
    if (!n.mode.empty ())
      {
        if (result.kind != node_kind::name)
          throw input_error{ n.mode_where, "only a register takes a mode so" };
        result.mode = expand_word (n.mode, arguments);
      }
    return result;
  }

  node expand_definition (const node &use, const bindings &arguments)
  {
    const syntax::definition &d = *definition_of (use.text);
    expect_arguments (use, d.parameters.size ());
    bindings inner;
    for (std::size_t i = 0; i < use.args.size (); ++i)
      inner[d.parameters[i].text] = expand_node (use.args[i], arguments);
    return expand_node (d.body, inner);
  }

  node expand_call (const node &n, const bindings &arguments)
  {
    if (definition_of (n.text))
      return expand_definition (n, arguments);
    if (n.text == "either" && !n.args.empty ())
      {
        const std::size_t taken
            = choice (n, key_of (n, arguments), n.args.size ());
        if (m_in_match)
          note ("alternative " + std::to_string (taken + 1));
        return expand_node (n.args[taken], arguments);
      }
    if (n.text == "commuted")
      return expand_commuted (n, arguments);
    if (n.text == "optional")
      return expand_optional_wrapper (n, arguments);
    if (n.text == "present")
      {
        expect_arguments (n, 1);
        const node *given = arguments.count (n.args[0].text)
                                ? value_of (n.args[0].text, arguments)
                                : n.args.data ();
        return { n.kind, n.text, "", { *given }, n.where, n.where, "" };
      }
    return expand_parts (n, arguments);
  }

  node expand_commuted (const node &n, const bindings &arguments)
  {
    expect_arguments (n, 1);
    node result = expand_node (n.args[0], arguments);
    if (result.args.size () == 2 && choice (n, key_of (n, arguments), 2))
      {
        std::swap (result.args[0], result.args[1]);
        if (m_in_match)
          note ("commuted");
      }
    return result;
  }

  // optional(f(x)) is f(x) or x.
  node expand_optional_wrapper (const node &n, const bindings &arguments)
  {
    expect_arguments (n, 1);
    const node &wrapper = n.args[0];
    if (wrapper.args.size () != 1 || wrapper.kind == node_kind::cxx)
      throw input_error{ n.where,
                         "'optional' takes a part of an instruction, a unary "
                         "operation, or an operand as in 'x + optional(c)'" };
    const bool is_absent = choice (n, key_of (n, arguments), 2);
    if (is_absent && m_in_match)
      note ("no " + wrapper.text);
    return expand_node (is_absent ? wrapper.args[0] : wrapper, arguments);
  }

  // Decides whether the operand in MARKER, `optional(c)`, is there.  If it is
  // not, it reads as IDENTITY from now on.
  void decide_presence (const node &marker, const std::string &identity,
                        const bindings &arguments)
  {
    const node &given = marker.args[0];
    const std::string name = arguments.count (given.text)
                                 ? arguments.at (given.text).text
                                 : given.text;
    if (arguments.count (given.text)
        && arguments.at (given.text).kind == node_kind::number)
      return;
    const syntax::declaration *d = declaration_of (name);
    if (!d)
      throw input_error{ given.where, in_quotes (name) + " is not an operand" };
    if (!choice (marker, name, 2) || !m_absent.insert (name).second)
      return;
    m_values[name] = { node_kind::number,
                       identity,
                       d->mode ? d->mode->text : "",
                       {},
                       given.where,
                       given.where,
                       "" };
    note ("no " + name);
  }

  node expand_operation (const node &n, const bindings &arguments)
  {
    const std::string symbol = expand_word (n.text, arguments);
    const std::optional<std::string> identity = identity_of (symbol);
    if (n.args.size () != 2 || !identity)
      return expand_parts (n, arguments);

    node plain = n;
    bindings inner = arguments;
    for (std::size_t side = commutes (symbol) ? 0 : 1; side < 2; ++side)
      if (const node &arg = n.args[side];
          is_call (arg, "optional") && arg.args.size () == 1
          && arg.args[0].kind == node_kind::name)
        {
          decide_presence (arg, *identity, arguments);
          plain.args[side] = arg.args[0];
        }
    for (auto &argument : inner)
      if (m_absent.count (argument.second.text))
        argument.second = m_values[argument.second.text];

    node result = expand_parts (plain, inner);
    // Only an absent operand is a number with a mode.
    for (std::size_t side = commutes (symbol) ? 0 : 1; side < 2; ++side)
      if (const node &arg = result.args[side]; arg.kind == node_kind::number
                                               && !arg.mode.empty ()
                                               && arg.text == *identity)
        return std::move (result.args[1 - side]);
    return result;
  }

  const syntax::rule &m_rule;
  const file_scope &m_scope;
  choice_path &m_path;
  folding m_keep;
  expansion m_result;
  bindings m_values; // Of iterators, operators and absent operands.
  attribute_values m_attributes{ m_scope };
  std::map<std::string, std::size_t> m_made;
  std::set<std::string> m_absent;
  bool m_in_match = true;
  std::size_t m_depth = 0;
};

} // namespace

expansion
expand (const syntax::rule &rule, const file_scope &scope, choice_path &path,
        folding keep)
{
  return expander (rule, scope, path, keep).run ();
}

} // namespace peepx
