#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "report/kernels.h"

namespace plumbline {

/// What became of a line. A later one outweighs an earlier.
enum class LineState : uint8_t {
  kKept,
  kOptimisedAway,
  /// Gone from a build that lost its locations wholesale.
  kLost,
  /// A finding that does not fail the check is about it.
  kTolerated,
  kWrong,
};

/// A line, or a node of the inline tree, in each of a kernel's appearances.
struct LineFate {
  /// The number of its operations or instructions, its callees' included. Nothing where it is
  /// absent.
  std::vector<std::optional<size_t>> counts;
  LineState state = LineState::kKept;
};

struct CallNode {
  const ReportLocation* location = nullptr;
  LineFate fate;
  std::vector<size_t> callees;
};

/// A kernel's appearances laid over each other.
struct KernelFates {
  /// By file and line.
  std::map<std::string_view, std::map<uint32_t, LineFate>> lines;
  /// The first stands for the kernel, and has no location.
  std::vector<CallNode> tree;
};

KernelFates fates_of(const Report& report, const KernelView& kernel);

}  // namespace plumbline
