/* The machine outliner's program of this name, under the GIMPLE outliner.  */
/* { dg-each-options "-Oz" "-Os -fPIC -ffunction-sections -Wl,--gc-sections" "-Oz -flto -g" } */
/* { dg-peepx stress disable=outline-machine,rules } */
/* { dg-parts 2 } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline } } */

#include "../outline-machine/comdat-bodies-stay-apart.cc"
