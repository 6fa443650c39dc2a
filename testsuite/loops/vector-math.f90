! The vector library rounds otherwise than the scalar one, and an interchange
! would hand it other cells.
! { dg-options "-O3 -ffp-contract=off" }
! { dg-peepx stress }

subroutine waves (n, a, b)
  integer :: n, i, j
  real(8) :: a(n, n), b(n, n)
  do i = 2, n
    do j = 2, n
      b(i, j) = sin (a(i, j) + b(i, j - 1))
    end do
  end do
end subroutine

! Calls without vector variants are no obstacle.
subroutine roots (n, a, b)
  integer :: n, i, j
  real(8) :: a(n, n), b(n, n)
  do i = 2, n
    do j = 2, n
      b(i, j) = sqrt (a(i, j) + b(i, j - 1))
    end do
  end do
end subroutine

program main
  integer, volatile :: n = 100
  integer :: i, j
  real(8) :: a(100, 100), b(100, 100) = 0
  real(8), volatile :: angle
  a = reshape ([(i * 0.37d0, i = 1, 10000)], shape (a))
  call waves (n, a, b)
  do i = 2, n
    do j = 2, n
      angle = a(i, j) + b(i, j - 1)
      if (b(i, j) /= sin (angle)) stop 1
    end do
  end do
  call roots (n, a, b)
  if (b(n, n) /= sqrt (a(n, n) + b(n, n - 1))) stop 2
end program

! { dg-final { scan-remark "vector variants that round differently" } }
! { dg-final { scan-remark "rescheduled: interchange" } }
