EXTRA_DIST += plugin/loader/loader.cc plugin/loader/link
CLEANFILES += loader.so configuration
plugin_DATA = configuration

all-local: loader.so

loader.so: plugin/loader/loader.cc peepx.so
	$(AM_V_CXXLD)$(CXX) $(AM_CXXFLAGS) $(CXXFLAGS) $(LDFLAGS) -fPIC -shared \
	  -DPEEPX_CHECKSUM="\"`cksum < peepx.so`\"" $(srcdir)/plugin/loader/loader.cc -o $@

configuration: Makefile
	$(AM_V_GEN)LC_ALL=C '$(TARGET_GCC)' -v 2>&1 | sed -n 's/^Configured with: //p' > $@

# GCC looks for -fplugin=peepx in its own plugin folder, and for peepx.specs in
# the one above. dlopen looks for peepx.so in /usr/lib but not in /usr/local/lib.
# An installation for the whole system gets a link in each; any other stays
# inside its prefix.
SYSTEM_WIDE = $(filter /usr /usr/local,$(prefix:%/=%))
COMPILER_LINKS = $(if $(SYSTEM_WIDE)$(filter $(prefix:%/=%)/%,$(TARGET_PLUGIN_DIR)),\
  $(TARGET_PLUGIN_DIR)/peepx.so $(dir $(TARGET_PLUGIN_DIR))peepx.specs)
SYSTEM_LINK = $(if $(SYSTEM_WIDE),$(filter-out $(libdir)/peepx.so,/usr/lib/peepx.so))

# These serve the builds for all compilers.
install-data-local: loader.so
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	$(INSTALL_PROGRAM) loader.so '$(DESTDIR)$(libdir)/peepx.so'
	$(INSTALL_SCRIPT) $(srcdir)/plugin/loader/link '$(DESTDIR)$(pkglibdir)/link'
	$(call specs_for,$(libdir)/peepx.so,$(pkglibdir)/link) > '$(DESTDIR)$(libdir)/peepx.specs'
	chmod 644 '$(DESTDIR)$(libdir)/peepx.specs'
	for link in $(COMPILER_LINKS) $(SYSTEM_LINK); do \
	  $(MKDIR_P) "$(DESTDIR)`dirname $$link`" && \
	  $(LN_S) -f "$(libdir)/`basename $$link`" "$(DESTDIR)$$link" || exit; \
	done

install-data-hook:
	@test -n '$(strip $(COMPILER_LINKS))' || printf '%s\n' \
	  "Compile and link with '--specs=$(libdir)/peepx.specs'." \
	  "For the plugin alone use '-fplugin=$(libdir)/peepx.so'."

# They stay as long as a build for another compiler does.
uninstall-hook:
	for link in $(COMPILER_LINKS); do rm -f "$(DESTDIR)$$link"; done
	ls '$(DESTDIR)$(pkglibdir)'/*/*/configuration > /dev/null 2>&1 || \
	  rm -f '$(DESTDIR)$(libdir)/peepx.so' '$(DESTDIR)$(libdir)/peepx.specs' \
	    '$(DESTDIR)$(pkglibdir)/link' $(SYSTEM_LINK:%='$(DESTDIR)%')
	-rmdir '$(DESTDIR)$(plugindir)' '$(DESTDIR)$(pkglibdir)/$(TARGET_TRIPLE)' \
	  '$(DESTDIR)$(pkglibdir)' 2> /dev/null
