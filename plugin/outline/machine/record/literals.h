/* Constants that the current function loads from pools among its code.  A load
   can go into a body along with its constant, and a word that has lost all of
   its loads can be dropped:

     f:     ldr  r0, .L3          f:     bl   body
            ...            =>            ...
     .L3:   .word table           body:  ldr  r0, pool
                                         ...
                                  pool:  .word table  */

#pragma once

#include "outline/machine/record/record.h"

namespace peepx::machine
{

struct literal_load
{
  /* An index into the function's words.  */
  uint32_t word;
  rtx value;
  std::string value_text;
  /* How far the word lies past the start of the function, at most.  */
  int address;
};

class literal_pools
{
public:
  /* Finds the pools.  There are none on a target whose `literal_reach' is
     0.  */
  literal_pools (const written_function &written, const back_end &machine);

  /* What INSN loads, if that is all it does and the value means the same
     anywhere.  */
  std::optional<literal_load> load_of (const rtx_insn *insn) const;

  /* Notes that INSN will keep the text that GCC gave it, so that the words of
     any pool that it names must keep their offsets.  */
  void pin_pools_of (const rtx_insn *insn);

  std::vector<pool_word> words;

private:
  void read_pool (const rtx_insn *label);

  struct pool
  {
    uint32_t first_word, size;
  };

  const written_function &written;
  const back_end &machine;
  std::unordered_map<const_rtx, pool> pools;
  std::vector<const rtx_insn *> word_insns;
};

} // namespace peepx::machine
