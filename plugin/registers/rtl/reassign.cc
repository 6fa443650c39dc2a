/* GCC's allocator counts copies and spills, and does not know which registers
   make an instruction short.  This stage starts from its result and looks for
   one that takes fewer bytes:

     and.w ip, r3, #48             and.w r1, r3, #48
     cmp.w ip, #32          =>     cmp   r1, #32
     cmp.w ip, #16                 cmp   r1, #16

   It reads the function into plain data, searches there, checks each changed
   instruction, and only then writes.  */

#include "registers/rtl/reassign.h"

#include "registers/choice/search.h"
#include "registers/rtl/measure.h"
#include "registers/rtl/pairs.h"
#include "registers/rtl/write.h"
#include "registers/targets/target.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx::registers
{
namespace
{

const tuning search_rounds{
  "registers-rounds", 8, 0, 1000,
  "how often the search for better registers goes over a function; 0 never"
};

/* How often the search starts again without the instructions that did not
   fit.  */
constexpr int max_searches = 3;

const char *
reason_to_keep_registers ()
{
  if (cfun->calls_setjmp || cfun->has_nonlocal_label || crtl->has_nonlocal_goto
      || crtl->calls_eh_return)
    return "control may enter or leave it in ways that its code does not show";
  if (lookup_attribute ("naked", DECL_ATTRIBUTES (current_function_decl)))
    return "it is naked";
  return nullptr;
}

/* The places of the webs, as GCC had them or as they are now.  */
place_set
places_in_use (const code &function, place web::*which)
{
  place_set used = 0;
  for (const web &each : function.webs)
    used |= only (each.*which);
  return used & ~only (nowhere);
}

void
commit (const reading &source, const place_map &places, saved_registers &saves,
        int gain)
{
  write_function (source, places);
  /* A callee with another convention may be why a register is saved.  */
  place_set clobbered = 0;
  for (const step &each : source.function.steps)
    clobbered |= each.clobbers;
  saves.update (places_in_use (source.function, &web::home) & ~clobbered,
                places_in_use (source.function, &web::at));
  /* Later passes trust the notes on dead and unused registers.  */
  df_note_add_problem ();
  df_analyze ();
  remark_done (pass_id::registers, current_function_decl, UNKNOWN_LOCATION,
               "chose other registers, which saves about "
                   + std::to_string (gain / per_byte) + " bytes");
}

} // namespace

void
reassign_registers (const frame_survey *survey)
{
  if (search_rounds.get () == 0 || !processor::is_known ())
    return;
  const auto refuse = [] (const std::string &reason) {
    remark_missed (pass_id::registers, current_function_decl, UNKNOWN_LOCATION,
                   "kept GCC's registers: " + reason);
  };
  if (const char *reason = reason_to_keep_registers ())
    return survey ? refuse (reason) : void ();

  delete_unreachable_blocks ();
  if (survey && processor::splits_pairs ())
    split_pairs ();
  df_analyze ();
  const place_map places (survey != nullptr);
  saved_registers saves (places, survey);
  const search_limits limits
      = { int (search_rounds.get ()), survey == nullptr, options ().stress };
  std::set<rtx_insn *> fixed;
  for (int i = 0; i < max_searches; i++)
    {
      reading source = read_function (places, saves.open (), fixed);
      if (source.blocks.empty ())
        return;
      rtl_yardstick measures (source, places, saves);
      const int gain = choose_places (source.function, measures, limits);
      if (gain < (options ().stress ? 0 : per_byte))
        return;
      std::set<rtx_insn *> misfits = find_misfits (source, places);
      if (misfits.empty ())
        {
          if (claim_change (pass_id::registers, current_function_decl,
                            UNKNOWN_LOCATION))
            commit (source, places, saves, gain);
          return;
        }
      fixed.merge (misfits);
    }
  refuse ("some instructions do not take the better ones");
}

} // namespace peepx::registers
