! The remark of each nest must name what its source names.

subroutine strided(m, n, a, y, inc)
  integer :: m, n, inc, i, j
  real :: a(m, n), y(*)
  do i = 1, m
    do j = 1, n
      y(1 + (i - 1) * inc) = y(1 + (i - 1) * inc) + a(i, j)
    end do
  end do
end

subroutine shaped(a)
  real :: a(:, :)
  integer :: i, j
  do i = 1, size(a, 1)
    do j = 1, size(a, 2)
      a(i, j) = a(i, j) + 1
    end do
  end do
end

subroutine allocates(n)
  integer :: n, i, j
  real, allocatable :: grid(:, :)
  interface
    subroutine visit(a)
      real, allocatable :: a(:, :)
    end
  end interface
  allocate(grid(n, n))
  do i = 1, n
    do j = 1, n
      grid(i, j) = i + j
    end do
  end do
  call visit(grid)
end
