#include "link/libraries/cut-debug.h"

#include <memory>

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

[[noreturn]] void
refuse_dwarf ()
{
  throw refusal ("its debug information has a form that peepx does not know");
}

/* The entries of one unit, and the lists that they name.  */
class unit_cutter
{
public:
  unit_cutter (const std::vector<editable_section> &sections, const cuts &lost,
               Dwarf_Die &top, int version)
      : sections (sections), lost (lost), version (version)
  {
    Dwarf_Addr low = 0;
    dwarf_lowpc (&top, &low);
    unit_base = low;
  }

  /* Visits FIRST, its siblings, and all below them.  */
  void cut_entries (Dwarf_Die first);

private:
  const editable_section &section (std::string_view name) const;
  void cut_entry (Dwarf_Die &);
  void cut_list (Dwarf_Attribute &, bool has_expressions);
  void cut_pairs (cursor, bool has_expressions) const;
  void cut_tagged_entries (cursor, bool has_expressions) const;

  const std::vector<editable_section> &sections;
  const cuts &lost;
  const int version;
  uint32_t unit_base;
  /* Entries may share a list.  */
  std::set<std::pair<bool, Dwarf_Word>> done;
};

const editable_section &
unit_cutter::section (std::string_view name) const
{
  for (const editable_section &each : sections)
    if (each.name == name)
      return each;
  refuse_dwarf ();
}

/* A list of DWARF 2 to 4.  */
void
unit_cutter::cut_pairs (cursor list, bool has_expressions) const
{
  for (uint32_t base = unit_base;;)
    {
      const bool is_relocated = list.is_at_address ();
      const uint32_t begin = list.fixed (4);
      const cursor first = list;
      const uint32_t end = list.fixed (4);
      if (!is_relocated && begin == 0 && end == 0)
        return;
      if (begin == UINT32_MAX)
        {
          base = end;
          continue;
        }
      if (!is_relocated)
        {
          /* Two zeros would end the list.  */
          const uint32_t least = lost.length (base, end) == 0;
          first.rewrite (std::max (lost.length (base, begin), least));
          list.rewrite (std::max (lost.length (base, end), least));
        }
      if (has_expressions)
        list.offset += list.fixed (2);
    }
}

/* A list of DWARF 5.  Those of locations have one more kind of entry, and so
   number the later kinds otherwise.  */
void
unit_cutter::cut_tagged_entries (cursor list, bool has_expressions) const
{
  uint32_t base = unit_base;
  while (const uint32_t tag = list.fixed (1))
    {
      const uint32_t kind
          = tag - (has_expressions && tag > DW_RLE_base_address);
      if (has_expressions && tag == DW_LLE_default_location)
        ;
      else if (kind == DW_RLE_offset_pair)
        for (int i = 0; i < 2; i++)
          list.rewrite (lost.length (base, list.leb128 ()));
      else if (kind == DW_RLE_base_address)
        {
          base = list.fixed (4);
          continue;
        }
      else if (kind == DW_RLE_start_end)
        list.offset += 8;
      else if (kind == DW_RLE_start_length)
        {
          const uint32_t start = list.fixed (4);
          list.rewrite (lost.length (start, list.leb128 ()));
        }
      else
        refuse_dwarf ();
      if (has_expressions)
        list.offset += list.leb128 ();
    }
}

void
unit_cutter::cut_list (Dwarf_Attribute &attribute, bool has_expressions)
{
  if (attribute.form == DW_FORM_loclistx || attribute.form == DW_FORM_rnglistx)
    refuse_dwarf ();
  if (attribute.form != (version < 4 ? DW_FORM_data4 : DW_FORM_sec_offset))
    return;
  const editable_section &info = section (".debug_info");
  const size_t offset = cursor (info, attribute.valp - info.bytes).fixed (4);
  if (!done.emplace (has_expressions, offset).second)
    return;
  if (version < 5)
    cut_pairs (
        { section (has_expressions ? ".debug_loc" : ".debug_ranges"), offset },
        has_expressions);
  else
    cut_tagged_entries (
        { section (has_expressions ? ".debug_loclists" : ".debug_rnglists"),
          offset },
        has_expressions);
}

void
unit_cutter::cut_entry (Dwarf_Die &entry)
{
  Dwarf_Attribute attribute;
  for (unsigned name : { DW_AT_location, DW_AT_frame_base, DW_AT_ranges })
    if (dwarf_attr (&entry, name, &attribute))
      cut_list (attribute, name != DW_AT_ranges);
  if (!dwarf_attr (&entry, DW_AT_high_pc, &attribute)
      || attribute.form == DW_FORM_addr)
    return;
  Dwarf_Addr low;
  if (attribute.form != DW_FORM_data4 || dwarf_lowpc (&entry, &low) != 0)
    refuse_dwarf ();
  const editable_section &info = section (".debug_info");
  cursor length (info, attribute.valp - info.bytes);
  length.rewrite (lost.length (low, length.fixed (4)));
}

void
unit_cutter::cut_entries (Dwarf_Die first)
{
  for (std::vector<Dwarf_Die> pending = { first }; !pending.empty ();)
    {
      Dwarf_Die entry = pending.back (), other;
      pending.pop_back ();
      cut_entry (entry);
      for (const auto relative : { dwarf_siblingof, dwarf_child })
        if (const int status = relative (&entry, &other); status == 0)
          pending.push_back (other);
        else if (status < 0)
          refuse_dwarf ();
    }
}

void
cut_units (Elf *elf, const std::vector<editable_section> &sections,
           const cuts &lost)
{
  const std::unique_ptr<Dwarf, decltype (&dwarf_end)> dwarf (
      dwarf_begin_elf (elf, DWARF_C_READ, nullptr), dwarf_end);
  Dwarf_CU *unit = nullptr;
  Dwarf_Half version;
  Dwarf_Die top;
  int status;
  while ((status = dwarf_get_units (dwarf.get (), unit, &unit, &version,
                                    nullptr, &top, nullptr))
         == 0)
    unit_cutter (sections, lost, top, version).cut_entries (top);
  if (status < 0)
    refuse_dwarf ();
}

} // namespace

void
cut_debug_lengths (Elf *elf, const std::vector<editable_section> &sections,
                   const cuts &lost)
{
  int units = 0;
  for (const editable_section &each : sections)
    if (each.name == ".debug_line")
      cut_line_tables (each, lost);
    else if (machine::is_one_of (each.name,
                                 { ".debug_frame", ".debug_aranges" }))
      /* In both, a length follows each address.  */
      for (size_t offset : each.addresses)
        {
          cursor range (each, offset);
          const uint32_t start = range.fixed (4);
          range.rewrite (lost.length (start, range.fixed (4)));
        }
    else if (each.name == ".debug_addr"
             || machine::begins_with (each.name, ".zdebug")
             || (each.name == ".debug_info" && units++ > 0))
      refuse_dwarf ();
  if (units > 0)
    cut_units (elf, sections, lost);
}

} // namespace peepx::link
