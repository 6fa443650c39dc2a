#include "loops/schedule/ast/symbols.h"

#include <climits>
#include <cstring>
#include <numeric>

namespace peepx::loops
{

using op = index_expr::op;

symbol_table::symbol_table (const scop &scop)
    : m_scop (scop), m_ids (scop.parameters)
{
}

/* No parameter of the source can have a `%' in its name.  */
symbol
symbol_table::fresh ()
{
  symbol name = size ();
  m_ids.emplace_back (isl_id_alloc (
      m_scop.isl->get (), ("%" + std::to_string (name)).c_str (), nullptr));
  return name;
}

const isl::id &
symbol_table::id (symbol name) const
{
  return m_ids[name - coordinate_symbols];
}

isl::aff
symbol_table::value (symbol name) const
{
  return value_on (isl_set_universe (isl_space_unit (m_scop.isl->get ())),
                   name);
}

isl::aff
symbol_table::value_on (const isl::set &domain, symbol name) const
{
  isl_space *space = isl_space_add_param_id (isl_set_get_space (domain.get ()),
                                             id (name).copy ());
  return isl_aff_param_on_domain_space_id (space, id (name).copy ());
}

/* Leaves room to add a few such numbers.  */
index_expr
symbol_table::number (const isl::val &value)
{
  constexpr long limit = LONG_MAX / 4;
  if (isl_val_is_int (value.get ()) != isl_bool_true
      || isl_val_cmp_si (value.get (), limit) > 0
      || isl_val_cmp_si (value.get (), -limit) < 0)
    {
      fail ();
      return {};
    }
  return index_expr::constant (isl_val_get_num_si (value.get ()));
}

index_expr
symbol_table::variable (const char *name)
{
  for (std::size_t i = 0; name && i < m_ids.size (); i++)
    if (m_ids[i] && !std::strcmp (name, isl_id_get_name (m_ids[i].get ())))
      return index_expr::variable (coordinate_symbols + i);
  fail ();
  return {};
}

index_expr
symbol_table::translate (const isl::aff &function)
{
  /* isl keeps (2i + n) / 3 as 2/3 i + 1/3 n.  With whole factors there is
     one division, at the end.  */
  isl::val divisor = isl_aff_get_denominator_val (function.get ());
  isl::aff whole = isl_aff_scale_val (function.copy (), divisor.copy ());
  index_expr sum;
  for (isl_dim_type type : { isl_dim_param, isl_dim_in, isl_dim_div })
    for (int i = 0; i < isl_aff_dim (whole.get (), type); i++)
      {
        index_expr factor
            = number (isl_aff_get_coefficient_val (whole.get (), type, i));
        if (factor.is (0))
          continue;
        index_expr term
            = type == isl_dim_in ? index_expr::variable (i)
              : type == isl_dim_param
                  ? variable (isl_aff_get_dim_name (whole.get (), type, i))
                  : translate (isl::aff (isl_aff_get_div (whole.get (), i)));
        sum = factor.is (-1) ? sum - term : sum + term * factor.value;
      }
  return index_expr::binary (
      op::floor_divide, sum + number (isl_aff_get_constant_val (whole.get ())),
      number (divisor));
}

index_expr
symbol_table::translate (const isl::basic_set &set)
{
  index_expr all = index_expr::constant (1);
  for (const constraint &one : constraints_of (set))
    if (!one.involves_dimension ())
      all = index_expr::binary (
          op::both, all,
          index_expr::binary (one.is_equality ? op::equal : op::at_most, {},
                              translate (one.function)));
  return all;
}

/* The operation of ours that is TYPE as it stands, if there is one.  */
static std::optional<op>
counterpart (isl_ast_expr_op_type type)
{
  switch (type)
    {
    /* An index expression cannot trap, so both sides may be evaluated.  */
    case isl_ast_expr_op_and:
    case isl_ast_expr_op_and_then:
      return op::both;
    case isl_ast_expr_op_or:
    case isl_ast_expr_op_or_else:
      return op::either;
    case isl_ast_expr_op_max:
      return op::max;
    case isl_ast_expr_op_min:
      return op::min;
    case isl_ast_expr_op_add:
      return op::add;
    case isl_ast_expr_op_sub:
      return op::subtract;
    case isl_ast_expr_op_mul:
      return op::multiply;
    case isl_ast_expr_op_fdiv_q:
      return op::floor_divide;
    /* isl uses these where the division is exact or the dividend is not
       negative, so the cheaper rounding will do.  */
    case isl_ast_expr_op_div:
    case isl_ast_expr_op_pdiv_q:
      return op::truncate_divide;
    case isl_ast_expr_op_pdiv_r:
    case isl_ast_expr_op_zdiv_r:
      return op::remainder;
    case isl_ast_expr_op_eq:
      return op::equal;
    case isl_ast_expr_op_le:
      return op::at_most;
    default:
      return std::nullopt;
    }
}

/* TYPE of ARGS, in the few operations that we have: a < b is a <= b - 1.  */
static std::optional<index_expr>
operation (isl_ast_expr_op_type type, std::vector<index_expr> args)
{
  if (auto code = counterpart (type))
    return std::accumulate (args.begin () + 1, args.end (), args.front (),
                            [&] (const index_expr &a, const index_expr &b) {
                              return index_expr::binary (*code, a, b);
                            });
  index_expr one = index_expr::constant (1);
  switch (type)
    {
    case isl_ast_expr_op_minus:
      return index_expr () - args[0];
    case isl_ast_expr_op_lt:
      return index_expr::binary (op::at_most, args[0], args[1] - one);
    case isl_ast_expr_op_ge:
      return index_expr::binary (op::at_most, args[1], args[0]);
    case isl_ast_expr_op_gt:
      return index_expr::binary (op::at_most, args[1] + one, args[0]);
    case isl_ast_expr_op_cond:
    case isl_ast_expr_op_select:
      return index_expr{ op::select, 0, std::move (args) };
    default:
      return std::nullopt;
    }
}

index_expr
symbol_table::translate (const isl::ast_expr &expression)
{
  isl_ast_expr *e = expression.get ();
  isl_ast_expr_type type = isl_ast_expr_get_type (e);
  if (type == isl_ast_expr_int)
    return number (isl_ast_expr_get_val (e));
  if (type == isl_ast_expr_id)
    return variable (
        isl_id_get_name (isl::id (isl_ast_expr_get_id (e)).get ()));
  if (type == isl_ast_expr_op)
    {
      std::vector<index_expr> args;
      for (int i = 0; i < isl_ast_expr_op_get_n_arg (e); i++)
        args.push_back (
            translate (isl::ast_expr (isl_ast_expr_op_get_arg (e, i))));
      if (auto result = operation (isl_ast_expr_op_get_type (e), args))
        return *result;
    }
  fail ();
  return {};
}

cell
symbol_table::translate (const reference &place)
{
  cell result;
  result.array = place.target - m_scop.arrays.data ();
  if (place.slot)
    {
      result.where = cell::place::scratch;
      result.subscripts.push_back (translate (place.slot));
    }
  else if (place.target->kind == storage::temporary)
    result.where = cell::place::variable;
  else
    for (unsigned d = 0; d < place.target->rank; d++)
      result.subscripts.push_back (translate (
          isl::aff (isl_multi_aff_get_at (place.subscripts.get (), d))));
  return result;
}

std::shared_ptr<const assignment>
symbol_table::translate (const poly_stmt &stmt)
{
  auto result = std::make_shared<assignment> ();
  result->write = translate (stmt.write ());
  for (const reference &read : stmt.reads)
    result->reads.push_back (translate (read));
  for (const isl::aff &counter : stmt.counters)
    result->counters.push_back (translate (counter));
  result->nodes = stmt.nodes;
  result->value = stmt.value;
  result->guard = stmt.guard;
  result->origin = stmt.origin;
  return result;
}

std::vector<constraint>
constraints_of (const isl::basic_set &set)
{
  std::vector<constraint> all;
  /* isl 0.24 lists only those of a set that it has marked as final, which some
     of its own results are not.  A negation leaves that mark.  */
  const isl::basic_set same
      = isl_basic_set_neg (isl_basic_set_neg (set.copy ()));
  isl_basic_set_foreach_constraint (
      same.get (),
      [] (isl_constraint *one, void *result) {
        static_cast<std::vector<constraint> *> (result)->push_back (
            { isl_constraint_get_aff (one),
              isl_constraint_is_equality (one) == isl_bool_true });
        isl_constraint_free (one);
        return isl_stat_ok;
      },
      &all);
  return all;
}

std::vector<isl::basic_set>
pieces_of (const isl::set &set)
{
  std::vector<isl::basic_set> all;
  isl_set_foreach_basic_set (
      set.get (),
      [] (isl_basic_set *piece, void *result) {
        static_cast<std::vector<isl::basic_set> *> (result)->emplace_back (
            piece);
        return isl_stat_ok;
      },
      &all);
  return all;
}

} // namespace peepx::loops
