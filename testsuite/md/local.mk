# GCC's own generators and torture tests on md/*.md and md/gimple.pd.
CHECK_MD_BACK_ENDS = $(shipped_back_ends)
CHECK_MD_EVERY = 10

check-md:
	$(PYTHON) $(srcdir)/testsuite/md/check-md --every=$(CHECK_MD_EVERY) $(CHECK_MD_BACK_ENDS)

EXTRA_DIST += testsuite/md
PHONY_TARGETS += check-md
