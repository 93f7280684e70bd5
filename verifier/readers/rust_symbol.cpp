#include "readers/rust_symbol.h"

#include <algorithm>
#include <utility>

namespace plumbline {
namespace {

constexpr int kDepthLimit = 500;
constexpr std::string_view kDigits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Goes the way that a demangler goes, and prints nothing. What it cannot read uses up the budget.
class Walker {
 public:
  Walker(std::string_view text, size_t budget) : text_(text), budget_(budget) {}

  bool has_budget() const { return budget_ > 0; }

  /// Paths and types begin with different letters, so one function reads both.
  void item(int depth) {
    if (++depth > kDepthLimit) budget_ = 0;
    const auto items = [&](int count) {
      while (count-- > 0) item(depth);
    };
    switch (const char letter = next()) {
      case 'N':  // A name in a path, after its namespace.
        next();
        item(depth);
        [[fallthrough]];
      case 'C':  // A crate.
        number_after('s');
        return identifier();
      case 'M':  // An impl block, without a trait or with one.
      case 'X':
        number_after('s');
        return items(letter == 'X' ? 3 : 2);
      case 'Y':  // A type as a trait.
        return items(2);
      case 'I':
        item(depth);
        return generic_arguments(depth);
      case 'A':  // An array.
        item(depth);
        return constant(depth);
      case 'R':  // References, pointers and slices.
      case 'Q':
      case 'P':
      case 'O':
      case 'S':
        number_after('L');
        return item(depth);
      case 'T':  // A tuple.
        while (has_more()) item(depth);
        return;
      case 'F':
        return function_type(depth);
      case 'D':
        return trait_object(depth);
      case 'B':
        return refer_back(&Walker::item, depth);
      default:  // A small letter is a basic type.
        if (letter < 'a' || letter > 'z') budget_ = 0;
    }
  }

 private:
  void spend(size_t cost) { budget_ -= std::min(cost, budget_); }

  char peek() const { return has_budget() && at_ < text_.size() ? text_[at_] : '\0'; }

  char next() {
    const char letter = peek();
    spend(letter != '\0' ? 1 : budget_);
    ++at_;
    return letter;
  }

  bool take(char letter) { return peek() == letter && next() == letter; }

  bool has_more() { return has_budget() && !take('E'); }

  /// No number that matters is larger than the text.
  size_t digits(size_t base) {
    size_t value = 0;
    while (kDigits.find(peek()) < base)
      value = std::min(value * base + kDigits.find(next()), text_.size());
    return value;
  }

  size_t number() {
    if (take('_')) return 0;
    const size_t value = digits(kDigits.size()) + 1;
    if (!take('_')) budget_ = 0;
    return value;
  }

  size_t number_after(char letter) { return take(letter) ? number() + 1 : 0; }

  void identifier() {
    const bool is_punycode = take('u');
    const size_t size = take('0') ? 0 : digits(10);
    take('_');
    at_ += size;
    // Punycode is decoded by insertion.
    spend(is_punycode ? size * size : size);
  }

  void generic_arguments(int depth) {
    while (has_more()) {
      if (take('K')) {
        constant(depth);
      } else if (number_after('L') == 0) {
        item(depth);
      }
    }
  }

  void constant(int depth) {
    if (++depth > kDepthLimit) budget_ = 0;
    const char type = next();
    if (type == 'B') return refer_back(&Walker::constant, depth);
    if (type != 'p') number();
  }

  void function_type(int depth) {
    spend(number_after('G'));  // Each lifetime that it binds is printed.
    take('U');
    if (take('K') && !take('C')) identifier();
    while (has_more()) item(depth);
    item(depth);
  }

  void trait_object(int depth) {
    spend(number_after('G'));
    while (has_more()) {
      item(depth);
      while (take('p')) {
        identifier();
        item(depth);
      }
    }
    number_after('L');
  }

  void refer_back(void (Walker::*read)(int), int depth) {
    const size_t target = number();
    const size_t after = std::exchange(at_, target);
    if (has_budget()) (this->*read)(depth);
    at_ = after;
  }

  std::string_view text_;
  size_t budget_;
  size_t at_ = 0;
};

}  // namespace

bool is_rust_symbol_within(std::string_view symbol, size_t limit) {
  Walker walker(symbol.substr(2), limit);
  walker.item(0);
  return walker.has_budget();
}

}  // namespace plumbline
