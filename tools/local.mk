# The programs that are installed beside peepx-gen.
nodist_bin_SCRIPTS = peepx-report peepx-bisect
dist_man_MANS = doc/peepx.7 doc/peepx-gen.1 doc/peepx-report.1 doc/peepx-bisect.1

EXTRA_DIST += tools/peepx-report tools/peepx-bisect
CLEANFILES += $(nodist_bin_SCRIPTS)

$(nodist_bin_SCRIPTS): %: tools/% Makefile
	$(AM_V_GEN)$(fill_in) $< > $@ && chmod +x $@
