! { dg-options "-cpp -g3" }

program macro
#ifndef __PEEPX__
  stop 1
#endif
end program
