! What the source does only to numbers is not done to a NaN.
! { dg-options "-O3 -ffpe-trap=invalid" }
! { dg-peepx stress }

subroutine truncate (n, a, whole, large)
  integer :: n, i, j, part, whole(n, n), large(n, n)
  real(8) :: a(n, n)
  do i = 1, n
    do j = 1, n
      part = 0
      if (.not. isnan (a(i, j))) then
        part = int (a(i, j))
        if (a(i, j) > 1) large(i, j) = 1
      end if
      whole(i, j) = part
    end do
  end do
end subroutine

program main
  integer, volatile :: n = 40
  integer :: whole(40, 40), large(40, 40) = 0
  real(8) :: a(40, 40) = 2.5d0
  a(5, 7) = transfer (-1_8, 1d0)
  call truncate (n, a, whole, large)
  if (sum (whole) /= 2 * 1599 .or. sum (large) /= 1599) stop 1
end program

! { dg-final { scan-remark "rescheduled: interchange" } }
