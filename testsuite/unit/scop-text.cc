/* Checks that a SCoP's text comes back as it was read, and that each fault in
   one is reported at its place.  */

#include "support/check.h"
#include "support/scops.h"

using namespace peepx;
using namespace peepx::loops;
using namespace peepx::unit;

namespace
{

/* Has every kind of line and of node.  */
const std::string sample = R"(SCoP at line 3
context: [n, m] -> {  : n >= 0 }
magnitude: 16777216
semantics: may-reassociate dynamic-rounding
type float: real, size 4, has NaNs
type _Bool: boolean, size 1
type int: signed, size 4
type complex_float: complex, size 8, of float
constant C0: 1.0e+0
invariant X0: &"a; b"[1]
function F0: sqrtf
array A0: memory float a, rank 2, strides * -2
array T1: temporary float (unnamed), rank 1
array A2: memory int last, rank 0
loop L0: counts up
loop L1: counts down, declared independent
domain: [n, m] -> { S0[i0] : 0 <= i0 < n }
  line: 4
  loops: L0
  write: [n, m] -> { S0[i0] -> T1[(i0)] }
  value: v0 = float C0; v1 = float call F0 v0 sets-errno number 7; store v1
domain: [n, m] -> { S1[i0, i1] : 0 <= i0 < n and 0 <= i1 < m }
  loops: L0 L1
  read: [n, m] -> { S1[i0, i1] -> T1[(i0)] }
  read: [n, m] -> { S1[i0, i1] -> A0[(floor((i0)/2)), (m - i1)] } if the guard holds
  may-write: [n, m] -> { S1[i0, i1] -> A0[(i0), (i1)] }
  value: v0 = float read 0; v1 = float X0; v2 = _Bool lt v0 v1; v3 = float read 1; if v2, store v3
domain: [n, m] -> { S2[] }
  loops:
  write: [n, m] -> { S2[] -> A2[] }
  value: v0 = int parameter 1; store v0
assumed: A0 stays within its rows
assumed: A0 and A2 do not overlap
end of SCoP
)";

/* The sample with its first OLD replaced by FRESH.  */
std::string
changed (const std::string &old, const std::string &fresh)
{
  return std::string (sample).replace (sample.find (old), old.size (), fresh);
}

std::string
fault_in (const std::string &text)
{
  const isl::context isl;
  const auto result = from_text (text, isl);
  const auto *error = std::get_if<text_error> (&result);
  return error ? error->message () : "";
}

void
test_round_trip ()
{
  const isl::context isl;
  const scop model = parsed (sample, isl);
  check_text (to_text (model), sample, "the text comes back as it was");

  const statement &guarded = model.statements[1];
  check (guarded.writes.empty () && guarded.may_writes.size () == 1
             && guarded.guard == 2u && guarded.value == 3
             && !guarded.reads[0].is_guarded && guarded.reads[1].is_guarded
             && guarded.reads[0].array == 1
             && guarded.nodes[2].code == opcode::lt,
         "a guarded store is a may-write");
  check (model.parameters.size () == 2 && model.parameters[1].str () == "m"
             && model.rules.may_reassociate && !model.rules.recovers_infinities
             && model.types[3]->is_floating () && model.loops[1].counts_down
             && model.arrays[1].name.empty () && !model.arrays[0].strides[0]
             && model.arrays[0].strides[1] == -2,
         "declarations mean what they say");

  const std::string loose = "\n  " + changed ("; if v2", " ;\n\n\tif v2");
  check_text (to_text (parsed (loose + "hoisted: more of a dump\n", isl)),
              sample, "white space, and what follows the end, do not count");
  check_text (to_text (parsed (
                  changed ("[n, m] -> { S0[i0] :", "[n] -> { S0[i0] :"), isl)),
              sample, "a domain gets all parameters");
}

void
test_faults ()
{
  const struct
  {
    const char *old, *fresh, *message;
  } faults[] = {
    { "line 3", "line three", "1:14: expected a number, found `three'" },
    { "n >= 0 }", "n >= }",
      "2:10: isl cannot read this as a set of parameters" },
    { "dynamic-rounding", "fast",
      "4:28: expected the end of the line, found `fast'" },
    { "size 4", "size 0",
      "5:24: expected a number from 1 to 65536, found `0'" },
    { "type int", "type float", "7:6: a type is called `float' already" },
    { "memory float", "memory double", "12:18: no type is called `double'" },
    { "* -2", "*", "12:44: expected a number, found the end of the line" },
    { "loop L1", "loop L2", "16:6: expected `L1:', found `L2'" },
    { "S0[i0] :", "S5[i0] :", "17:9: the next statement is S0" },
    { "[n, m] -> { S0", "[n, k] -> { S0",
      "17:9: the context has no parameter `k'" },
    { "loops: L0\n", "loops: L0 L1\n", "19:13: the domain calls for 1 loops" },
    { "L0 L1", "L1 L0",
      "23:13: this loop has ended, or lies at another depth" },
    { "-> T1[(i0)]", "-> T7[(i0)]", "20:10: no array is called `T7'" },
    { "-> T1[(i0)]", "-> T1[(i0), (0)]", "20:10: T1 has rank 1" },
    { "-> T1[(i0)]", "-> T1[(i0 * i0)]",
      "20:10: isl cannot read this as affine subscripts" },
    { "S0[i0] ->", "S0[i0, i1] ->",
      "20:10: this does not start from the iterators of S0" },
    { "F0 v0", "F0 v1", "21:44: there is no value 1 at this point" },
    { "read 1", "read 2", "27:81: there is no read 2 at this point" },
    { "lt v0 v1", "lt v0", "27:58: `lt' takes 2 operands" },
    { "lt v0 v1", "less v0 v1", "27:55: expected an operation, found `less'" },
    { "if v2", "if v1", "27:87: a guard must be boolean" },
    { "if v2, ", "", "27:84: a may-write needs a guard" },
    { "may-write:", "write:", "27:87: there is no may-write to guard" },
    { "  write: [n, m] -> { S2[] -> A2[] }\n", "",
      "30:3: expected `write:' or `may-write:', found `value'" },
    { "end of SCoP\n", "",
      "34:1: expected a declaration or `end of SCoP', found the end of the "
      "text" },
  };
  for (const auto &[old, fresh, message] : faults)
    check_text (fault_in (changed (old, fresh)), message, message);

  bool is_always_reported = true;
  for (std::size_t length = 0; length + 1 < sample.size (); length++)
    is_always_reported &= !fault_in (sample.substr (0, length)).empty ();
  check (is_always_reported, "a text that is cut short anywhere is a fault");
}

void
test_names ()
{
  check (as_word ("pair<int, long int>") == "pair<int__long_int>",
         "a name becomes one word");
  check (is_isl_keyword ("Max") && !is_isl_keyword ("maximum"),
         "isl's keywords are known in any case");
}

} // namespace

int
main ()
{
  test_round_trip ();
  test_faults ();
  test_names ();
  return failures != 0;
}
