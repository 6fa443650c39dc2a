#include "support/output.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <unistd.h>

namespace peepx
{
namespace
{

namespace fs = std::filesystem;

bool
is_up_to_date (const output_file &file)
{
  std::error_code ignored;
  if (fs::file_size (file.path, ignored) != file.text.size ())
    return false;
  std::ostringstream present;
  present << std::ifstream (file.path, std::ios::binary).rdbuf ();
  return present.str () == file.text;
}

/* A device or a pipe, such as /dev/stdout, cannot be replaced by renaming.  */
std::string
draft_path (const std::string &path)
{
  std::error_code ignored;
  return fs::is_other (path, ignored)
             ? path
             : path + ".tmp" + std::to_string (getpid ());
}

} // namespace

bool
write_files (const std::vector<output_file> &files, diagnostics &faults)
{
  const unsigned earlier_errors = faults.error_count ();
  const auto all_good = [&] { return faults.error_count () == earlier_errors; };
  const auto refuse = [&] (const std::string &path) {
    faults.error (path, std::string ("cannot write: ") + strerror (errno));
  };

  std::vector<std::pair<std::string, std::string>> drafts;
  for (const output_file &file : files)
    if (all_good () && !is_up_to_date (file))
      {
        const std::string draft = draft_path (file.path);
        if (draft != file.path)
          drafts.emplace_back (draft, file.path);
        std::ofstream out (draft, std::ios::binary);
        out << file.text;
        out.close ();
        if (!out)
          refuse (file.path);
      }
  for (const auto &[draft, path] : drafts)
    {
      if (all_good () && rename (draft.c_str (), path.c_str ()) != 0)
        refuse (path);
      if (!all_good ())
        remove (draft.c_str ());
    }
  return all_good ();
}

std::string
cxx_string (std::string_view text)
{
  std::string literal = "\"";
  for (const unsigned char c : text)
    if (c == '"' || c == '\\' || c == '?')
      (literal += '\\') += c;
    else if (c >= ' ' && c <= '~')
      literal += c;
    else
      {
        char escape[5];
        snprintf (escape, sizeof escape, "\\%03o", c);
        literal += escape;
      }
  return literal + '"';
}

} // namespace peepx
