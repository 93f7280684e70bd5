#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/chain.h"
#include "model/code.h"
#include "readers/cubin/embedded_ptx.h"

namespace plumbline::cubin {

/// A function of a cubin. Its instructions are runs of machine instructions.
class MachineCode : public Code {
 public:
  struct Run {
    /// An index into the opcodes.
    uint32_t first = 0;
    uint32_t ptx_line = 0;
    /// Among the summaries of the embedded PTX.
    uint32_t summary = 0;
    std::optional<uint32_t> operation;
  };

  MachineCode(std::shared_ptr<const EmbeddedPtx> ptx, uint64_t section)
      : ptx_(std::move(ptx)), section_(section) {}

  /// The first two bytes of each machine instruction, which hold its opcode and its guard.
  std::vector<uint16_t> opcodes;
  std::vector<Run> runs;
  std::vector<std::string> operations;
  /// 90 for sm_90a.
  uint32_t arch = 0;
  /// How many functions before it in its section have their first row twice.
  size_t repeated_rows = 0;
  /// The section's last rows before it: one more than that many.
  std::vector<const Chain*> rows_before;

  const EmbeddedPtx& embedded_ptx() const { return *ptx_; }
  /// The stretches of its section that end after `offset`.
  std::span<const EmbeddedPtx::Stretch> stretches_from(uint64_t offset) const;

  std::string_view callee(Index at) const override { return summary(at).callee; }
  bool is_generic(Index at) const override { return summary(at).is_generic; }
  size_t work(Index at) const override;
  uint32_t ptx_line(Index at) const override { return runs[at].ptx_line; }
  InstructionKind ptx_kind(Index at) const override { return summary(at).kind; }
  std::span<const std::string> listed_operations() const override { return operations; }
  std::optional<uint32_t> mapped_operation(Index at) const override { return runs[at].operation; }
  std::string outline() const override;

 private:
  const EmbeddedPtx::Summary& summary(Index at) const { return ptx_->summary(runs[at].summary); }

  std::shared_ptr<const EmbeddedPtx> ptx_;
  uint64_t section_;
};

}  // namespace plumbline::cubin
