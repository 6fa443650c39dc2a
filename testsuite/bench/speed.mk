# The loop benchmark. It needs clang-19 and libopenblas-dev, unless BENCH_FLAGS
# has `--without polly --without openblas`.
EXTRA_DIST += testsuite/bench/speed testsuite/bench/speed-blas.c \
  testsuite/bench/speed-driver.c testsuite/bench/speed-kernels

bench-speed: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/speed $(THIS_BUILD) $(BENCH_FLAGS)

PHONY_TARGETS += bench-speed
