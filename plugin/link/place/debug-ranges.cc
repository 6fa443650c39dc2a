#include "link/place/debug-ranges.h"

#include "outline/machine/code/assembly.h"

namespace peepx::link
{
namespace
{

std::string
range_label (const char *end, unsigned number)
{
  return std::string (".Lpeepx_range_") + end + std::to_string (number);
}

/* TEXT and a null, as data.  */
std::string
string_data (const std::string &text)
{
  std::string line = "\t.byte\t";
  for (unsigned char byte : text)
    line += std::to_string (byte) + ',';
  return line + "0\n";
}

std::string
in_section (const std::string &name, const std::string &contents)
{
  return "\t.pushsection\t" + name + ",\"\",%progbits\n" + contents
         + "\t.popsection\n";
}

/* CONTENTS after their length, from the label NAME on.  */
std::string
with_length (const std::string &name, const std::string &contents)
{
  return name + ":\n\t.4byte\t" + name + "_end-" + name + "-4\n" + contents
         + name + "_end:\n";
}

} // namespace

debug_ranges::debug_ranges (const object_file &object)
{
  if (machine::has (object.code.assembly, "\n\t.loc ")
      && object.code.assembly.rfind ("\n.Ldebug_line0:") != std::string::npos)
    m_object = &object;
}

machine::range_labels
debug_ranges::add ()
{
  if (!m_object)
    return {};
  const unsigned number = m_count++;
  return { range_label ("begin", number) + ":\n",
           range_label ("end", number) + ":\n" };
}

/* It has the version of the object's own unit, or 4.  Some readers cannot take
   both kinds of range list in one file.  */
std::string
debug_ranges::text () const
{
  if (m_count == 0)
    return "";
  const words &options = m_object->unit->assembler_options;
  const bool is_5 = std::count (options.begin (), options.end (), "-gdwarf-5");
  const std::string size = std::to_string (m_object->elf.address_bytes),
                    address = "\t." + size + "byte\t", last = address + "0,0\n";
  std::string ranges = ".Lpeepx_ranges:\n", lengths;
  for (unsigned i = 0; i < m_count; i++)
    {
      const std::string begin = range_label ("begin", i),
                        end = range_label ("end", i);
      /* That byte is DW_RLE_start_end.  */
      ranges
          += (is_5 ? "\t.byte\t6\n" : "") + address + begin + ',' + end + '\n';
      lengths += address + begin + ',' + end + '-' + begin + '\n';
    }
  const std::string abbreviations = "\t.4byte\t.Lpeepx_abbreviations\n";
  const std::string header
      = is_5 ? "\t.2byte\t5\n\t.byte\t1," + size + '\n' + abbreviations
             : "\t.2byte\t4\n" + abbreviations + "\t.byte\t" + size + '\n';
  /* A compile_unit without children, and with the attributes stmt_list, low_pc,
     ranges, name and comp_dir.  */
  return in_section (
             ".debug_abbrev",
             ".Lpeepx_abbreviations:\n\t.byte\t1,0x11,0, 0x10,0x17, 0x11,0x01, "
             "0x55,0x17, 0x03,0x08, 0x1b,0x08, 0,0,0\n")
         + in_section (
             ".debug_info",
             with_length (".Lpeepx_unit",
                          header + "\t.byte\t1\n\t.4byte\t.Ldebug_line0\n"
                              + address + "0\n\t.4byte\t.Lpeepx_ranges\n"
                              + string_data (m_object->unit->source)
                              + string_data (m_object->unit->folder)))
         + (is_5 ? in_section (
                ".debug_rnglists",
                with_length (".Lpeepx_lists", "\t.2byte\t5\n\t.byte\t" + size
                                                  + ",0\n\t.4byte\t0\n" + ranges
                                                  + "\t.byte\t0\n"))
                 : in_section (".debug_ranges", ranges + last))
         + in_section (
             ".debug_aranges",
             with_length (".Lpeepx_addresses",
                          "\t.2byte\t2\n\t.4byte\t.Lpeepx_unit\n\t.byte\t"
                              + size + ",0\n\t.4byte\t0\n" + lengths + last));
}

} // namespace peepx::link
