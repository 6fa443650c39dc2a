#include "upstream/tests/dejagnu.h"

#include "check/build.h"
#include "emit/cxx-order.h"
#include "emit/md.h"
#include "syntax/cxx_text.h"
#include "upstream/description.h"
#include "upstream/gnu_layout.h"
#include "upstream/md/early.h"
#include "upstream/tests/functions.h"

#include <fstream>
#include <sstream>

namespace peepx
{
namespace
{

constexpr unsigned attempts_per_machine = 24;

// The level that the C++ of RULE seems to ask for.
std::string
likely_level (const instance &rule)
{
  std::string cxx;
  for (const expr &test : rule.conditions)
    for_each_node (test, [&] (const expr &e) { cxx += e.text; });
  return cxx.find ("optimize_size > 1") != cxx.npos ? "-Oz"
         : cxx.find ("_size") != cxx.npos           ? "-Os"
                                                    : "-O2";
}

std::size_t
occurrences_in (const std::string &text, const std::string &part)
{
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find (part, at)) != text.npos;
       at += part.size ())
    ++count;
  return count;
}

// The codes, modes and constants of the RTL in TEXT, which do not depend on how
// its pseudos are numbered.
std::string
outline_of_rtl (const std::string &text)
{
  std::string outline;
  std::istringstream words (
      with_replaced (with_replaced (text, "(", " ("), ")", " "));
  for (std::string word, last; words >> word; last = word)
    if (last == "(const_int")
      outline += word + " ";
    else if (word[0] == '(')
      outline += word.substr (0, word.find_first_of ("/:"))
                 + word.substr (std::min (word.find (':'), word.size ())) + " ";
  return outline;
}

// A function, and what a test of it is to be compiled with and to look for.
struct test_draft
{
  std::string function;
  process_words flags;
  std::vector<std::string> checks;
};

class test_finder
{
public:
  test_finder (const rule &r, const rule_file &file, const test_compiler &gcc)
      : m_rule (r), m_file (file), m_gcc (gcc)
  {
  }

  std::variant<std::string, test_refusal> run ()
  {
    const std::vector<test_machine> machines
        = test_machines (m_file.target.name);
    if (machines.empty ())
      return test_refusal{ "the registers of " + in_quotes (m_file.target.name)
                           + " are not known" };
    std::vector<instance> instances = m_rule.instances;
    for (instance &each : instances)
      if (!m_file.target.is_gimple () && may_be_respelt (each))
        each = in_gcc_order (each);
    const std::size_t count = instances.size ();
    for (unsigned attempt = 0; attempt < attempts_per_machine; ++attempt)
      for (const test_machine &machine : machines)
        // With many choices, a step of one would never reach the last.
        if (const instance &rule
            = instances[attempt * (count > 16 ? 101 : 1) % count];
            const std::optional<example> values
            = find_example (rule, machine, attempt))
          {
            test_draft draft;
            draft.flags = machine.flags;
            draft.flags.insert (draft.flags.begin (), likely_level (rule));
            draft.flags.insert (draft.flags.end (), m_gcc.flags.begin (),
                                m_gcc.flags.end ());
            if (m_file.target.is_gimple () ? try_gimple (
                    draft, c_function (rule, *values, attempt % 3 == 2))
                : is_for_combine (m_rule)
                    ? try_combine (draft, rule, *values, machine)
                    : try_peephole (draft, rule, *values, machine))
              return finished (draft, rule, machine);
          }
    return test_refusal{ m_refusal };
  }

private:
  // Keeps the reason of the example that got furthest.
  bool refuse (int stage, const char *reason)
  {
    if (stage > m_stage)
      m_refusal = reason;
    m_stage = std::max (stage, m_stage);
    return false;
  }

