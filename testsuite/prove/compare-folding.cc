// Reads the lines of folding-oracle from a file, and prints for each operator
// "LANGUAGE CODE AGREED DIFFERED", after the lines on which the prover's model
// differs.

#include "prove/operators.h"

#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace
{

struct tally
{
  unsigned agreed = 0, differed = 0;
};

void
compare_line (z3::context &z3, const std::string &line,
              std::map<std::string, tally> &tallies)
{
  std::istringstream words (line);
  std::string language, code, expected, overflow, value;
  unsigned width = 0;
  words >> language >> code >> width >> expected >> overflow;
  std::vector<peepx::prove::term> operands;
  for (unsigned bits = 0; words >> bits >> value;)
    operands.push_back (z3.bv_val (value.c_str (), bits));

  tally &count = tallies[language + " " + code];
  auto model = peepx::prove::apply_operator (code, width, operands);
  if (model && model->in_domain.simplify ().is_false ())
    return;
  // GCC does not count the bits that a shift loses as an overflow.
  bool has_overflow = overflow != "-" && code != "ashift";
  if (model
      && (model->value == z3.bv_val (expected.c_str (), width)
          && (!has_overflow
              || model->signed_overflow == z3.bool_val (overflow == "1")))
             .simplify ()
             .is_true ())
    ++count.agreed;
  else if (++count.differed <= 3)
    std::cout << "differs: " << line << "\n";
}

} // namespace

int
main (int argc, char **argv)
{
  if (argc != 2)
    return 2;
  z3::context z3;
  std::map<std::string, tally> tallies;
  std::ifstream in (argv[1]);
  for (std::string line; std::getline (in, line);)
    compare_line (z3, line, tallies);
  for (const auto &[name, count] : tallies)
    std::cout << name << " " << count.agreed << " " << count.differed << "\n";
}
