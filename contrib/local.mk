# What helps other projects to use peepx: files for build systems, and examples.
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = peepx.pc peepx-specs.pc
cmakedir = $(libdir)/cmake/peepx
dist_cmake_DATA = contrib/build-systems/peepx-config.cmake
cmake_DATA = peepx-config-version.cmake
aclocaldir = $(datadir)/aclocal
dist_aclocal_DATA = contrib/build-systems/peepx.m4

EXTRA_DIST += contrib/demo contrib/libraries contrib/recipes contrib/build-systems/make-deb \
  contrib/build-systems/peepx.pc.in contrib/build-systems/peepx-specs.pc.in \
  contrib/build-systems/peepx-config-version.cmake.in
CLEANFILES += peepx_*.deb $(cmake_DATA) $(pkgconfig_DATA)

peepx-config-version.cmake: contrib/build-systems/peepx-config-version.cmake.in Makefile
	$(AM_V_GEN)$(fill_in) $< > $@

# Made each time, since `make install prefix=DIR` changes their text.
$(pkgconfig_DATA): %: contrib/build-systems/%.in
	@$(fill_in) $< > $@

deb: all
	@MAKE='$(MAKE)' $(srcdir)/contrib/build-systems/make-deb $(VERSION) '$(TARGET_GCC)'

PHONY_TARGETS += deb $(pkgconfig_DATA)
