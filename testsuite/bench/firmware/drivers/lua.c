/* Scripts for the parser, the interpreter, the collector and three libraries.  */

#include "check.h"

#include <lauxlib.h>
#include <lualib.h>

static const char *const scripts[] = {
  "local function f (n) return n < 2 and n or f (n - 1) + f (n - 2) end return f (17)",
  "local t = {} for i = 1, 500 do t[i] = i * 7919 % 1009 end "
  "table.sort (t, function (a, b) return a > b end) table.insert (t, 3, 'x') table.remove (t, 1) "
  "return table.concat (t, ',', 1, 20)",
  "local s = ('the quick brown fox'):gsub ('(%w)(%w*)', function (a, b) return a:upper () .. b:reverse () end) "
  "for w in s:gmatch '%u%l+' do s = s .. #w end return ('%q %5.2f %x %s'):format (s, 22 / 7, 255, s:find 'x')",
  "local next = coroutine.wrap (function () for i = 1, 9 do coroutine.yield (i << i ~ 5, i / 4) end end) "
  "local s = '' repeat local a, b = next () s = s .. a .. ':' .. b .. ' ' until b > 2 return s",
  "local kept = {} for i = 1, 4000 do local u = { i, name = 'n' .. i, [i + .5] = function () return i end } "
  "kept[i % 50 + 1] = u end return kept[7].name .. kept[9][kept[9][1] + .5] ()",
  "local i, s = 0, 0 ::again:: i = i + 1 s = s + (-i) // 3 + i % -5 + 2 ^ i if i < 20 then goto again end return s",
  "return table.concat ({ string.unpack ('<i3>I2z', string.pack ('<i3>I2z', -70000, 513, 'end')) }, ' ')",
  "return #string.dump (function (...) local a <const>, b = 1, { ... } return a + #b end)",
};

static const char *const faulty_scripts[] = {
  "local t = {} return t.a.b", "return 1 +", "return 1 // 0", "return ('x'):rep {}", "x = 'open", "break",
};

static void
run (lua_State *state, const char *script, int fails)
{
  REQUIRE (luaL_dostring (state, script) == fails);
  puts (lua_tostring (state, -1));
  lua_settop (state, 0);
}

int
main (void)
{
  lua_State *state = luaL_newstate ();
  luaL_requiref (state, "string", luaopen_string, 1);
  luaL_requiref (state, "table", luaopen_table, 1);
  luaL_requiref (state, "coroutine", luaopen_coroutine, 1);
  for (int generations = 0; generations < 2; generations++)
    {
      lua_gc (state, generations ? LUA_GCGEN : LUA_GCINC, 0, 0, 0);
      for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++)
        run (state, scripts[i], 0);
      for (size_t i = 0; i < sizeof faulty_scripts / sizeof *faulty_scripts; i++)
        run (state, faulty_scripts[i], 1);
    }
  lua_close (state);
  exit (0);
}
