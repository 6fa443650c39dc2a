/* One coroutine hands over to another by a jump, so a loop that awaits a
   million tasks needs no stack.  GCC marks that call itself, and keeps it a jump
   even where a profile counter follows it.
*/
/* { dg-options "-std=c++20 -Os --coverage" } */
/* { dg-require-hosted "" } */
#include <coroutine>

long total;

struct task
{
  struct promise_type
  {
    std::coroutine_handle<> next = std::noop_coroutine ();
    struct hand_back : std::suspend_always
    {
      std::coroutine_handle<>
      await_suspend (std::coroutine_handle<promise_type> self) noexcept { return self.promise ().next; }
    };
    task get_return_object () { return { std::coroutine_handle<promise_type>::from_promise (*this) }; }
    std::suspend_always initial_suspend () { return {}; }
    hand_back final_suspend () noexcept { return {}; }
    void return_void () {}
    void unhandled_exception () {}
  };
  std::coroutine_handle<promise_type> handle;
  ~task () { handle.destroy (); }
  bool await_ready () { return false; }
  std::coroutine_handle<> await_suspend (std::coroutine_handle<> caller) { handle.promise ().next = caller; return handle; }
  void await_resume () {}
};

template <int K> task add () { total += K; co_return; }
template <int K> task repeat () { for (int i = 0; i < 1000000; i++) co_await add<K> (); }

int
main ()
{
  repeat<1> ().handle.resume ();
  repeat<2> ().handle.resume ();
  repeat<3> ().handle.resume ();
  repeat<4> ().handle.resume ();
  return total != 10000000;
}

/* { dg-final { fired outline } } */
