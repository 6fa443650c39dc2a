/* The machine outliner's program of this name, under the GIMPLE outliner.  */
/* { dg-each-options "-Oz" "-Os -fPIC -ffunction-sections -Wl,--gc-sections" "-Oz -flto -g" } */
/* { dg-peepx stress disable=outline-machine,rules } */
/* { dg-require-hosted "" } */
/* { dg-final { fired outline } } */

#include "../outline-machine/exceptions-find-their-handler.cc"
