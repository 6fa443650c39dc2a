/* C spells v[i] as a subscript of V seen as an array, so V has to live in
   memory, and so do all its other uses.  With

     x = v[i];    as    x = i & 1 ? v[1] : v[0];
     v[i] = x;    as    v = { i == 0 ? x : v[0], i == 1 ? x : v[1] };

   GCC can rename V into SSA form.  Only a variable whose address goes nowhere
   is treated so: in any other, writing back the untouched lanes could race with
   another thread.  */

#include "scalarize/prepare/subscripts.h"

#include "scalarize/emit/regroup.h"
#include "scalarize/operations/variable-shuffle.h"
#include "scalarize/plan/cost.h"
#include "support/gate.h"
#include "support/options.h"
#include "support/remarks.h"

namespace peepx::scalarize
{

namespace
{

const tuning max_selects{
  "scalarize-max-selects", 64, 1, 4096,
  "the most lanes among which a variable subscript may become selects"
};

/* A local vector, and what is done with it.  */
struct variable
{
  tree decl = NULL_TREE;
  std::vector<gassign *> subscripts;
  bool stays_in_memory = false;
  /* Weighted instructions, with the variable in memory and with selects.  */
  int64_t memory_cost = 0;
  int64_t select_cost = 0;
};

/* The local vector variable that REFERENCE names as a whole, or null.  */
tree
whole_variable (tree reference)
{
  tree type = TREE_TYPE (reference);
  if (TREE_CODE (reference) == MEM_REF
      && TREE_CODE (TREE_OPERAND (reference, 0)) == ADDR_EXPR
      && integer_zerop (TREE_OPERAND (reference, 1)))
    reference = TREE_OPERAND (TREE_OPERAND (reference, 0), 0);
  bool is_local = TREE_CODE (reference) == PARM_DECL
                  || (VAR_P (reference) && !is_global_var (reference)
                      && !DECL_HARD_REGISTER (reference));
  return is_local && is_vector (reference) && !TREE_THIS_VOLATILE (reference)
                 && !refusal_of_type (TREE_TYPE (reference))
                 && !VECTOR_BOOLEAN_TYPE_P (TREE_TYPE (reference))
                 && operand_equal_p (TYPE_SIZE (type), DECL_SIZE (reference))
             ? reference
             : NULL_TREE;
}

/* The variable of which REFERENCE is one element, or null.  */
tree
subscripted_variable (tree reference)
{
  if (TREE_CODE (reference) != ARRAY_REF
      || !is_plain_scalar (TREE_TYPE (reference))
      || !integer_zerop (array_ref_low_bound (reference))
      || TREE_THIS_VOLATILE (reference))
    return NULL_TREE;
  tree array = TREE_OPERAND (reference, 0);
  if (TYPE_REVERSE_STORAGE_ORDER (TREE_TYPE (array))
      || !TYPE_SIZE (TREE_TYPE (array)))
    return NULL_TREE;
  return whole_variable (
      TREE_CODE (array) == VIEW_CONVERT_EXPR ? TREE_OPERAND (array, 0) : array);
}

/* The side of STMT that is memory.  */
tree
subscript_in (gassign *stmt)
{
  return gimple_store_p (stmt) ? gimple_assign_lhs (stmt)
                               : gimple_assign_rhs1 (stmt);
}

/* The source may subscript a vector as lanes of another size than its own.  */
unsigned
element_count (tree decl, tree reference)
{
  return bits_of (TREE_TYPE (decl)) / bits_of (TREE_TYPE (reference));
}

/* One walk over a function, that finds every use of each local vector.  */
class survey
{
public:
  explicit survey (function *fn);
  const std::map<unsigned, variable> &variables () const { return m_variables; }

private:
  static bool note_access (gimple *stmt, tree base, tree reference, void *self);
  static bool note_address (gimple *, tree base, tree, void *self);
  variable *variable_for (tree base);

