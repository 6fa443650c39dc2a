# `make lint`: clang-format and clang-tidy on our C++, pyflakes, mypy and
# shellcheck on our scripts. The inputs of compiler tests are data, and are left out.
GENERATOR_TEST_CODE = testsuite/gen/fuzz.cc testsuite/prove/compare-folding.cc \
  testsuite/prove/mutate-rules.cc
TEST_CODE = $(GENERATOR_TEST_CODE) testsuite/prove/folding-oracle.cc \
  testsuite/scalarize/support/verifier.cc $(UNIT_TEST_CODE)
CXX_FILES = $(shell cd $(srcdir) && find gen plugin -name '*.cc' -o -name '*.h') $(TEST_CODE)
scripts_for = $(shell cd $(srcdir) && grep -rlE '^$(hash)!.*$1$$' bootstrap .ci contrib plugin/loader testsuite tools)
PYTHON_FILES = $(sort $(call scripts_for,python3) $(shell cd $(srcdir) && find testsuite tools -name '*.py'))

# These are older than the rule that Python has types. Add nothing here.
UNTYPED_FILES = tools/peepx-bisect $(addprefix testsuite/, \
  bench/calibrate-outliner bench/compile-cost bench/scalarize-table bench/scaling \
  bench/size bench/speed corpus/corpus.py corpus/preprocess corpus/round-trip gen/constants.py \
  gen/random-rules.py import/round-trip.py md/check-md outline-machine/backtrace.py \
  outline-machine/check-lengths random/nests.py random/repeats.py random/vectors.py \
  reports/in-browser rules/cases-to-c)

PRODUCT_CODE = $(filter %.cc,$(peepx_gen_SOURCES) $(libplain_a_SOURCES) $(peepx_so_SOURCES) \
  $(peepx_link_SOURCES) $(peepx_redirect_so_SOURCES))
PRODUCT_FOLDERS = $(sort $(dir $(PRODUCT_CODE)))
SEPARATE_CODE = $(filter %/other.cc %/loader.cc %/user-plugin.cc,$(CXX_FILES)) $(filter %.cc,$(TEST_CODE))

# $(call tidy,FILE,NAME) checks FILE with the flags of the source or folder NAME.
tidy = clang-tidy --quiet --config-file=$(srcdir)/.clang-tidy $1 -- -std=c++17 -w -DPEEPX_CHECKSUM='""' \
  $(if $(filter gen/% $(GENERATOR_TEST_CODE),$2),$(peepx_gen_CPPFLAGS),$(PLUGIN_INCLUDES) -Igenerated/lint -fno-rtti) \
  -iquote . 2>&1 | { ! grep -v ' generated\.$$'; }

# Nearly all of clang-tidy's time goes to GCC's and the library's headers, so it
# reads a folder as one unit. Local names must therefore differ within a folder.
lint-folder/%/unit:
	@$(MKDIR_P) generated/lint/$* && printf '$(hash)include "$(srcdir)/%s"\n' \
	  $(foreach file,$(PRODUCT_CODE),$(if $(filter $*/,$(dir $(file))),$(file))) > generated/lint/$*/unit.cc
	@$(call tidy,generated/lint/$*/unit.cc,$*/)

# user-plugin.cc includes what `peepx-gen plugin` generates; empty files stand in.
lint/plugin/rules/user-plugin.cc: lint-stand-ins
lint-stand-ins:
	@$(MKDIR_P) generated/lint && cd generated/lint && touch gimple-matchers.cc placement.cc rtl-matchers.cc

lint/%: %
	@$(call tidy,$<,$*)

# One run for each file, since every script without a suffix is `__main__' to mypy.
lint-types:
	@cd $(srcdir) && for file in $(filter-out $(UNTYPED_FILES),$(PYTHON_FILES)); do \
	  MYPYPATH=$$(dirname "$$file"):testsuite/corpus:testsuite/invariants:testsuite/bench/firmware \
	    mypy --strict --follow-imports=silent --no-error-summary \
	    --cache-dir='$(abs_builddir)/generated/lint/mypy' "$$file" || exit; \
	done

lint: lint-types $(PRODUCT_FOLDERS:%=lint-folder/%unit) $(SEPARATE_CODE:%=lint/%)
	@cd $(srcdir) && clang-format --dry-run --Werror $(CXX_FILES)
	@cd $(srcdir) && pyflakes3 $(PYTHON_FILES)
	@cd $(srcdir) && shellcheck --severity=warning --external-sources --source-path=SCRIPTDIR $(call scripts_for,sh)

# A back end's files need its headers, so a cross build folder lints them.
lint-back-end: $(addprefix lint/,$(filter %/$(TARGET_BACKEND).cc,$(PRODUCT_CODE)))

PHONY_TARGETS += lint lint-back-end lint-stand-ins lint-types
