#include "outline/sharing/range-checks.h"

#include "outline/sharing/held-output.h"
#include "outline/sharing/names.h"
#include "peepx-config.h"
#include "support/environment.h"

namespace peepx::sharing
{
namespace
{

enum class method
{
  none,
  /* On Cortex-M, GNU ld builds no veneer for a branch to a section symbol.  It
     costs nothing.  */
  section_symbol,
  /* RISC-V's jal reaches 1 MB.  It cannot shrink to c.jal, so only the first
     call of a body in each section becomes one.  */
  short_call,
  /* Bytes that never run, after the function, carry relocations whose addends
     leave them a small window.  */
  unused_word
};

bool
is_back_end (std::string_view name)
{
  return name == PEEPX_BACKEND;
}

/* gold takes a section symbol for Arm code, and so do lld's veneers.  */
bool
names_another_linker ()
{
  return was_given ("-fuse-ld=") && !was_given ("-fuse-ld=bfd");
}

bool
has_only_thumb ()
{
#ifdef TARGET_ARM_ARCH_PROFILE
  return TARGET_ARM_ARCH_PROFILE == 'M' && !strstr (PEEPX_TRIPLE, "linux");
#else
  return false;
#endif
}

method
choose_method ()
{
  if (!is_firmware () || is_back_end ("other"))
    return method::none;
  if (is_back_end ("riscv"))
    return method::short_call;
  /* These have no relocation that fits, and objtool allows no data in the
     kernel's code.  */
  if ((!is_back_end ("arm") && POINTER_SIZE != 64)
      || was_given ("-mcmodel=kernel"))
    return method::none;
  /* Without function sections, the body of an inline function may be another
     unit's, whose section has no symbol here.  */
  return flag_function_sections && has_only_thumb () && !names_another_linker ()
             ? method::section_symbol
             : method::unused_word;
}

/* One line of assembly, as far as it matters here.  */
struct line
{
  explicit line (std::string_view whole);

  std::string_view text, mnemonic, operands;
  /* The first operand, and the last without a suffix such as @plt.  */
  std::string_view first, last;
};

line::line (std::string_view whole) : text (whole)
{
  constexpr std::string_view blanks = " \t\n";
  auto take_word = [&] {
    whole.remove_prefix (
        std::min (whole.size (), whole.find_first_not_of (blanks)));
    const std::string_view word
        = whole.substr (0, whole.find_first_of (blanks));
    whole.remove_prefix (word.size ());
    return word;
  };
  mnemonic = take_word ();
  operands = take_word ();
  first = operands.substr (0, operands.find (','));
  last = operands.substr (operands.rfind (',') + 1);
  last = last.substr (0, last.find_first_of ("@("));
}

/* Follows the assembler from section to section.  */
class section_tracker
{
public:
  void read (const line &next)
  {
    if (next.mnemonic == ".pushsection")
      m_stack.push_back (next.first);
    else if (next.mnemonic == ".popsection" && m_stack.size () > 1)
      m_stack.pop_back ();
    else if (next.mnemonic == ".section")
      m_previous = std::exchange (m_stack.back (), next.first);
    else if (next.mnemonic == ".text")
      m_previous = std::exchange (m_stack.back (), next.mnemonic);
    else if (next.mnemonic == ".previous")
      std::swap (m_stack.back (), m_previous);
  }

  std::string_view current () const { return m_stack.back (); }

private:
  std::vector<std::string_view> m_stack = { ".text" };
  std::string_view m_previous;
};

bool
starts_with (std::string_view text, std::string_view start)
{
  return text.substr (0, start.size ()) == start;
}

class checker
{
public:
  checker (std::string_view assembly, method how);

  std::string run ();

private:
  template <typename Visit>
  void for_each_line (Visit visit);
  bool leaves_section (const line &next) const;
  void write_branch (const line &branch);
  void write_thumb_branch (const line &branch);
  void write_unused_words ();
  void relocate (const char *type, std::string_view body, int64_t addend);

