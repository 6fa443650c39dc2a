/* Reads the text that print.cc writes.  People write it too, for tests, so
   whatever would send the scheduler outside a vector is a fault here.  */

#include "loops/scop/lexer.h"
#include "loops/scop/words.h"

#include <algorithm>
#include <climits>

namespace peepx::loops
{
namespace
{

/* The scheduler keeps no more symbols than this for a statement's loops.  */
constexpr int most_dimensions = 32;

/* Each parse_ method takes what follows the word that announced it.  After a
   fault they go on to no effect, and the SCoP is thrown away.  */
class parser
{
public:
  parser (std::string_view text, const isl::context &isl) : m_in (text)
  {
    m_scop.isl = &isl;
  }

  std::variant<scop, text_error> parse ();

private:
  void parse_heading ();
  bool parse_declaration ();
  void parse_type ();
  void parse_array ();
  void parse_loop ();
  void parse_assumption ();
  void parse_statement ();
  void parse_loops (statement &owner);
  void parse_accesses (const statement &owner, std::string_view label,
                       std::vector<access> &result);
  void parse_value (statement &owner);
  node parse_node (const statement &owner);
  void parse_operation (const statement &owner, node &result);
  std::vector<unsigned> parse_operands (const statement &owner);

  isl_ctx *ctx () const { return m_scop.isl->get (); }
  isl::id declare (char letter, std::size_t number);
  unsigned declared (unsigned number, std::size_t count, const char *what);
  unsigned use (char letter, std::size_t count, const char *what);
  type_ref find_type (std::string_view name) const;
  type_ref use_type ();
  unsigned array_named (std::string_view name);
  void check_parameters (const isl::space &space);

