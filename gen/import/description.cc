#include "import/description.h"

#include "check/scope.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

namespace peepx
{
namespace
{

// The back end that PATH's folder or name tells; empty if neither does.
std::string
target_of (const std::filesystem::path &path)
{
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::absolute (path, ignored)
                                           .lexically_normal ()
                                           .parent_path ();
  const std::string stem = path.stem ().string ();
  const std::vector<std::string> &known = target_names ();
  for (const std::string &name :
       { folder.filename ().string (),
         stem.substr (0, stem.find_first_of ("-_.")) })
    if (name != "gimple" && std::count (known.begin (), known.end (), name))
      return name;
  // A back end outside GCC's tree has a header of its name.
  return std::filesystem::exists (folder / (stem + ".h"), ignored) ? stem : "";
}

std::string
identity_of (const source_file &file)
{
  std::error_code ignored;
  return std::filesystem::weakly_canonical (file.name (), ignored);
}

} // namespace

std::vector<const md_node *>
back_end_description::all_forms () const
{
  std::vector<const md_node *> result;
  for (const md_form &form : whole.forms)
    result.push_back (&form.body);
  std::set<std::string> in_whole;
  for (const auto &file : whole.included)
    in_whole.insert (identity_of (*file));
  const source_file *last = nullptr;
  bool is_repeated = false;
  for (const md_form &form : own.forms)
    {
      if (std::exchange (last, form.where.file) != form.where.file)
        is_repeated = in_whole.count (identity_of (*last));
      if (!is_repeated)
        result.push_back (&form.body);
    }
  return result;
}

std::vector<const md_form *>
back_end_description::peepholes () const
{
  std::vector<const md_form *> result;
  for (const md_form &form : own.forms)
    if (form.body.text == "define_peephole2")
      result.push_back (&form);
  return result;
}

bool
is_peephole_shaped (const md_node &form)
{
  using shape = md_node::shape;
  const std::vector<md_node> &fields = form.items;
  return (fields.size () == 3
          || (fields.size () == 4 && fields[3].form == shape::string))
         && fields[0].form == shape::vector && fields[1].form == shape::string
         && fields[2].form == shape::vector;
}

std::optional<back_end_description>
read_description (std::unique_ptr<source_file> source, std::string target,
                  diagnostics &report)
{
  if (!source)
    return std::nullopt;
  back_end_description result;
  const unsigned errors_before = report.error_count ();
  result.own = read_md (*source, report);
  if (report.error_count () != errors_before)
    return std::nullopt;
  const std::filesystem::path path = source->name ();
  result.folder = path.parent_path ();
  result.target = target.empty () ? target_of (path) : std::move (target);
  if (result.target.empty ())
    {
      result.target = "unknown";
      report.warning ({ source.get (), 0 },
                      "the path names no back end; say which "
                      "it is with '--target=NAME'");
    }
  result.source = std::move (source);

  const std::filesystem::path whole_path
      = result.folder / (result.target + ".md");
  std::ostringstream unheard;
  diagnostics silent (unheard);
  if (whole_path != path
      && (result.whole_source = source_file::read (whole_path, silent)))
    result.whole = read_md (*result.whole_source, silent);
  return result;
}

} // namespace peepx
