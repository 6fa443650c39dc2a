/* Writing copies GCC's text from start to end, and changes only the slots of
   instructions that have moved or gone.  Labels and directives between them
   stay, so debug and unwind information needs no rewriting:

         .loc 1 7                      .loc 1 7
         movq  %rbx, %rdi              call  peepx.outlined.0
     .LVL3:                   =>   .LVL3:
         movl  $10, %esi

   Bodies are put between functions, each cluster in a .pushsection of its
   own.  */

#include "outline/machine/write/write.h"

#include <utility>

#include "outline/machine/code/assembly.h"
#include "outline/machine/code/unwind.h"

namespace peepx::machine
{
namespace
{

void
put (FILE *out, std::string_view text)
{
  fwrite (text.data (), 1, text.size (), out);
}

/* The local label NAME of the body ID.  */
std::string
label_in (routine_id id, const std::string &name)
{
  return ".Lpeepx" + std::to_string (id) + '_' + name;
}

/* The CRC-32 of TEXT and its null.  Units must agree on it, whatever built
   their compilers, so std::hash will not do.  */
uint32_t
checksum (const std::string &text)
{
  constexpr uint32_t polynomial = 0x04c11db7;
  uint32_t sum = 0;
  for (unsigned char byte : text + '\0')
    {
      sum ^= uint32_t (byte) << 24;
      for (int bit = 0; bit < 8; bit++)
        sum = (sum << 1) ^ (sum >> 31 ? polynomial : 0);
    }
  return sum;
}

class writer
{
public:
  writer (FILE *out, std::string_view original, const program &unit,
          const layout &places, host &compiler, text_edits edits)
      : out (out), original (original), unit (unit), places (places),
        compiler (compiler), edits (std::move (edits))
  {
  }

  void run (routine_id first, routine_id end);

private:
  void copy_up_to (size_t offset);
  void write_function (const routine &function);
  std::string_view label_named_in (const text_slot &) const;
  void drop_frame_directives (const routine &function);
  void edit_pools (const routine &function);
  void drop_alignment (size_t offset);
  std::string label_of (const pool_word &word);
  void write_operation (const target &machine, const operation &op,
                        const std::string &text, const frame_state &before);
  void write_cluster (const cluster &group);
  void write_shared (routine_id id, const body_line &line,
                     const std::vector<std::string> &literals);
  void write_body (routine_id id, unsigned column, frame_state &state);
  void write_frame (std::string_view directives);
  void write_line (const source_line &);
  void write_unwind_mark (const cluster &group);

  FILE *const out;
  const std::string_view original;
  const program &unit;
  const layout &places;
  host &compiler;
  /* How much of ORIGINAL has been written or dropped.  */
  size_t copied = 0;

