# `make lint`: clang-format and clang-tidy on our C++, pyflakes and shellcheck
# on our scripts. The inputs of compiler tests are data, and are left out.
CXX_FILES = $(shell cd $(srcdir) && find gen plugin testsuite/unit -name '*.cc' -o -name '*.h')
hash := \#
scripts_for = $(shell cd $(srcdir) && grep -rlE '^$(hash)!.*$1$$' bootstrap .ci contrib testsuite)

# A file for another back end needs that back end's headers, so each build
# folder lints the files that it compiles.
TIDY_FILES = $(filter %.cc,$(peepx_gen_SOURCES) $(libplain_a_SOURCES) $(peepx_so_SOURCES)) \
  plugin/loader/loader.cc $(filter testsuite/unit/%.cc,$(CXX_FILES))

lint/%: %
	@clang-tidy --quiet $< -- -std=c++17 -w -DPEEPX_CHECKSUM='""' \
	  $(if $(filter gen/%,$*),$(peepx_gen_CPPFLAGS),$(PLUGIN_INCLUDES) -fno-rtti) 2>&1 | \
	  { ! grep -v ' generated\.$$'; }

lint: $(TIDY_FILES:%=lint/%)
	@cd $(srcdir) && clang-format --dry-run --Werror $(CXX_FILES)
	@cd $(srcdir) && pyflakes3 $(sort $(call scripts_for,python3) $(shell cd $(srcdir) && find testsuite -name '*.py'))
	@cd $(srcdir) && shellcheck --severity=warning $(call scripts_for,sh)

PHONY_TARGETS += lint
