#include "support/measured-copy.h"

#include "peepx-config.h"
#include "support/compiler-copy.h"

namespace peepx
{
namespace
{

/* Set in a copy.  */
std::string (*verdict_of_copy) ();

/* Reads assembly.  Prints the object's size, then that of each symbol.  A
   RISC-V call has its final length only once it is linked, and the linker
   insists on a definition of each hidden symbol.  */
constexpr char sizing_script[] = R"(
  object=$(mktemp) || exit
  trap 'rm -f "$object" "$object.ld" "$object.elf"' EXIT
  "$COLLECT_GCC" "$@" -c -x assembler - -o "$object" || exit
  sized=$object
  if [ "$0" = riscv ]; then
    sized=$object.elf
    readelf -sW "$object" |
      sed -En 's/.* (HIDDEN|INTERNAL|PROTECTED) +UND (.*)/"\2" = 0;/p' > "$object.ld"
    "$COLLECT_GCC" "$@" -nostdlib -static -Wl,-e0,--unresolved-symbols=ignore-all \
      "$object" "$object.ld" -o "$sized" || exit
  fi
  size "$sized" | sed 1d && nm -P -t d "$sized" &&
    { [ "$sized" = "$object" ] || nm -P -u "$object"; })";

[[noreturn]] void
become_sizing_script (int assembly, int figures)
{
  std::vector<const char *> words
      = { "sh", "-c", sizing_script, PEEPX_BACKEND };
  for (unsigned i = 1; i < save_decoded_options_count; i++)
    if (const char *word = save_decoded_options[i].canonical_option[0];
        startswith (word, "-m"))
      words.push_back (word);
  words.push_back (nullptr);
  dup2 (assembly, STDIN_FILENO);
  dup2 (figures, STDOUT_FILENO);
  discard_output (STDERR_FILENO);
  execv ("/bin/sh", const_cast<char **> (words.data ()));
  _exit (EXIT_FAILURE);
}

object_size
parse_sizes (const std::string &figures)
{
  std::istringstream lines (figures);
  long text = 0, data = 0;
  lines >> text >> data;
  object_size size{ text + data, {} };
  std::string line;
  std::getline (lines, line);
  while (std::getline (lines, line))
    {
      std::string name, type, address;
      if (long bytes;
          std::istringstream (line) >> name >> type >> address >> bytes)
        size.symbols[name] = bytes;
      else if (type == "U" || type == "w")
        size.symbols[name] = 0;
    }
  return size;
}

std::optional<object_size>
size_of_assembly (const std::string &assembly)
{
  const std::unique_ptr<FILE, int (*) (FILE *)> file (tmpfile (), fclose);
  int figures[2];
  if (!file || fputs (assembly.c_str (), file.get ()) < 0
      || fflush (nullptr) != 0 || fseek (file.get (), 0, SEEK_SET) != 0
      || pipe2 (figures, O_CLOEXEC) != 0)
    return std::nullopt;
  const pid_t script = fork ();
  if (script == 0)
    become_sizing_script (fileno (file.get ()), figures[1]);
  close (figures[1]);
  const std::optional<std::string> printed
      = output_of_child (script, figures[0]);
  return printed ? std::optional (parse_sizes (*printed)) : std::nullopt;
}

} // namespace

bool
can_measure_copies ()
{
  /* A copy would delete a coverage file that it cannot write.  */
  return !flag_wpa && (!flag_lto || flag_fat_lto_objects)
         && !flag_test_coverage;
}

std::optional<measured_copy>
measure_copy (std::string (*verdict) ())
{
  int channel[2];
  if (in_measured_copy () || pipe2 (channel, O_CLOEXEC) != 0)
    return std::nullopt;
  const pid_t copy = fork_compiler (channel[1]);
  if (copy == 0)
    {
      close (channel[0]);
      verdict_of_copy = verdict;
      targetm.asm_out.file_start ();
      return std::nullopt;
    }
  close (channel[1]);
  /* A copy that stops early, as after an error, writes no verdict.  */
  const std::optional<std::string> text = output_of_child (copy, channel[0]);
  const size_t end = text ? text->find ('\0') : std::string::npos;
  if (end == std::string::npos)
    return std::nullopt;
  const std::string assembly = text->substr (0, end);
  const std::optional<object_size> size = size_of_assembly (assembly);
  if (!size)
    return std::nullopt;
  return measured_copy{ *size, assembly, text->substr (end + 1) };
}

bool
in_measured_copy ()
{
  return verdict_of_copy;
}

void
end_measured_copy ()
{
  if (!in_measured_copy ())
    return;
  const bool written = fputc ('\0', asm_out_file) != EOF
                       && fputs (verdict_of_copy ().c_str (), asm_out_file) >= 0
                       && fflush (asm_out_file) == 0;
  _exit (written ? EXIT_SUCCESS : EXIT_FAILURE);
}

} // namespace peepx
