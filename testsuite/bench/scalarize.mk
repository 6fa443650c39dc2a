# Vector programs on processors without vectors. One build folder serves one
# compiler, so each target gets its own below this one.
SCALARIZE_TRIPLES = arm-linux-gnueabihf riscv64-linux-gnu

bench-scalarize:
	@set -e; for triple in $(SCALARIZE_TRIPLES); do \
	  folder=bench-scalarize/$$triple; \
	  $(MKDIR_P) $$folder; \
	  test -f $$folder/Makefile || (cd $$folder && '$(abs_srcdir)/configure' -q \
	    --with-gcc=$$triple-gcc CXX='$(CXX)' CXXFLAGS='$(CXXFLAGS)'); \
	  $(MAKE) -s -C $$folder; \
	  python3 -B $(srcdir)/testsuite/bench/scalarize-table $$triple $$folder/peepx.so \
	    --option disable=outline,rules,loops; \
	done

PHONY_TARGETS += bench-scalarize
EXTRA_DIST += testsuite/bench/scalarize-table testsuite/bench/scalarize
