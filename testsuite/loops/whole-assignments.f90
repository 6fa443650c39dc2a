! A grid may be assigned whole at each step, although that could allocate it anew.
! { dg-options "-O3 -ffp-contract=off -fno-inline" }
! { dg-peepx stress loops-largest-tile=7 }

module grids
  type grid
    integer :: n
    real(8), allocatable :: u(:, :), v(:, :), old(:, :)
  end type
contains
  subroutine whole (g, steps)
    type(grid) :: g
    integer :: steps, t, i, j
    do t = 1, steps
      do j = 2, g%n - 1
        do i = 2, g%n - 1
          g%v(i, j) = 0.3d0 * (g%u(i - 1, j) + g%u(i, j + 1))
        end do
      end do
      g%u = g%v
    end do
  end subroutine

  subroutine section (g, steps)
    class(grid) :: g
    integer :: steps, t, i, j
    do t = 1, steps
      do j = 2, g%n - 1
        do i = 2, g%n - 1
          g%v(i, j) = 0.3d0 * (g%u(i - 1, j) + g%u(i, j + 1))
        end do
      end do
      g%u(:, :) = g%v(:, :)
    end do
  end subroutine

  subroutine saved_first (g, steps)
    type(grid) :: g
    integer :: steps, t, i, j
    do t = 1, steps
      g%old = g%v
      do j = 2, g%n - 1
        do i = 2, g%n - 1
          g%v(i, j) = 0.3d0 * (g%old(i - 1, j) + g%old(i, j + 1))
        end do
      end do
    end do
  end subroutine

  ! The volatile counters keep the pass away.
  subroutine sweep (n, from, to)
    integer :: n
    integer, volatile :: i, j
    real(8), allocatable :: from(:, :), to(:, :)
    do j = 2, n - 1
      do i = 2, n - 1
        to(i, j) = 0.3d0 * (from(i - 1, j) + from(i, j + 1))
      end do
    end do
  end subroutine

  ! U is numbered from LOW to HIGH, and V from 1 to 21.
  subroutine compare (low, high)
    integer :: low, high, t
    type(grid) :: got, want
    got%n = 20
    allocate (got%u(low:high, low:high), got%v(21, 21))
    call random_number (got%u)
    call random_number (got%v)
    want = got
    if (high - low == 20) call section (got, 5)
    call whole (got, 9)
    do t = 1, merge (14, 9, high - low == 20)
      call sweep (20, want%u, want%v)
      want%u = want%v
    end do
    if (any (lbound (got%u) /= lbound (want%u))) stop 1
    if (any (shape (got%u) /= 21) .or. any (got%u /= want%u)) stop 2

    call saved_first (got, 6)
    call saved_first (got, 7)
    deallocate (got%old)
    call saved_first (got, 6)
    do t = 1, 19
      want%old = want%v
      call sweep (20, want%old, want%v)
    end do
    if (any (got%v /= want%v) .or. any (got%old /= want%old)) stop 3
  end subroutine
end module

program main
  use grids
  call compare (1, 21)
  call compare (0, 20)
  call compare (1, 20)
  call compare (1, 25)
end program

! { dg-final { scan-remark-times {:(?:14|27|40):\d+: optimized: .*?time tiles} 3 before-gcc 15 } }
! { dg-final { scan-remark {:27:\d+: optimized: .*time tiles} } }
