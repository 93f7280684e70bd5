#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "manifest/manifest.h"
#include "source/source_file.h"

namespace plumbline {

/// Frames written as `"function: text"`, which survive edits elsewhere in the file.
/// `"function#2: text"` is the second of the function's lines that have just that code.
class Anchors {
 public:
  /// `name` is as the manifest's `sources` has it. All come before the first question.
  void add_source(const std::string& name, const SourceFile& file);

  /// Throws Error unless it means exactly one line, or a statement that has been reformatted.
  FramePattern resolve(const std::string& anchor);

  /// An anchor that resolves to this line, if there is one. For a `heading` it leaves out the
  /// parameters, so that it survives a change of them.
  std::optional<std::string> anchor_for(std::string_view function, const SourceFile& file,
                                        uint32_t line, bool is_heading);

 private:
  struct Source {
    std::string name;
    const SourceFile* file = nullptr;
  };

  struct Line {
    const Source* source = nullptr;
    uint32_t number = 0;
    std::string_view text;
  };

  /// A generated function may have thousands of lines, each with an anchor.
  struct Body {
    std::vector<Line> lines;
    std::pmr::monotonic_buffer_resource memory;
    /// The lines that hold each run of a few bytes, rising.
    std::pmr::unordered_map<std::string_view, std::pmr::vector<size_t>> by_fragment{&memory};
    /// Filled by `lines_of_code`.
    std::unordered_map<std::string_view, std::vector<Line>> by_code;

    std::span<const size_t> holders_of(std::string_view fragment);
  };

  Body& body_of(std::string_view function);
  /// The first two.
  std::vector<Line> lines_with(std::string_view function, std::string_view text);
  const std::vector<Line>& lines_of_code(std::string_view function, std::string_view code);
  std::vector<Line> lines_meant(std::string_view& function, std::string_view text);
  std::optional<FramePattern> resolve_reformatted(std::string_view function, std::string_view text,
                                                  bool is_numbered) const;
  std::vector<Line> lines_with_code(std::string_view function, std::string_view text);
  std::optional<std::string> numbered_anchor_for(std::string_view function, std::string_view code,
                                                 const SourceFile& file, uint32_t line);

  std::vector<Source> sources_;
  std::map<std::string, Body, std::less<>> bodies_;
};

/// `anchored` as a position alone, so many lines further down.
FramePattern after_anchor(FramePattern anchored, uint32_t lines);

}  // namespace plumbline
