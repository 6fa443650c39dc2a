/* Schedules each file of scops/, and checks what comes out.  A file holds:

     a comment, with the source that it stands for
     a SCoP, as `dump=loops' prints it
     options: threads no-buffers      if it needs any
     sizes: 13 20 9                   a value for each parameter
     the scheduler's dump, less its relations, and the remark

   The last part must come out as it stands.  The plan is then run at those
   sizes, and at a few more, to show that it keeps the dependences.  */

#include "support/check.h"
#include "support/interpreter.h"
#include "support/scops.h"

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

using namespace peepx;
using namespace peepx::loops;
using namespace peepx::unit;

namespace
{

/* Sixteen vector registers of 32 bytes, and no instruction for any call.  */
struct test_machine : machine
{
  test_machine ()
  {
    l1_cache_bytes = 32 << 10;
    l2_cache_bytes = 256 << 10;
    last_cache_bytes = 8 << 20;
    issue_rate = 4;
    waiting_instructions = 100;
    fuses_products = true;
    most_alias_checks = 10;
    word_bytes = 8;
    index_bits = 64;
    unrolled_insns = 200;
  }

  std::vector<unsigned>
  vector_widths (const scalar_type &element) const override
  {
    return { 32 / element.bytes, 16 / element.bytes };
  }

  unsigned register_count (const scalar_type &, unsigned) const override
  {
    return 16;
  }

  bool has_vector_form (const node &what, const std::vector<node> &,
                        unsigned width, const scalar_type &) const override
  {
    return width == 1 || what.kind != node_kind::call;
  }

  bool is_library_call (const node &one) const override
  {
    return one.kind == node_kind::call;
  }

  unsigned vectorizer_bytes (const scalar_type &) const override { return 32; }

  timing scalar_timing (const node &what,
                        const std::vector<node> &) const override
  {
    if (is_library_call (what))
      return { 40, 70 };
    return { what.type->is_floating () ? 4.0 : 1.0 };
  }

  std::optional<timing> vector_timing (const node &what,
                                       const std::vector<node> &nodes, unsigned,
                                       unsigned) const override
  {
    if (is_library_call (what))
      return std::nullopt;
    return scalar_timing (what, nodes);
  }

