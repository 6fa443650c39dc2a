/* The installed peepx.so.  A plugin fits one compiler, so this small one
   stands under the common name and hands over to the build for its caller:

     LIBDIR/peepx.so
     LIBDIR/peepx/TRIPLE/VERSION/peepx.so
     LIBDIR/peepx/TRIPLE/VERSION/configuration

   It includes no GCC header, since it serves every version.  */

#include <filesystem>
#include <fstream>
#include <string>

#include <dlfcn.h>

/* The layout of GCC's plugin_gcc_version, which is the same in all versions
   so that a plugin can refuse a stranger.  */
struct compiler_version
{
  const char *base;
  const char *date;
  const char *phase;
  const char *revision;
  const char *configuration;
};

/* GCC's own.  */
void error (const char *format, ...);

extern "C"
{
  int plugin_is_GPL_compatible;
  /* Makes this file change with the plugin, so that ccache sees it.  */
  extern const char peepx_checksum[] = PEEPX_CHECKSUM;
}

namespace
{

namespace fs = std::filesystem;

fs::path
folder_of_builds ()
{
  Dl_info self;
  dladdr (reinterpret_cast<void *> (&folder_of_builds), &self);
  std::error_code ignored;
  return fs::canonical (self.dli_fname, ignored).parent_path () / "peepx";
}

fs::path
build_for (const compiler_version &caller)
{
  std::error_code ignored;
  for (const fs::directory_entry &triple :
       fs::directory_iterator (folder_of_builds (), ignored))
    {
      const fs::path folder = triple.path () / caller.base;
      std::ifstream file (folder / "configuration");
      if (std::string line;
          std::getline (file, line) && line == caller.configuration)
        return folder / "peepx.so";
    }
  return {};
}

} // namespace

extern "C" int
plugin_init (void *arguments, compiler_version *caller)
{
  const fs::path build = build_for (*caller);
  if (build.empty ())
    {
      error ("peepx: %qs has no build for this GCC %s; make one with "
             "%<configure --with-gcc=DRIVER%> and %<make install%>",
             folder_of_builds ().c_str (), caller->base);
      return 1;
    }
  void *library = dlopen (build.c_str (), RTLD_NOW);
  void *entry = library ? dlsym (library, "plugin_init") : nullptr;
  if (!entry)
    {
      error ("peepx: %s", dlerror ());
      return 1;
    }
  return reinterpret_cast<decltype (&plugin_init)> (entry) (arguments, caller);
}
