/* The instructions of a body as they are written, and what they cost.  The
   price of a body and its text come from the same lines, so they cannot drift
   apart.  */

#pragma once

#include "outline/machine/code/target.h"

namespace peepx::machine
{

struct body_line
{
  /* Empty for a label.  */
  snippet code;
  /* The state just before it.  */
  frame_state frame;
  /* Null for what the convention adds.  */
  const instruction *insn;
};

/* BODY's code with its convention's around it, and stack offsets adjusted.  */
std::vector<body_line> lines_of_body (const program &unit, const routine &body);

/* The constants of the pool that follows BODY.  */
std::vector<std::string> literals_of (const program &unit, const routine &body);

/* Bodies that agree in this may share one entry in the unwind tables.  An entry
   is larger than most bodies, so that decides whether small ones pay.  */
struct unwind_class
{
  unsigned domain;
  unsigned return_column;
  table_entry entry;
  uint32_t source;

  auto key () const
  {
    return std::tie (domain, return_column, entry.before, entry.after, source);
  }
  bool operator<(const unwind_class &o) const { return key () < o.key (); }
  bool operator== (const unwind_class &o) const { return key () == o.key (); }
};

unwind_class unwind_class_of (const program &unit, const routine &body);

/* The size of an entry in the unwind tables, before it says anything.  */
int entry_bytes (const program &unit, const unwind_class &);

/* The size of what all entries with their own return column have in common.  */
int column_bytes (const program &unit, const unwind_class &);

/* The size of a site, with what it adds to its function's unwind entry.  */
int site_bytes (const program &unit, const call_sequence &);

/* The size of BODY and of what it adds to an entry in the unwind tables.  */
int body_bytes (const program &unit, const routine &body);

} // namespace peepx::machine
