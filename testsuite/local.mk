# Each testsuite/NAME/NAME.exp is a suite with its own DejaGnu run, so that
# make -j runs them side by side.
# `make check SUITES=loops ONLY='product-*'` runs a part.
ONLY = *
SUITES = $(ALL_SUITES)
ALL_SUITES = $(foreach name,$(sort $(notdir $(wildcard $(srcdir)/testsuite/*))),\
  $(if $(wildcard $(srcdir)/testsuite/$(name)/$(name).exp),$(name)))
EXTRA_DIST += testsuite/summarize testsuite/gcc-source testsuite/debian-source \
  $(addprefix testsuite/,$(ALL_SUITES) lib config boards)

include testsuite/lint.mk
include testsuite/unit/local.mk
include testsuite/torture/local.mk
include testsuite/random/local.mk
include testsuite/software/local.mk
include testsuite/invariants/local.mk
include testsuite/flags/local.mk
include testsuite/md/local.mk
include testsuite/bench/size.mk
include testsuite/bench/speed.mk
include testsuite/bench/applications.mk
include testsuite/bench/cost-model/local.mk
include testsuite/scalarize/local.mk
include testsuite/bench/scalarize.mk

# $(call run_suite,NAME,VARIABLES) runs a suite in the folder of the target.
# A failure is left for the summary to report, so that every suite runs.
run_suite = echo "  TEST     $(notdir $(@D))" && rm -rf $(@D) && $(MKDIR_P) $(@D) && \
  cp testsuite/site.exp $(@D) && cd $(@D) && \
  { DEJAGNU=site.exp $(DEJAGNU_RUNTEST) --tool peepx --target_board $(BOARD) \
      --srcdir '$(abs_srcdir)/testsuite' $1/$1.exp ONLY='$(ONLY)' $2 $(RUNTESTFLAGS) \
      > runtest.out 2>&1 < /dev/null || :; }

testsuite/out/%/peepx.sum: all-am $(check_PROGRAMS)
	@$(call run_suite,$*)

check-local: $(patsubst %,testsuite/out/%/peepx.sum,$(SUITES) $(WHOLE_SETS))
	@$(srcdir)/testsuite/summarize $^
