! A contained procedure that uses its host's counters is inlined early enough
! for those to leave memory.
! { dg-options "-O3 -ffp-contract=off" }
! { dg-peepx stress }
subroutine smooth (n, u, v)
  integer :: n, i, j
  real(8) :: u(n, n), v(n, n)
  do i = 2, n - 1
    do j = 2, n - 1
      call relax (1d0)
      call relax (2d0)
    end do
  end do
contains
  subroutine relax (weight)
    real(8) :: weight
    v(i, j) = v(i, j) + weight * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) &
              + u(i - 1, j - 1) + u(i + 1, j + 1) + u(i + 1, j - 1) + u(i - 1, j + 1)
  end subroutine
end subroutine

program main
  integer, volatile :: n = 37
  real(8) :: u(37, 37) = 1, v(37, 37) = 0
  call smooth (n, u, v)
  if (sum (v) /= 35 * 35 * 20 .or. v(2, 36) /= 20) stop 1
end program
! { dg-final { scan-remark "contained.f90:8:.*nest rescheduled" } }
