#include "link/image/twins.h"

#include "link/objects/processor.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

using machine::begins_with;

/* Twins that call twins are found one level in each round.  */
constexpr int max_rounds = 4;

enum class usage
{
  none,
  /* Only by calls that can be led elsewhere.  */
  called,
  needed
};

using section_key = std::pair<object_id, uint32_t>;

std::map<section_key, usage>
usage_of_sections (const inputs &files, const symbol_table &symbols,
                   const std::vector<live_function> &functions)
{
  std::set<section_key> editable;
  for (const live_function &function : functions)
    editable.insert ({ function.place.object, function.place.section });
  std::map<section_key, usage> found;
  for (object_id id = 0; id < files.objects.size (); id++)
    {
      const elf_file &elf = files.objects[id].elf;
      for (uint32_t index = 0; index < elf.sections.size (); index++)
        {
          const elf_section &section = elf.sections[index];
          if (section.name == ".eh_frame"
              || begins_with (section.name, ".ARM.ex")
              || !files.objects[id].place_of (index))
            continue;
          for (const elf_relocation &relocation : section.relocations)
            if (const auto to
                = symbols.resolve (id, elf.symbols[relocation.symbol]);
                to && (to->object != id || to->section != index))
              {
                usage &known = found[{ to->object, to->section }];
                const bool is_led = is_call (elf.machine, relocation.type)
                                    && editable.count ({ id, index });
                known
                    = std::max (known, is_led ? usage::called : usage::needed);
              }
        }
    }
  return found;
}

/* Whether LINE changes neither the code nor how exceptions pass through it.  */
bool
is_commentary (std::string_view line)
{
  line.remove_prefix (std::min (line.size (), line.find_first_not_of (" \t")));
  for (const char *start : { "#", "@", "//", ".loc ", ".file ", ".size" })
    if (begins_with (line, start))
      return true;
  return line.empty ()
         || (begins_with (line, ".cfi_") && !begins_with (line, ".cfi_lsda"));
}

/* Spells a function so that twins come out the same.  */
class speller
{
public:
  speller (const object_file &object, const symbol_table &symbols,
           const twin_map &twins, const live_function &function)
      : object (object), symbols (symbols), twins (twins), function (function),
        record (object.code.functions[function.index])
  {
  }

  std::string run ();

private:
  std::string spell (std::string_view word, bool is_callee);
  std::string promises () const;

  const object_file &object;
  const symbol_table &symbols;
  const twin_map &twins;
  const live_function &function;
  const machine::routine &record;
  /* The function's own labels, and the number of each that is used.  */
  std::set<std::string_view> labels;
  std::map<std::string_view, size_t> numbers;
};

std::string
speller::spell (std::string_view word, bool is_callee)
{
  if (labels.count (word))
    return '\1'
           + std::to_string (
               numbers.try_emplace (word, numbers.size ()).first->second);
  const elf_symbol *symbol
      = is_callee ? symbols.find (function.place.object, word) : nullptr;
  std::optional<definition> callee
      = symbol ? symbols.resolve (function.place.object, *symbol)
               : std::nullopt;
  if (!callee)
    return symbols.identity (function.place.object, word);
  if (callee->key () == function.place.key ())
    return "\2";
  if (const auto twin = twins.find (*callee); twin != twins.end ())
    callee = twin->second;
  return '\2' + std::to_string (callee->object) + ' '
         + std::to_string (callee->section) + ' '
         + std::to_string (callee->offset);
}

/* What holds for the function beyond its text.  The outliner may use up any
   register, stack and time that a function's own callers leave it.  */
std::string
speller::promises () const
{
  const bool is_timed
      = std::any_of (record.code.begin (), record.code.end (),
                     [] (auto &insn) { return insn.time.millionths > 0; });
  std::string text
      = function.zone->name () + object.code.domains[record.domain].identity ();
  for (uint64_t fact : { record.origin->preserved, uint64_t (record.allowance),
                         uint64_t (is_timed) })
    text += std::to_string (fact) + ' ';
  /* The assembler may have been told that a name stands for another.  */
  for (const elf_relocation &relocation :
       object.elf.sections[function.place.section].relocations)
    if (const elf_symbol &symbol = object.elf.symbols[relocation.symbol];
        symbol.binding != STB_LOCAL
        && !(is_call (object.elf.machine, relocation.type)
             && symbols.resolve (function.place.object, symbol)))
      text += std::to_string (relocation.offset) + symbol.name + ' ';
  return text;
}

