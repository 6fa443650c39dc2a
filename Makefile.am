# One make for the whole tree. Each folder lists its files in a local.mk.

AM_CXXFLAGS = -std=c++17 -Wall -Wextra
# Autoconf's PACKAGE_* macros would clash with those of GCC's headers.
DEFS =
ARFLAGS = cr

bin_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = .ci .clang-format .clang-tidy bootstrap doc
PHONY_TARGETS =

# Copies a template, with this build's version and folders in it.
fill_in = sed -e 's|[@]VERSION@|$(VERSION)|' -e 's|[@]libdir@|$(libdir)|'

include gen/local.mk
include plugin/local.mk
include plugin/loader/local.mk
include md/local.mk
include tools/local.mk
include contrib/local.mk
include testsuite/local.mk
include testsuite/install/local.mk

# A folder that is distributed whole brings along what was built in it.
dist-hook:
	chmod -R u+w $(distdir)
	cd $(distdir) && rm -f $(check_PROGRAMS) && find . -depth \
	  \( -name '*.o' -o -name .deps -o -name .dirstamp -o -name __pycache__ \) -exec rm -r {} +

clean-local:
	rm -rf generated pch testsuite/out fuzzer

.PHONY: $(PHONY_TARGETS)
.DELETE_ON_ERROR:
