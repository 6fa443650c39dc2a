/* What the drivers share.  A driver sets up data, has the program work on it,
   and prints figures that depend on all of the result.  */

#pragma once

#ifdef __cplusplus
extern "C"
{
#endif

  /* From 0 up to 1, and the same in every run.  */
  double next_random (void);

  /* Only the time between these counts.  For a program that has a main function
     of its own, and so calls neither, all of its time does.  */
  void start_work (void);
  void end_work (void);

#ifdef __cplusplus
}
#endif
