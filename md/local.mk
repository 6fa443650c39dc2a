if BACKEND_I386
PLUGIN_RULES += md/i386.rules plugin/i386.rules
endif
if BACKEND_AARCH64
PLUGIN_RULES += md/aarch64.rules
endif
if BACKEND_ARM
PLUGIN_RULES += md/arm.rules
endif
if BACKEND_RISCV
PLUGIN_RULES += md/riscv.rules
endif

shipped_back_ends = aarch64 arm i386 riscv

mddir = $(pkgdatadir)/md
dist_md_DATA = \
  md/aarch64.rules md/aarch64.md \
  md/arm.rules md/arm.md \
  md/i386.rules md/i386.md \
  md/riscv.rules md/riscv.md \
  md/gimple.pd md/recog-helpers.cc md/recog-helpers.h

# The .md and .pd files are committed, for maintainers who want only the patterns.
PHONY_TARGETS += update-md
update-md: peepx-gen$(EXEEXT)
	cd $(srcdir) && for name in $(shipped_back_ends); do \
	  '$(abs_builddir)/peepx-gen' md md/$$name.rules -o md/$$name.md || exit; \
	done && '$(abs_builddir)/peepx-gen' md plugin/gimple.rules -o md/gimple.pd
