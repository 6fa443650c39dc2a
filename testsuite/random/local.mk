# RANDOM_COUNT programs from each generator, in two halves for make -j2.
RANDOM_GENERATORS = csmith lanes neighbours nests obstacles repeats sums vectors
RANDOM_FIRST = 1000
RANDOM_COUNT = 1250
RANDOM_REDUCE = 1

testsuite/out/random-%/peepx.sum: all-am
	@$(call run_suite,random,GENERATORS='$(RANDOM_GENERATORS)' REDUCE=$(RANDOM_REDUCE) \
	  COUNT=$$(($(RANDOM_COUNT) / 2)) FIRST=$$(($(RANDOM_FIRST) + $* * ($(RANDOM_COUNT) / 2))))

check-random: testsuite/out/random-0/peepx.sum testsuite/out/random-1/peepx.sum
	@$(srcdir)/testsuite/summarize $^

# A few minutes' worth, for work on the loop pass.
RANDOM_NESTS_COUNT = 50
check-random-nests:
	@$(MAKE) check-random RANDOM_GENERATORS=nests RANDOM_COUNT=$(RANDOM_NESTS_COUNT) RANDOM_REDUCE=0
	@grep -qh '^FIRED: loops' testsuite/out/random-[01]/peepx.sum || { echo 'no nest was rescheduled'; exit 1; }

PHONY_TARGETS += check-random check-random-nests
