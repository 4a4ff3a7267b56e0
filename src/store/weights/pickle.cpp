#include "store/weights/pickle.h"

#include <cstring>
#include <unordered_map>

namespace interlock {

class Pickle::Machine {
 public:
  Machine(Pickle& pickle, std::string_view& bytes) : values_(pickle.values_), where_(pickle.where_), bytes_(bytes) {}

  std::size_t run() {
    constexpr int kMostInstructions = 2'000'000;
    for (int done = 0; done < kMostInstructions; ++done) {
      const char code = take(1).front();
      if (code == '.') return top();
      step(code);
    }
    throw InputError(where_, "its pickle is over the limit of {} instructions", kMostInstructions);
  }

 private:
  // The codes are those of Python's pickletools.
  void step(char code) {
    switch (code) {
      case '\x80':
        take(1);
        break;
      case 'N':
      case '\x88':
      case '\x89':
        push({});
        break;
      case 'G':
        take(sizeof(double)), push({});
        break;
      case '\x8a':
        push_long();
        break;
      case 'K':
        push({Kind::integer, number<std::uint8_t>()});
        break;
      case 'M':
        push({Kind::integer, number<std::uint16_t>()});
        break;
      case 'J':
        push({Kind::integer, number<std::int32_t>()});
        break;
      case 'X':
        push({Kind::text, 0, take(number<std::uint32_t>())});
        break;
      case 'U':
        push({Kind::text, 0, take(number<std::uint8_t>())});
        break;
      case 'c':
        push({Kind::name, 0, take(bytes_.find('\n', bytes_.find('\n') + 1))}), take(1);
        break;
      case 'q':
        memo_[number<std::uint8_t>()] = top();
        break;
      case 'r':
        memo_[number<std::uint32_t>()] = top();
        break;
      case 'h':
        recall(number<std::uint8_t>());
        break;
      case 'j':
        recall(number<std::uint32_t>());
        break;
      case '(':
        marks_.push_back(stack_.size());
        break;
      case ')':
      case ']':
      case '}':
        push({Kind::list});
        break;
      case 't':
        gather(Kind::list, marked());
        break;
      case '\x85':
        gather(Kind::list, 1);
        break;
      case '\x86':
        gather(Kind::list, 2);
        break;
      case '\x87':
        gather(Kind::list, 3);
        break;
      case 'R':
        gather(Kind::call, 2);
        break;
      case 'Q':
        gather(Kind::persistent, 1);
        break;
      case 'a':
        extend(1);
        break;
      case 's':
        extend(2);
        break;
      case 'e':
      case 'u':
        extend(marked());
        break;
      case 'b':
        pop(1);
        break;  // An object's attributes.
      default:
        throw InputError(where_, "its pickle has the instruction 0x{:02x}, which plain weights do not need",
                         static_cast<unsigned char>(code));
    }
  }

  void require(bool condition) const {
    if (!condition) throw InputError(where_, "its pickle is damaged or cut short; copy it again");
  }

  std::string_view take(std::size_t count) {
    require(count <= bytes_.size());
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  template <class T>
  T number() {
    T value{};
    const std::string_view bytes = take(sizeof(T));
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  // One that is negative or too large is no size, so its value is not kept.
  void push_long() {
    const std::string_view digits = take(number<std::uint8_t>());
    std::int64_t value = 0;
    if (digits.size() > sizeof(value) || (!digits.empty() && (digits.back() & 0x80) != 0)) return push({});
    std::memcpy(&value, digits.data(), digits.size());
    push({Kind::integer, value});
  }

  void push(Value value) {
    stack_.push_back(values_.size());
    values_.push_back(std::move(value));
  }

  std::size_t top() const {
    require(!stack_.empty());
    return stack_.back();
  }

  std::vector<std::size_t> pop(std::size_t count) {
    require(count <= stack_.size());
    std::vector<std::size_t> popped(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return popped;
  }

  // How many values follow the last mark, which is removed.
  std::size_t marked() {
    require(!marks_.empty() && marks_.back() <= stack_.size());
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return count;
  }

  void recall(std::uint32_t key) {
    require(memo_.contains(key));
    stack_.push_back(memo_[key]);
  }

  void gather(Kind kind, std::size_t count) { push({.kind = kind, .parts = pop(count)}); }

  void extend(std::size_t count) {
    const std::vector<std::size_t> items = pop(count);
    std::vector<std::size_t>& parts = values_[top()].parts;
    parts.insert(parts.end(), items.begin(), items.end());
  }

  std::vector<Value>& values_;
  const Location& where_;
  std::string_view& bytes_;
  std::vector<std::size_t> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<std::uint32_t, std::size_t> memo_;
};

Pickle::Pickle(std::string_view& bytes, Location where)
    : where_(std::move(where)), root_(Machine(*this, bytes).run()) {}

const Pickle::Value& Pickle::part(const Value& value, std::size_t index, Kind kind) const {
  if (index >= value.parts.size() || values_[value.parts[index]].kind != kind) {
    throw InputError(where_, "it holds something other than tensors by name");
  }
  return values_[value.parts[index]];
}

}  // namespace interlock
