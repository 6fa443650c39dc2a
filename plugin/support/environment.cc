#include "support/environment.h"

#include "peepx-config.h"

namespace peepx
{
namespace
{

/* The space keeps it from being written in source.  */
constexpr char freestanding_mark[] = "peepx freestanding";

bool
has_freestanding_function ()
{
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    if (lookup_attribute (freestanding_mark, DECL_ATTRIBUTES (node->decl)))
      return true;
  return false;
}

} // namespace

bool
was_given (const char *start)
{
  return std::any_of (save_decoded_options,
                      save_decoded_options + save_decoded_options_count,
                      [=] (const cl_decoded_option &given) {
                        const char *word = given.orig_option_with_args_text;
                        return word && startswith (word, start);
                      });
}

bool
is_firmware ()
{
  /* The variable that this option sets belongs to the C front end.  */
  static const bool answer = !strstr (PEEPX_TRIPLE, "linux")
                             || (in_lto_p ? has_freestanding_function ()
                                          : was_given ("-ffreestanding"));
  return answer;
}

void
mark_freestanding_functions ()
{
  if (!flag_generate_lto || !was_given ("-ffreestanding"))
    return;
  cgraph_node *node;
  FOR_EACH_DEFINED_FUNCTION (node)
    DECL_ATTRIBUTES (node->decl)
        = tree_cons (get_identifier (freestanding_mark), NULL_TREE,
                     DECL_ATTRIBUTES (node->decl));
}

} // namespace peepx
