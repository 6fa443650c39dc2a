/* A line table is a program that steps through the code.  Each step is made as
   much shorter as the code that it passes has become, and the rows of lost
   code go, since they would all fall on the next function.  */

#include "link/libraries/cut-debug.h"

#include <dwarf.h>

namespace peepx::link
{
namespace
{

/* What the table carries from one row to the next.  */
struct line_state
{
  /* Where that row ends in the section.  */
  size_t offset = 0;
  uint32_t address = 0, file = 1, column = 0;
  int32_t line = 1;
  bool is_negated = false;
};

/* The instructions that lead from one state to another, and make no row.  */
std::string
steps_between (const line_state &from, const line_state &to,
               uint32_t unit_bytes)
{
  std::string steps (from.is_negated != to.is_negated, DW_LNS_negate_stmt);
  /* The signed form of a number that is not negative is an unsigned one too. */
  const auto add = [&] (char opcode, int64_t number) {
    steps += opcode;
    for (; number < -64 || number > 63; number >>= 7)
      steps += char (number | 0x80);
    steps += char (number & 0x7f);
  };
  if (from.address != to.address)
    add (DW_LNS_advance_pc, (to.address - from.address) / unit_bytes);
  if (from.file != to.file)
    add (DW_LNS_set_file, to.file);
  add (DW_LNS_advance_line, to.line - from.line);
  add (DW_LNS_set_column, to.column);
  return steps;
}

class line_cutter
{
public:
  /* Reads the header of the table that begins at OFFSET.  */
  line_cutter (const editable_section &, size_t offset, const cuts &lost);

  /* Returns where the next table begins.  */
  size_t run ();

private:
  uint32_t step (uint32_t count, uint32_t bytes, uint32_t most);
  void cut_special (uint32_t opcode);
  void cut_standard (uint32_t opcode);
  void read_extended ();
  void end_row (bool may_go);

  cursor table;
  const cuts &lost;
  size_t end;
  uint32_t unit_bytes, line_range, opcode_base;
  int32_t line_base;
  std::vector<uint32_t> operand_counts;
  /* Where the table was.  */
  uint32_t old_address = 0;
  /* Its state now, after its last row, and after the last row that stays.  */
  line_state state, last, kept;
};

line_cutter::line_cutter (const editable_section &section, size_t offset,
                          const cuts &lost)
    : table (section, offset), lost (lost)
{
  end = offset + 4 + table.fixed (4);
  const uint32_t version = table.fixed (2);
  table.offset += version >= 5 ? 2 : 0;
  const size_t header_bytes = table.fixed (4),
               program = table.offset + header_bytes;
  unit_bytes = table.fixed (1);
  table.offset += version >= 4 ? 2 : 1;
  line_base = int8_t (table.fixed (1));
  line_range = table.fixed (1);
  opcode_base = table.fixed (1);
  if (version > 5 || unit_bytes == 0 || line_range == 0)
    throw refusal ("its line table has a form that peepx does not know");
  for (uint32_t opcode = 0; opcode < opcode_base; opcode++)
    operand_counts.push_back (opcode ? table.fixed (1) : 0);
  table.offset = last.offset = kept.offset = program;
}

/* The table has stepped COUNT times BYTES.  Returns the new count.  */
uint32_t
line_cutter::step (uint32_t count, uint32_t bytes, uint32_t most)
{
  old_address += count * bytes;
  const uint32_t steps = (lost.moved (old_address) - state.address) / bytes;
  if (steps > most)
    throw refusal ("its line table has no room for a step");
  state.address += steps * bytes;
  return steps;
}

void
line_cutter::cut_special (uint32_t opcode)
{
  const uint32_t count = (opcode - opcode_base) / line_range,
                 still = opcode - count * line_range;
  table.rewrite (still
                 + line_range
                       * step (count, unit_bytes, (255 - still) / line_range));
  state.line += line_base + int32_t (still - opcode_base);
  end_row (true);
}

void
line_cutter::cut_standard (uint32_t opcode)
{
  if (opcode == DW_LNS_advance_pc)
    {
      const uint32_t count = table.leb128 ();
      table.rewrite (step (count, unit_bytes, count));
    }
  else if (opcode == DW_LNS_fixed_advance_pc)
    table.rewrite (step (table.fixed (2), 1, UINT16_MAX));
  else if (opcode == DW_LNS_const_add_pc)
    {
      /* It cannot be made shorter, so the next step has to do its work.  */
      const uint32_t bytes = (255 - opcode_base) / line_range * unit_bytes;
      old_address += bytes;
      if (lost.moved (old_address) - state.address >= bytes)
        state.address += bytes;
      else
        table.rewrite (DW_LNS_set_basic_block);
    }
  else if (opcode == DW_LNS_copy)
    end_row (true);
  else if (opcode == DW_LNS_advance_line)
    state.line += table.signed_leb128 ();
  else if (opcode == DW_LNS_set_file || opcode == DW_LNS_set_column)
    (opcode == DW_LNS_set_file ? state.file : state.column) = table.leb128 ();
  else if (opcode == DW_LNS_negate_stmt)
    state.is_negated = !state.is_negated;
  else
    for (uint32_t i = 0; i < operand_counts[opcode]; i++)
      table.leb128 ();
}

void
line_cutter::read_extended ()
{
  const size_t bytes = table.leb128 (), next = table.offset + bytes;
  const uint32_t opcode = table.fixed (1);
  if (opcode == DW_LNE_set_address)
    {
      old_address = table.fixed (4);
      state.address = lost.moved (old_address);
    }
  else if (opcode == DW_LNE_end_sequence)
    state = {};
  table.offset = next;
  if (opcode != DW_LNE_set_discriminator)
    end_row (false);
}

/* Lost rows are written over when one that stays has come.  A few rows may
   leave no room for that.  */
void
line_cutter::end_row (bool may_go)
{
  state.offset = table.offset;
  if (!may_go || lost.length (old_address, 1) > 0)
    {
      std::string steps = steps_between (kept, last, unit_bytes);
      if (const size_t room = last.offset - kept.offset; steps.size () <= room)
        table.overwrite (kept.offset, steps.append (room - steps.size (),
                                                    DW_LNS_set_basic_block));
      kept = state;
    }
  last = state;
}

size_t
line_cutter::run ()
{
  while (table.offset < end)
    if (const uint32_t opcode = table.fixed (1); opcode == 0)
      read_extended ();
    else if (opcode < opcode_base)
      cut_standard (opcode);
    else
      cut_special (opcode);
  return end;
}

} // namespace

void
cut_line_tables (const editable_section &section, const cuts &lost)
{
  for (size_t offset = 0; offset < section.size;)
    offset = line_cutter (section, offset, lost).run ();
}

} // namespace peepx::link