  bool sums_narrow_terms (opcode, unsigned) const override { return true; }
};

struct test_case
{
  std::string name, scop_text, wanted;
  std::set<std::string> options;
  std::vector<std::int64_t> sizes;
};

test_case
read_case (const std::filesystem::path &path)
{
  test_case result;
  result.name = path.stem ();
  std::ifstream file (path);
  std::string line;
  /* Blank lines stand in for the comment, so that errors name the right one. */
  while (std::getline (file, line) && line.rfind ("SCoP at", 0) != 0)
    result.scop_text += '\n';
  do
    result.scop_text += line + '\n';
  while (line != "end of SCoP" && std::getline (file, line));
  while (std::getline (file, line))
    {
      std::istringstream words (line);
      std::string word;
      words >> word;
      if (word == "options:")
        while (words >> word)
          result.options.insert (word);
      else if (word == "sizes:")
        for (std::int64_t size = 0; words >> size;)
          result.sizes.push_back (size);
      else if (!line.empty ())
        result.wanted += line + '\n';
    }
  return result;
}

environment
environment_of (const test_case &test, const machine &target)
{
  environment env{ target };
  env.max_operations = 1000000;
  env.largest_tile = 4096;
  env.least_gain = 1.25;
  env.buffer_bytes = test.options.count ("no-buffers") ? 0 : 40960;
  env.allows_threads = test.options.count ("threads");
  return env;
}

/* What the scheduler says of SCOP, but for the relations, whose form may
   change with isl.  */
std::string
transcript (const scop &scop, environment env)
{
  char *buffer = nullptr;
  std::size_t size = 0;
  env.dump = open_memstream (&buffer, &size);
  const or_refusal<plan> result = make_plan (scop, env);
  std::fclose (env.dump);
  std::istringstream dump (buffer);
  std::free (buffer);

  const std::set<std::string> left_out
      = { "flow", "live-in", "dependences", "schedule", "gains", "predicted" };
  std::string text;
  for (std::string line; std::getline (dump, line);)
    if (left_out.count (line.substr (0, line.find (':'))) == 0)
      text += line + '\n';
  if (const auto *made = std::get_if<plan> (&result))
    return text + "remark: " + made->summary + '\n';
  return text
         + (std::get<refusal> (result).why == cause::not_profitable
                ? "refusal: not profitable\n"
                : "refusal: another\n");
}

/* Whether each of PLANS leaves the memory that SCOP does.  A plan must be right
   even at sizes for which it does not pay.  */
bool
keep_dependences (const scop &scop, const std::vector<plan> &plans,
                  const std::vector<std::int64_t> &sizes)
{
  scop.isl->set_budget (0);
  std::vector<std::vector<std::int64_t>> all_sizes = { sizes };
  for (const std::int64_t small : { 0, 1, 3 })
    all_sizes.emplace_back (sizes.size (), small);
  for (const std::vector<std::int64_t> &each : all_sizes)
    {
      const memory wanted = run_source (scop, each);
      if (wanted.empty () && each == sizes)
        return false;
      for (const plan &made : plans)
        if (run_plan (scop, made, each) != wanted)
          return false;
    }
  return true;
}

void
test_file (const test_case &test, const machine &target)
{
  const isl::context isl;
  const scop model = parsed (test.scop_text, isl);
  environment env = environment_of (test, target);
  check_text (transcript (model, env), test.wanted,
              test.name + " gets its schedule");
  /* Small tiles put their edges inside the sizes that can be run.  */
  std::vector<plan> plans;
  for (const std::int64_t side : { 4096, 4 })
    {
      env.largest_tile = side;
      if (auto result = make_plan (model, env);
          std::holds_alternative<plan> (result))
        plans.push_back (std::get<plan> (std::move (result)));
    }
  if (!plans.empty ())
    check (keep_dependences (model, plans, test.sizes),
           test.name + " keeps its dependences");
}

/* PRODUCT clears a matrix in one nest, and then adds to it in another.  */
void
test_limits (const test_case &product, const machine &target)
{
  const isl::context isl;
  scop model = parsed (product.scop_text, isl);
  environment env = environment_of (product, target);
  auto is_refused = [&] (cause why) {
    const or_refusal<plan> result = make_plan (model, env);
    const auto *reason = std::get_if<refusal> (&result);
    return reason && reason->why == why;
  };

  plan broken = std::get<plan> (make_plan (model, env));
  std::reverse (broken.steps.begin (), broken.steps.end ());
  check (!keep_dependences (model, { broken }, { 5 }),
         "a plan that breaks a dependence is noticed");

  bool is_always_refused = true;
  for (env.max_operations = 1; env.max_operations < 10000;
       env.max_operations += 1 + env.max_operations / 16)
    is_always_refused &= is_refused (cause::too_many_operations);
  check (is_always_refused, "a budget may run out at any point");

  env.max_operations = 0;
  std::vector<loops::access> &writes = model.statements.front ().writes;
  writes.push_back (writes.front ());
  check (is_refused (cause::cannot_generate),
         "a statement with two stores is refused");
}

} // namespace

int
main (int argc, char **argv)
{
  if (argc != 2)
    {
      std::fprintf (stderr, "usage: %s SOURCE/testsuite/unit\n", argv[0]);
      return 2;
    }
  const std::filesystem::path folder
      = std::filesystem::path (argv[1]) / "scops";
  const test_machine target;
  const std::set<std::filesystem::path> files (
      std::filesystem::directory_iterator (folder), {});
  for (const std::filesystem::path &path : files)
    test_file (read_case (path), target);
  test_limits (read_case (folder / "register-tiles.scop"), target);
  return failures != 0;
}
