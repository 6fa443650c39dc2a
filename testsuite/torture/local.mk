# The whole of GCC's run tests, in two halves for make -j2. torture.exp
# describes the variables.
TORTURE_SETS = gcc.c-torture/execute gcc.dg/torture g++.dg/torture g++.dg/eh \
  gcc.dg/graphite gfortran.dg/graphite
TORTURE_LEVELS = -Oz -Os -O3 -Oz,-flto -O3,-flto -Oz,@stress -O3,@stress
TORTURE_EVERY = 1
TORTURE_MATCHING = .

testsuite/out/torture-%/peepx.sum: all-am
	@$(call run_suite,torture,SETS='$(TORTURE_SETS)' LEVELS='$(TORTURE_LEVELS)' \
	  MATCHING='$(TORTURE_MATCHING)' EVERY=$$((2 * $(TORTURE_EVERY))) \
	  OFFSET=$$(($* * $(TORTURE_EVERY))))

# A plain `make check` also runs all of gcc.c-torture/execute, as users build.
WHOLE_SETS = $(if $(filter file,$(origin SUITES)),execute-Oz execute-O3)

testsuite/out/execute-%/peepx.sum: all-am
	@$(call run_suite,torture,SETS=gcc.c-torture/execute LEVELS=-$* EVERY=$(TORTURE_EVERY))

check-torture: testsuite/out/torture-0/peepx.sum testsuite/out/torture-1/peepx.sum
	@$(srcdir)/testsuite/summarize $^

PHONY_TARGETS += check-torture
