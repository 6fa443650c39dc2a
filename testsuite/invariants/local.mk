# The whole corpus, and a kernel for each way of rescheduling a nest.
INVARIANTS_INPUTS = planted placed.c templates.cc \
  zlib demangler stb_image stb_truetype stb_vorbis gtest gmock \
  product-flat.c product-complex.c gram.c eliminate.c min-plus.c covariance.c relax.c diffuse.c \
  transpose-add.c two-matvec.c

testsuite/out/all-invariants/peepx.sum: all-am
	@$(call run_suite,invariants,PROGRAMS='$(INVARIANTS_INPUTS)')

check-invariants: testsuite/out/all-invariants/peepx.sum
	@$(srcdir)/testsuite/summarize $^

PHONY_TARGETS += check-invariants
