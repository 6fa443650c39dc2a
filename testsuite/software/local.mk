# Real software with its own tests. software.exp describes the variables.
SOFTWARE_PACKAGES = zlib libiberty binutils googletest cc1 newlib
SOFTWARE_LEVELS = -Oz

testsuite/out/software-all/peepx.sum: all-am
	@$(call run_suite,software,PACKAGES='$(SOFTWARE_PACKAGES)' LEVELS='$(SOFTWARE_LEVELS)')

check-software: testsuite/out/software-all/peepx.sum
	@$(srcdir)/testsuite/summarize $^

# It fetches its source, so it is no part of check-software.
U_BOOT_LEVELS = {} @specs

testsuite/out/u-boot/peepx.sum: all-am
	@$(call run_suite,software,PACKAGES=u-boot LEVELS='$(U_BOOT_LEVELS)')

check-u-boot: testsuite/out/u-boot/peepx.sum
	@$(srcdir)/testsuite/summarize $^

# The programs of bench-firmware, on a bare-metal board. FIRMWARE_SPECS=peepx.specs adds the link step.
FIRMWARE_LEVELS = -Os -Oz
FIRMWARE_NAMES =
FIRMWARE_SPECS =

testsuite/out/firmware/peepx.sum: all-am
	@export FIRMWARE_NAMES='$(FIRMWARE_NAMES)' FIRMWARE_SPECS='$(abspath $(FIRMWARE_SPECS))' && \
	  $(call run_suite,software,PACKAGES=firmware LEVELS='$(FIRMWARE_LEVELS)')

check-firmware: testsuite/out/firmware/peepx.sum
	@$(srcdir)/testsuite/summarize $^

PHONY_TARGETS += check-firmware check-software check-u-boot
