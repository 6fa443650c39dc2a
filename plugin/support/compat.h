/* All that differs between the versions of GCC that peepx supports.  */

#ifndef PEEPX_SUPPORT_COMPAT_H
#define PEEPX_SUPPORT_COMPAT_H

namespace peepx
{

/* The description of an attribute of declarations with any number of
   arguments.  */
inline attribute_spec
declaration_attribute (const char *name,
                       tree (*handler) (tree *, tree, tree, int, bool *))
{
  return { name, 0, -1, true, false, false, false, handler, nullptr };
}

} // namespace peepx

#endif
