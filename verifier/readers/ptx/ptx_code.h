#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/chain.h"
#include "model/code.h"
#include "ptx/module.h"
#include "ptx/registers.h"
#include "readers/operation_listing.h"
#include "readers/parameter_flow.h"
#include "support/lazy.h"
#include "support/shared_bytes.h"

namespace plumbline {

/// A PTX file, which its functions share.
struct PtxFile {
  /// Throws Error.
  explicit PtxFile(SharedBytes bytes);

  SharedBytes text;
  ptx::Module module;
  /// By their files' numbers.
  std::map<uint32_t, OperationListing> listings;
};

class PtxCode : public Code {
 public:
  PtxCode(std::shared_ptr<const PtxFile> file, const ptx::Function& function,
          std::vector<const Chain*> loc_chains);

  const ptx::Module& module() const { return file_->module; }
  const ptx::Function& function() const { return function_; }
  /// The frame of the function's `.loc` with this index.
  const Frame& frame_of_loc(size_t loc) const { return loc_chains_[loc]->frame; }

  const ptx::RegisterFlow& registers() const;

  std::string_view callee(Index at) const override;
  bool is_terminator(Index at) const override;
  bool is_barrier(Index at) const override { return mnemonic(at).is(ptx::Role::kBarrier); }
  bool is_arithmetic(Index at) const override;
  bool is_generic(Index at) const override;
  size_t work(Index at) const override;
  ParameterSet address_sources(Index at) const override;
  bool is_inline_assembly(Index at) const override;
  std::string_view assembly_mnemonics(Index at) const override;
  uint32_t lines_into_assembly(Index at) const override;
  std::span<const std::string> listed_operations() const override;
  std::optional<uint32_t> mapped_operation(Index at) const override;
  std::optional<size_t> parameter_count() const override { return function_.parameters.size(); }
  std::span<const SignUse> sign_uses(std::string_view name) const override {
    return registers().sign_uses(name);
  }
  bool mentions(std::string_view symbol) const override;
  std::string outline() const override;

 private:
  const ptx::Mnemonic& mnemonic(Index at) const { return *function_.instructions[at].mnemonic; }
  /// Null if the location names no operation.
  const OperationListing::Entry* entry_of(const ptx::Loc& loc) const;
  ParameterFlow trace_parameters() const;

  std::shared_ptr<const PtxFile> file_;
  const ptx::Function& function_;
  std::vector<const Chain*> loc_chains_;
  const OperationListing::Entry* entry_ = nullptr;
  Lazy<ParameterFlow> flow_;
  Lazy<ptx::RegisterFlow> registers_;
  /// By the number of each piece.
  Lazy<std::map<uint32_t, std::string>> assemblies_;
};

}  // namespace plumbline
