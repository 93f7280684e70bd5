#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace plumbline::compiler {

/// A fault in the program being compiled. It has no position: the stack of frames is left as it
/// was, and becomes a Diagnostic at the top.
class Rejection : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) {
  throw Rejection(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace plumbline::compiler