  /* Changes to the text that is yet to be copied.  */
  text_edits edits;
  std::map<size_t, size_t> word_numbers;
};

/* Words are numbered as they are met.  Their offsets would change with -g.  */
std::string
writer::label_of (const pool_word &word)
{
  const auto entry
      = word_numbers.try_emplace (word.begin, word_numbers.size ()).first;
  return ".Lpeepx_word" + std::to_string (entry->second);
}

/* Copies GCC's text up to OFFSET, with the edits that fall into it.  */
void
writer::copy_up_to (size_t offset)
{
  while (!edits.empty () && edits.begin ()->first < offset)
    {
      const auto edit = edits.extract (edits.begin ());
      put (out, original.substr (copied, edit.key () - copied));
      put (out, edit.mapped ().text);
      copied = edit.key () + edit.mapped ().old_bytes;
    }
  put (out, original.substr (copied, offset - copied));
  copied = offset;
}

void
writer::write_frame (std::string_view directives)
{
  if (compiler.has_unwind_directives ())
    put (out, directives);
}

void
writer::write_line (const source_line &source)
{
  /* A body may be written before the function that its lines come from.  */
  if (const auto file = unit.source_files.find (source.file);
      file != unit.source_files.end () && file->second.begin >= copied)
    put (out, original.substr (file->second.begin, file->second.size));
  fprintf (out, "\t.loc %u %u %u\n", source.file, source.line, source.column);
}

/* Writes TEXT, which is OP.  A site that saves its return address gets unwind
   directives, which lead from BEFORE and back to it.  */
void
writer::write_operation (const target &machine, const operation &op,
                         const std::string &text, const frame_state &before)
{
  if (!op.body)
    return put (out, text);
  const std::string &name = places.name_of (*op.body);
  if (!op.sequence->saves_link ())
    return put (out, with_name (text, name));
  frame_state state = before;
  for (step taken : op.sequence->steps)
    {
      /* The step counts from the stack pointer, and the row from the frame
         address.  */
      if (taken.return_address
          && taken.return_address->where == saved_value::place::stack)
        taken.return_address->number -= before.offset;
      const frame_state next = frame_after (machine, state, taken);
      put (out, with_name (taken.code.text, name));
      write_frame (
          frame_directives (machine, state, next, machine.return_column).text);
      state = next;
    }
}

/* What lies between instructions is always kept, so that every label and line
   number of the code that went into a body ends up at its call.  */
void
writer::write_function (const routine &function)
{
  /* Nothing is gained by reordering alone.  */
  if (!has_sites (unit, function) && !function.origin->is_revised)
    return;
  const std::vector<text_slot> &slots = function.origin->slots;
  if (function.origin->dropped_frame_bytes)
    drop_frame_directives (function);
  edit_pools (function);
  size_t next = 0;
  const auto drop_slots_before = [&] (size_t end) {
    for (; next < end; next++)
      {
        copy_up_to (slots[next].begin);
        copied = slots[next].end;
      }
  };
  for (const instruction &insn : function.code)
    {
      if (insn.operation == program::fence || insn.operation == program::label)
        continue;
      const operation &op = unit.operation_of (insn);
      const text_slot &slot = slots[insn.slot];
      drop_slots_before (insn.slot + 1);
      if (op.literal)
        put (out, with_name (op.code.text,
                             label_of (function.origin->words[insn.label])));
      else if (slot.operation == insn.operation)
        put (out, original.substr (slot.begin, slot.end - slot.begin));
      else if (op.kind == flow::branch)
        put (out, with_name (op.code.text, label_named_in (slot)));
      else
        write_operation (unit.target_of (function), op, op.code.text,
                         unit.frame_of (insn));
    }
  drop_slots_before (slots.size ());
}

/* The label to which the branch that GCC wrote in SLOT leads.  */
std::string_view
writer::label_named_in (const text_slot &slot) const
{
  const size_t begin = original.rfind ("\t.L", slot.end - 1) + 1;
  return original.substr (
      begin, original.find_first_not_of ("0123456789", begin + 2) - begin);
}

/* Without them, the state on entry holds for the whole function.  */
void
writer::drop_frame_directives (const routine &function)
{
  const std::vector<text_slot> &slots = function.origin->slots;
  for (std::string_view line : lines_of (original.substr (
           slots.front ().end, slots.back ().begin - slots.front ().end)))
    if (const size_t begin = line.data () - original.data ();
        begins_with (line, "\t.cfi_") || begins_with (line, "\t.save "))
      edits[begin] = { line.size () + 1, "" };
}

/* Gives each word that is still loaded a label of its own, so that the others
   can go.  */
void
writer::edit_pools (const routine &function)
{
  const std::vector<pool_word> &words = function.origin->words;
  /* The link step may have given a word another value.  */
  std::vector<const std::string *> loaded (words.size ());
  for (const instruction &insn : function.code)
    if (const operation &op = unit.operation_of (insn); op.literal)
      loaded[insn.label] = &*op.literal;
  for (size_t first = 0, end; first < words.size (); first = end)
    {
      bool is_empty = words[first].removable && !loaded[first];
      for (end = first + 1;
           end < words.size () && words[end].begin == words[end - 1].end; end++)
        is_empty &= words[end].removable && !loaded[end];
      if (is_empty)
        drop_alignment (words[first].begin);
      for (size_t i = first; i < end; i++)
        if (loaded[i])
          edits[words[i].begin]
              = { words[i].end - words[i].begin,
                  label_of (words[i]) + ":\n\t.word\t" + *loaded[i] + '\n' };
        else if (words[i].removable)
          edits[words[i].begin] = { words[i].end - words[i].begin, "" };
    }
}

/* The pool whose first word is at OFFSET has a label on the line before, and
   its alignment on the one before that.  */
void
writer::drop_alignment (size_t offset)
{
  constexpr std::string_view directive = "\t.align\t2\n";
  const size_t label = original.rfind ('\n', offset - 2) + 1;
  if (original.substr (label - directive.size (), directive.size ())
      == directive)
    edits[label - directive.size ()] = { directive.size (), "" };
}

/* Writes LINE, which is one of the shared instructions of the body ID.  */
void
writer::write_shared (routine_id id, const body_line &line,
                      const std::vector<std::string> &literals)
{
  const operation &op = unit.operation_of (*line.insn);
  const std::string label = label_in (id, std::to_string (line.insn->label));
  if (op.literal)
    {
      const auto word
          = std::find (literals.begin (), literals.end (), *op.literal);
      const long offset = pool_word::bytes * (word - literals.begin ());
      put (out, with_name (line.code.text,
                           label_in (id, "pool+" + std::to_string (offset))));
    }
  else if (op.kind == flow::label)
    put (out, label + ":\n");
  else if (op.kind == flow::branch)
    put (out, with_name (line.code.text, label));
  else
    write_operation (unit.target_of (unit.routines[id]), op, line.code.text,
                     line.frame);
}

/* STATE is what the unwind table says so far.  The bodies of a cluster share an
   entry, so each must lead on from where the last left off.  */
void
writer::write_body (routine_id id, unsigned column, frame_state &state)
{
  const routine &body = unit.routines[id];
  const target &machine = unit.target_of (body);
  const std::string &name = places.name_of (id);
  put (out, machine.symbol_directives + "\t.type\t" + name + ", %function\n"
                + name + ":\n");
  const std::vector<std::string> literals = literals_of (unit, body);
  std::vector<body_line> lines = lines_of_body (unit, body);
  if (places.falls_through (id))
    lines.pop_back ();
  /* What the convention adds counts to the nearest line of the copy.  */
  source_line source, written;
  for (const instruction &insn : body.code)
    source = source.file ? source : insn.source;
  for (const body_line &line : lines)
    {
      if (line.insn && line.insn->source.file)
        source = line.insn->source;
      if (!(source == std::exchange (written, source)))
        write_line (source);
      write_frame (frame_directives (machine, state, line.frame, column).text);
      state = line.frame;
      if (line.insn)
        write_shared (id, line, literals);
      else
        put (out, line.code.text);
    }
  if (!literals.empty ())
    put (out, "\t.p2align\t2\n" + label_in (id, "pool:\n"));
  for (const std::string &value : literals)
    put (out, "\t.word\t" + value + '\n');
  put (out, "\t.size\t" + name + ", .-" + name + '\n');
}

/* A linker that folds identical sections compares code and relocations, but
   need not compare unwind tables.  Two tails with the same code may run in
   frames of different sizes, and a body without a table may have the code of a
   function that needs one.  So the section gets a relocation that changes no
   byte, and whose addend is a checksum of its table.  */
void
writer::write_unwind_mark (const cluster &group)
{
  std::string table = unit.has_eh_frame ? "eh_frame" : "";
  for (routine_id id : group.bodies)
    for (const body_line &line : lines_of_body (unit, unit.routines[id]))
      table += spell_frame (unit.target_of (unit.routines[id]), line.frame,
                            group.unwinding.return_column);
  fprintf (out, "\t.reloc\t., BFD_RELOC_NONE, .+%u\n", checksum (table) >> 1);
}

/* The assembler is left as it was found, so GCC's text can go on after
   this.  */
void
writer::write_cluster (const cluster &group)
{
  const target &machine = *unit.domains[group.unwinding.domain].machine;
  put (out, "\t.pushsection\t" + group.section);
  if (group.comdat_group.empty ())
    put (out, ",\"ax\",%progbits\n");
  else
    put (out, ",\"axG\",%progbits," + group.comdat_group + ",comdat\n");
  /* Hidden, so that the loader never sees them, and a call needs no PLT.  */
  if (group.is_public)
    for (routine_id id : group.bodies)
      put (out, "\t.weak\t" + places.name_of (id) + "\n\t.hidden\t"
                    + places.name_of (id) + '\n');
  put (out, machine.section_directives + group.unwinding.entry.before);
  /* objtool would take the relocation for that of the first instruction.  */
  if (unit.routines[group.bodies.back ()].separable
      && !machine.is_checked_by_objtool)
    write_unwind_mark (group);
  const range_labels range = compiler.add_debug_range (group.section);
  put (out, range.begin);
  write_frame ("\t.cfi_startproc\n");
  const unsigned column = group.unwinding.return_column;
  if (column != machine.return_column)
    write_frame ("\t.cfi_return_column " + std::to_string (column) + '\n');
  frame_state state = entry_frame (machine);
  for (routine_id id : group.bodies)
    write_body (id, column, state);
  write_frame ("\t.cfi_endproc\n");
  put (out, range.end + group.unwinding.entry.after + "\t.popsection\n");
}

void
writer::run (routine_id first, routine_id end)
{
  for (routine_id id = first; id < end; id++)
    {
      write_function (unit.routines[id]);
      copy_up_to (unit.routines[id].origin->end);
      for (size_t index : places.followers[id])
        write_cluster (places.clusters[index]);
    }
  copy_up_to (original.size ());
}

} // namespace

void
write_assembly (FILE *out, std::string_view original, const program &unit,
                routine_id first, routine_id end, const layout &places,
                host &compiler, text_edits edits)
{
  writer (out, original, unit, places, compiler, std::move (edits))
      .run (first, end);
}

} // namespace peepx::machine
