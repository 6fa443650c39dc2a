/* Ends differently with the plugin, so that there is something to reduce.  */

int bystander (int x) { return 3 * x; }

int
main (void)
{
  int status = bystander (0);
#ifdef __PEEPX__
  status = 1;
#endif
  return status;
}
