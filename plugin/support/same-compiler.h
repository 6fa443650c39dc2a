/* Whether the GCC that loads a plugin is the one it was built for.  */

#pragma once

#include "support/gcc.h"

#include <plugin-version.h>

namespace peepx
{

/* The words of a configure command, but for those with a path: a package
   manager that relocates GCC rewrites them in its headers alone.  */
inline std::vector<std::string>
words_without_paths (const char *command)
{
  std::vector<std::string> words;
  std::istringstream stream (command);
  for (std::string word; stream >> word;)
    if (word.find ('/') == std::string::npos)
      words.push_back (word);
  return words;
}

static inline bool
is_same_compiler (plugin_gcc_version *caller)
{
  plugin_gcc_version own = gcc_version;
  if (words_without_paths (own.configuration_arguments)
      == words_without_paths (caller->configuration_arguments))
    own.configuration_arguments = caller->configuration_arguments;
  return plugin_default_version_check (caller, &own);
}

} // namespace peepx
