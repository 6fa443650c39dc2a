# The programs that are installed beside peepx-gen.
nodist_bin_SCRIPTS = peepx-report peepx-bisect
dist_man_MANS = doc/peepx.7 doc/peepx-gen.1 doc/peepx-report.1 doc/peepx-bisect.1

report_modules = __main__.py comparison.py folder.py image_pages.py images.py names.py pages.py \
  unit_pages.py units.py

EXTRA_DIST += $(report_modules:%=tools/report/%) tools/peepx-bisect
CLEANFILES += $(nodist_bin_SCRIPTS)

peepx-bisect: tools/peepx-bisect Makefile
	$(AM_V_GEN)$(fill_in) $< > $@ && chmod +x $@

# Python runs a zip archive of modules, so the program is one file wherever it
# lies. The date is fixed to keep the build reproducible.
peepx-report: $(report_modules:%=tools/report/%) Makefile
	$(AM_V_GEN)rm -rf generated/report && $(MKDIR_P) generated/report && \
	for module in $(report_modules); do \
	  $(fill_in) $(srcdir)/tools/report/$$module > generated/report/$$module || exit; \
	done && \
	(cd generated/report && touch -t 200001010000 *.py && $(PYTHON) -m zipfile -c zip $(report_modules)) && \
	echo '$(hash)!/usr/bin/env python3' | cat - generated/report/zip > $@ && chmod +x $@
