/* What an object carries for the link step, in a section that no image gets.

   It holds the unit's assembly before the machine outliner has changed it, with
   the records of its functions.  It holds that twice: as the plugin's other
   passes left it, and as plain GCC would have written it.  The second is what
   the step must beat, and what it falls back on.  */

#pragma once

#include "outline/machine/code/target.h"

namespace peepx::machine
{

inline constexpr char stored_unit_section[] = ".peepx.link";

/* A branch grows by EXCESS unless it goes from BACK to AHEAD bytes.  From
   NEAR_FIRST to NEAR_LAST, it may be written as NEAR.  */
struct branch_forms
{
  int back = 0, ahead = 0, excess = 0;
  int near_first = 0, near_last = -1;
  snippet near;
};

/* A processor without its compiler: the answers that it gave are kept.  */
class stored_target : public target
{
public:
  stored_target () = default;
  explicit stored_target (const target &real);

  /* Keeps all that a search may ask REAL about OP.  */
  void learn (const target &real, const operation &op);
  /* The same about the frame of FUNCTION.  */
  void learn (const program &unit, const routine &function);
  /* Takes in the answers of OTHER, which has the same `identity'.  */
  void learn (const stored_target &other);

  /* Equal for targets whose functions may share a body.  */
  std::string identity () const;

  std::optional<snippet> shifted (const snippet &, int bytes) const override;
  std::optional<snippet> as_sibcall (const snippet &) const override;
  table_entry unwind_table_entry (const convention &, bool) const override;
  int branch_excess (const snippet &, int distance) const override;
  std::optional<snippet> as_near_branch (const snippet &, int) const override;
  std::optional<snippet> as_short_sibcall (const snippet &) const override;
  bool undoes (const snippet &exit, const snippet &push) const override;

  /* The options that functions must agree in, beyond the conventions.  */
  std::string options;
  /* Two for each convention.  */
  std::vector<table_entry> table_entries;
  std::map<std::pair<std::string, int>, snippet> shifts;
  std::map<std::string, snippet> sibcalls, short_sibcalls;
  std::map<std::string, branch_forms> branches;
  /* By the text of a push and of an exit.  */
  std::map<std::string, bool> undoings;
};

/* One compilation of the unit.  Its functions index the tables here.  */
struct stored_code
{
  std::string assembly;
  std::vector<routine> functions;
  /* The symbol of each function; empty if it must be left alone.  */
  std::vector<std::string> symbols;
  std::vector<operation> operations;
  std::vector<frame_state> frames;
  std::vector<stored_target> domains;
  std::map<uint32_t, file_directive> source_files;
  std::vector<int64_t> time_left;
  bool has_eh_frame = false, has_unwind_directives = false;
};

struct stored_unit
{
  /* Each is a packed `stored_code'.  */
  std::string own, plain;
  /* For the driver, to assemble those as it did the object.  */
  std::vector<std::string> assembler_options;
  /* As the debug information gives them.  */
  std::string source, folder;
  /* Symbols that the unit uses as those of data.  Any that is a function may be
     copied, and must stay whole.  */
  std::vector<std::string> data_symbols;
  /* Sorted.  Constant objects of the unit's own whose addresses it only reads
     through.  */
  std::vector<std::string> anonymous_constants;
  /* The program may rely on the order of the unit's functions.  */
  bool keeps_order = false;
  /* Figures of stack usage have been written for the code in OWN.  */
  bool reports_stack = false;
  /* Under the option `report': its folder, and the unit's file in that.  */
  std::string report_folder, report_name, report_text;
};

/* The functions of UNIT, but for their assembly and symbols.  */
stored_code store_functions (const program &unit);

/* Gives CODE its ASSEMBLY, in which the text that was recorded begins at
   OFFSET.  */
void set_assembly (stored_code &code, std::string assembly, size_t offset);

std::string pack (const stored_code &);
std::string pack (const stored_unit &);

/* Nothing if BYTES are damaged, or come from another release.  */
std::optional<stored_code> unpack_code (std::string_view bytes);
std::optional<stored_unit> unpack_unit (std::string_view bytes);

} // namespace peepx::machine
