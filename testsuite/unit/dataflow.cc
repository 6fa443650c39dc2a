/* Checks dependences against relations that were worked out by hand.  */

#include "support/check.h"
#include "support/scops.h"

#include "loops/schedule/analysis/dataflow.h"
#include "loops/schedule/analysis/dependences.h"

using namespace peepx;
using namespace peepx::loops;
using namespace peepx::unit;

namespace
{

const std::string declarations = R"(SCoP at line 1
context: { : }
type int: signed, size 4
type bool: boolean, size 1
array A0: memory int t, rank 0
array A1: memory int b, rank 1, strides 1
loop L0: counts up
loop L1: counts down
)";

/* Statement NUMBER in LOOP, which runs from 0 to 9.  ACCESSES are such as
   "read A1[i + 1]".  */
std::string
statement_text (unsigned number, const std::vector<std::string> &accesses,
                const std::string &loop = "L0")
{
  const std::string instance = "{ " + tuple_name (number) + "[i]";
  std::string text
      = "domain: " + instance + " : 0 <= i <= 9 }\nloops: " + loop + "\n";
  bool is_guarded = false;
  for (const std::string &each : accesses)
    {
      const std::string kind = each.substr (0, each.find (' '));
      text += kind + ": " + instance + " ->" + each.substr (kind.size ())
              + " }\n";
      is_guarded |= kind == "may-write";
    }
  return text + "value: v0 = bool i0; " + (is_guarded ? "if v0, " : "")
         + "store v0\n";
}

/* The statements in BODY, with all that they need to live.  */
struct fixture
{
  explicit fixture (const std::string &body)
      : model (parsed (declarations + body + "end of SCoP", isl)),
        stmts (statements_of (model)), accesses (accesses_of (stmts))
  {
  }

  /* WANTED may be written in any way that isl reads.  */
  void check_relation (const isl::union_map &got, const std::string &wanted,
                       const std::string &what) const
  {
    const isl::union_map parsed
        = isl_union_map_read_from_str (isl.get (), wanted.c_str ());
    const bool is_equal
        = isl_union_map_is_equal (got.get (), parsed.get ()) == isl_bool_true;
    check_text (got.str (), is_equal ? got.str () : wanted, what);
  }

  /* The edges of the dependence graph, as one relation.  */
  isl::union_map edges () const
  {
    isl_union_map *all = isl_union_map_empty_ctx (isl.get ());
    for (const auto &[from, to, pairs] : find_dependences (stmts).dependences)
      all = isl_union_map_add_map (all,
                                   with_names (pairs, from, to).release ());
    return all;
  }

  /* The same from isl's dataflow analysis, with no store to hide another.  */
  isl::union_map edges_by_dataflow () const
  {
    const isl::union_map none = isl_union_map_empty_ctx (isl.get ());
    const isl::union_map stores = isl_union_map_union (
        accesses.writes.copy (), accesses.may_writes.copy ());
    auto after
        = [&] (const isl::union_map &sinks, const isl::union_map &sources) {
            return compute_dataflow ({ sinks, none, sources, accesses.order })
                .flow.release ();
          };
    return isl_union_map_union (
        isl_union_map_union (after (accesses.reads, stores),
                             after (stores, accesses.reads)),
        after (stores, stores));
  }

  const isl::context isl;
  const scop model;
  const group stmts;
  const access_relations accesses;
};

/* t = ...; t = ...; b[i] = t, where the second store is of KIND.  */
std::string
two_stores (const std::string &kind)
{
  return statement_text (0, { "write A0[]" })
         + statement_text (1, { kind + " A0[]" })
         + statement_text (2, { "read A0[]", "write A1[i]" });
}

