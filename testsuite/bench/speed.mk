# The loop benchmarks. bench-speed needs clang-19 and libopenblas-dev, unless
# BENCH_FLAGS has `--without polly --without openblas`.
EXTRA_DIST += $(addprefix testsuite/bench/,speed speed-blas.c speed-driver.c speed-kernels \
  application-kernels never-slower-kernels blas blas-timer.c compile-loops loop_bench.py)

bench-speed: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/speed $(THIS_BUILD) $(BENCH_FLAGS)

bench-blas: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/blas $(THIS_BUILD) $(BENCH_FLAGS)

bench-compile-loops: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/compile-loops $(THIS_BUILD) $(BENCH_FLAGS)

PHONY_TARGETS += bench-speed bench-blas bench-compile-loops
