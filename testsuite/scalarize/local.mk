# The plugin that checks the promise of scalarize=all.
check_PROGRAMS += testsuite/verifier.so
testsuite_verifier_so_SOURCES = testsuite/scalarize/support/verifier.cc
testsuite_verifier_so_CPPFLAGS = $(PLUGIN_INCLUDES)
testsuite_verifier_so_CXXFLAGS = $(AM_CXXFLAGS) -fPIC -fno-rtti
testsuite_verifier_so_LDFLAGS = -shared

# peepx.so as a user builds it, with two more lanewise lines.
check_PROGRAMS += testsuite/user-lanewise/peepx.so
nodist_testsuite_user_lanewise_peepx_so_SOURCES = testsuite/user-lanewise/policy.cc
testsuite_user_lanewise_peepx_so_CPPFLAGS = $(PLUGIN_INCLUDES)
testsuite_user_lanewise_peepx_so_CXXFLAGS = $(PLUGIN_CXXFLAGS)
testsuite_user_lanewise_peepx_so_LDFLAGS = $(peepx_so_LDFLAGS)
testsuite_user_lanewise_peepx_so_DEPENDENCIES = peepx.so
testsuite_user_lanewise_peepx_so_LDADD = $(all_but_the_policy)
all_but_the_policy = \
  $(filter-out generated/peepx_so-policy.$(OBJEXT),$(peepx_so_OBJECTS)) $(peepx_so_LDADD)
user_lanewise_rules = testsuite/scalarize/support/user.rules
testsuite/user-lanewise/policy.cc: generated/stamp $(user_lanewise_rules)
	$(AM_V_GEN)cd $(srcdir) && '$(abs_builddir)/peepx-gen' cxx \
	  $$(grep -l '^target policy' $(PLUGIN_RULES)) $(user_lanewise_rules) \
	  -o '$(abs_builddir)/$(@D)'
	@touch $@
CLEANFILES += testsuite/user-lanewise/*.cc

# GCC's run tests that use vectors, under each setting of the two flags.
scalarize_level = -O2,@scalarize=all,@scalarize-load-store=$1,@scalarize-variable-insert-extract=$2
check-scalarize-torture:
	@$(MAKE) check-torture TORTURE_SETS='gcc.c-torture/execute gcc.dg/torture' \
	  TORTURE_MATCHING='vector_size|vector_mode|mode *..V[0-9]' \
	  TORTURE_LEVELS='-O2 -Oz $(foreach split,0 1,$(foreach selects,0 1,$(call scalarize_level,$(split),$(selects))))'

PHONY_TARGETS += check-scalarize-torture
