/* Puts new code beside a region, which stays as it is for when a test fails.

                                tests ─────fails────┐
                                  │                 │
        region        ──►       call ────declines──►│
          │                       │                 │
                              live-outs          region
                                  └────► join ◄─────┘

   The region is neither copied nor changed, so it is compiled just as it would
   be without the pass.  For that it must also stay as hot as it was, and so the
   profile says that the sizes are nearly always too small.  GCC then moves the
   other tests and the call out of the way, and gives them no register that the
   region could use.  Whatever gets that far has work enough not to mind.  */

#pragma once

#include "loops/check/tests.h"
#include "loops/detect/region.h"
#include "loops/extract/modelled-region.h"
#include "support/gimple-builder.h"

namespace peepx::loops
{

/* From its construction until `finish', the current function is not valid.  */
class versioned_region
{
public:
  /* Inserts TESTS before ORIGINAL.  Gives each live-out of MODELLED a variable,
     and makes that the base of its array, for the new code to leave it in.  */
  versioned_region (const region &original,
                    modelling::modelled_region &modelled,
                    modelling::test_sequence &tests);

  /* These lead to the original region if they are made true.  */
  gcond *first_test () const { return m_first_test; }
  gcond *last_test () const { return m_last_test; }

  /* For each test that can fail, a block whose first edge is that failure.  */
  using failure = std::pair<basic_block, modelling::requirement>;
  const std::vector<failure> &failures () const { return m_failures; }
  /* The same for the call having run, and for its having declined.  */
  basic_block done () const { return m_done; }
  basic_block call_block () const { return m_open; }

  /* Makes CALL where the tests have passed.  If it has a value, false says that
     it declined.  Brings SSA form, loops and dominators up to date, and returns
     the original region with its new edges.  */
  region finish (gcall *call);

private:
  gcond *branch (basic_block from, tree_code code, tree condition,
                 basic_block then, basic_block otherwise,
                 profile_probability taken);
  basic_block insert_tests (basic_block first, modelling::test_sequence &tests);
  void repeat (basic_block header, basic_block latch, basic_block after,
               const modelling::test_sequence::repetition &trips);
  std::map<unsigned, tree> load_results (modelling::modelled_region &modelled);

  gimple_builder m_out;
  region m_original;
  gcond *m_first_test = nullptr, *m_last_test = nullptr;
  std::vector<failure> m_failures;
  /* Where the original region starts, and where a call that has run goes on. */
  basic_block m_fallback, m_done;
  /* Where the call goes.  It has no successor yet.  */
  basic_block m_open;
};

} // namespace peepx::loops
