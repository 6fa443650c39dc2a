/* Writes each table right behind the function that names it, in that function's
   section, as if it were a literal pool.

   A linker script may move a function to RAM by the name of its object or of
   its section, and it must then not read flash.  Only a table in the very same
   section is sure to move along.

   Until then a table is an ordinary constant variable, so that GCC keeps what
   it points to.  Inlining may bring its name into any function, or into
   several; each of those gets a copy of its own.  */

#pragma once

#include "outline/sharing/names.h"

namespace peepx::outline
{

/* Declares a constant of TYPE, without contents.  KIND goes into its name.  */
tree declare_table (const char *kind, tree type);

/* Gives TABLE its CONTENTS and adds it to the unit.  They are a string, or an
   array of addresses or of their distances from TABLE.  */
void define_table (tree table, tree contents);

class table_writer
{
public:
  /* To be called just before the current function is expanded.  Gives each
     table that it names a fresh symbol.  */
  void claim ();

  /* Writes those tables, once the function's code is out.  */
  void write ();

private:
  std::vector<tree> m_claimed;
  /* By kind.  */
  std::map<std::string, sharing::local_namer> m_names;
};

} // namespace peepx::outline
