#include "check/scope.h"

#include "check/build.h"
#include "syntax/input_error.h"
#include "syntax/limits.h"

#include <algorithm>

namespace peepx
{
namespace
{

template <typename T>
void
index_by_name (const std::vector<T> &items, by_name<T> &index,
               diagnostics &report)
{
  for (const T &item : items)
    if (!index.emplace (item.name.text, &item).second)
      report.error (item.name.where,
                    in_quotes (item.name.text) + " is declared twice");
}

// A number that goes with a name is a fact, whoever gives it.
void
settle_number (hard_register &reg, source_place where, target_facts &target)
{
  const std::optional<unsigned> known = built_in_number (target, reg.spelling);
  if (known && reg.number && known != reg.number)
    throw input_error{ where, in_quotes (reg.spelling) + " is register "
                                  + std::to_string (*known) };
  if (known)
    reg.number = known;
  if (!reg.number)
    return;
  const std::string number = std::to_string (*reg.number);
  target.declared.push_back (
      { reg.spelling, { number }, reg.spelling + " == " + number, where });
}

void
declare_register (const syntax::register_declaration &d, target_facts &target)
{
  const std::optional<value_type> type = find_type (d.mode.text, false);
  if (!type)
    throw input_error{ d.mode.where,
                       unknown ("mode", d.mode.text, type_names (false)) };
  if (target.is_gimple ())
    throw input_error{ d.name.where, "GIMPLE has no hard registers" };
  hard_register result{ d.name.text, d.spelling.text, d.number, *type };
  if (result.spelling.empty ())
    result.spelling = std::to_string (d.number.value_or (0));
  else
    settle_number (result, d.spelling.where, target);

  auto &known = target.registers;
  known.erase (std::remove_if (known.begin (), known.end (),
                               [&] (const hard_register &r) {
                                 return r.name == result.name;
                               }),
               known.end ());
  for (const hard_register &other : known)
    if (other.spelling == result.spelling
        || (other.number && other.number == d.number))
      throw input_error{ d.name.where, "this register has a name already, "
                                           + in_quotes (other.name) };
  known.push_back (std::move (result));
}

// What is built in stays true, so a file can only leave out some of its values.
void
declare_file_fact (const syntax::named_list &d, target_facts &target)
{
  const std::string &name = d.name.text;
  const source_place where = d.name.where;
  if (target.is_gimple () && name != "word_bits")
    throw input_error{ where, "GIMPLE rules hold for every target" };
  std::vector<std::string> values;
  for (const syntax::node &value : d.values)
    if (value.kind == syntax::node_kind::name
        || value.kind == syntax::node_kind::number)
      values.push_back (value.text);
    else
      throw input_error{ value.where, "expected a word or a number" };
  const target_facts before = built_in_facts (target.name);
  declare_fact (target, name, values, where);
  const declared_fact *now = target.declaration_of (name),
                      *old = before.declaration_of (name);
  if (!now || before.declared.empty ())
    return;
  const auto is_kept = [&] (const std::string &value) {
    return std::count (values.begin (), values.end (), value) > 0;
  };
  if (old && std::all_of (old->values.begin (), old->values.end (), is_kept))
    return;
  // These values can be true along with another.
  const bool is_loose
      = old
        && (old->values[0] == "bytes" || old->values[0] == "words"
            || old->values[0] == "none");
  if (old && !is_loose
      && std::none_of (old->values.begin (), old->values.end (), is_kept))
    {
      std::string message = "GCC's " + target.name + " has " + name + " =";
      for (const std::string &value : old->values)
        message += " " + value;
      throw input_error{ where, message };
    }
  if (now->test != "true")
    target.narrowings.push_back (now->test);
}

void
declare_tunable (const syntax::tunable_declaration &d,
                 std::vector<tunable> &tunables)
{
  for (const tunable &other : tunables)
    if (other.name == d.name.text)
      throw input_error{ d.name.where,
                         in_quotes (d.name.text) + " is declared twice" };
  // Otherwise two names could make one C++ identifier.
  if (d.name.text.find ('_') != std::string::npos)
    throw input_error{ d.name.where,
                       "a tunable is an option: join its words with '-'" };
  const mpz_class value = read_number (d.value);
  if (!value.fits_sint_p ())
    throw input_error{ d.value.where, "a tunable must fit in an int" };
  tunables.push_back ({ d.name.text, value, d.help });
}

void
check_attribute (const syntax::named_list &attribute)
{
  for (const syntax::node &entry : attribute.values)
    if (entry.args.size () != 2 || entry.kind != syntax::node_kind::tuple)
      throw input_error{ entry.where,
                         "expected a mode or code and its value, as in "
                         "(SI, \"r\")" };
}

void
check_iterator (const syntax::named_list &iterator)
{
  using syntax::node_kind;
  for (const syntax::node &entry : iterator.values)
    if (entry.kind != node_kind::name
        && (entry.kind != node_kind::tuple || entry.args.size () != 2
            || entry.args[1].kind != node_kind::cxx))
      throw input_error{ entry.where, "expected a mode or code, alone or as in "
                                      "(DI, `TARGET_64BIT`)" };
}

template <typename T, typename Declare>
void
declare_each (const std::vector<T> &items, diagnostics &report, Declare declare)
{
  for (const T &item : items)
    try
      {
        if (static_cast<std::size_t> (&item - items.data ())
            == limits::declarations)
          return report.error (item.name.where,
                               "a file may have at most "
                                   + std::to_string (limits::declarations)
                                   + " declarations of this kind");
        declare (item);
      }
    catch (const input_error &error)
      {
        report.error (error.where, error.message);
      }
}

} // namespace

const hard_register *
find_register (const target_facts &target, std::string_view name)
{
  for (const hard_register &each : target.registers)
    if (each.name == name)
      return &each;
  return nullptr;
}

const hard_register &
first_name_of (const hard_register &reg, const target_facts &target)
{
  for (const hard_register &each : target.registers)
    if (each.number && each.number == reg.number)
      return each;
  return reg;
}

mpz_class
read_number (const syntax::node &number)
{
  std::string digits = number.text;
  digits.erase (std::remove (digits.begin (), digits.end (), '_'),
                digits.end ());
  if (digits.size () > limits::number_bits)
    throw input_error{ number.where, "this number is too long" };
  mpz_class value;
  if (value.set_str (digits, 0) != 0)
    throw input_error{ number.where,
                       in_quotes (number.text) + " is not a number" };
  return value;
}

file_scope
make_scope (const syntax::file &file, diagnostics &report)
{
  file_scope scope;
  scope.target = built_in_facts (file.target ? file.target->text : "");
  const std::vector<std::string> &names = target_names ();
  // A back end outside GCC's tree is known by the width of its registers.
  by_name<syntax::named_list> facts;
  index_by_name (file.facts, facts, report);
  if (file.target && !facts.count ("word_bits")
      && std::find (names.begin (), names.end (), scope.target.name)
             == names.end ())
    {
      report.error (file.target->where,
                    unknown ("target", scope.target.name, names));
      report.note (file.target->where,
                   "use the name of a folder of gcc/config, such as 'i386' "
                   "for x86-64, or describe a new back end with 'word'");
    }

  declare_each (file.facts, report,
                [&] (const auto &d) { declare_file_fact (d, scope.target); });
  declare_each (file.registers, report,
                [&] (const auto &d) { declare_register (d, scope.target); });
  declare_each (file.tunables, report,
                [&] (const auto &d) { declare_tunable (d, scope.tunables); });
  declare_each (file.attributes, report, check_attribute);
  declare_each (file.iterators, report, check_iterator);
  declare_each (file.predicates, report, [] (const syntax::definition &d) {
    if (d.parameters.size () != 1)
      throw input_error{ d.name.where, "a predicate has one parameter" };
  });
  index_by_name (file.defines, scope.defines, report);
  index_by_name (file.predicates, scope.predicates, report);
  index_by_name (file.lists, scope.lists, report);
  index_by_name (file.iterators, scope.iterators, report);
  index_by_name (file.attributes, scope.attributes, report);
  return scope;
}

} // namespace peepx
