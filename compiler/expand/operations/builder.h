#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expand/operations/draft.h"
#include "expand/operations/frames.h"
#include "expand/operations/tables.h"
#include "expand/values/value.h"

namespace plumbline::compiler {

struct Target {
  /// The bytecode to write, and the newest that it may become if the kernel needs more.
  tileir::Version version = tileir::kV13_3;
  tileir::Version newest = tileir::kNewestVersion;
  std::string arch;
};

/// The only way into the kernel's body. It takes no location: each operation is stamped from the
/// frames, so no caller can forget one or give a wrong one.
class Builder {
 public:
  Builder(Program& program, Frames& frames, Target target);

  Frames& frames() { return frames_; }
  Tables& tables() { return tables_; }
  tileir::Version version() const { return program_.module.version; }
  VariableUse variable_use() const { return program_.variable_use; }
  std::vector<SourceVariable>& variables() { return program_.variables; }
  /// Raises the version, or rejects if the target allows no such one.
  void require(tileir::Version since, std::string_view feature);
  /// What hints for the target are filed under. Before 13.3 there is no "default".
  std::string hint_key() const;

  tileir::TypeId element_type(const DType* dtype);
  tileir::TypeId tile_type(const DType* dtype, const Shape& shape);
  tileir::TypeId token_type();
  tileir::Attribute number_attribute(const Scalar& scalar, const DType* dtype);

  /// For a block's argument, or a result that `insert` is about to get.
  tileir::ValueId new_value(tileir::TypeId type);
  Tile new_tile(const DType* dtype, Shape shape = {});

  void insert(Draft& draft, ValueIds results = {});
  void insert(Draft&& draft, ValueIds results = {}) { insert(draft, std::move(results)); }
  /// Inserts an operation with one result.
  Tile tile(Draft draft, const DType* dtype, Shape shape = {});
  /// `scalar` converted, in every element.
  Tile constant(const Scalar& scalar, const DType* dtype, Shape shape = {});
  /// Ends the kernel with the `return` that nobody wrote, and which so has no location.
  void insert_implicit_return();

  tileir::Block& block() { return *block_; }
  /// Runs `work`, which fills `inner`. Its values are out of scope afterwards.
  template <typename Work>
  auto inside(tileir::Block& inner, const Work& work) {
    tileir::Block* const outer = enter(inner);
    auto result = work();
    close(inner);
    block_ = outer;
    --depth_;
    return result;
  }
  /// Runs `work`, which adds the last operations to a block that was left open at `origin`.
  template <typename Work>
  void finish(tileir::Block& open, const Origin& origin, const Work& work) {
    tileir::Block* const outer = std::exchange(block_, &open);
    frames_.at(origin, [&] { return work(), true; });
    block_ = outer;
  }
  /// Puts the values of a block out of scope.
  void close(const tileir::Block& inner);
  bool is_in_scope(tileir::ValueId value) const { return !is_closed_[static_cast<size_t>(value)]; }

  /// While set, only plain operations on scalars may be inserted.
  bool is_in_combiner = false;

  /// For an attempt whose operations are thrown away.
  size_t statement_count() const { return program_.locations.statements.size(); }
  void forget_statements_from(size_t count) { program_.locations.statements.resize(count); }

 private:
  tileir::Block* enter(tileir::Block& inner);
  void require_insertable(const tileir::Operation& operation) const;

  Program& program_;
  Frames& frames_;
  Target target_;
  Tables tables_;
  tileir::Block* block_;
  size_t depth_ = 0;
  std::vector<bool> is_closed_;
};

}  // namespace plumbline::compiler
