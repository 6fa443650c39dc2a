# RANDOM_COUNT programs from each generator, in two halves for make -j2.
RANDOM_GENERATORS = csmith nests repeats vectors
RANDOM_FIRST = 1000
RANDOM_COUNT = 1250
RANDOM_REDUCE = 1

testsuite/out/random-%/peepx.sum: all-am
	@$(call run_suite,random,GENERATORS='$(RANDOM_GENERATORS)' REDUCE=$(RANDOM_REDUCE) \
	  COUNT=$$(($(RANDOM_COUNT) / 2)) FIRST=$$(($(RANDOM_FIRST) + $* * ($(RANDOM_COUNT) / 2))))

check-random: testsuite/out/random-0/peepx.sum testsuite/out/random-1/peepx.sum
	@$(srcdir)/testsuite/summarize $^

PHONY_TARGETS += check-random
