/* The machine outliner's program of this name, under the GIMPLE outliner.  */
/* { dg-each-options "-Oz" "-Oz -fstack-protector-all" } */
/* { dg-peepx stress disable=outline-machine,rules } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline } } */

#include "../outline-machine/stack-address-in-register.c"
