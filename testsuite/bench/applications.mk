# Whole programs from Debian's source packages. It needs dpkg-dev, g++ and gfortran.
EXTRA_DIST += testsuite/bench/applications testsuite/bench/workloads

bench-applications: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/applications $(THIS_BUILD) $(BENCH_FLAGS)

distclean-local: distclean-bench-applications
distclean-bench-applications:
	rm -rf bench-applications.out

PHONY_TARGETS += bench-applications distclean-bench-applications
