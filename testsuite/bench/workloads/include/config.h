/* Stands for what GSL's configure would write.  */

#define RETURN_IF_NULL(x)                                                      \
  if (!(x))                                                                    \
  return
