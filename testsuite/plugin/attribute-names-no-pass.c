/* { dg-do compile } */

__attribute__ ((peepx_off ("outlien"))) void f (void); /* { dg-error "not the name of a peepx pass" } */
__attribute__ ((peepx_off (3))) void g (void); /* { dg-error "not the name of a peepx pass" } */
__attribute__ ((peepx_off)) int x; /* { dg-warning "applies only to functions" } */
