# Each testsuite/NAME/NAME.exp is a suite with its own DejaGnu run, so that
# make -j runs them side by side.
# `make check SUITES=loops ONLY='product-*'` runs a part.
ONLY = *
SUITES = $(foreach name,$(sort $(notdir $(wildcard $(srcdir)/testsuite/*))),\
  $(if $(wildcard $(srcdir)/testsuite/$(name)/$(name).exp),$(name)))
EXTRA_DIST += testsuite/summarize $(addprefix testsuite/,$(SUITES) lib config)

include testsuite/unit/local.mk
include testsuite/md/local.mk
include testsuite/bench/speed.mk
include testsuite/bench/scalarize.mk

# A failure is left for the summary to report, so that every suite runs.
testsuite/out/%/peepx.sum: all-am $(check_PROGRAMS)
	@rm -rf $(@D) && $(MKDIR_P) $(@D) && cp testsuite/site.exp $(@D)
	@echo "  TEST     $*"
	@cd $(@D) && { DEJAGNU=/dev/null $(DEJAGNU_RUNTEST) --tool peepx \
	  --srcdir '$(abs_srcdir)/testsuite' $*/$*.exp ONLY='$(ONLY)' $(RUNTESTFLAGS) \
	  > runtest.out 2>&1 < /dev/null || :; }

check-local: $(SUITES:%=testsuite/out/%/peepx.sum)
	@$(srcdir)/testsuite/summarize $^
