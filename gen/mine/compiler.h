// The user's compiler, with the probe of plugin/rules/probe in it.  It is the
// only judge of which instructions exist and how long they are, so the miner
// knows no target.

#pragma once

#include "mine/survey.h"
#include "evidence/units.h"

namespace peepx::mine
{

class compiler
{
public:
  // It measures under the flags of MODEL.  The probe and the windows go into
  // FOLDER, and are used again if they are there.
  compiler (const compile_unit &model, std::filesystem::path folder,
            diagnostics &faults);

  // Each of these reports its faults, and is false after one.
  bool build_probe ();
  bool add_windows (const compile_unit &, survey &);

  // The folder of gcc/config that the compiler was built from.
  const std::string &back_end () const { return m_back_end; }

  // Questions are sequences as write_sequence gives them.  Starting the
  // compiler costs more than an answer, so ask for many before needing the
  // first.
  void ask (const std::string &question);
  // The bytes that it takes; null if the target has no such instructions.
  std::optional<int> size_of (const std::string &question);

private:
  process_words command (const std::string &driver,
                         const process_words &flags) const;
  std::optional<std::string> output_of (const process_words &,
                                        const process_setting & = {}) const;
  bool try_to_measure (const std::vector<std::string> &questions);
  void measure (const std::vector<std::string> &questions);

  const std::string m_driver;
  process_words m_flags;
  const std::filesystem::path m_folder;
  diagnostics &m_faults;

  const temporary_folder m_scratch;
  std::filesystem::path m_probe;
  std::string m_back_end;
  std::set<std::string> m_open;
  std::map<std::string, std::optional<int>> m_sizes;
};

} // namespace peepx::mine
