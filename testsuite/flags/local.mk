# Every switch that GCC lists, where `make check` tries a slice.
testsuite/out/flags-all/peepx.sum: all-am
	@$(call run_suite,flags,EVERY=1)

check-flags: testsuite/out/flags-all/peepx.sum
	@$(srcdir)/testsuite/summarize $^

PHONY_TARGETS += check-flags
