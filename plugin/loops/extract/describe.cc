#include "loops/extract/describe.h"

#include "loops/scop/text.h"

namespace peepx::loops::modelling
{

namespace
{

/* VALUE as GCC's dumps show it, on one line.  */
std::string
printed (tree value)
{
  char *text = print_generic_expr_to_str (value);
  std::string result = text;
  free (text);
  std::replace (result.begin (), result.end (), '\n', ' ');
  return result;
}

type_kind
kind_of (tree type)
{
  if (TREE_CODE (type) == COMPLEX_TYPE)
    return type_kind::complex;
  if (TREE_CODE (type) == BOOLEAN_TYPE)
    return type_kind::boolean;
  if (SCALAR_FLOAT_TYPE_P (type))
    return type_kind::real;
  if (POINTER_TYPE_P (type))
    return type_kind::pointer;
  return TYPE_UNSIGNED (type) ? type_kind::unsigned_integer
                              : type_kind::signed_integer;
}

/* The position of WANTED in KNOWN.  If it is new, it is added there, and what
   PRINT returns is added to TEXTS.  */
template <typename T, typename Print>
unsigned
intern (const T &wanted, std::vector<T> &known, std::vector<std::string> &texts,
        Print print)
{
  const size_t position
      = std::find (known.begin (), known.end (), wanted) - known.begin ();
  if (position == known.size ())
    {
      known.push_back (wanted);
      texts.push_back (print (wanted));
    }
  return position;
}

std::string
callee_name (const callee &called)
{
  return called.function == CFN_LAST ? source_name (called.decl)
                                     : combined_fn_name (called.function);
}

} // namespace

/* Several types may have one name, or none, as pointers do.  */
std::string
describer::unused_type_name (tree type) const
{
  tree identifier = TYPE_IDENTIFIER (type);
  const std::string stem = identifier
                               ? as_word (IDENTIFIER_POINTER (identifier))
                               : get_tree_code_name (TREE_CODE (type));
  std::string name = stem;
  while (std::any_of (m_scop.types.begin (), m_scop.types.end (),
                      [&] (const type_ref &old) { return old->name == name; }))
    name += '\'';
  return name;
}

type_ref
describer::describe (tree type)
{
  std::vector<tree> &known = m_trees.types;
  if (const auto old = std::find (known.begin (), known.end (), type);
      old != known.end ())
    return m_scop.types[old - known.begin ()];

  scalar_type fresh;
  fresh.kind = kind_of (type);
  if (fresh.kind == type_kind::complex)
    fresh.part = describe (TREE_TYPE (type));
  fresh.number = known.size ();
  fresh.name = unused_type_name (type);
  fresh.bytes = int_size_in_bytes (type);
  fresh.has_nans = fresh.kind == type_kind::real && HONOR_NANS (type);
  known.push_back (type);
  return m_scop.types.emplace_back (
      std::make_shared<scalar_type> (std::move (fresh)));
}

array &
describer::add (const draft_array &draft)
{
  array_trees &cells = m_trees.arrays.emplace_back ();
  cells.alias_pointer_type = draft.alias_pointer_type;
  cells.alignment = draft.alignment;
  cells.strides.resize (draft.strides.size ());
  return m_scop.arrays.emplace_back (
      array{ isl::id (), as_word (draft.name), draft.kind,
             describe (draft.element_type), draft.rank, draft.strides });
}

node
describer::describe (const draft_node &draft)
{
  node result{ draft.kind,       describe (draft.type),
               draft.index,      opcode_of (draft.code),
               draft.sets_errno, draft.call_number,
               draft.operands };
  if (draft.kind == node_kind::call)
    result.index = intern (callee{ draft.value, draft.function },
                           m_trees.functions, m_scop.functions, callee_name);
  else if (draft.kind == node_kind::constant)
    result.index
        = intern (draft.value, m_trees.constants, m_scop.constants, printed);
  else if (draft.kind == node_kind::invariant)
    result.index
        = intern (draft.value, m_trees.invariants, m_scop.invariants, printed);
  return result;
}

semantics
current_semantics ()
{
  constexpr int iso_c_complex_method = 2;
  semantics rules;
  rules.may_reassociate = flag_associative_math;
  rules.recovers_infinities = flag_complex_method == iso_c_complex_method;
  rules.has_dynamic_rounding = flag_rounding_math;
  return rules;
}

} // namespace peepx::loops::modelling
