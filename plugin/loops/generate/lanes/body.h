/* Writes the body of a strip of lanes.

   A guard that differs from lane to lane cannot be a branch.  Where it stays
   the same through an inner loop, as the test in a triangular solver does, it
   is taken out, for the common case that it holds in all lanes:

     for (i...)                            if (x[k][J] != 0 in all lanes)
       if (x[k][j] != 0)                     for (i...) x[i][J] -= ...;
         x[i][j] -= x[k][j] * a[i];        else if (in any lane)
                                             the same under a mask  */

#pragma once

#include "loops/generate/lanes/storage.h"
#include "loops/target.h"

namespace peepx::loops
{

/* What to write for the parts of some loops and branches.  */
struct lane_visitor
{
  std::function<void (const run_step &)> run;
  /* For a loop that holds no other; may be empty.  */
  std::function<void (const loop_step &)> inner_loop = {};
  /* In the place of RUN, for neighbours with one guard; may be empty.  */
  std::function<void (const std::vector<const run_step *> &)> guarded = {};
};

void write_control (function_context &context, lane_storage &cells,
                    const code &steps, const lane_visitor &visitor);

/* Writes the nodes of one assignment, each once and when first asked for.  */
class node_writer
{
public:
  node_writer (const lane_strip &strip, lane_storage &cells,
               const run_step &run);

  const lane_value &value (unsigned n);
  /* Node N for one LANE, in scalars as far as it has not been written.  DONE
     has the nodes of that lane so far.  */
  tree scalar (unsigned n, unsigned lane, std::map<unsigned, tree> &done);
  /* Takes the nodes up to the guard from LEADER, which has the same and has
     written them.  From now on, the lanes where it fails compute with harmless
     operands.  */
  void follow_guard (const node_writer &leader);

  const std::vector<lane_form> forms;

private:
  lane_value compute (unsigned n);
  lane_value counter (const node &one);
  lane_value in_vectors (const node &one);
  bool is_zero_if_idle (unsigned n) const;
  std::vector<tree> vector_operands (const node &one, unsigned number);
  tree on_masks (const node &one, const std::vector<tree> &operands);
  tree on_vectors (const node &one, const std::vector<tree> &operands);
  tree on_scalars (const node &one, const std::vector<tree> &operands);
  tree wrapping (const node &one, const std::vector<tree> &operands);
  void set_errno (const node &one, const lane_value &result);
  tree type_of (const node &one) const { return m_context.trees.type_of (one); }

  const lane_strip &m_strip;
  lane_storage &m_cells;
  function_context &m_context;
  function_builder &m_out;
  const run_step &m_run;
  const assignment &m_what;
  std::map<unsigned, lane_value> m_values;
  std::optional<lane_value> m_mask;
};

void write_body (const lane_strip &strip, lane_storage &cells);

} // namespace peepx::loops
