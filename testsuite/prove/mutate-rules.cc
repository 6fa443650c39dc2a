// Damages each rule of a file in many small ways, after the checker has derived
// its side conditions, and asks the prover about each mutant.  Prints for each
// rule "rule NAME REFUTED MUTANTS", after the mutants that were not refuted.
// Some of those are right: a condition may only say where a rule pays.

#include "check/check.h"
#include "prove/verdict.h"

#include <iostream>
#include <map>

namespace
{

using namespace peepx;

struct mutant
{
  std::string change;
  instance subject;
};

std::vector<expr *>
emitted_nodes (instance &subject)
{
  std::vector<expr *> nodes;
  auto note = [&] (expr &e) { nodes.push_back (&e); };
  if (subject.match.empty ())
    for_each_node (subject.replacement, note);
  for (instruction &insn : subject.emit)
    for (expr &part : insn.parts)
      for_each_node (part, note);
  return nodes;
}

// Changes E, a node of SUBJECT, into a near miss, if it has one.
bool
damage (expr &e, const instance &subject)
{
  static const std::map<op, op> near_misses = {
    { op::add, op::sub },
    { op::sub, op::add },
    { op::mul, op::add },
    { op::neg, op::bit_not },
    { op::bit_not, op::neg },
    { op::bit_and, op::bit_or },
    { op::bit_or, op::bit_and },
    { op::bit_xor, op::bit_and },
    { op::shl, op::lshr },
    { op::lshr, op::shl },
    { op::ashr, op::shl },
    { op::rotl, op::shl },
    { op::rotr, op::lshr },
    { op::zero_extend, op::sign_extend },
    { op::sign_extend, op::zero_extend },
    { op::eq, op::ne },
    { op::ne, op::eq },
    { op::slt, op::sle },
    { op::ult, op::ule },
    { op::sge, op::sgt },
    { op::uge, op::ugt },
    { op::post_inc, op::pre_inc },
    { op::pre_dec, op::post_dec },
    { op::post_modify, op::pre_modify },
    { op::pre_modify, op::post_modify },
  };
  if (auto other = near_misses.find (e.kind); other != near_misses.end ())
    {
      e.kind = other->second;
      return true;
    }
  if (e.kind == op::literal && e.type.bits != 0)
    {
      e.value ^= 1;
      return true;
    }
  for (std::size_t i = 0; e.kind == op::operand && i < subject.operands.size ();
       ++i)
    if (const operand &other = subject.operands[i];
        i != *e.operand && other.type == e.type
        && other.kind == subject.operands[*e.operand].kind)
      {
        e.operand = i;
        return true;
      }
  return false;
}

// Adds a mutant without each element of LIST in turn.
template <typename element>
void
drop_each (const instance &original, std::vector<element> instance::*list,
           const std::string &what, std::vector<mutant> &mutants)
{
  for (std::size_t i = 0; i < (original.*list).size (); ++i)
    {
      instance copy = original;
      (copy.*list).erase ((copy.*list).begin () + i);
      mutants.push_back (
          { "without " + what + " " + std::to_string (i + 1), copy });
    }
}

std::vector<mutant>
mutants_of (instance original)
{
  std::vector<mutant> mutants;
  std::size_t count = emitted_nodes (original).size ();
  for (std::size_t i = 0; i < count; ++i)
    {
      instance copy = original;
      if (expr &node = *emitted_nodes (copy)[i]; damage (node, copy))
        mutants.push_back (
            { "with " + to_text (node, copy.operand_names ()), copy });
    }
  if (original.emit.empty () && !original.match.empty ())
    {
      instance copy = original;
      expr clobber = original.match.back ().parts.front ();
      clobber.kind = op::clobber;
      clobber.args.resize (1);
      copy.emit.push_back ({ { clobber }, false });
      mutants.push_back ({ "with a clobber", copy });
    }
  drop_each (original, &instance::emit, "instruction", mutants);
  drop_each (original, &instance::conditions, "condition", mutants);
  drop_each (original, &instance::derived, "derived condition", mutants);
  return mutants;
}

} // namespace

int
main (int argc, char **argv)
{
  if (argc != 2)
    return 2;
  diagnostics faults (std::cerr);
  std::unique_ptr<source_file> source = source_file::read (argv[1], faults);
  std::optional<rule_file> file
      = source ? read_rules (*source, faults) : std::nullopt;
  if (!file)
    return 1;
  for (const rule &r : file->rules)
    {
      if (r.trusted)
        continue;
      prove::judge prover (file->target);
      auto judge = [&] (const instance &subject) {
        return prover.decide (subject, [] {}).kind;
      };
      auto original = r.instances.begin ();
      while (original != r.instances.end ()
             && prover.can_apply (*original) == false)
        ++original;
      if (original == r.instances.end ()
          || judge (*original) != prove::finding::proved)
        return 1;
      std::vector<mutant> mutants = mutants_of (*original);
      unsigned refuted = 0;
      for (const mutant &m : mutants)
        if (judge (m.subject) == prove::finding::wrong)
          ++refuted;
        else
          std::cout << "survives: " << r.name << " " << m.change << "\n";
      std::cout << "rule " << r.name << " " << refuted << " " << mutants.size ()
                << "\n";
    }
}
