/* Turns plain data into bytes and back.  One function, `fields', lists the
   members of a structure for both directions, so the two cannot drift apart:

     template <typename Codec>
     void fields (Codec &code, snippet &it) { code (it.text, it.bytes); }  */

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace peepx::machine
{

template <typename Value>
constexpr bool is_number = std::is_integral_v<Value> || std::is_enum_v<Value>;

class encoder
{
public:
  template <typename... Values>
  void operator() (const Values &...values)
  {
    (put (values), ...);
  }

  std::string bytes;

private:
  /* Seven bits to a byte, since most numbers are small.  */
  void put_number (uint64_t number)
  {
    for (; number >= 0x80; number >>= 7)
      bytes += char (number | 0x80);
    bytes += char (number);
  }
  void put (const std::string &text)
  {
    put_number (text.size ());
    bytes += text;
  }
  template <typename Value>
  void put (const Value &value)
  {
    if constexpr (is_number<Value>)
      put_number (uint64_t (value));
    else
      fields (*this, const_cast<Value &> (value));
  }
  template <typename First, typename Second>
  void put (const std::pair<First, Second> &pair)
  {
    (*this) (pair.first, pair.second);
  }
  template <typename Value>
  void put (const std::optional<Value> &value)
  {
    put_number (value.has_value ());
    if (value)
      put (*value);
  }
  template <typename Range>
  void put_each (const Range &values)
  {
    put_number (values.size ());
    for (const auto &value : values)
      put (value);
  }
  template <typename Value>
  void put (const std::vector<Value> &values)
  {
    put_each (values);
  }
  template <typename Key, typename Value>
  void put (const std::map<Key, Value> &values)
  {
    put_each (values);
  }
};

class decoder
{
public:
  explicit decoder (std::string_view bytes) : rest (bytes) {}

  template <typename... Values>
  void operator() (Values &...values)
  {
    (get (values), ...);
  }

  /* Whether the bytes were just enough for what has been read.  */
  bool is_done () const { return rest.empty () && !ran_out; }
  std::string_view remainder () const { return rest; }

private:
  uint64_t get_number ()
  {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && !rest.empty (); shift += 7)
      {
        const unsigned char byte = rest.front ();
        rest.remove_prefix (1);
        number |= uint64_t (byte & 0x7f) << shift;
        if (byte < 0x80)
          return number;
      }
    ran_out = true;
    return 0;
  }
  /* Each item takes a byte at least.  */
  size_t get_count ()
  {
    const uint64_t count = get_number ();
    ran_out |= count > rest.size ();
    return ran_out ? 0 : count;
  }
  void get (std::string &text)
  {
    const size_t size = get_count ();
    text = rest.substr (0, size);
    rest.remove_prefix (size);
  }
  template <typename Value>
  void get (Value &value)
  {
    if constexpr (is_number<Value>)
      value = Value (get_number ());
    else
      fields (*this, value);
  }
  template <typename First, typename Second>
  void get (std::pair<First, Second> &pair)
  {
    (*this) (pair.first, pair.second);
  }
  template <typename Value>
  void get (std::optional<Value> &value)
  {
    value.reset ();
    if (get_number ())
      get (value.emplace ());
  }
  template <typename Value>
  void get (std::vector<Value> &values)
  {
    values.resize (get_count ());
    for (Value &value : values)
      get (value);
  }
  template <typename Key, typename Value>
  void get (std::map<Key, Value> &values)
  {
    for (size_t count = get_count (); count > 0; count--)
      {
        std::pair<Key, Value> entry;
        get (entry);
        values.insert (std::move (entry));
      }
  }

  std::string_view rest;
  bool ran_out = false;
};

} // namespace peepx::machine
