#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backends/llvm/llvm_ir.h"

namespace plumbline::compiler {

/// A string as LLVM IR writes it, with its quotes.
std::string llvm_string(std::string_view text);

/// A module's numbered nodes. Each function gives a reference, such as `!7`.
class Metadata {
 public:
  Metadata(const loops::Function& kernel, const LlvmOptions& options);

  std::string add(std::string node);
  /// A loop's own node, which keeps it rolled.
  std::string rolled_loop();

  bool has_debug_info() const { return !unit_.empty(); }
  bool has_variables() const { return has_debug_info() && options_.mode == Mode::kFull; }
  const std::string& kernel_subprogram() const { return kernel_subprogram_; }
  const std::string& parameter(size_t index) const { return parameters_.at(index); }
  /// In the scope that its call's code is in.
  std::string variable(const loops::DescribedVariable& variable);
  /// Puts the later code of the chain's call in a new lexical block, or else in none.
  void open_block(const Chain& chain, bool is_block);
  /// With its whole `inlinedAt` chain.
  std::string location(const Chain& chain);

  /// The named nodes of debug information, then all numbered ones.
  std::string text();

 private:
  std::string reserve();
  void define(const std::string& reference, std::string node);
  /// One for each different text.
  std::string shared(const std::string& node);
  std::string file(const SourcePath& path, bool with_text = false);
  std::string type(const loops::DebugType& type);
  std::string element_type(const loops::DebugType& type);
  std::string subprogram(const Frame& frame);
  std::string subprogram_node(const Subprogram& subprogram, const std::string& types);
  std::string scope(const Frame& frame);
  std::string call_site(const Chain& chain);
  std::string location_node(const Chain& chain);

  const LlvmOptions& options_;
  std::vector<std::string> nodes_;
  std::map<std::string, std::string> shared_;
  std::map<std::pair<const SourcePath*, bool>, std::string> files_;
  std::map<const Subprogram*, std::string> subprograms_;
  std::map<const Chain*, std::string> locations_;
  /// By the text of the node.
  std::map<std::string, std::string> call_sites_;
  std::map<const Subprogram*, std::string> open_blocks_;
  /// In full mode, the node that lists each subprogram's variables, and those variables.
  struct Retained {
    std::string list;
    std::vector<std::string> variables;
  };
  std::map<const Subprogram*, Retained> retained_;
  std::string unit_;
  std::string kernel_subprogram_;
  std::vector<std::string> parameters_;
};

}  // namespace plumbline::compiler
