#include "loops/model/scop.h"

namespace peepx::loops
{

namespace
{

void
dump_array (FILE *file, const array &each)
{
  fprintf (file, "array %s: %s ", each.id.str ().c_str (),
           each.kind == storage::temporary ? "temporary" : "memory");
  print_generic_expr (file, each.element_type);
  fprintf (file, " %s, rank %u",
           each.name.empty () ? "(unnamed)" : each.name.c_str (), each.rank);
  if (!each.strides.empty ())
    fputs (", strides", file);
  for (const stride &step : each.strides)
    fprintf (file, " %s",
             step.elements ? std::to_string (*step.elements).c_str () : "*");
  fputc ('\n', file);
}

void
dump_node (FILE *file, const node &step)
{
  switch (step.kind)
    {
    case node_kind::invariant:
      print_generic_expr (file, step.value);
      break;
    case node_kind::iterator:
      fprintf (file, "i%u", step.index);
      break;
    case node_kind::parameter:
      fprintf (file, "parameter %u", step.index);
      break;
    case node_kind::read:
      fprintf (file, "read %u", step.index);
      break;
    case node_kind::operation:
      fputs (get_tree_code_name (step.code), file);
      break;
    case node_kind::call:
      fputs (combined_fn_name (step.function), file);
      break;
    }
  for (const unsigned operand : step.operands)
    fprintf (file, " v%u", operand);
}

void
dump_statement (FILE *file, const statement &each)
{
  fprintf (file, "domain: %s\n", each.domain.str ().c_str ());
  for (const access &read : each.reads)
    fprintf (file, "  read: %s%s\n", read.subscripts.str ().c_str (),
             read.is_guarded ? " if the guard holds" : "");
  fprintf (file,
           "  write: %s\n  value: ", each.write.subscripts.str ().c_str ());
  for (unsigned i = 0; i < each.nodes.size (); i++)
    {
      fprintf (file, "v%u = ", i);
      dump_node (file, each.nodes[i]);
      fputs ("; ", file);
    }
  if (each.guard)
    fprintf (file, "if v%u, ", *each.guard);
  fprintf (file, "store v%u\n", each.value);
}

} // namespace

void
dump_scop (FILE *file, const scop &scop)
{
  fprintf (file, "\nSCoP at line %d\ncontext: %s\n",
           LOCATION_LINE (scop.location), scop.context.str ().c_str ());
  for (const array &each : scop.arrays)
    dump_array (file, each);
  for (const statement &each : scop.statements)
    dump_statement (file, each);
  const isl::union_map order
      = isl_schedule_get_map (scop.original_order.get ());
  fprintf (file, "original order: %s\n", order.str ().c_str ());
}

} // namespace peepx::loops
