#include "link/image/image.h"

#include <utility>

#include "link/objects/processor.h"
#include "outline/machine/code/assembly.h"

namespace peepx::link
{

using namespace machine;

std::string
exported (const std::string &name)
{
  return "\t.globl\t" + name + "\n\t.hidden\t" + name + '\n';
}

image::image (inputs &files, const symbol_table &symbols,
              const trial_link &first, const std::vector<live_function> &live,
              const twin_map &twins, const std::set<std::string> &data_symbols,
              const script_editor *scripts)
    : files (files), symbols (symbols), data_symbols (data_symbols),
      processor (first.image.machine), appendices (files.objects.size ()),
      edits (files.objects.size ()), m_twins (twins)
{
  /* Only prices go by this: a domain has unwind tables throughout, or none.  */
  int64_t balance = 0;
  for (const live_function &function : live)
    balance += (files.objects[function.place.object].code.has_eh_frame ? 1 : -1)
               * int64_t (function.place.symbol->size);
  code.has_eh_frame = balance > 0;
  if (!has_short_forms (first.image, code.has_eh_frame))
    scripts = nullptr;
  add_zones (first.map, live, scripts);
  numbering numbers;
  for (const live_function &function : live)
    {
      if (numbers.object != function.place.object)
        numbers = begin_object (function.place.object);
      const unsigned number = m_zone_numbers.at (function.zone->name ());
      add_function (numbers, function, number);
      zones[number].sample = files.objects[function.place.object].place_of (
          function.place.section);
    }
  for (zone &each : zones)
    for (const output_section &output : first.map.outputs)
      if (output.name == each.taken_by.output_section)
        {
          each.begin = output.address;
          each.end = output.address + output.size;
        }
}

image::numbering
image::begin_object (object_id id)
{
  const stored_code &stored = files.objects[id].code;
  numbering numbers = { id, uint32_t (code.time_left.size ()) };
  code.time_left.insert (code.time_left.end (), stored.time_left.begin (),
                         stored.time_left.end ());
  for (const frame_state &state : stored.frames)
    numbers.frames.push_back (code.intern (state));
  return numbers;
}

/* The parts of a statement get their numbers in order.  */
void
image::add_zones (const link_map &first, const std::vector<live_function> &live,
                  const script_editor *scripts)
{
  std::map<std::pair<std::string, std::string>, bool> is_ordered;
  for (const live_function &function : live)
    if (const auto [entry, is_new] = is_ordered.try_emplace (
            { function.zone->output_section, function.zone->text });
        is_new)
      entry->second = scripts && scripts->may_order (*function.zone);
  const auto add = [&] (const link::statement &taken_by) {
    if (const auto known
        = is_ordered.find ({ taken_by.output_section, taken_by.text });
        known != is_ordered.end ()
        && m_zone_numbers.try_emplace (taken_by.name (), zones.size ()).second)
      zones.push_back ({ taken_by, known->second });
  };
  std::for_each (first.statements.begin (), first.statements.end (), add);
  for (const live_function &function : live)
    add (*function.zone);
}

bool
image::is_within (const std::optional<definition> &place, unsigned number,
                  int reach) const
{
  uint64_t begin = zones[number].begin, end = zones[number].end;
  if (place)
    {
      const input_section &section
          = *files.objects[place->object].place_of (place->section);
      begin = std::min (begin, section.address);
      end = std::max (end, section.address + section.size);
    }
  return end - begin <= uint64_t (reach);
}

std::optional<unsigned>
image::zone_of (const link::statement &taken_by) const
{
  const auto found = m_zone_numbers.find (taken_by.name ());
  return found == m_zone_numbers.end () ? std::nullopt
                                        : std::optional (found->second);
}

std::optional<routine_id>
image::function_called_by (const instruction &insn) const
{
  const auto callee = callees.find (insn.operation);
  const auto known = callee == callees.end () ? routines.end ()
                                              : routines.find (callee->second);
  return known == routines.end () ? std::nullopt
                                  : std::optional (known->second);
}

unsigned
image::add_domain (numbering &numbers, unsigned stored_domain, unsigned zone)
{
  const auto [known, is_unknown]
      = numbers.domains.try_emplace ({ stored_domain, zone });
  if (!is_unknown)
    return known->second;
  const object_file &object = files.objects[numbers.object];
  const stored_target &target = object.code.domains[stored_domain];
  std::string identity = target.identity ();
  for (const std::string &option : object.unit->assembler_options)
    identity += begins_with (option, "-Wa") ? option : "";
  const auto [entry, is_new]
      = m_domain_numbers.try_emplace ({ zone, identity }, m_targets.size ());
  if (is_new)
    {
      m_targets.push_back (std::make_shared<stored_target> (target));
      m_domain_zones.push_back (zone);
      code.domains.push_back ({ m_targets.back () });
    }
  m_targets[entry->second]->learn (target);
  return known->second = entry->second;
}

/* Whether OP names something that only the object ID knows by that name.  */
bool
image::is_private (object_id id, const operation &op) const
{
  if (!op.names_symbol)
    return false;
  const std::string text = op.code.text + op.literal.value_or ("");
  bool names_universal = false;
  for (std::string_view word : words_in (text))
    if (const elf_symbol *symbol = symbols.find (id, word))
      {
        if (!symbols.is_universal (*symbol))
          return true;
        names_universal = true;
      }
  return op.names_local_symbol || !names_universal;
}

/* Another object gets an alias, which no archive's index has.  A reference to
   the real name could make the linker load a member earlier than it did.  */
std::string
image::name_for (const definition &twin, object_id user)
{
  if (twin.object == user && twin.symbol->binding == STB_LOCAL)
    return twin.symbol->name;
  const auto [entry, is_new] = m_aliases.try_emplace (
      twin, "peepx.twin." + std::to_string (m_aliases.size ()));
  /* To gas this is the place, whichever definition the name comes to have.  */
  if (is_new)
    appendices[twin.object] += exported (entry->second) + "\t.set\t"
                               + entry->second + ", " + twin.symbol->name
                               + '\n';
  return entry->second;
}

operation_id
image::add_operation (numbering &numbers, unsigned domain, operation_id stored)
{
  if (stored == program::fence || stored == program::label)
    return stored;
  const auto [entry, is_new]
      = numbers.operations.try_emplace ({ domain, stored });
  if (!is_new)
    return entry->second;
  operation op = files.objects[numbers.object].code.operations[stored];
  op.scope = is_private (numbers.object, op) ? numbers.object + 1 : 0;
  const std::optional<std::string_view> name = named_callee (op);
  const elf_symbol *symbol
      = name ? symbols.find (numbers.object, *name) : nullptr;
  std::optional<definition> callee
      = symbol ? symbols.resolve (numbers.object, *symbol) : std::nullopt;
  if (const auto twin = callee ? m_twins.find (*callee) : m_twins.end ();
      twin != m_twins.end ())
    {
      callee = twin->second;
      const std::string other = name_for (*callee, numbers.object),
                        text = replaced (op.code.text, *name, other);
      for (auto *jumps :
           { &m_targets[domain]->sibcalls, &m_targets[domain]->short_sibcalls })
        if (const auto known = jumps->find (op.code.text);
            known != jumps->end ())
          {
            snippet &jump = (*jumps)[text] = known->second;
            jump.text.replace (jump.text.find (*name, jump.text.rfind ('\t')),
                               name->size (), other);
          }
      op.code.text = text;
      op.scope = other == callee->symbol->name ? numbers.object + 1 : 0;
    }
  entry->second = code.intern (domain, std::move (op));
  if (callee)
    callees.emplace (entry->second, *callee);
  return entry->second;
}

void
image::add_function (numbering &numbers, const live_function &live,
                     unsigned zone)
{
  const object_file &object = files.objects[numbers.object];
  routine &function
      = code.routines.emplace_back (object.code.functions[live.index]);
  function.domain = add_domain (numbers, function.domain, zone);
  function.source = numbers.object + 1;
  function.separable = zones[zone].is_ordered;
  function.may_lie_apart = true;
  int bytes = live.place.symbol->size;
  /* The writer copies the text of a slot that has kept its operation.  */
  std::vector<operation_id> written;
  for (text_slot &slot : function.origin->slots)
    written.push_back (std::exchange (slot.operation, program::fence));
  for (instruction &insn : function.code)
    {
      const operation &stored = object.code.operations[insn.operation];
      bytes -= insn.operation == program::fence ? insn.original_bytes
                                                : stored.code.bytes;
      if (named_callee (stored))
        bytes -= forms_of (processor, code.target_of (function), stored.code,
                           true)
                     .unrelaxed_bytes;
      const operation_id id
          = add_operation (numbers, function.domain, insn.operation);
      if (insn.operation > program::label)
        {
          const bool is_same
              = code.operations[id].code.text == stored.code.text;
          if (is_same && written[insn.slot] == insn.operation)
            function.origin->slots[insn.slot].operation = id;
          function.origin->is_revised |= !is_same;
        }
      insn.operation = id;
      insn.frame = numbers.frames[insn.frame];
      insn.time.loop += numbers.first_loop;
    }
  for (const pool_word &word : function.origin->words)
    bytes -= word.removable ? pool_word::bytes : 0;
  routines.emplace (live.place, functions.size ());
  functions.push_back (
      { live.place, std::exchange (function.group, {}), std::max (bytes, 0) });
}

} // namespace peepx::link