void
test_kills ()
{
  const fixture must (two_stores ("write"));
  const dataflow killed = compute_dataflow (must.accesses);
  must.check_relation (killed.flow, "{ S1[i] -> S2[i] : 0 <= i <= 9 }",
                       "a write hides earlier stores");
  must.check_relation (killed.live_in, "{}",
                       "a write hides the value on entry");

  const fixture may (two_stores ("may-write"));
  may.check_relation (
      compute_dataflow (may.accesses).flow,
      "{ S0[i] -> S2[i] : 0 <= i <= 9; S1[i] -> S2[i] : 0 <= i <= 9 }",
      "a may-write hides no earlier store");

  const fixture alone (statement_text (0, { "may-write A0[]" })
                       + statement_text (1, { "read A0[]", "write A1[i]" }));
  const dataflow carried = compute_dataflow (alone.accesses);
  alone.check_relation (carried.flow, "{ S0[i] -> S1[j] : 0 <= i <= j <= 9 }",
                        "a may-write reaches all later iterations");
  alone.check_relation (carried.live_in, "{ S1[i] -> A0[] : 0 <= i <= 9 }",
                        "a may-write does not hide the value on entry");
}

void
test_several_stores ()
{
  const fixture both (statement_text (
      0, { "read A0[]", "read A1[i - 2]", "write A0[]", "write A1[i]" }));
  both.check_relation (
      compute_dataflow (both.accesses).flow,
      "{ S0[i] -> S0[j] : 0 <= i < j <= i + 2 and j <= 9 }",
      "each write of a statement is a source, after its reads");
}

void
test_memory_based ()
{
  for (const std::string kind : { "write", "may-write" })
    {
      const fixture reused (
          statement_text (0, { kind + " A0[]" })
          + statement_text (1, { "read A0[]", "write A1[i]" }));
      reused.check_relation (reused.edges (),
                             "{ S0[i] -> S1[j] : 0 <= i <= j <= 9;"
                             "  S1[i] -> S0[j] : 0 <= i < j <= 9;"
                             "  S0[i] -> S0[j] : 0 <= i < j <= 9 }",
                             "a " + kind + " orders all uses of its cell");
    }

  const fixture mixed (
      statement_text (0,
                      { "read A1[9 - i]", "write A0[]", "may-write A1[2 * i]" })
      + statement_text (1, { "read A0[]", "read A1[i]", "write A1[i]" })
      + statement_text (2, { "read A1[i + 1]", "may-write A1[floor (i / 3)]" },
                        "L1"));
  mixed.check_relation (mixed.edges (), mixed.edges_by_dataflow ().str (),
                        "the graph has the flow, anti and output dependences");

  const fixture down (
      statement_text (0, { "read A1[i + 1]", "write A1[i]" }, "L1"));
  down.check_relation (compute_dataflow (down.accesses).flow,
                       "{ S0[i] -> S0[i + 1] : -9 <= i < 0 }",
                       "values flow the way that their loop counts");
}

void
test_graph ()
{
  /* The second statement feeds the first, an iteration later.  */
  const fixture late (statement_text (0, { "read A1[i - 1]", "write A0[]" })
                      + statement_text (1, { "write A1[i]" }));
  const dependence_graph graph = find_dependences (late.stmts);
  check (graph.components () == partition{ { 1 }, { 0 } },
         "a producer's loop comes before its consumer's");
  check (graph.is_forward (0) && !graph.is_parallel (0)
             && graph.subgraph ({ 1 }).is_parallel (0),
         "a loop is parallel only without the dependences that it carries");

  const fixture cycle (two_stores ("write"));
  check (find_dependences (cycle.stmts).components ()
             == partition{ { 0, 1, 2 } },
         "a cell that is used again ties its statements together");

  adjacency leads_to (5, std::vector<bool> (5));
  leads_to[3][0] = leads_to[2][4] = leads_to[4][2] = true;
  check (ordered_components (cycle.isl.get (), leads_to)
             == partition{ { 1 }, { 2, 4 }, { 3 }, { 0 } },
         "the least component that can run comes next");
}

} // namespace

int
main ()
{
  test_kills ();
  test_several_stores ();
  test_memory_based ();
  test_graph ();
  return failures != 0;
}
