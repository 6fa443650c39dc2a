// As advice.c, for the advice that only C++ gets.

struct guard { ~guard (); };

// Advice: compile without -fnon-call-exceptions
extern "C" void
throws (int n, float *a)
{
  guard g;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i * n + j] += 1;
}
