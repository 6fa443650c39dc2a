#include "prove/rtl/fact_case.h"

namespace peepx::prove
{

bool
fact_case::is (fact which, std::string_view value)
{
  const fact_value *&chosen = m_chosen[which];
  if (!chosen)
    {
      const auto possible = m_target.possible_values (which);
      chosen = possible[m_path.choose (possible.size ())];
    }
  return chosen->spelling == value;
}

bool
fact_case::holds (fact which)
{
  if (is (which, "bytes"))
    return holds (fact::bytes_big_endian);
  return is (which, "words") ? holds (fact::words_big_endian) : is (which, "1");
}

bool
fact_case::advance ()
{
  m_chosen.clear ();
  return m_path.advance ();
}

std::vector<std::string>
fact_case::description () const
{
  std::vector<std::string> lines;
  for (const auto &[which, value] : m_chosen)
    {
      const std::string &name = about (which).name;
      const std::string declaration = name + " = " + value->spelling;
      if (!m_target.declaration_of (name))
        lines.push_back ((value->meaning.empty () ? "" : value->meaning + ": ")
                         + declaration + ", which no 'fact' rules out");
      else if (!value->meaning.empty ())
        lines.push_back (value->meaning + " (" + declaration + ")");
    }
  return lines;
}

} // namespace peepx::prove
