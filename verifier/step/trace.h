#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "step/expression.h"

/// What a debugger should print at some stops.
namespace plumbline::step {

struct TracedValue {
  std::string key;
  Expression expression;
  /// As JSON has it.
  std::string text;
  /// Nothing for the name of an enumerator. A long double holds each integer of 64 bits.
  std::optional<long double> number;
  bool is_boolean = false;
};

struct TracedStop {
  /// The last components of its path.
  std::string file;
  uint32_t line = 0;
  uint32_t hit = 1;
  /// How often an oracle came to the line in all. With another count, the stop is left out.
  std::optional<uint32_t> hits;
  std::vector<TracedValue> values;
};

struct LineLeftOut {
  std::string file;
  uint32_t line = 0;
  std::string reason;
};

struct Trace {
  std::vector<TracedStop> stops;
  std::vector<LineLeftOut> left_out;
  /// For floats, as a share of the expected value.
  double tolerance = 0;
  /// From `--record`: what seal_of gave. Else empty.
  std::string seal;
};

/// Throws Error.
Trace read_trace(std::string_view text);
/// One stop a line. Of a value, only its key and its text count.
std::string write_trace(const Trace& trace);

/// A digest of the stops as they were read, and of the code that ran. It is the same for as long as
/// nobody changes either.
std::string seal_of(const Trace& trace, std::string_view code);

}  // namespace plumbline::step
