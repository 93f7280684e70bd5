#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "syntax/source_file.h"

namespace plumbline::compiler {

struct Remark {
  const SourceFile* file = nullptr;
  Span span;
  std::string message;
};

/// A fault in the program being compiled: exit code 1. `what()` is ready for a terminal.
class Diagnostic : public std::runtime_error {
 public:
  explicit Diagnostic(const Remark& error, std::span<const Remark> notes = {});

  /// The error's message alone.
  std::string_view message() const { return message_.what(); }

 private:
  /// Not a string, since copying an exception must not throw.
  std::runtime_error message_;
};

}  // namespace plumbline::compiler
