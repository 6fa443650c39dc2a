peepx_so_SOURCES += \
  plugin/loops/schedule/band.cc \
  plugin/loops/schedule/band.h \
  plugin/loops/schedule/borders.cc \
  plugin/loops/schedule/cache-tiles.cc \
  plugin/loops/schedule/calls.cc \
  plugin/loops/schedule/calls.h \
  plugin/loops/schedule/code.h \
  plugin/loops/schedule/dependences.cc \
  plugin/loops/schedule/dependences.h \
  plugin/loops/schedule/describe.cc \
  plugin/loops/schedule/expand.cc \
  plugin/loops/schedule/fuse.cc \
  plugin/loops/schedule/split.cc \
  plugin/loops/schedule/index.cc \
  plugin/loops/schedule/index.h \
  plugin/loops/schedule/kernel-form.cc \
  plugin/loops/schedule/kernel.cc \
  plugin/loops/schedule/kernel.h \
  plugin/loops/schedule/machine.cc \
  plugin/loops/schedule/machine.h \
  plugin/loops/schedule/nest.cc \
  plugin/loops/schedule/nest.h \
  plugin/loops/schedule/overflow.cc \
  plugin/loops/schedule/plan.cc \
  plugin/loops/schedule/plan.h \
  plugin/loops/schedule/register-tiler.cc \
  plugin/loops/schedule/register-tiler.h \
  plugin/loops/schedule/register-tiles.cc \
  plugin/loops/schedule/scan.cc \
  plugin/loops/schedule/scan.h \
  plugin/loops/schedule/symbols.cc \
  plugin/loops/schedule/symbols.h \
  plugin/loops/schedule/tactics.h \
  plugin/loops/schedule/task.cc \
  plugin/loops/schedule/task.h \
  plugin/loops/schedule/unroll.cc

# A longer test than the suite. RANDOM_NESTS_FLAGS go to the script.
check-random-nests: all
	$(PYTHON) -B $(srcdir)/testsuite/loops-schedule/random-nests $(THIS_BUILD) \
	  $(RANDOM_NESTS_FLAGS)

PHONY_TARGETS += check-random-nests
