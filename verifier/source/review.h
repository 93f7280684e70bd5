#pragma once

#include <cstdint>
#include <optional>
#include <set>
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
  };
  Kind kind;
  std::string detail;
  /// From the frame at fault outwards.
  std::optional<Chain> chain;
  std::vector<const Site*> sites;
  const InlinedScope* scope = nullptr;
};

struct SourceReview {
  std::vector<SourceFault> faults;
  std::set<std::string> missing_files;
};

/// Whether a compiler wrote this for want of a path: `default_program`, `<string>`, or nothing.
bool is_placeholder(std::string_view path);

/// `is_from_python` if the function's symbol shows that no C++ with `#line` stands in between.
SourceReview review_sources(const Function& function, bool is_from_python, SourceFinder& sources);

}  // namespace plumbline
