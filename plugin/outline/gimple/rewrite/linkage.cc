#include "support/gcc.h"

#include "outline/gimple/rewrite/linkage.h"
#include "outline/sharing/names.h"
#include "outline/sharing/sections.h"
#include "support/new-function.h"

namespace peepx::outline
{
namespace
{

/* Whether the linker gives STRING one address, whichever unit names it.  */
bool
is_merged (tree string)
{
  return flag_merge_constants
         && int_size_in_bytes (TREE_TYPE (string))
                == TREE_STRING_LENGTH (string)
         && strnlen (TREE_STRING_POINTER (string), TREE_STRING_LENGTH (string))
                == size_t (TREE_STRING_LENGTH (string) - 1);
}

/* Spells out a body in terms that mean the same in every unit.  */
class digest
{
public:
  void add (HOST_WIDE_INT number) { m_text += std::to_string (number) + ' '; }

  void add (std::string_view text)
  {
    add (text.size ());
    m_text += text;
  }

  bool add_constant (const value &constant);
  void add_options (tree model);
  void add_interface (const signature &interface);
  const std::string &text () const { return m_text; }

private:
  std::string m_text;
};

/* Returns false if CONSTANT has no meaning outside this unit.  */
bool
digest::add_constant (const value &constant)
{
  tree base = constant.base;
  add (TREE_CODE (base));
  add (constant.offset);
  if (TREE_CODE (base) == STRING_CST)
    {
      add ({ TREE_STRING_POINTER (base), size_t (TREE_STRING_LENGTH (base)) });
      return is_merged (base);
    }
  if (DECL_P (base))
    {
      add (IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (base)));
      add (DECL_WEAK (base) && !DECL_COMDAT (base));
      return TREE_PUBLIC (base);
    }
  unsigned char bytes[64];
  const int size = native_encode_expr (base, bytes, sizeof bytes);
  add ({ reinterpret_cast<char *> (bytes), size_t (size) });
  return size > 0;
}

/* Adds the options that change what code means or where it can run.  */
void
digest::add_options (tree model)
{
  const function_scope scope (model);
  for (int option : { flag_pic,
                      flag_wrapv,
                      flag_trapv,
                      flag_wrapv_pointer,
                      flag_exceptions,
                      flag_unwind_tables,
                      flag_asynchronous_unwind_tables,
                      flag_delete_null_pointer_checks,
                      flag_finite_math_only,
                      flag_signed_zeros,
                      flag_trapping_math,
                      flag_rounding_math,
                      flag_unsafe_math_optimizations,
                      flag_errno_math,
                      flag_signaling_nans,
                      flag_associative_math,
                      flag_reciprocal_math,
                      flag_omit_frame_pointer,
                      int (flag_fp_contract_mode),
                      int (flag_cf_protection),
                      flag_split_stack })
    add (option);
  if (const cl_target_option *target = target_opts_for_fn (model))
    add (cl_target_option_hash (target));
  /* Those that hold for a whole unit, such as its ABI, are not among these.  */
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    if (const cl_decoded_option &given = save_decoded_options[i];
        given.opt_index < cl_options_count
        && (cl_options[given.opt_index].flags & CL_TARGET))
      add (given.orig_option_with_args_text);
  for (unsigned regno = 0; regno < FIRST_PSEUDO_REGISTER; regno++)
    add (fixed_regs[regno] + 2 * global_regs[regno]
         + 4 * default_function_abi.clobbers_full_reg_p (regno));
}

void
digest::add_interface (const signature &interface)
{
  const plan &chosen = interface.chosen;
  add (chosen.may_throw);
  add (interface.results.returned);
  add (interface.order.size ());
  for (unsigned index : interface.order)
    add (index);
  add (chosen.outputs.size ());
  for (position output : chosen.outputs)
    add (output);
  for (const region_exit &exit : chosen.exits)
    {
      add (exit.size ());
      for (exit_edge each : exit)
        {
          add (each.offset);
          add (each.choice);
        }
    }
}

/* The name of a body, unless it depends on something private to the unit.  */
std::optional<std::string>
content_name (const listing &code, const signature &interface,
              const std::vector<cgraph_node *> &users)
{
  const plan &chosen = interface.chosen;
  const std::vector<description> &descriptions = interface.descriptions;
  const position start = chosen.starts[0];
  digest sum;
  sum.add_options (code.owner (start).node->decl);
  sum.add_interface (interface);
  sum.add (sharing::placement_content (users));
  const source *from = chosen.sources.data ();
  for (position offset = 0; offset < chosen.length; offset++)
    {
      if (!descriptions[offset].is_portable)
        return {};
      sum.add (int (code[start + offset].kind));
      sum.add (descriptions[offset].shape.size ());
      for (HOST_WIDE_INT fact : descriptions[offset].shape)
        sum.add (fact);
      if (code[start + offset].kind == entry_kind::label)
        for (const link &each : code.links_of (start + offset))
          {
            sum.add (each.from - start);
            sum.add (each.choice);
          }
      for (const value &each : code.values_of (start + offset))
        {
          sum.add (TYPE_MODE (each.type) * 2 + TYPE_UNSIGNED (each.type));
          sum.add (from->from);
          sum.add (from->index);
          sum.add (from->displacement);
          sum.add (from->offset_parameter.value_or (UINT_MAX));
          if (from++->from == source::constant && !sum.add_constant (each))
            return {};
        }
    }
  return sharing::content_name (sharing::gimple_body_kind, sum.text ());
}

} // namespace

/* Two bodies of one content in a unit can arise in different rounds.  The
   second is local.  */
linkage
choose_linkage (const listing &code, const signature &interface,
                sharing::local_namer &names)
{
  std::vector<cgraph_node *> users;
  for (position start : interface.chosen.starts)
    users.push_back (code.owner (start).node);
  const bool serves_comdats
      = std::all_of (users.begin (), users.end (), [] (cgraph_node *user) {
          return user->get_comdat_group () && !chosen_section (user);
        });
  if (serves_comdats && sharing::may_use_comdat ())
    if (auto name = content_name (code, interface, users);
        name && !sharing::is_taken (*name))
      return { *name, true };

  return { names.next (), false };
}

void
apply_linkage (const linkage &symbol, tree body)
{
  if (!symbol.is_comdat)
    return;
  DECL_COMDAT (body) = 1;
  DECL_VISIBILITY (body) = VISIBILITY_HIDDEN;
  DECL_VISIBILITY_SPECIFIED (body) = 1;
  make_decl_one_only (body, DECL_ASSEMBLER_NAME (body));
}

} // namespace peepx::outline
