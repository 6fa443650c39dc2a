! N=900 TYPE=double ELEMENTS=810000 BLAS=NN
subroutine kernel(n, a, b, c) bind(c)
  integer, value :: n
  real(8) :: a(n, n), b(n, n), c(n, n)
  do i = 1, n
    do j = 1, n
      c(i, j) = 0
      do k = 1, n
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine
