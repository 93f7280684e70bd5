#pragma once

#include <cstdint>
#include <string_view>

#include "rules/rule.h"

/// "Nothing invented", which three rules share. In line mode every chain must be legal. In full
/// mode every row must be a frame of a legal chain, and every call path the callers of one.
namespace plumbline {

enum class Invention : uint8_t {
  kNone,
  /// The earlier stage never names one of the files.
  kFile,
  /// A legal chain with frames left out.
  kDroppedFrames,
  kLine,
};

/// Adds a finding with `message` for each instruction and scope whose location is of this sort.
void report_inventions(const FunctionSubject& subject, Invention sort, std::string_view message,
                       Findings& findings);

}  // namespace plumbline
