# The size benchmarks and the demonstration. BENCH_FLAGS go to the script.
EXTRA_DIST += testsuite/bench/size testsuite/bench/firmware testsuite/bench/executed \
  testsuite/bench/compile-cost \
  testsuite/bench/scaling testsuite/bench/compare-output
THIS_BUILD = --gcc '$(TARGET_GCC)' --plugin '$(abs_builddir)/peepx.so'

bench-size: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/size $(THIS_BUILD) $(BENCH_FLAGS)

# BENCH_FLAGS=--plugin=peepx.specs adds the link step to these two.
bench-firmware: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/firmware/run $(THIS_BUILD) $(BENCH_FLAGS)

bench-executed: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/executed/run $(THIS_BUILD) $(BENCH_FLAGS)

bench-compile-cost: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/compile-cost $(THIS_BUILD) $(BENCH_FLAGS)

bench-scaling: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/scaling $(THIS_BUILD) $(BENCH_FLAGS)

# `make compare-output OLD=path/to/peepx.so` shows that a refactoring changes no byte.
compare-output: all
	@$(PYTHON) -B $(srcdir)/testsuite/bench/compare-output $(THIS_BUILD) --old '$(OLD)' $(BENCH_FLAGS)

testsuite/out/whole-corpus/peepx.sum: all-am
	@$(call run_suite,corpus,PROGRAMS='zlib demangler stb_image stb_truetype stb_vorbis gtest gmock')

check-corpus: testsuite/out/whole-corpus/peepx.sum
	@$(srcdir)/testsuite/summarize $^

demo: all
	@$(srcdir)/contrib/demo/run '$(TARGET_GCC)' '$(abs_builddir)/peepx.so'

PHONY_TARGETS += bench-size bench-firmware bench-compile-cost bench-scaling bench-executed check-corpus demo \
  compare-output
