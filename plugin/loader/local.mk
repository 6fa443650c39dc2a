EXTRA_DIST += plugin/loader/loader.cc
CLEANFILES += loader.so configuration
plugin_DATA = configuration

all-local: loader.so

loader.so: plugin/loader/loader.cc peepx.so
	$(AM_V_CXXLD)$(CXX) $(AM_CXXFLAGS) $(CXXFLAGS) $(LDFLAGS) -fPIC -shared \
	  -DPEEPX_CHECKSUM="\"`cksum < peepx.so`\"" $(srcdir)/plugin/loader/loader.cc -o $@

configuration: Makefile
	$(AM_V_GEN)LC_ALL=C '$(TARGET_GCC)' -v 2>&1 | sed -n 's/^Configured with: //p' > $@

# GCC looks for -fplugin=peepx in its own plugin folder, and dlopen looks for
# peepx.so in /usr/lib but not in /usr/local/lib. An installation for the whole
# system gets a link in each; any other stays inside its prefix.
SYSTEM_WIDE = $(filter /usr /usr/local,$(prefix:%/=%))
COMPILER_LINK = $(if $(SYSTEM_WIDE)$(filter $(prefix:%/=%)/%,$(TARGET_PLUGIN_DIR)),$(TARGET_PLUGIN_DIR)/peepx.so)
SYSTEM_LINK = $(if $(SYSTEM_WIDE),$(filter-out $(libdir)/peepx.so,/usr/lib/peepx.so))

install-data-local: loader.so
	$(MKDIR_P) '$(DESTDIR)$(libdir)'
	$(INSTALL_PROGRAM) loader.so '$(DESTDIR)$(libdir)/peepx.so'
	for link in $(COMPILER_LINK) $(SYSTEM_LINK); do \
	  $(MKDIR_P) "$(DESTDIR)`dirname $$link`" && \
	  $(LN_S) -f '$(libdir)/peepx.so' "$(DESTDIR)$$link" || exit; \
	done
	@test -n '$(COMPILER_LINK)' || echo \
	  "Use -fplugin=$(libdir)/peepx.so, or set LD_LIBRARY_PATH=$(libdir) for -fplugin=peepx.so."

# The loader stays as long as a build for another compiler does.
uninstall-hook:
	rm -f $(COMPILER_LINK:%='$(DESTDIR)%')
	-rmdir '$(DESTDIR)$(plugindir)' '$(DESTDIR)$(pkglibdir)/$(TARGET_TRIPLE)' \
	  '$(DESTDIR)$(pkglibdir)' 2> /dev/null
	ls '$(DESTDIR)$(pkglibdir)'/*/*/configuration > /dev/null 2>&1 || \
	  rm -f '$(DESTDIR)$(libdir)/peepx.so' $(SYSTEM_LINK:%='$(DESTDIR)%')
