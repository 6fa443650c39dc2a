/* { dg-each-options "-O0" "-Oz" "-O3 -save-temps" "-O0 -g3" "-Oz -g3 -save-temps" } */

#ifndef __PEEPX__
#error "the plugin did not define its macro"
#endif

__attribute__ ((peepx_off)) static int all (void) { return 1; }
__attribute__ ((peepx_off ("outline", "loops"))) static int some (void) { return 2; }

int
main (void)
{
  return all () + some () - 3;
}

/* { dg-final { same-code-with-debug } } */
/* { dg-final { not-fired loops } } */