  std::map<unsigned, variable> m_variables; /* By DECL_UID.  */
};

variable *
survey::variable_for (tree base)
{
  base = get_base_address (base);
  if (!base || !DECL_P (base) || !whole_variable (base))
    return nullptr;
  variable &found = m_variables[DECL_UID (base)];
  found.decl = base;
  return &found;
}

bool
survey::note_address (gimple *, tree base, tree, void *self)
{
  if (variable *found = static_cast<survey *> (self)->variable_for (base))
    found->stays_in_memory = true;
  return false;
}

/* A subscript in memory costs a mask, an addition and the access.  As
   selects it costs three instructions for each lane, but all other uses of
   the variable then cost nothing.  */
bool
survey::note_access (gimple *stmt, tree base, tree reference, void *self)
{
  variable *found = static_cast<survey *> (self)->variable_for (base);
  if (!found || gimple_clobber_p (stmt))
    return false;
  int64_t weight = weight_of (gimple_bb (stmt));
  if (!is_gimple_assign (stmt) || gimple_has_volatile_ops (stmt)
      || stmt_ends_bb_p (stmt) || stmt_references_abnormal_ssa_name (stmt))
    found->stays_in_memory = true;
  else if (subscripted_variable (reference))
    {
      unsigned count = element_count (found->decl, reference);
      found->subscripts.push_back (as_a<gassign *> (stmt));
      found->stays_in_memory |= count > unsigned (max_selects.get ());
      found->memory_cost += 3 * weight;
      found->select_cost
          += 3 * weight * (gimple_store_p (stmt) ? count : count - 1);
    }
  else
    found->memory_cost
        += weight
           * (is_vector (reference) ? layout_of_value (found->decl).piece_count
                                    : 1);
  return false;
}

survey::survey (function *fn)
{
  basic_block block;
  FOR_EACH_BB_FN (block, fn)
    {
      for (gphi_iterator at = gsi_start_phis (block); !gsi_end_p (at);
           gsi_next (&at))
        walk_stmt_load_store_addr_ops (at.phi (), this, nullptr, nullptr,
                                       note_address);
      for (gimple_stmt_iterator at = gsi_start_nondebug_bb (block);
           !gsi_end_p (at); gsi_next_nondebug (&at))
        walk_stmt_load_store_addr_ops (gsi_stmt (at), this, note_access,
                                       note_access, note_address);
    }
}

/* A vector that has a register is left to the target, which can do better.  */
bool
should_select (const variable &candidate)
{
  if (candidate.stays_in_memory || candidate.subscripts.empty ())
    return false;
  layout shape = layout_of_value (candidate.decl);
  if (SCALAR_FLOAT_TYPE_P (shape.lane) && scalar_floats_are_inexact ())
    return false;
  if (options ().scalarize_all)
    return true;
  return !shape.in_vector_registers ()
         && (options ().scalarize_variable_insert_extract || options ().stress
             || candidate.select_cost < candidate.memory_cost);
}

/* A store becomes one of the whole variable, so that no partial write is
   left to keep it in memory.  */
void
replace_subscript (tree decl, gassign *stmt)
{
  lane_builder out;
  out.set_location (gimple_location (stmt));
  tree reference = subscript_in (stmt);
  tree index = TREE_OPERAND (reference, 1);
  tree type = TYPE_MAIN_VARIANT (TREE_TYPE (reference));
  pieces lanes = regroup (out, { out.assign (decl) }, type);

  gimple_stmt_iterator at = gsi_for_stmt (stmt);
  if (gimple_store_p (stmt))
    {
      for (unsigned i = 0; i < lanes.size (); i++)
        lanes[i] = out.select (out.compare (EQ_EXPR, index, i),
                               gimple_assign_rhs1 (stmt), lanes[i]);
      gimple_assign_set_lhs (stmt, decl);
      gimple_assign_set_rhs_from_tree (
          &at, regroup (out, lanes, TYPE_MAIN_VARIANT (TREE_TYPE (decl)))[0]);
    }
  else
    gimple_assign_set_rhs_from_tree (&at, select_lane (out, lanes, index));
  gsi_insert_seq_before (&at, out.take (), GSI_SAME_STMT);
  update_stmt (gsi_stmt (at));
}

} // namespace

bool
select_subscripted_lanes (function *fn)
{
  if (!options ().scalarize_variable_insert_extract.value_or (true))
    return false;
  bool changed = false;
  survey found (fn);
  for (const auto &[uid, candidate] : found.variables ())
    {
      if (!should_select (candidate))
        continue;
      location_t location = gimple_location (candidate.subscripts[0]);
      if (!claim_change (pass_id::scalarize, fn->decl, location))
        continue;
      for (gassign *stmt : candidate.subscripts)
        replace_subscript (candidate.decl, stmt);
      remark_done (pass_id::scalarize, fn->decl, location,
                   "turned variable subscripts of a vector into selects");
      changed = true;
    }
  if (changed)
    {
      mark_virtual_operands_for_renaming (fn);
      update_ssa (TODO_update_ssa_only_virtuals);
      execute_update_addresses_taken ();
    }
  return changed;
}

} // namespace peepx::scalarize
