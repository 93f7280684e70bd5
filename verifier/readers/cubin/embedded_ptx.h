#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/code.h"
#include "ptx/module.h"
#include "readers/cubin/elf_image.h"
#include "support/lazy.h"
#include "support/shared_bytes.h"

namespace plumbline::cubin {

/// A cubin with debug information holds its PTX, less the locations, and a line program from
/// addresses into that. A linked cubin has a text for each unit.
class EmbeddedPtx {
 public:
  /// The code that one line became.
  struct Stretch {
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t text = 0;
    uint32_t line = 0;
    /// Among the summaries. 0 where the line has no kind.
    uint32_t summary = 0;
  };

  /// A summary of the instruction with the most effect on a line.
  struct Summary {
    std::string mnemonic;
    InstructionKind kind = InstructionKind::kOther;
    bool is_generic = false;
    std::string callee;
  };

  /// A whole text. Only links need it, so it is parsed on first use.
  struct Unit {
    /// Empty if the text cannot be parsed.
    ptx::Module module;
    /// By canonical symbol.
    std::map<std::string, size_t> functions;
  };

  EmbeddedPtx(const ElfImage& image, const SharedBytes::Owner& owner);

  /// By rising offset.
  std::span<const Stretch> stretches(uint64_t section) const;
  const Summary& summary(uint32_t number) const { return summaries_[number]; }
  const Unit& unit(uint32_t text) const;

 private:
  struct Text {
    SharedBytes bytes;
    Lazy<Unit> unit;

    explicit Text(SharedBytes own) : bytes(std::move(own)) {}
  };

  std::map<uint64_t, std::vector<Stretch>> stretches_;
  std::vector<Summary> summaries_ = {{}};
  std::deque<Text> texts_;
};

/// Whether it embeds the texts of units that were assembled to be linked.
bool has_units(const ElfImage& image);

}  // namespace plumbline::cubin
