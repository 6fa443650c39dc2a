# The plugin that checks the promise of scalarize=all.
check_PROGRAMS += testsuite/verifier.so
testsuite_verifier_so_SOURCES = testsuite/scalarize/support/verifier.cc
testsuite_verifier_so_CPPFLAGS = $(PLUGIN_INCLUDES)
testsuite_verifier_so_CXXFLAGS = $(AM_CXXFLAGS) -fPIC -fno-rtti
testsuite_verifier_so_LDFLAGS = -shared

# GCC's run tests that use vectors, under each setting of the two flags.
scalarize_level = -O2,@scalarize=all,@scalarize-load-store=$1,@scalarize-variable-insert-extract=$2
check-scalarize-torture:
	@$(MAKE) check-torture TORTURE_SETS='gcc.c-torture/execute gcc.dg/torture' \
	  TORTURE_MATCHING='vector_size|vector_mode|mode *..V[0-9]' \
	  TORTURE_LEVELS='-O2 -Oz $(foreach split,0 1,$(foreach selects,0 1,$(call scalarize_level,$(split),$(selects))))'

PHONY_TARGETS += check-scalarize-torture
