# peepx.so is linked as a program, which needs no Libtool and keeps the file
# at the top of the build folder.
plugindir = $(pkglibdir)/$(TARGET_TRIPLE)/$(TARGET_VERSION)
plugin_PROGRAMS = peepx.so

PLUGIN_INCLUDES = -I. -I$(srcdir)/plugin -isystem $(TARGET_PLUGIN_DIR)/include
# Plugins are loaded RTLD_GLOBAL, so only the entry points may be visible.
PLUGIN_CXXFLAGS = $(AM_CXXFLAGS) -fPIC -fno-rtti -fvisibility=hidden \
  -fvisibility-inlines-hidden

peepx_so_CPPFLAGS = $(PLUGIN_INCLUDES) -include pch/gcc.h -fpch-preprocess
peepx_so_CXXFLAGS = $(PLUGIN_CXXFLAGS)
peepx_so_LDFLAGS = -shared -Wl,--version-script=$(srcdir)/plugin/exports.map
peepx_so_LDADD = libplain.a $(ISL_LIBS) -lz
support_sources = \
  plugin/support/attribute.cc plugin/support/attribute.h \
  plugin/support/compat.h \
  plugin/support/compiler-copy.cc plugin/support/compiler-copy.h \
  plugin/support/gate.cc plugin/support/gate.h \
  plugin/support/gcc.h \
  plugin/support/options.cc plugin/support/options.h \
  plugin/support/pass.cc plugin/support/pass.h \
  plugin/support/pass-id.h \
  plugin/support/policy.h \
  plugin/support/remarks.cc plugin/support/remarks.h \
  plugin/support/same-compiler.h \
  plugin/support/trials.cc plugin/support/trials.h
peepx_so_SOURCES = plugin/main.cc $(support_sources) \
  plugin/support/gimple-builder.cc plugin/support/gimple-builder.h \
  plugin/support/measured-copy.cc plugin/support/measured-copy.h \
  plugin/support/environment.cc plugin/support/environment.h \
  plugin/support/self-contained.cc plugin/support/self-contained.h
nodist_peepx_so_SOURCES = generated/policy.cc
EXTRA_DIST += plugin/exports.map

hash := \#

# The parts of the plugin that include no GCC header.
noinst_LIBRARIES += libplain.a
libplain_a_CPPFLAGS = -I. -I$(srcdir)/plugin
libplain_a_CXXFLAGS = $(PLUGIN_CXXFLAGS)
libplain_a_SOURCES = \
  plugin/support/report.cc plugin/support/report.h \
  plugin/support/savings.cc plugin/support/savings.h

# The rule files that are compiled into the plugin, as paths from $(srcdir).
PLUGIN_RULES = plugin/passes.rules
EXTRA_DIST += $(PLUGIN_RULES)

include plugin/rules/local.mk
include plugin/scalarize/local.mk
include plugin/loops/local.mk
include plugin/settings/local.mk

include plugin/constants/local.mk

include plugin/registers/local.mk

include plugin/outline/repeats/local.mk
include plugin/outline/sharing/local.mk
include plugin/outline/gimple/local.mk
include plugin/outline/machine/local.mk
include plugin/link/local.mk

# peepx-gen leaves a file alone when its text is the same, hence the stamp.
$(nodist_peepx_so_SOURCES): generated/stamp ; @:
generated/stamp: peepx-gen$(EXEEXT) $(PLUGIN_RULES) Makefile
	$(AM_V_GEN)cd $(srcdir) && '$(abs_builddir)/peepx-gen' cxx $(PLUGIN_RULES) \
	  -o '$(abs_builddir)/generated'
	@touch $@

# Parsing GCC's headers is most of the cost of compiling a file.
$(peepx_so_OBJECTS): pch/gcc.h.gch
pch/gcc.h.gch: plugin/support/gcc.h plugin/support/compat.h
	@$(MKDIR_P) pch && echo '#include "support/gcc.h"' > pch/gcc.h
	$(AM_V_GEN)$(CXX) $(PLUGIN_INCLUDES) $(CPPFLAGS) $(PLUGIN_CXXFLAGS) $(CXXFLAGS) \
	  -x c++-header -c pch/gcc.h -o $@

# `make am_peepx_so_OBJECTS='$(FOLDER_OBJECTS)'` compiles each folder as one unit,
# which takes less than half the time from scratch. `make lint` sees to it that
# local names differ within a folder.
plugin_code = $(filter %.cc,$(peepx_so_SOURCES))
FOLDER_OBJECTS = $(patsubst %,generated/folders/%unit.o,$(sort $(dir $(plugin_code))))
generated/folders/%/unit.o: $(peepx_so_SOURCES) $(libplain_a_SOURCES)
	@$(MKDIR_P) $(@D) && printf '$(hash)include "%s"\n' \
	  $(foreach file,$(plugin_code),$(if $(filter $*/,$(dir $(file))),$(file:plugin/%=%))) > $(@D)/unit.cc
	$(AM_V_CXX)$(CXX) $(peepx_so_CPPFLAGS) $(CPPFLAGS) $(peepx_so_CXXFLAGS) $(CXXFLAGS) \
	  -Wno-subobject-linkage -c $(@D)/unit.cc -o $@
