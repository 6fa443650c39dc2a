#include "constants/branches/table-text.h"

namespace peepx::constants
{
namespace
{

struct narrow_table
{
  rtx_code_label *label;
  std::string anchor;
  /* While GCC is to find it empty: its entries, and how many there are.  */
  rtvec entries = nullptr;
  int count = 0;
};

/* Those of the current function, by the number of the label.  GCC's hooks take
   no argument that could carry this.  */
std::map<unsigned long, narrow_table> narrow_tables;
decltype (targetm.asm_out.internal_label) write_label;
decltype (targetm.asm_out.function_epilogue) finish_function;

void
write_label_and_entries (FILE *file, const char *prefix, unsigned long number)
{
  write_label (file, prefix, number);
  const auto found = narrow_tables.find (number);
  if (found == narrow_tables.end () || strcmp (prefix, "L") != 0)
    return;
  narrow_table &table = found->second;
  const rtx_jump_table_data *data = jump_table_for_label (table.label);
  if (!data)
    return;
  table.entries = data->get_labels ();
  table.count = std::exchange (GET_NUM_ELEM (table.entries), 0);
  for (int i = 0; i < table.count; i++)
    fprintf (
        file, "\t.2byte\t%s-%s\n",
        label_name ("L", CODE_LABEL_NUMBER (XEXP (table.entries->elem[i], 0)))
            .c_str (),
        table.anchor.c_str ());
}

void
restore_tables (FILE *file)
{
  for (const auto &[number, table] : std::exchange (narrow_tables, {}))
    if (table.entries)
      PUT_NUM_ELEM (table.entries, table.count);
  finish_function (file);
}

} // namespace

std::string
label_name (const char *prefix, int number)
{
  char name[64];
  ASM_GENERATE_INTERNAL_LABEL (name, prefix, number);
  return targetm.strip_name_encoding (name);
}

void
write_table_as_halfwords (rtx_code_label *label, const std::string &anchor)
{
  if (!write_label)
    {
      write_label = std::exchange (targetm.asm_out.internal_label,
                                   write_label_and_entries);
      finish_function
          = std::exchange (targetm.asm_out.function_epilogue, restore_tables);
    }
  narrow_tables[CODE_LABEL_NUMBER (label)] = { label, anchor };
}

} // namespace peepx::constants