std::string
speller::run ()
{
  const std::string_view all = object.code.assembly;
  const machine::function_origin &origin = *record.origin;
  std::set<const char *> calls;
  for (const machine::text_slot &slot : origin.slots)
    if (named_callee (object.code.operations[slot.operation]))
      calls.insert (&all[slot.begin]);
  std::vector<std::string_view> lines = machine::lines_of (
      all.substr (origin.begin, origin.end - origin.begin));
  lines.erase (std::remove_if (lines.begin (), lines.end (), is_commentary),
               lines.end ());
  const auto is_label = [] (std::string_view line) {
    return begins_with (line, ".L") && line.back () == ':';
  };
  for (std::string_view line : lines)
    if (is_label (line))
      labels.insert (line.substr (0, line.size () - 1));

  std::vector<std::string> spelt;
  for (std::string_view line : lines)
    {
      std::string &text = spelt.emplace_back ();
      const char *copied = line.data ();
      for (std::string_view word : words_in (is_label (line) ? "" : line))
        {
          text.append (copied, word.data ());
          text += spell (word, calls.count (line.data ()));
          copied = word.data () + word.size ();
        }
      if (!is_label (line))
        text.append (copied, line.data () + line.size ()) += '\n';
    }
  /* A label that nothing here uses is there for debug information.  */
  std::string whole = promises ();
  for (size_t i = 0; i < lines.size (); i++)
    if (const auto used
        = numbers.find (lines[i].substr (0, lines[i].size () - 1));
        is_label (lines[i]) && used != numbers.end ())
      whole += std::to_string (used->second) + ":\n";
    else
      whole += spelt[i];
  return whole;
}

/* Those that could be twins, in groups: each has its section to itself, and the
   same size and bytes as the others.  */
std::vector<std::vector<const live_function *>>
candidates (const inputs &files, const std::vector<live_function> &functions)
{
  std::map<std::string_view, std::vector<const live_function *>> by_bytes;
  for (const live_function &function : functions)
    if (const elf_section &section = files.objects[function.place.object]
                                         .elf.sections[function.place.section];
        function.place.offset == 0
        && function.place.symbol->size + 4 > section.size)
      by_bytes[section.bytes].push_back (&function);
  std::vector<std::vector<const live_function *>> groups;
  for (auto &[bytes, group] : by_bytes)
    if (group.size () > 1)
      groups.push_back (std::move (group));
  return groups;
}

} // namespace

twin_map
fold_twins (const inputs &files, const symbol_table &symbols,
            std::vector<live_function> &functions)
{
  std::map<section_key, usage> usages
      = usage_of_sections (files, symbols, functions);
  const auto may_go = [&] (const live_function *function) {
    const definition &place = function->place;
    return usages[{ place.object, place.section }] == usage::called
           && files.objects[place.object]
                  .code.functions[function->index]
                  .origin->may_fold;
  };
  std::vector<std::vector<const live_function *>> groups
      = candidates (files, functions);
  twin_map twins;
  for (size_t round = 0, known = -1;
       round < max_rounds && twins.size () != known; round++)
    {
      known = twins.size ();
      for (std::vector<const live_function *> &group : groups)
        {
          /* One that has to stay is the best to keep.  */
          std::stable_partition (group.begin (), group.end (),
                                 std::not_fn (may_go));
          std::unordered_map<std::string, definition> kept;
          group.erase (std::remove_if (group.begin (), group.end (),
                                       [&] (const live_function *function) {
                                         return twins.count (function->place);
                                       }),
                       group.end ());
          if (group.size () < 2)
            continue;
          for (const live_function *function : group)
            if (const auto [twin, is_first] = kept.try_emplace (
                    speller (files.objects[function->place.object], symbols,
                             twins, *function)
                        .run (),
                    function->place);
                !is_first && may_go (function))
              twins.emplace (function->place, twin->second);
        }
      /* One that was kept may have a twin by now.  */
      for (auto &[gone, kept] : twins)
        if (const auto further = twins.find (kept); further != twins.end ())
          kept = further->second;
    }
  functions.erase (std::remove_if (functions.begin (), functions.end (),
                                   [&] (const live_function &function) {
                                     return twins.count (function.place);
                                   }),
                   functions.end ());
  return twins;
}

} // namespace peepx::link
