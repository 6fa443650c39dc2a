/* The bytes of a stored unit.  They are read only by the release that wrote
   them; to any other the object is an ordinary one.  */

#include <zlib.h>

#include "outline/machine/store/codec.h"
#include "outline/machine/store/stored-unit.h"
#include "peepx-config.h"

namespace peepx::machine
{

template <typename Codec>
void
fields (Codec &code, snippet &it)
{
  code (it.text, it.bytes);
}

template <typename Codec>
void
fields (Codec &code, extent &it)
{
  code (it.base, it.offset, it.size);
}

template <typename Codec>
void
fields (Codec &code, operation &it)
{
  code (it.kind, it.code, it.uses, it.defs, it.kills, it.continues,
        it.reads_stack_pointer, it.stack_growth, it.brief_push, it.loads,
        it.stores, it.memory, it.ordered, it.names_symbol,
        it.names_local_symbol, it.upper_half_defs, it.upper_half_uses,
        it.may_be_sibcall, it.literal);
}

template <typename Codec>
void
fields (Codec &code, source_line &it)
{
  code (it.file, it.line, it.column);
}

template <typename Codec>
void
fields (Codec &code, time_share &it)
{
  code (it.loop, it.millionths);
}

template <typename Codec>
void
fields (Codec &code, instruction &it)
{
  code (it.operation, it.frame, it.live, it.label, it.slot, it.region,
        it.original_bytes, it.source, it.needs_own_stack, it.unwinds,
        it.handled, it.joined, it.anchored, it.flags_unused, it.area, it.role,
        it.time);
}

template <typename Codec>
void
fields (Codec &code, saved_value &it)
{
  code (it.where, it.number);
}

template <typename Codec>
void
fields (Codec &code, frame_state &it)
{
  code (it.base, it.offset, it.saved, it.return_address, it.opaque);
}

template <typename Codec>
void
fields (Codec &code, text_slot &it)
{
  code (it.begin, it.end, it.operation);
}

template <typename Codec>
void
fields (Codec &code, pool_word &it)
{
  code (it.begin, it.end, it.removable);
}

template <typename Codec>
void
fields (Codec &code, function_origin &it)
{
  code (it.slots, it.words, it.begin, it.end, it.preserved, it.may_fold,
        it.has_unseen_callers);
}

template <typename Codec>
void
fields (Codec &code, routine &it)
{
  code (it.code, it.domain, it.group, it.allowance, it.may_shorten,
        it.may_make_tail_calls, it.origin);
}

template <typename Codec>
void
fields (Codec &code, file_directive &it)
{
  code (it.begin, it.size);
}

template <typename Codec>
void
fields (Codec &code, step &it)
{
  code (it.code, it.stack_growth, it.return_address, it.frame_pointer,
        it.restores_frame_pointer);
}

template <typename Codec>
void
fields (Codec &code, call_sequence &it)
{
  code (it.code, it.clobbers, it.steps, it.reserved, it.late_clobbers);
}

template <typename Codec>
void
fields (Codec &code, convention &it)
{
  code (it.kind, it.calls, it.prologue, it.epilogue, it.return_code,
        it.may_sibcall, it.link, it.reserved, it.epilogue_clobbers,
        it.table_directive);
}

template <typename Codec>
void
fields (Codec &code, table_entry &it)
{
  code (it.before, it.after, it.bytes);
}

template <typename Codec>
void
fields (Codec &code, target &it)
{
  code (it.tail, it.leaf, it.alternate_links, it.framed, it.stack_pointer,
        it.frame_pointer, it.flags, it.link_register, it.pushed_by_call,
        it.dwarf_columns, it.return_column, it.veneer_clobbers, it.landing_pad,
        it.relaxes_address_halves, it.tails_may_unwind, it.tails_are_frameless,
        it.chains_frames, it.leaf_calls_need_frame_record,
        it.is_checked_by_objtool, it.has_near_branches, it.short_jump_reach,
        it.preserved_by_short_frames, it.literal_reach, it.section_directives,
        it.symbol_directives);
}

template <typename Codec>
void
fields (Codec &code, branch_forms &it)
{
  code (it.back, it.ahead, it.excess, it.near_first, it.near_last, it.near);
}

template <typename Codec>
void
fields (Codec &code, stored_target &it)
{
  code (static_cast<target &> (it), it.options, it.table_entries, it.shifts,
        it.sibcalls, it.short_sibcalls, it.branches, it.undoings);
}

template <typename Codec>
void
fields (Codec &code, stored_code &it)
{
  code (it.assembly, it.functions, it.symbols, it.operations, it.frames,
        it.domains, it.source_files, it.time_left, it.has_eh_frame,
        it.has_unwind_directives);
}

template <typename Codec>
void
fields (Codec &code, stored_unit &it)
{
  code (it.own, it.plain, it.assembler_options, it.source, it.folder,
        it.data_symbols, it.anonymous_constants, it.keeps_order,
        it.reports_stack, it.report_folder, it.report_name, it.report_text);
}

namespace
{

const std::string unit_heading = "peepx " PEEPX_VERSION " " PEEPX_TRIPLE "\n";

/* zlib's checksum also tells of any damage.  */
template <typename Value>
std::string
pack_value (const Value &value)
{
  encoder plain, packed;
  plain (value);
  packed (plain.bytes.size ());
  const size_t start = packed.bytes.size ();
  uLongf size = compressBound (plain.bytes.size ());
  packed.bytes.resize (start + size);
  compress2 (reinterpret_cast<Bytef *> (&packed.bytes[start]), &size,
             reinterpret_cast<const Bytef *> (plain.bytes.data ()),
             plain.bytes.size (), Z_BEST_SPEED);
  packed.bytes.resize (start + size);
  return std::move (packed.bytes);
}

template <typename Value>
std::optional<Value>
unpack_value (std::string_view bytes)
{
  constexpr size_t best_ratio = 1032;
  decoder packed (bytes);
  uLongf size = 0;
  packed (size);
  bytes = packed.remainder ();
  if (size > best_ratio * bytes.size ())
    return std::nullopt;
  std::string plain (size, '\0');
  uLong used = bytes.size ();
  /* More bytes follow where `ld -r' has joined the sections of several units.
   */
  if (uncompress2 (reinterpret_cast<Bytef *> (plain.data ()), &size,
                   reinterpret_cast<const Bytef *> (bytes.data ()), &used)
          != Z_OK
      || used != bytes.size ())
    return std::nullopt;
  decoder reader (plain);
  Value value;
  reader (value);
  return reader.is_done () ? std::optional (std::move (value)) : std::nullopt;
}

} // namespace

std::string
stored_target::identity () const
{
  encoder key;
  key (static_cast<const target &> (*this), options, table_entries);
  return std::move (key.bytes);
}

std::string
pack (const stored_code &code)
{
  return pack_value (code);
}

std::string
pack (const stored_unit &unit)
{
  return unit_heading + pack_value (unit);
}

std::optional<stored_code>
unpack_code (std::string_view bytes)
{
  return unpack_value<stored_code> (bytes);
}

std::optional<stored_unit>
unpack_unit (std::string_view bytes)
{
  if (bytes.substr (0, unit_heading.size ()) != unit_heading)
    return std::nullopt;
  return unpack_value<stored_unit> (bytes.substr (unit_heading.size ()));
}

} // namespace peepx::machine
