# The link step, the library that it preloads into the linker, and the specs
# file that runs it. plugin/loader/local.mk installs the last.
plugin_PROGRAMS += peepx-link peepx-redirect.so

peepx_link_CPPFLAGS = -I. -I$(srcdir)/plugin
peepx_link_LDADD = libplain.a -ldw -lelf -lz -lpthread
peepx_link_SOURCES = \
  %D%/main.cc \
  %D%/optimize.cc %D%/optimize.h \
  %D%/report.cc %D%/report.h \
  %D%/request.cc %D%/request.h \
  %D%/system/elf-file.cc %D%/system/elf-file.h \
  %D%/system/process.cc %D%/system/process.h \
  %D%/linker/link-map.cc %D%/linker/link-map.h \
  %D%/linker/linker.cc %D%/linker/linker.h \
  %D%/linker/lto.cc %D%/linker/lto.h \
  %D%/linker/script.cc %D%/linker/script.h \
  %D%/objects/choice.cc %D%/objects/choice.h \
  %D%/objects/objects.cc %D%/objects/objects.h \
  %D%/objects/processor.cc %D%/objects/processor.h \
  %D%/objects/same-object.cc %D%/objects/same-object.h \
  %D%/image/functions.cc %D%/image/functions.h \
  %D%/image/image.cc %D%/image/image.h \
  %D%/image/symbols.cc %D%/image/symbols.h \
  %D%/image/twins.cc %D%/image/twins.h \
  %D%/calls/needs.cc %D%/calls/needs.h \
  %D%/calls/saves.cc %D%/calls/saves.h \
  %D%/calls/result-flags.cc %D%/calls/result-flags.h \
  %D%/data/address-uses.cc %D%/data/address-uses.h \
  %D%/data/bases.cc %D%/data/bases.h \
  %D%/data/constants.cc %D%/data/constants.h \
  %D%/data/strings.cc %D%/data/strings.h \
  %D%/data/variables.cc %D%/data/variables.h \
  %D%/image/control-flow.cc %D%/image/control-flow.h \
  %D%/libraries/cut-debug.cc %D%/libraries/cut-debug.h \
  %D%/libraries/cut-object.cc %D%/libraries/cut-object.h \
  %D%/libraries/division.cc %D%/libraries/division.h \
  %D%/libraries/prune.cc %D%/libraries/prune.h \
  %D%/libraries/reach.cc %D%/libraries/reach.h \
  %D%/libraries/thumb-code.cc %D%/libraries/thumb-code.h \
  %D%/objects/thumb-text.cc %D%/objects/thumb-text.h \
  %D%/libraries/cursor.h %D%/libraries/cuts.h %D%/libraries/cut-lines.cc \
  %D%/place/annealing.cc %D%/place/annealing.h \
  %D%/place/debug-ranges.cc %D%/place/debug-ranges.h \
  %D%/place/jumps.cc %D%/place/jumps.h \
  %D%/place/last-calls.cc %D%/place/last-calls.h \
  %D%/place/literals.cc %D%/place/literals.h \
  %D%/place/order.cc %D%/place/order.h \
  %D%/place/padding.cc %D%/place/padding.h \
  %D%/place/plan.cc %D%/place/plan.h \
  %D%/place/rewrite.cc %D%/place/rewrite.h \
  %D%/place/survey.cc

peepx_redirect_so_SOURCES = %D%/preload/redirect.cc
peepx_redirect_so_CXXFLAGS = $(AM_CXXFLAGS) -fPIC -fno-exceptions
# A linker may have been built with another libstdc++.
peepx_redirect_so_LDFLAGS = -shared -Wl,--as-needed
peepx_redirect_so_LDADD = -ldl

EXTRA_DIST += %D%/peepx.specs.in
CLEANFILES += peepx.specs
noinst_DATA = peepx.specs

# Prints the specs for the plugin $1 and the link step $2. A backslash keeps a
# space or a percent sign in a spec from meaning anything.
in_spec = $$(printf '%s\n' '$1' | sed 's/[ %|\\]/\\&/g; s/[&|\\]/\\&/g')
specs_for = plugin=$(call in_spec,$1) linker=$(call in_spec,$2) && \
  sed -e "s|@plugin[@]|$$plugin|" -e "s|@linker[@]|$$linker|" \
    -e "s|@checksum[@]|`cksum < peepx.so`|" $(srcdir)/%D%/peepx.specs.in

peepx.specs: %D%/peepx.specs.in peepx.so peepx-link peepx-redirect.so
	$(AM_V_GEN)$(call specs_for,$(abs_builddir)/peepx.so,$(abs_builddir)/peepx-link) > $@
