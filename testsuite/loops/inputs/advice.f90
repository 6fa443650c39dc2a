! As advice.c, for the advice that only Fortran gets.

! Advice: move the call to a loop of its own
subroutine sines(n, a, x, y)
  integer :: n, i, j, k
  real(8) :: a(n, n), x(n, n), y(n, n)
#ifdef FOLLOWED
  real(8) :: copy(n * n)
  call fill(n * n, copy, y)
#endif
  do i = 1, n
    do j = 1, n
      do k = 1, n
#ifdef FOLLOWED
        a(i, j) = a(i, j) + x(i, k) * copy(k + (j - 1) * n)
#else
        a(i, j) = a(i, j) + x(i, k) * sin(y(k, j))
#endif
      end do
    end do
  end do
end