  // Compiles DRAFT with MORE, and gives the dump that DUMP_FLAG asks for.
  std::optional<std::string> compile (const test_draft &draft,
                                      const std::string &dump_flag,
                                      const process_words &more = {})
  {
    const std::filesystem::path source = m_folder.path / "test.c",
                                dump = m_folder.path / "dump";
    std::error_code ignored;
    std::filesystem::remove (dump, ignored);
    std::ofstream (source) << draft.function;
    process_words words{ m_gcc.driver,
                         "-S",
                         source,
                         "-o",
                         m_folder.path / "test.s",
                         dump_flag + "=" + dump.string () };
    words.insert (words.end (), draft.flags.begin (), draft.flags.end ());
    words.insert (words.end (), more.begin (), more.end ());
    if (!run_process (words, m_printed, { {}, standard_error::to_output }))
      return std::nullopt;
    return contents_of (dump);
  }

  std::optional<std::string> compile_as_it_is (const test_draft &draft,
                                               const std::string &dump_flag)
  {
    std::optional<std::string> dump = compile (draft, dump_flag);
    if (!dump)
      refuse (1, "the compiler accepts none of the examples; the target may "
                 "have no such instructions");
    return dump;
  }

  // The dump, if the plugin applies the rule.
  std::optional<std::string> compile_with_rule (const test_draft &draft,
                                                const std::string &dump_flag,
                                                process_words more = {})
  {
    more.insert (more.end (), { "-fplugin=" + m_gcc.plugin, "-fopt-info" });
    std::optional<std::string> dump = compile (draft, dump_flag, more);
    if (dump
        && occurrences_in (contents_of (m_printed),
                           "applied " + m_rule.name + " "))
      return dump;
    refuse (
        3,
        "it applies to none of the examples; it may need options, after '--'");
    return std::nullopt;
  }

  bool try_peephole (test_draft &draft, const instance &rule,
                     const example &values, const test_machine &machine)
  {
    const std::string dump_flag = "-fdump-rtl-peephole2";
    draft.function = peephole_function (rule, values, machine);
    draft.flags.emplace_back ("-fno-dce");
    // GCC crashes once it has deleted a label that its RTL front end made.
    if (occurrences_in (draft.function, "clabel"))
      draft.flags.emplace_back ("-fno-if-conversion2");
    const std::optional<std::string> before
        = compile_as_it_is (draft, dump_flag);
    if (!before)
      return false;
    const auto insn = [] (std::size_t n) {
      return "insn " + std::to_string (first_matched_insn + n) + " ";
    };
    for (std::size_t n = 0; n < rule.match.size (); ++n)
      if (!occurrences_in (*before, insn (n)))
        return refuse (2, "GCC's own peepholes already change each example");
    // With GCC's own peepholes off, a function must start at another pass.
    // GCC counts the digit down as it passes the first jump pass.
    test_draft for_plugin = draft;
    for_plugin.function = with_replaced (draft.function, "peephole2", "jump3");
    if (!compile_with_rule (for_plugin, dump_flag,
                            { "-fno-peephole2", "-fno-cprop-registers",
                              "-fno-reorder-blocks" }))
      return false;
    draft.flags.push_back (dump_flag);
    draft.checks
        = { R"(scan-rtl-dump "Splitting with gen_peephole2" "peephole2")",
            "scan-rtl-dump-not \"" + insn (0) + "\" \"peephole2\"" };
    return true;
  }

  // No plugin can add to what combine recognizes, but its dump shows whether it
  // looks for the rule's pattern.
  bool try_combine (test_draft &draft, const instance &rule,
                    const example &values, const test_machine &machine)
  {
    // The match need not be made of instructions that the target has.
    std::optional<std::string> dump;
    for (const combine_input input :
         { combine_input::as_written, combine_input::single_operations })
      if (!dump)
        {
          draft.function = combine_function (rule, values, machine, input);
          dump = compile_as_it_is (draft, "-fdump-rtl-combine-details");
        }
    if (!dump)
      return false;
    const std::string wanted
        = outline_of_rtl (combined_set (rule, values, machine));
    bool is_sought = false;
    for (std::size_t at = 0;
         (at = dump->find ("Failed to match", at + 1)) != dump->npos;)
      is_sought |= with_replaced (outline_of_rtl (dump->substr (at, 20000)),
                                  "(parallel ", "")
                       .rfind (wanted, 0)
                   == 0;
    if (!is_sought)
      return refuse (2, "combine does not look for its match in that form, or "
                        "already has a pattern for it");
    draft.flags.emplace_back ("-fdump-rtl-combine");
    draft.checks = { "scan-rtl-dump \""
                     + (early_construct (rule) == md_construct::split
                            ? "Splitting with gen_split"
                            : "\\\\*" + with_replaced (m_rule.name, "-", "_"))
                     + "\" \"combine\"" };
    return true;
  }

