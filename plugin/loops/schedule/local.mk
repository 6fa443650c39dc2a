libplain_a_SOURCES += \
  plugin/loops/schedule/code.h \
  plugin/loops/schedule/describe.cc \
  plugin/loops/schedule/environment.h \
  plugin/loops/schedule/index.cc \
  plugin/loops/schedule/index.h \
  plugin/loops/schedule/machine.h \
  plugin/loops/schedule/overflow.cc \
  plugin/loops/schedule/plan.cc \
  plugin/loops/schedule/plan.h \
  plugin/loops/schedule/analysis/band.cc \
  plugin/loops/schedule/analysis/band.h \
  plugin/loops/schedule/analysis/components.cc \
  plugin/loops/schedule/analysis/components.h \
  plugin/loops/schedule/analysis/dataflow.cc \
  plugin/loops/schedule/analysis/dataflow.h \
  plugin/loops/schedule/analysis/dependences.cc \
  plugin/loops/schedule/analysis/dependences.h \
  plugin/loops/schedule/analysis/statement.cc \
  plugin/loops/schedule/analysis/statement.h \
  plugin/loops/schedule/ast/context.cc \
  plugin/loops/schedule/ast/context.h \
  plugin/loops/schedule/ast/nest.cc \
  plugin/loops/schedule/ast/nest.h \
  plugin/loops/schedule/ast/scan.cc \
  plugin/loops/schedule/ast/scan.h \
  plugin/loops/schedule/ast/sizes.cc \
  plugin/loops/schedule/ast/sizes.h \
  plugin/loops/schedule/ast/symbols.cc \
  plugin/loops/schedule/ast/symbols.h \
  plugin/loops/schedule/cost/calls.cc \
  plugin/loops/schedule/cost/calls.h \
  plugin/loops/schedule/cost/obstacles.cc \
  plugin/loops/schedule/cost/obstacles.h \
  plugin/loops/schedule/cost/register-tile.cc \
  plugin/loops/schedule/cost/register-tile.h \
  plugin/loops/schedule/cost/thresholds.cc \
  plugin/loops/schedule/cost/thresholds.h \
  plugin/loops/schedule/prepare/borders.cc \
  plugin/loops/schedule/prepare/prepare.h \
  plugin/loops/schedule/prepare/unroll.cc \
  plugin/loops/schedule/registers/form.cc \
  plugin/loops/schedule/registers/kernel.cc \
  plugin/loops/schedule/registers/kernel.h \
  plugin/loops/schedule/registers/tiler.cc \
  plugin/loops/schedule/registers/tiler.h \
  plugin/loops/schedule/tactics/cache-tiles.cc \
  plugin/loops/schedule/tactics/columns.cc \
  plugin/loops/schedule/tactics/expansion.cc \
  plugin/loops/schedule/tactics/fusion.cc \
  plugin/loops/schedule/tactics/nested-sums.cc \
  plugin/loops/schedule/tactics/outer-loop.cc \
  plugin/loops/schedule/tactics/register-tiles.cc \
  plugin/loops/schedule/tactics/search.cc \
  plugin/loops/schedule/tactics/splitting.cc \
  plugin/loops/schedule/tactics/table.cc \
  plugin/loops/schedule/tactics/tactic.h \
  plugin/loops/schedule/tactics/threads.cc \
  plugin/loops/schedule/tactics/unrolled.cc

# A longer test than the suite. RANDOM_NESTS_FLAGS go to the script.
check-random-nests: all
	$(PYTHON) -B $(srcdir)/testsuite/loops-schedule/random-nests $(THIS_BUILD) \
	  $(RANDOM_NESTS_FLAGS)

PHONY_TARGETS += check-random-nests
