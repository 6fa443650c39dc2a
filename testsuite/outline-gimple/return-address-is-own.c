/* The machine outliner's program of this name, under the GIMPLE outliner.  */
/* { dg-each-options "-Oz" "-Os -fno-omit-frame-pointer" } */
/* { dg-peepx stress disable=outline-machine,rules } */
/* { dg-final { fired outline } } */

#include "../outline-machine/return-address-is-own.c"