  lexer m_in;
  scop m_scop;
};

/* Takes the name of the next of a list, such as "L2", and its colon.  */
isl::id
parser::declare (char letter, std::size_t number)
{
  const std::string name = letter + std::to_string (number);
  m_in.expect (name + ":");
  return isl_id_alloc (ctx (), name.c_str (), nullptr);
}

/* NUMBER, which was just taken, and must be less than COUNT.  */
unsigned
parser::declared (unsigned number, std::size_t count, const char *what)
{
  if (number >= count)
    m_in.fail (std::string ("there is no ") + what + " "
               + std::to_string (number) + " at this point");
  return number;
}

/* Takes the name of one of COUNT things, such as "v3".  */
unsigned
parser::use (char letter, std::size_t count, const char *what)
{
  const std::optional<unsigned> number = m_in.accept_numbered (letter);
  if (!number)
    m_in.fail_expecting (std::string ("a ") + what);
  return declared (number.value_or (0), count, what);
}

type_ref
parser::find_type (std::string_view name) const
{
  for (const type_ref &type : m_scop.types)
    if (type->name == name)
      return type;
  return nullptr;
}

type_ref
parser::use_type ()
{
  const std::string name (m_in.word ());
  type_ref found = find_type (name);
  if (!found)
    m_in.fail ("no type is called `" + name + "'");
  return found;
}

unsigned
parser::array_named (std::string_view name)
{
  for (unsigned i = 0; i < m_scop.arrays.size (); i++)
    if (m_scop.arrays[i].id.str () == name)
      return i;
  m_in.fail ("no array is called `" + std::string (name) + "'");
  return 0;
}

/* SPACE, which was aligned with the context, has any other parameter last.  */
void
parser::check_parameters (const isl::space &space)
{
  const int known = m_scop.parameters.size ();
  if (isl_space_dim (space.get (), isl_dim_param) > known)
    m_in.fail (std::string ("the context has no parameter `")
               + isl_space_get_dim_name (space.get (), isl_dim_param, known)
               + "'");
}

void
parser::parse_heading ()
{
  m_in.skip_blank_lines ();
  m_in.expect ("SCoP at line");
  m_scop.line = m_in.integer (0, INT_MAX);
  m_in.end_line ();

  m_in.expect ("context:");
  const std::string text = m_in.braces ();
  isl::set &context = m_scop.assumed.context;
  if (!m_in.failed ())
    context = isl_set_read_from_str (ctx (), text.c_str ());
  if (isl_set_is_params (context.get ()) != isl_bool_true)
    return m_in.fail ("isl cannot read this as a set of parameters");
  for (int i = 0; i < isl_set_dim (context.get (), isl_dim_param); i++)
    m_scop.parameters.emplace_back (
        isl_set_get_dim_id (context.get (), isl_dim_param, i));
  m_in.end_line ();

  m_scop.assumed.magnitude = std::int64_t (1) << 31;
  if (m_in.accept ("magnitude:"))
    {
      m_scop.assumed.magnitude = m_in.integer (1, m_scop.assumed.magnitude);
      m_in.end_line ();
    }
  if (m_in.accept ("semantics:"))
    {
      for (const auto &[word, flag] : words::rules)
        m_scop.rules.*flag = m_in.accept (word);
      m_in.end_line ();
    }
}

void
parser::parse_type ()
{
  scalar_type type;
  type.number = m_scop.types.size ();
  type.name = m_in.word ();
  if (find_type (type.name))
    m_in.fail ("a type is called `" + type.name + "' already");
  m_in.expect (":");
  const auto *kind = std::find_if (
      std::begin (words::type_kinds), std::end (words::type_kinds),
      [&] (std::string_view word) { return m_in.accept (word); });
  if (kind == std::end (words::type_kinds))
    return m_in.fail_expecting ("a kind of type");
  type.kind = type_kind (kind - words::type_kinds);
  m_in.expect (", size");
  type.bytes = m_in.integer (1, 1 << 16);
  type.has_nans = type.kind == type_kind::real && m_in.accept (", has NaNs");
  if (type.kind == type_kind::complex)
    {
      m_in.expect (", of");
      type.part = use_type ();
    }
  m_scop.types.push_back (std::make_shared<scalar_type> (std::move (type)));
}

void
parser::parse_array ()
{
  array result;
  if (lexer (m_in).accept_numbered ('T'))
    result.kind = storage::temporary;
  const bool is_memory = result.kind == storage::memory;
  result.id = declare (is_memory ? 'A' : 'T', m_scop.arrays.size ());
  m_in.expect (is_memory ? "memory" : "temporary");
  result.element = use_type ();
  if (const std::string_view name = m_in.word (); name != words::unnamed)
    result.name = name;
  m_in.expect (", rank");
  result.rank = m_in.integer (0, most_dimensions);
  if (is_memory && result.rank > 0)
    m_in.expect (", strides");
  while (is_memory && result.strides.size () < result.rank)
    result.strides.push_back (m_in.accept ("*") ? std::nullopt
                                                : std::optional (m_in.integer (
                                                    INT64_MIN, INT64_MAX)));
  m_scop.arrays.push_back (std::move (result));
}

void
parser::parse_loop ()
{
  declare ('L', m_scop.loops.size ());
  source_loop &result = m_scop.loops.emplace_back ();
  m_in.expect ("counts");
  result.counts_down = m_in.accept ("down");
  if (!result.counts_down && !m_in.accept ("up"))
    m_in.fail_expecting ("`up' or `down'");
  result.is_declared_independent = m_in.accept (", declared independent");
  result.tests_counter = m_in.accept (", tests its counter");
}

void
parser::parse_assumption ()
{
  const unsigned first = array_named (m_in.word ());
  if (m_in.accept ("stays within its rows"))
    return m_scop.assumed.within_rows.push_back (first);
  m_in.expect ("and");
  m_scop.assumed.disjoint.emplace_back (first, array_named (m_in.word ()));
  m_in.expect ("do not overlap");
}

/* A statement stays in some of the loops around the one before it, and then
   enters loops that no statement has been in.  */
void
parser::parse_loops (statement &owner)
{
  const std::vector<statement> &earlier = m_scop.statements;
  auto has = [] (const statement &each, unsigned loop) {
    return std::count (each.loops.begin (), each.loops.end (), loop) != 0;
  };
  m_in.expect ("loops:");
  while (!m_in.at_line_end ())
    {
      const unsigned loop = use ('L', m_scop.loops.size (), "loop");
      const bool is_new
          = !has (owner, loop)
            && std::none_of (earlier.begin (), earlier.end (),
                             [&] (auto &each) { return has (each, loop); });
      owner.loops.push_back (loop);
      const bool is_open
          = !earlier.empty ()
            && earlier.back ().loops.size () >= owner.loops.size ()
            && std::equal (owner.loops.begin (), owner.loops.end (),
                           earlier.back ().loops.begin ());
      if (!is_new && !is_open)
        m_in.fail ("this loop has ended, or lies at another depth");
    }
  const int depth = isl_set_dim (owner.domain.get (), isl_dim_set);
  if (int (owner.loops.size ()) != depth)
    m_in.fail ("the domain calls for " + std::to_string (depth) + " loops");
  m_in.end_line ();
}

/* Takes the lines that start with LABEL.  */
void
parser::parse_accesses (const statement &owner, std::string_view label,
                        std::vector<access> &result)
{
  while (m_in.accept (label))
    {
      const std::string text = m_in.braces ();
      if (m_in.failed ())
        return;
      access next;
      next.subscripts = isl_multi_aff_align_params (
          isl_multi_aff_read_from_str (ctx (), text.c_str ()),
          isl_set_get_space (m_scop.assumed.context.get ()));
      const isl::space space = isl_multi_aff_get_space (next.subscripts.get ());
      if (!space)
        return m_in.fail ("isl cannot read this as affine subscripts");
      check_parameters (space);
      if (isl_space_is_domain (
              isl::space (isl_set_get_space (owner.domain.get ())).get (),
              space.get ())
          != isl_bool_true)
        return m_in.fail ("this does not start from the iterators of "
                          + owner.id.str ());
      const char *name = isl_space_get_tuple_name (space.get (), isl_dim_out);
      next.array = array_named (name ? name : "");
      if (m_in.failed ())
        return;
      if (const int rank = m_scop.arrays[next.array].rank;
          isl_space_dim (space.get (), isl_dim_out) != rank)
        m_in.fail (name + (" has rank " + std::to_string (rank)));
      next.is_guarded = label == "read:" && m_in.accept ("if the guard holds");
      m_in.end_line ();
      result.push_back (std::move (next));
    }
}

std::vector<unsigned>
parser::parse_operands (const statement &owner)
{
  std::vector<unsigned> operands;
  while (const std::optional<unsigned> number = m_in.accept_numbered ('v'))
    operands.push_back (declared (*number, owner.nodes.size (), "value"));
  return operands;
}

void
parser::parse_operation (const statement &owner, node &result)
{
  const auto *found = std::find_if (
      std::begin (words::operations), std::end (words::operations),
      [&] (const words::operation &each) { return m_in.accept (each.word); });
  if (found == std::end (words::operations))
    return m_in.fail_expecting ("an operation");
  result.kind = node_kind::operation;
  result.code = opcode (found - words::operations);
  result.operands = parse_operands (owner);
  if (result.operands.size () != found->operands)
    m_in.fail ("`" + std::string (found->word) + "' takes "
               + std::to_string (found->operands) + " operands");
}

node
parser::parse_node (const statement &owner)
{
  node result;
  result.type = use_type ();
  auto leaf = [&] (node_kind kind, unsigned index, std::size_t count,
                   const char *what) {
    result.kind = kind;
    result.index = declared (index, count, what);
    return result;
  };
  if (const auto index = m_in.accept_numbered ('C'))
    return leaf (node_kind::constant, *index, m_scop.constants.size (),
                 "constant");
  if (const auto index = m_in.accept_numbered ('X'))
    return leaf (node_kind::invariant, *index, m_scop.invariants.size (),
                 "invariant");
  if (const auto index = m_in.accept_numbered ('i'))
    return leaf (node_kind::iterator, *index, owner.loops.size (), "iterator");
  if (m_in.accept ("parameter"))
    return leaf (node_kind::parameter, m_in.integer (0, INT_MAX),
                 m_scop.parameters.size (), "parameter");
  if (m_in.accept ("read"))
    return leaf (node_kind::read, m_in.integer (0, INT_MAX),
                 owner.reads.size (), "read");
  if (!m_in.accept ("call"))
    {
      parse_operation (owner, result);
      return result;
    }
  result.kind = node_kind::call;
  result.index = use ('F', m_scop.functions.size (), "function");
  result.operands = parse_operands (owner);
  result.sets_errno = m_in.accept ("sets-errno");
  if (m_in.accept ("number"))
    result.call_number = m_in.integer (1, UINT_MAX);
  return result;
}

/* Nodes are numbered in order, so the list ends where the next number is
   missing.  */
void
parser::parse_value (statement &owner)
{
  m_in.expect ("value:");
  while (m_in.accept ("v" + std::to_string (owner.nodes.size ()) + " ="))
    {
      owner.nodes.push_back (parse_node (owner));
      m_in.expect (";");
      m_in.skip_blank_lines ();
    }
  if (m_in.accept ("if"))
    {
      owner.guard = use ('v', owner.nodes.size (), "value");
      if (owner.may_writes.empty ())
        m_in.fail ("there is no may-write to guard");
      if (!m_in.failed ()
          && owner.nodes[*owner.guard].type->kind != type_kind::boolean)
        m_in.fail ("a guard must be boolean");
      m_in.expect (",");
    }
  m_in.expect ("store");
  if (!owner.guard && !owner.may_writes.empty ())
    m_in.fail ("a may-write needs a guard");
  owner.value = use ('v', owner.nodes.size (), "value");
}

void
parser::parse_statement ()
{
  statement result;
  const std::string text = m_in.braces ();
  if (m_in.failed ())
    return;
  result.domain = isl_set_align_params (
      isl_set_read_from_str (ctx (), text.c_str ()),
      isl_set_get_space (m_scop.assumed.context.get ()));
  if (isl_set_has_tuple_id (result.domain.get ()) != isl_bool_true)
    return m_in.fail ("isl cannot read this as the domain of a statement");
  check_parameters (isl_set_get_space (result.domain.get ()));
  result.id = isl_set_get_tuple_id (result.domain.get ());
  if (const std::string name = "S" + std::to_string (m_scop.statements.size ());
      result.id.str () != name)
    m_in.fail ("the next statement is " + name);
  if (isl_set_dim (result.domain.get (), isl_dim_set) > most_dimensions)
    m_in.fail ("this domain has too many dimensions");
  m_in.end_line ();

  if (m_in.accept ("line:"))
    {
      result.line = m_in.integer (0, INT_MAX);
      m_in.end_line ();
    }
  parse_loops (result);
  parse_accesses (result, "read:", result.reads);
  parse_accesses (result, "write:", result.writes);
  parse_accesses (result, "may-write:", result.may_writes);
  if (result.writes.empty () && result.may_writes.empty ())
    m_in.fail_expecting ("`write:' or `may-write:'");
  parse_value (result);
  m_scop.statements.push_back (std::move (result));
}

/* Takes all but the end of the next declaration, if one comes.  */
bool
parser::parse_declaration ()
{
  for (const auto &[word, letter, members] : words::opaque_lists)
    if (m_in.accept (word))
      {
        declare (letter, (m_scop.*members).size ());
        (m_scop.*members).push_back (m_in.rest_of_line ());
        return true;
      }
  if (m_in.accept ("type"))
    parse_type ();
  else if (m_in.accept ("array"))
    parse_array ();
  else if (m_in.accept ("loop"))
    parse_loop ();
  else if (m_in.accept ("domain:"))
    parse_statement ();
  else if (m_in.accept ("assumed:"))
    parse_assumption ();
  else
    return false;
  return true;
}

std::variant<scop, text_error>
parser::parse ()
{
  parse_heading ();
  while (parse_declaration ())
    m_in.end_line ();
  if (!m_in.accept ("end of SCoP"))
    m_in.fail_expecting ("a declaration or `end of SCoP'");
  if (!m_in.failed ())
    return std::move (m_scop);
  /* Text that isl could not read must not pass for a spent budget later.  */
  isl_ctx_reset_error (ctx ());
  return m_in.error ();
}

} // namespace

std::string
text_error::message () const
{
  return std::to_string (line) + ":" + std::to_string (column) + ": " + problem;
}

std::variant<scop, text_error>
from_text (std::string_view text, const isl::context &isl)
{
  return parser (text, isl).parse ();
}

} // namespace peepx::loops
