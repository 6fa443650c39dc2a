# GCC's own build on md/*.md. doc/proofs.md describes the variables.
CHECK_MD_BACK_ENDS = $(basename $(notdir $(wildcard $(srcdir)/md/*.md)))
CHECK_MD_COMPILERS = i386 riscv
CHECK_MD_EVERY = 10
CHECK_MD_DIR = check-md.out

check-md:
	$(PYTHON) $(srcdir)/testsuite/md/check-md --work='$(CHECK_MD_DIR)' \
	  --every=$(CHECK_MD_EVERY) $(CHECK_MD_COMPILERS:%=--compiler=%) \
	  $(CHECK_MD_BACK_ENDS:%=$(srcdir)/md/%.md)

distclean-local: distclean-check-md
distclean-check-md:
	rm -rf check-md.out

EXTRA_DIST += testsuite/md
PHONY_TARGETS += check-md distclean-check-md
