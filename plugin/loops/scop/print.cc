#include "loops/scop/text.h"

#include "loops/scop/words.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

namespace peepx::loops
{
namespace
{

void
print_type (std::ostream &out, const scalar_type &type)
{
  out << "type " << type.name << ": " << words::type_kinds[int (type.kind)]
      << ", size " << type.bytes;
  if (type.has_nans)
    out << ", has NaNs";
  if (type.part)
    out << ", of " << type.part->name;
  out << '\n';
}

void
print_array (std::ostream &out, const array &each)
{
  out << "array " << each.id.str () << ": "
      << (each.kind == storage::temporary ? "temporary " : "memory ")
      << each.element->name << ' '
      << (each.name.empty () ? words::unnamed : each.name) << ", rank "
      << each.rank;
  if (!each.strides.empty ())
    out << ", strides";
  for (const std::optional<std::int64_t> &stride : each.strides)
    out << ' ' << (stride ? std::to_string (*stride) : "*");
  out << '\n';
}

void
print_declarations (std::ostream &out, const scop &scop)
{
  for (const type_ref &type : scop.types)
    print_type (out, *type);
  for (const auto &[word, letter, members] : words::opaque_lists)
    for (std::size_t i = 0; i < (scop.*members).size (); i++)
      out << word << ' ' << letter << i << ": " << (scop.*members)[i] << '\n';
  for (const array &each : scop.arrays)
    print_array (out, each);
  for (std::size_t i = 0; i < scop.loops.size (); i++)
    out << "loop L" << i << ": counts "
        << (scop.loops[i].counts_down ? "down" : "up")
        << (scop.loops[i].is_declared_independent ? ", declared independent"
                                                  : "")
        << (scop.loops[i].tests_counter ? ", tests its counter\n" : "\n");
}

void
print_node (std::ostream &out, const node &one)
{
  out << one.type->name << ' ';
  switch (one.kind)
    {
    case node_kind::constant:
      out << 'C' << one.index;
      break;
    case node_kind::invariant:
      out << 'X' << one.index;
      break;
    case node_kind::iterator:
      out << 'i' << one.index;
      break;
    case node_kind::parameter:
      out << "parameter " << one.index;
      break;
    case node_kind::read:
      out << "read " << one.index;
      break;
    case node_kind::operation:
      out << words::operations[int (*one.code)].word;
      break;
    case node_kind::call:
      out << "call F" << one.index;
      break;
    }
  for (const unsigned operand : one.operands)
    out << " v" << operand;
  if (one.sets_errno)
    out << " sets-errno";
  if (one.call_number != 0)
    out << " number " << one.call_number;
}

void
print_accesses (std::ostream &out, const char *label,
                const std::vector<access> &accesses)
{
  for (const access &each : accesses)
    out << "  " << label << ": " << each.subscripts.str ()
        << (each.is_guarded ? " if the guard holds\n" : "\n");
}

void
print_statement (std::ostream &out, const statement &each)
{
  out << "domain: " << each.domain.str () << '\n';
  if (each.line != 0)
    out << "  line: " << each.line << '\n';
  out << "  loops:";
  for (const unsigned loop : each.loops)
    out << " L" << loop;
  out << '\n';
  print_accesses (out, "read", each.reads);
  print_accesses (out, "write", each.writes);
  print_accesses (out, "may-write", each.may_writes);
  out << "  value: ";
  for (std::size_t n = 0; n < each.nodes.size (); n++)
    {
      out << 'v' << n << " = ";
      print_node (out, each.nodes[n]);
      out << "; ";
    }
  if (each.guard)
    out << "if v" << *each.guard << ", ";
  out << "store v" << each.value << '\n';
}

} // namespace

std::string
to_text (const scop &scop)
{
  std::ostringstream out;
  out << "SCoP at line " << scop.line
      << "\ncontext: " << scop.assumed.context.str ()
      << "\nmagnitude: " << scop.assumed.magnitude << "\nsemantics:";
  for (const auto &[word, flag] : words::rules)
    if (scop.rules.*flag)
      out << ' ' << word;
  out << '\n';
  print_declarations (out, scop);
  for (const statement &each : scop.statements)
    print_statement (out, each);

  auto name = [&] (unsigned index) { return scop.arrays[index].id.str (); };
  for (const unsigned index : scop.assumed.within_rows)
    out << "assumed: " << name (index) << " stays within its rows\n";
  for (const auto &[a, b] : scop.assumed.disjoint)
    out << "assumed: " << name (a) << " and " << name (b)
        << " do not overlap\n";
  out << "end of SCoP\n";
  return out.str ();
}

std::string
as_word (std::string name)
{
  std::replace_if (
      name.begin (), name.end (),
      [] (unsigned char c) {
        return std::isspace (c)
               || words::punctuation.find (c) != std::string_view::npos;
      },
      '_');
  return name;
}

bool
is_isl_keyword (std::string name)
{
  static const std::set<std::string_view> keywords
      = { "and",    "ceil",    "ceild",    "exists", "false", "floor",
          "floord", "implies", "infinity", "infty",  "max",   "min",
          "mod",    "nan",     "not",      "or",     "rat",   "true" };
  /* isl ignores their case.  */
  for (char &c : name)
    c = std::tolower (static_cast<unsigned char> (c));
  return keywords.count (name) != 0;
}

} // namespace peepx::loops
