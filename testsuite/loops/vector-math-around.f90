! GCC unrolls a short nest and may then vectorize a math call in the loop around
! it, so that nest must stay. A long one keeps the call scalar in any case.
! { dg-options "-O3 -ffp-contract=off" }
! { dg-require-backend i386 }
! { dg-peepx stress }

subroutine short (a, b, c)
  real(8) :: a(200, 64, 7), b(200, 7, 64), c(200, 2)
  do k = 1, 200
    c(k, 1) = exp (c(k, 2))
    do i = 1, 64
      do j = 1, 7
        a(k, i, j) = b(k, j, i) + 1
      end do
    end do
  end do
end subroutine

subroutine steps (n, u)
  real(8) :: u(n, n)
  do k = 1, 3
    u(1, 1) = sin (u(1, 2) * k)
    do i = 2, n
      do j = 2, n
        u(i, j) = u(i, j - 1) + 1
      end do
    end do
  end do
end subroutine

program main
  integer, volatile :: n = 50
  real(8), save :: a(200, 64, 7), b(200, 7, 64), c(200, 2), u(50, 50)
  call short (a, b, c)
  call steps (n, u)
  if (any (a /= 1) .or. any (c(:, 1) /= 1) .or. any (u(2:, 50) /= 49)) stop 1
end program

! { dg-final { scan-assembler "_ZGV.N.v_exp" } }
! { dg-final { scan-remark-times "rescheduled: interchange" 1 } }
