#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/artifact.h"
#include "source/source_finder.h"

/// A function's locations, held against the text of its sources.
namespace plumbline {

struct SourceFault {
  enum class Kind : uint8_t {
    kOutsideFile,
    kWithoutCode,
    kOutsideFunction,
    kCallerOutsideFunction,
    kWrongDefinition,
    kDefinitionOnDecorator,
    kCodeOnDecorator,
    kEffectOnHeading,
    kSymbolAsName,
  };
  Kind kind;
  std::string detail;
  /// From the frame at fault outwards.
  std::optional<Chain> chain;
  std::vector<const Instruction*> instructions;
  const Scope* scope = nullptr;
};

struct SourceReview {
  std::vector<SourceFault> faults;
  /// Each with why it cannot be read, or nothing if it was not found.
  std::map<std::string, std::string> missing_files;
};

/// Whether a compiler wrote this for want of a path: `default_program`, `<string>`, or nothing.
bool is_placeholder(std::string_view path);

/// What is known of the compiler, beyond what one function shows.
struct Producer {
  /// No C++ with `#line` stands between the Python and the code.
  bool compiles_python = false;
  /// It may give a helper's lines to the caller, with no frame, as LLVM's back end did until 22.
  bool may_hide_inlining = false;
};

SourceReview review_sources(const Function& function, Producer producer, SourceFinder& sources);

}  // namespace plumbline
