#include "support/pass.h"

#include "support/options.h"
#include "support/policy.h"

namespace peepx
{
namespace
{

template <typename Base>
class function_pass : public Base
{
public:
  function_pass (const pass_data &data, gcc::context *context, pass_id pass,
                 unsigned (*run) (function *))
      : Base (data, context), pass (pass), run (run)
  {
  }

  bool gate (function *fn) override
  {
    inherit_exemptions (fn);
    return pass_enabled (pass, fn->decl);
  }

  unsigned execute (function *fn) override
  {
    const pass_timer timer (pass);
    return run (fn);
  }

private:
  const pass_id pass;
  unsigned (*const run) (function *);
};

/* GCC 12 and 13 read -fdump-* before any plugin has named its passes.  */
void
request_dump (const opt_pass &pass)
{
  dump_file_info *dump
      = g->get_dumps ()->get_dump_file_info (pass.static_pass_number);
  dump->pstate = -1;
  dump->pflags |= TDF_DETAILS | MSG_ALL_KINDS | MSG_ALL_PRIORITIES;
}

} // namespace

pass_data
describe_pass (opt_pass_type type, const char *name,
               unsigned properties_required)
{
  return { type, name, OPTGROUP_OTHER, TV_PLUGIN_RUN, properties_required, 0, 0,
           0,    0 };
}

pass_timer::pass_timer (pass_id pass)
{
  if (!g_timer)
    return;
  /* The timer keeps the pointer, and tells items apart by it.  */
  static const auto labels = [] {
    std::array<std::string, pass_names.size ()> all;
    for (size_t i = 0; i < all.size (); i++)
      all[i] = std::string ("peepx ") + pass_names[i];
    return all;
  }();
  g_timer->push_client_item (labels[static_cast<size_t> (pass)].c_str ());
}

pass_timer::~pass_timer ()
{
  if (g_timer)
    g_timer->pop_client_item ();
}

opt_pass *
make_function_pass (gcc::context *context, pass_id pass, opt_pass_type type,
                    const char *name, unsigned (*run) (function *))
{
  if (type == RTL_PASS)
    return new function_pass<rtl_opt_pass> (describe_pass (type, name, 0),
                                            context, pass, run);
  return new function_pass<gimple_opt_pass> (
      describe_pass (type, name, PROP_cfg | PROP_ssa), context, pass, run);
}

void
register_stages ()
{
  for (const stage &entry : stages)
    {
      register_pass_info place = { entry.make (g), entry.anchor,
                                   entry.anchor_instance, entry.position };
      register_pass (&place);
      if (contains (options ().dumped, entry.pass))
        request_dump (*place.pass);
    }
}

} // namespace peepx
