# Each of these builds the whole tree again, so `make check` leaves them out.
AM_DISTCHECK_CONFIGURE_FLAGS = --with-gcc='$(TARGET_GCC)'
RELEASE_CROSS_GCC = arm-none-eabi-gcc

installcheck-local:
	@$(srcdir)/testsuite/install/main-job '$(TARGET_GCC)' -fplugin='$(libdir)/peepx.so'
	@$(srcdir)/testsuite/install/main-job '$(TARGET_GCC)' --specs='$(libdir)/peepx.specs'

check-release: dist deb
	@MAKE='$(MAKE)' '$(abs_srcdir)/testsuite/install/check-release' '$(abs_srcdir)' \
	  '$(abs_builddir)/$(distdir).tar.gz' \
	  '$(abs_builddir)'/peepx_$(VERSION)_$$(dpkg --print-architecture).deb \
	  '$(TARGET_GCC)' '$(RELEASE_CROSS_GCC)'

check-browser: all
	@$(PYTHON) -B $(srcdir)/testsuite/reports/in-browser '$(TARGET_GCC)' '$(abs_builddir)'

check-library: all
	@'$(abs_srcdir)/testsuite/install/check-library' '$(TARGET_GCC)' '$(abs_builddir)'

PHONY_TARGETS += check-release check-browser check-library
