#include "settings/override.h"

namespace peepx::settings
{
namespace
{

const cl_decoded_option &
decoded_row (size_t row)
{
  static const std::vector<cl_decoded_option> all = [] {
    std::vector<cl_decoded_option> decoded;
    for (size_t i = 0; i < row_count (); i++)
      {
        const char *words[] = { "peepx", flag_of (i) };
        cl_decoded_option *found;
        unsigned count;
        decode_cmdline_options_to_array (2, words, CL_COMMON | CL_TARGET,
                                         &found, &count);
        decoded.push_back (found[1]);
        free (found);
      }
    return decoded;
  }();
  return all[row];
}

/* The bytes of the variable for FLAG in OPTIONS.  */
std::string
bytes_in (gcc_options &options, const cl_decoded_option &flag)
{
  cl_option_state state;
  if (!get_option_state (&options, flag.opt_index, &state))
    return {};
  return { static_cast<const char *> (state.data), state.size };
}

/* Thumb-1 has no description of a pipeline, and x86 cannot always allocate
   registers after the first scheduler.  */
bool
target_bears (const cl_decoded_option &flag)
{
  if (flag.opt_index != OPT_fschedule_insns
      && flag.opt_index != OPT_flive_range_shrinkage)
    return true;
#ifdef TARGET_THUMB1
  return !TARGET_THUMB1;
#elif defined TARGET_80387
  return false;
#else
  return true;
#endif
}

bool
is_open (size_t row)
{
  const cl_decoded_option &flag = decoded_row (row);
  if (flag.errors || flag.opt_index >= cl_options_count || !target_bears (flag)
      || bytes_in (global_options_set, flag).find_first_not_of ('\0')
             != std::string::npos)
    return false;
  const std::string before = bytes_in (global_options, flag);
  const overridden_flags changed (row_set ().set (row));
  return bytes_in (global_options, flag) != before;
}

} // namespace

row_set
open_rows (row_set rows)
{
  for (size_t i = 0; i < row_count (); i++)
    rows[i] = rows[i] && is_open (i);
  return rows;
}

overridden_flags::overridden_flags (row_set rows)
{
  for (size_t i = 0; i < row_count (); i++)
    if (rows[i])
      {
        const cl_decoded_option &flag = decoded_row (i);
        m_saved.emplace_back (option_flag_var (flag.opt_index, &global_options),
                              bytes_in (global_options, flag));
        set_option (&global_options, nullptr, flag.opt_index, flag.value,
                    flag.arg, 0, UNKNOWN_LOCATION, nullptr);
      }
}

overridden_flags::~overridden_flags ()
{
  for (auto each = m_saved.rbegin (); each != m_saved.rend (); ++each)
    each->second.copy (static_cast<char *> (each->first), each->second.size ());
}

} // namespace peepx::settings
