/* The machine outliner's program of this name, under the GIMPLE outliner.  */
/* { dg-each-options "-Oz -fPIC -pthread" "-Oz -fPIC -pthread -ftls-model=initial-exec" "-Os -pthread" } */
/* { dg-peepx stress disable=outline-machine,rules } */
/* { dg-require-hosted "" } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline } } */

#include "../outline-machine/thread-local-sequences.c"
