# Real software with its own tests. software.exp describes the variables.
SOFTWARE_PACKAGES = zlib libiberty binutils googletest cc1 newlib
SOFTWARE_LEVELS = -Oz

testsuite/out/software-all/peepx.sum: all-am
	@$(call run_suite,software,PACKAGES='$(SOFTWARE_PACKAGES)' LEVELS='$(SOFTWARE_LEVELS)')

check-software: testsuite/out/software-all/peepx.sum
	@$(srcdir)/testsuite/summarize $^

# It fetches its source, so it is no part of check-software.
testsuite/out/u-boot/peepx.sum: all-am
	@$(call run_suite,software,PACKAGES=u-boot LEVELS='{}')

check-u-boot: testsuite/out/u-boot/peepx.sum
	@$(srcdir)/testsuite/summarize $^

PHONY_TARGETS += check-software check-u-boot
