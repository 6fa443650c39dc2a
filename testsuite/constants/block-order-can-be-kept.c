/* { dg-options "-Oz -fno-reorder-blocks" } */

#include "parser.h"

/* { dg-final { scan-remark-not "constants: (reordered|led far|set a register)" } } */
