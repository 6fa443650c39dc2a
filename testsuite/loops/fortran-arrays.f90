! Assumed-shape and allocatable arrays, array expressions and do concurrent.
! Each result is compared with that of a call on a strided copy, which takes
! the original nest.
! { dg-options "-O3 -ffp-contract=off -fno-inline -fno-ipa-cp" }
! { dg-peepx stress }
! { dg-final { scan-remark-times "optimized: peepx: loops" 4 } }
module kernels
  implicit none
  real(8), allocatable :: weights(:,:)
contains
  subroutine multiply (c, a)
    real(8), intent(inout) :: c(:,:)
    real(8), intent(in) :: a(:,:)
    integer :: i, j, k
    do i = 1, size (c, 1)
      do j = 1, size (c, 2)
        do k = 1, size (a, 2)
          c(i,j) = c(i,j) + a(i,k) * weights(k,j)
        end do
      end do
    end do
  end subroutine

  subroutine expression (c, a)
    real(8), intent(inout) :: c(:,:)
    real(8), intent(in) :: a(:,:)
    c = c + 2 * transpose (a)
  end subroutine

  subroutine sections (c, a)
    real(8), intent(inout) :: c(:,:)
    real(8), intent(in) :: a(:,:)
    integer :: i, j
    do i = 1, size (c, 1)
      do j = 1, size (c, 2)
        c(i,j) = sum (a(i,:) * a(:,j))
      end do
    end do
  end subroutine

  subroutine concurrent (c, a)
    real(8), intent(inout) :: c(:,:)
    real(8), intent(in) :: a(:,:)
    integer :: i, j
    do concurrent (i = 1:size (c, 1), j = 1:size (c, 2))
      c(i,j) = c(i,j) + dot_product (a(i,:), a(:,j))
    end do
  end subroutine

  subroutine both (kernel, n)
    procedure(multiply) :: kernel
    integer, intent(in) :: n
    real(8) :: a(n,n), got(n,n), want(2*n,n)
    call random_number (a)
    call random_number (got)
    want(::2,:) = got
    call kernel (got, a)
    call kernel (want(::2,:), a)
    if (any (got /= want(::2,:))) call abort
  end subroutine
end module

program arrays
  use kernels
  implicit none
  integer :: n
  allocate (weights(70,70))
  call random_number (weights)
  do n = 0, 70, 23
    call both (multiply, n)
    call both (expression, n)
    call both (sections, n)
    call both (concurrent, n)
  end do
end program
