#pragma once

#include <memory>
#include <optional>
#include <unordered_set>
#include <vector>

#include "model/code.h"
#include "support/lazy.h"
#include "tileir/module.h"

namespace plumbline {

/// A function of Tile IR. Its instructions are its operations, each before those in its regions.
class TileCode : public Code {
 public:
  /// An operation, and what stands around and before it.
  struct Step {
    const tileir::Operation* operation = nullptr;
    bool is_in_region = false;
    bool is_in_branch = false;
    bool is_in_loop = false;
    bool may_have_stopped = false;
  };

  TileCode(std::shared_ptr<const tileir::Module> module, const tileir::Function& function);

  const std::vector<Step>& steps() const { return steps_; }

  const Constant* constant(Index at) const override;
  bool is_terminator(Index at) const override;
  bool always_runs(Index at) const override;
  bool is_in_loop(Index at) const override { return steps_[at].is_in_loop; }
  bool does_lasting_work(Index at) const override;
  bool builds_descriptor(Index at) const override;
  std::string outline() const override;

 private:
  using Operations = std::unordered_set<const tileir::Operation*>;

  void add_steps(const tileir::Block& block, Step around, bool& may_have_stopped);

  std::shared_ptr<const tileir::Module> module_;
  const tileir::Function& function_;
  std::vector<Step> steps_;
  /// Decoding one may show damage, so that is done at once.
  std::vector<std::optional<Constant>> constants_;
  Lazy<Operations> live_;
  Lazy<Operations> computed_views_;
};

}  // namespace plumbline
