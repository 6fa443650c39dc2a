#include "loops/schedule/ast/polyhedra.h"

#include <isl/mat.h>

namespace peepx::loops
{
namespace
{

using op = index_expr::op;

std::optional<std::int64_t>
element (isl_mat *matrix, int row, int column, double limit)
{
  const isl::val entry = isl_mat_get_element_val (matrix, row, column);
  /* A double is exact up to the limits.  */
  const double number = isl_val_get_d (entry.get ());
  if (!entry || number > limit || number < -limit)
    return std::nullopt;
  return number;
}

/* The rows of MATRIX, which this frees.  Its columns are for VARIABLES, and
   then for the constant.  */
std::optional<inequalities>
rows_of (isl_mat *matrix, const std::vector<unsigned> &variables)
{
  const std::unique_ptr<isl_mat, decltype (&isl_mat_free)> owner (matrix,
                                                                  isl_mat_free);
  if (!matrix)
    return std::nullopt;
  inequalities all (isl_mat_rows (matrix));
  for (unsigned row = 0; row < all.size (); row++)
    {
      for (unsigned at = 0; at < variables.size (); at++)
        if (auto factor = element (matrix, row, at, inequality::largest_factor))
          all[row].factors[variables[at]] = *factor;
        else
          return std::nullopt;
      const auto constant = element (matrix, row, variables.size (),
                                     inequality::largest_constant);
      if (!constant)
        return std::nullopt;
      all[row].constant = *constant;
    }
  return all;
}

} // namespace

unsigned
variable_table::variable_of (const char *parameter)
{
  const symbol name = m_symbols.variable (parameter).value;
  const unsigned at
      = std::find (m_names.begin (), m_names.end (), name) - m_names.begin ();
  if (at == m_names.size ())
    m_names.push_back (name);
  return at;
}

std::optional<inequalities>
variable_table::read (const isl::basic_set &set,
                      const std::vector<unsigned> &order)
{
  if (isl_basic_set_dim (set.get (), isl_dim_div) != 0
      || isl_basic_set_dim (set.get (), isl_dim_set) != int (order.size ()))
    return std::nullopt;
  std::vector<unsigned> variables (order.size ());
  for (unsigned v = 0; v < order.size (); v++)
    variables[order[v]] = v;
  for (int p = 0; p < isl_basic_set_dim (set.get (), isl_dim_param); p++)
    variables.push_back (variable_of (
        isl_basic_set_get_dim_name (set.get (), isl_dim_param, p)));
  if (m_names.size () > inequality::most_variables)
    return std::nullopt;
  auto rows = [&] (auto matrix_of) {
    return rows_of (matrix_of (set.get (), isl_dim_set, isl_dim_param,
                               isl_dim_div, isl_dim_cst),
                    variables);
  };
  const auto equations = rows (isl_basic_set_equalities_matrix);
  const auto others = rows (isl_basic_set_inequalities_matrix);
  if (!equations || !others)
    return std::nullopt;
  inequalities all;
  for (const inequality &one : *equations)
    all.insert (all.end (), { one, one.mirrored () });
  return all + *others;
}

/* What is added comes first, which saves a negation.  */
index_expr
variable_table::value (const inequality &function) const
{
  index_expr sum;
  for (unsigned v = 0; v < m_names.size (); v++)
    if (function.factors[v] > 0)
      sum = sum + index_expr::variable (m_names[v]) * function.factors[v];
  const bool starts_with_constant = sum.is (0);
  if (starts_with_constant)
    sum = index_expr::constant (function.constant);
  for (unsigned v = 0; v < m_names.size (); v++)
    if (function.factors[v] < 0)
      sum = sum - index_expr::variable (m_names[v]) * -function.factors[v];
  if (starts_with_constant)
    return sum;
  const index_expr size = index_expr::constant (std::abs (function.constant));
  return function.constant < 0 ? sum - size : sum + size;
}

index_expr
variable_table::test (const inequality &function, bool is_equation) const
{
  inequality less, more;
  for (unsigned v = 0; v < m_names.size (); v++)
    {
      more.factors[v] = std::max (function.factors[v], 0);
      less.factors[v] = std::max (-function.factors[v], 0);
    }
  (function.constant > 0 ? more : less).constant = std::abs (function.constant);
  return index_expr::binary (is_equation ? op::equal : op::at_most,
                             value (less), value (more));
}

index_expr
variable_table::bound (inequality limit, unsigned variable) const
{
  const std::int32_t factor = std::exchange (limit.factors[variable], 0);
  /* A lower bound is rounded up.  */
  if (factor > 0)
    {
      limit = limit.mirrored ();
      limit.constant += factor - 1;
    }
  return index_expr::binary (op::floor_divide, value (limit),
                             index_expr::constant (std::abs (factor)));
}

} // namespace peepx::loops
