/* Extraction describes a region of GIMPLE as a SCoP, and lists what must hold
   at run time for that description to be exact.

     for (i = 0; i < v.size (); i++)     S0[i, j] : 0 <= i < p0, 0 <= j < m
       for (j = 0; j < m; j++)             A1[i][j] = A1[i][j] + A0[j]
         c[i * m + j] += x[j];
                                         if p0 = v.size (), and c overlaps
                                         neither x nor v

   It goes in these steps, each a folder that includes only those before it:

     context/      the tables of results: blocks, symbols, assumptions, domains
     survey/       a quick look without isl, to choose which models to try
     evolution/    integers, addresses and conditions as polynomials, on demand
     idioms/       ways of writing for which evolution/ needs a special rule
     domains/      when each block runs
     arrays/       loads and stores as cells of arrays; what may overlap
     statements/   what each store computes; scalars that need a cell

   finish.cc then makes the SCoP of what is left.  */

#pragma once

#include "loops/canonicalize/canonicalize.h"
#include "loops/detect/region.h"
#include "loops/extract/modelled-region.h"
#include "loops/extract/survey/usual-values.h"

namespace peepx::loops::modelling
{

/* What is worth assuming of the parameters of REGION; or why it is plainly
   beyond the model.  Does not call isl.  */
or_refusal<guesses> survey (const region &region);

/* The model of REGION, which has passed the survey, for the values GUESSED; or
   why it has none.  The function has been brought into FORM.  Sets the budget
   of ISL, which must outlive the result.  Needs dominators, and changes nothing
   but the uids of statements.  */
or_refusal<modelled_region> extract_scop (const region &region,
                                          const canonical_form &form,
                                          const usual_values &guessed,
                                          const isl::context &isl);

} // namespace peepx::loops::modelling
