/* The machine outliner's program of this name, under the GIMPLE outliner.  */
/* { dg-each-options "-Oz -ffunction-sections -Wl,--gc-sections" "-Os -fPIC -ffunction-sections -fdata-sections -Wl,--gc-sections" } */
/* { dg-peepx stress disable=outline-machine,rules } */
/* { dg-require-hosted "" } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline } } */

#include "../outline-machine/sections-and-dead-code.c"
