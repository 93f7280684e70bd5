#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/report.h"

/// What an earlier check found, image by image. docs/ci.md describes the file.
namespace plumbline {

constexpr uint32_t kBaselineSchemaVersion = 1;

struct BaselineImage {
  std::string path;
  std::string member;
  /// As builds_of gives it.
  std::string build;
  /// A digest of the first of its functions' names, by which it is known after a move.
  std::string first_function;
};

/// One finding or gap in one image.
struct BaselineEntry {
  enum class Kind : uint8_t { kFinding, kWaived, kExpected, kGap };

  Kind kind = Kind::kFinding;
  std::string key;
  /// An index into the images. Nothing for a gap of the whole run, and where a report did not say.
  std::optional<size_t> image;
  /// The id of the rule, the limitation or the gap.
  std::string id;
  /// A finding's message, or what a gap leaves unchecked.
  std::string text;
  std::optional<std::string> function;
  /// A finding's, where it comes from a report; else the key.
  std::string identity;
  /// An index into that report's findings or gaps.
  size_t source = 0;
};

struct Baseline {
  std::vector<BaselineImage> images;
  std::vector<BaselineEntry> entries;
};

Baseline baseline_of(const Report& report);

/// With a line for each entry, to be read in a diff.
std::string write_baseline(const Baseline& baseline);
/// What that wrote, or a report in JSON. Errors name the file.
Baseline read_baseline_file(const std::string& path);

/// Marks the findings and gaps as new or unchanged, and lists the findings that are fixed.
void compare_with_baseline(Report& report, const Baseline& baseline, const std::string& path);

}  // namespace plumbline
