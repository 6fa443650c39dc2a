/* Gives each call and jump the shortest form that reaches.  Where several near
   one another have the same far target, they go through one relay:

     jal  memcpy           c.jal  relay
     jal  memcpy     =>    c.jal  relay        relay:  j  memcpy
     jal  memcpy           c.jal  relay  */

#pragma once

#include "link/place/plan.h"

namespace peepx::link
{

/* Whether CALL needs no bytes if its target comes next.  */
bool may_run_on (const plan &, const transfer &call);

/* For each transfer of FOUND, and for each piece: the bytes that would be saved
   as the pieces lie now.  */
std::vector<int> savings_by_form (const plan &, const survey &found);
std::vector<int> expected_savings (const plan &, const survey &found,
                                   int margin = 0);

/* Adds pieces for the relays that pay, and tells the transfers of them.  */
void plan_relays (image &, plan &, survey &found);

/* Rewrites the transfers.  No piece may be added or grow after this.  Each
   distance is taken to be MARGIN more than it seems.  Returns how many have
   become shorter.  */
unsigned shorten_transfers (image &, plan &, const survey &found, int margin);

} // namespace peepx::link
