! usage: lapack FACTORIZATION N
! Factors a generated matrix.  Prints a weighted sum of each tenth column of the factors.
program factor
  implicit none
  interface
    real(8) function next_random () bind (c)
    end function
    subroutine start_work () bind (c)
    end subroutine
    subroutine end_work () bind (c)
    end subroutine
  end interface
  character(16) :: method, argument
  integer :: n, i, j, info
  integer, allocatable :: pivots(:)
  real(8), allocatable :: a(:, :), tau(:), diagonal(:), beside(:), work(:)

  call get_command_argument (1, method)
  call get_command_argument (2, argument)
  read (argument, *) n
  allocate (a(n, n), pivots(n), tau(n), diagonal(n), beside(n), work(64 * n))
  do j = 1, n
    do i = 1, j
      a(i, j) = next_random () - 0.5d0
      a(j, i) = a(i, j)
    end do
    if (method == 'cholesky') a(j, j) = n
  end do

  call start_work ()
  select case (method)
  case ('lu')
    call dgetrf (n, n, a, n, pivots, info)
  case ('cholesky')
    call dpotrf ('L', n, a, n, info)
  case ('qr')
    call dgeqrf (n, n, a, n, tau, work, size (work), info)
  case ('ldl')
    call dsytrf ('L', n, a, n, pivots, work, size (work), info)
  case ('tridiagonal')
    call dsytrd ('L', n, a, n, diagonal, beside, tau, work, size (work), info)
  case default
    error stop 'no such factorization'
  end select
  call end_work ()

  if (info /= 0) error stop 'the factorization failed'
  do j = 1, n, 10
    print '(es25.17)', sum ([(abs (a(i, j)) * (1 + mod (i, 7)), i = 1, n)])
  end do
end program