  bool try_gimple (test_draft &draft, std::string function)
  {
    const std::string dump_flag = "-fdump-tree-optimized";
    draft.function = std::move (function);
    const std::optional<std::string> before
        = compile_as_it_is (draft, dump_flag);
    const std::optional<std::string> after
        = before ? compile_with_rule (draft, dump_flag) : before;
    if (!before || !after)
      return false;
    draft.flags.push_back (dump_flag);
    // That an operation has gone says more than that one has come.
    for (const bool must_fall : { true, false })
      for (const std::string sign :
           { " * ",  " / ",  " % ",   " + ",   " - ",  " & ",   " | ", " ^ ",
             " << ", " >> ", " r>> ", " r<< ", "= ~",  "= -",   "= (", " == ",
             " != ", " < ",  " <= ",  " > ",   " >= ", "_EXPR", "PHI" })
        if (const std::size_t was = occurrences_in (*before, sign),
            now = occurrences_in (*after, sign);
            must_fall ? now < was : now != was)
          {
            std::string pattern = sign;
            for (const std::string special : { "*", "+", "|", "^", "(" })
              pattern = with_replaced (pattern, special, "\\\\" + special);
            draft.checks
                = { "scan-tree-dump-" + std::string (now ? "times" : "not")
                    + " \"" + pattern + "\" "
                    + (now ? std::to_string (now) + " " : "")
                    + "\"optimized\"" };
            return true;
          }
    return refuse (4, "it leaves as many of each operation as there were");
  }

  std::string finished (const test_draft &draft, const instance &rule,
                        const test_machine &machine) const
  {
    std::string flags, checks;
    for (const std::string &flag : draft.flags)
      flags += (flags.empty () ? "" : " ") + flag;
    for (const char *special : { "\\", "\"", "$", "[", "]", "{", "}" })
      flags = with_replaced (flags, special, std::string ("\\") + special);
    for (const std::string &check : draft.checks)
      checks += "/* { dg-final { " + check + " } } */\n";
    // DejaGnu would obey a directive in the author's comment.
    const std::string about
        = with_replaced (rule_comment (m_rule), "dg-", "dg -");
    return "/* { dg-do compile { target " + machine.selector
           + " } } */\n/* { dg-options \"" + with_replaced (flags, "*/", "*\\/")
           + "\" } */\n\n"
           + gnu::c_comment (about + (about.empty () ? "" : "\n")
                                 + change_text (rule) + "This tests the rule "
                                 + m_rule.name,
                             0)
           + "\n\n" + draft.function + "\n" + checks;
  }

  const rule &m_rule;
  const rule_file &m_file;
  const test_compiler &m_gcc;
  const temporary_folder m_folder;
  const std::filesystem::path m_printed = m_folder.path / "printed";
  int m_stage = 0;
  std::string m_refusal = "no operands were found that meet its conditions";
};

} // namespace

bool
test_needs_plugin (const rule &r, const rule_file &file)
{
  return file.target.is_gimple () || !is_for_combine (r);
}

std::variant<std::string, test_refusal>
dejagnu_test (const rule &r, const rule_file &file, const test_compiler &gcc)
try
  {
    if (const std::optional<std::string> reason = why_not_upstream (r, file))
      return test_refusal{ *reason };
    return test_finder (r, file, gcc).run ();
  }
catch (const unwritable &fault)
  {
    return test_refusal{ fault.reason };
  }

} // namespace peepx