  const std::string_view m_assembly;
  const method m_method;
  section_tracker m_sections;
  std::map<std::string_view, std::string_view> m_section_of_body;
  /* Pairs of a section and a body that it is known to reach.  */
  std::set<std::pair<std::string_view, std::string_view>> m_checked;
  /* The bodies that the next unused word is to check.  */
  std::vector<std::string_view> m_pending;
  std::string m_out;
};

template <typename Visit>
void
checker::for_each_line (Visit visit)
{
  m_sections = {};
  for (std::string_view rest = m_assembly; !rest.empty ();)
    {
      const line next (
          rest.substr (0, std::min (rest.find ('\n'), rest.size ()) + 1));
      rest.remove_prefix (next.text.size ());
      visit (next);
      m_sections.read (next);
    }
}

checker::checker (std::string_view assembly, method how)
    : m_assembly (assembly), m_method (how)
{
  const std::string gimple = name_prefix (gimple_body_kind),
                    machine = name_prefix (machine_body_kind);
  for_each_line ([&] (const line &next) {
    if ((starts_with (next.text, gimple) || starts_with (next.text, machine))
        && next.mnemonic.back () == ':')
      m_section_of_body[next.text.substr (0, next.mnemonic.size () - 1)]
          = m_sections.current ();
  });
}

bool
checker::leaves_section (const line &next) const
{
  const auto body = m_section_of_body.find (next.last);
  return body != m_section_of_body.end () && next.mnemonic[0] != '.'
         && body->second != m_sections.current ();
}

void
checker::write_thumb_branch (const line &branch)
{
  const std::string section (m_section_of_body.at (branch.last));
  /* Only a body with a section of its own is sure to begin it.  */
  if (section.find (branch.last) == std::string::npos)
    m_out += branch.text;
  /* A call, perhaps with a condition; bls, blt and their kin are jumps.  Its
     offset is encoded as a jump's is.  With the relocation of a call, lld would
     warn that it cannot tell whether to switch to Arm code.  */
  else if (starts_with (branch.mnemonic, "bl")
           && branch.mnemonic.substr (0, branch.mnemonic.find ('.')).size ()
                  != strlen ("bls"))
    m_out += "\t.reloc\t., R_ARM_THM_JUMP24, " + section
             + "\n\t.inst.w\t0xf7fffffe\t@ " + std::string (branch.mnemonic)
             + ' ' + std::string (branch.last) + '\n';
  else
    m_out += '\t' + std::string (branch.mnemonic) + '\t' + section + '\n';
}

void
checker::write_branch (const line &branch)
{
  if (m_method == method::section_symbol)
    return write_thumb_branch (branch);
  const bool is_first
      = m_checked.insert ({ m_sections.current (), branch.last }).second;
  if (is_first && m_method == method::short_call
      && (branch.mnemonic == "call" || branch.mnemonic == "tail"))
    {
      const std::string_view link
          = branch.mnemonic == "tail" ? "zero"
            : branch.operands.find (',') == std::string_view::npos
                ? "ra"
                : branch.first;
      m_out += "\tjal\t" + std::string (link) + ',' + std::string (branch.last)
               + '\n';
      return;
    }
  if (is_first && m_method == method::unused_word)
    m_pending.push_back (branch.last);
  m_out += branch.text;
}

void
checker::relocate (const char *type, std::string_view body, int64_t addend)
{
  m_out += std::string ("\t.reloc\t., ") + type + ", " + std::string (body)
           + (addend < 0 ? "" : "+") + std::to_string (addend) + '\n';
}

/* One relocation is near overflowing upwards and one downwards.  What they
   write does not matter, so they can all share their bytes.  */
void
checker::write_unused_words ()
{
  constexpr int64_t window = 16 << 20;
  if (m_pending.empty ())
    return;
  for (int64_t sign : { -1, 1 })
    {
      for (std::string_view body : m_pending)
        if (is_back_end ("i386"))
          relocate ("R_X86_64_PC32", body,
                    sign * ((int64_t (1) << 31) - window));
        else if (is_back_end ("aarch64"))
          {
            relocate ("R_AARCH64_ADR_PREL_PG_HI21", body,
                      sign * ((int64_t (1) << 32) - window));
            /* GNU ld would add up consecutive relocations of one place, and
               check only the sum.  */
            m_out += "\t.reloc\t.+1, R_AARCH64_NONE\n";
          }
        else
          relocate ("R_ARM_PREL31", body, 0);
      /* Arm keeps an addend in the word itself, so each needs its own.  */
      if (is_back_end ("arm"))
        m_out += "\t.4byte\t"
                 + std::to_string (sign * ((1 << 30) - window) & 0x7fffffff)
                 + '\n';
    }
  if (!is_back_end ("arm"))
    m_out += "\t.4byte\t0\n";
  m_pending.clear ();
}

std::string
checker::run ()
{
  const std::string machine = name_prefix (machine_body_kind);
  bool is_in_machine_body = false;
  for_each_line ([&] (const line &next) {
    /* A machine body may run on into the next, up to the end of its section. */
    if (next.mnemonic == ".size")
      is_in_machine_body = starts_with (next.first, machine);
    if (is_in_machine_body && next.mnemonic == ".popsection")
      {
        write_unused_words ();
        is_in_machine_body = false;
      }
    if (leaves_section (next))
      write_branch (next);
    else
      m_out += next.text;
    if (next.mnemonic == ".size" && !is_in_machine_body
        && starts_with (m_sections.current (), ".text"))
      write_unused_words ();
  });
  return std::move (m_out);
}

/* GCC's hook takes no argument that could carry these.  They are never
   destroyed: after an error GCC itself closes the stream.  */
held_output *held_assembly;
void (*next_code_end) ();
bool is_dropped;

void
finish_range_checks ()
{
  FILE *out = held_assembly->release ();
  const std::string text
      = is_dropped ? std::string (held_assembly->text ())
                   : checker (held_assembly->text (), choose_method ()).run ();
  fwrite (text.data (), 1, text.size (), out);
  delete std::exchange (held_assembly, nullptr);
  next_code_end ();
}

} // namespace

bool
checks_ranges ()
{
  return choose_method () != method::none;
}

bool
bodies_begin_sections ()
{
  return choose_method () == method::section_symbol;
}

int
range_check_bytes ()
{
  if (choose_method () != method::unused_word)
    return 0;
  return is_back_end ("arm") ? 8 : 4;
}

void
drop_range_checks ()
{
  is_dropped = true;
}

void
start_range_checks ()
{
  if (!checks_ranges ())
    return;
  held_assembly = new held_output (asm_out_file);
  next_code_end = std::exchange (targetm.asm_out.code_end, finish_range_checks);
}

} // namespace peepx::sharing
