# Predicted gains of the loop pass beside measured ones.
EXTRA_DIST += testsuite/bench/cost-model/driver.c testsuite/bench/cost-model/nests.py \
  testsuite/bench/cost-model/run

bench-cost-model: all
	$(PYTHON) -B $(srcdir)/testsuite/bench/cost-model/run $(THIS_BUILD) $(BENCH_FLAGS)

PHONY_TARGETS += bench-cost-model
