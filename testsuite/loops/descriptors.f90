! Pointer arrays may overlap, be empty, or have negative and non-unit strides,
! and a DO variable ends one step past its last value.
! { dg-each-options "-O3" "-O3 -fno-frontend-optimize -fno-inline" }
! { dg-peepx stress }
! { dg-final { scan-dump loops "SCoP at line 15" } }
module kernels
  implicit none
contains
  subroutine mix (a, b, step, last)
    integer, pointer, intent(in) :: a(:,:), b(:,:)
    integer, intent(in) :: step
    integer, intent(inout) :: last(2)
    integer :: i, j
    j = -7
    do i = 1, size (a, 1), step
      do j = 1, size (a, 2)
        a(i,j) = iand (3 * a(i,j) + b(i,j), 65535)
      end do
    end do
    last = [i, j]
  end subroutine

  subroutine mix_ref (a, b, step, last)
    integer, pointer, intent(in) :: a(:,:), b(:,:)
    integer, intent(in) :: step
    integer, intent(inout) :: last(2)
    integer, volatile :: i, j
    j = -7
    do i = 1, size (a, 1), step
      do j = 1, size (a, 2)
        a(i,j) = iand (3 * a(i,j) + b(i,j), 65535)
      end do
    end do
    last = [i, j]
  end subroutine
end module

program descriptors
  use kernels
  implicit none
  integer, parameter :: n = 200
  integer, target, save :: x(2*n,2*n,2)
  integer, pointer :: a(:,:), b(:,:)
  integer :: t, step, side, i, j, last(2,2)
  do t = 1, 8
    do step = 1, 3, 2
      do side = 1, 2
        forall (i = 1:2*n, j = 1:2*n) x(i,j,side) = mod (i * 7919 + j * j * 31, 65521)
        a => x(2:n+1, 1:n, side)
        select case (t)
        case (1); b => x(1:n, n+1:, side)
        case (2); b => x(1:n, 2:n+1, side)
        case (3); b => x(n+1:2:-1, n:1:-1, side)
        case (4); b => x(1:n, 2*n:n+1:-1, side)
        case (5); b => x(n+50:51:-1, n+50:51:-1, side)
        case (6); b => x(1::2, 2::2, side)
        case (7); a => x(1:0, :, side); b => a
        case (8); a => x(:, 1:0, side); b => a
        end select
        if (side == 1) call mix (a, b, step, last(:,1))
        if (side == 2) call mix_ref (a, b, step, last(:,2))
      end do
      if (any (x(:,:,1) /= x(:,:,2)) .or. any (last(:,1) /= last(:,2))) call abort
    end do
  end do
end program
