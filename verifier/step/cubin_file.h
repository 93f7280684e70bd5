#pragma once

#include <optional>
#include <string>

#include "readers/cubin/cubin_storage.h"
#include "step/core_file.h"
#include "step/debuggee.h"
#include "support/files.h"

namespace plumbline::step {

/// Puts the state of the interpreter where a cubin's machine code would have it.
class CubinFile {
 public:
  /// `cubin` is a file of its own.
  explicit CubinFile(const Artifact& cubin);

  interpreter::Layout layout() const;

  /// `address` is that of a breakpoint, if the thread is at one. The state points into this, and
  /// into the memory.
  GpuState state_of(interpreter::Thread& thread, Debuggee& debuggee,
                    std::optional<uint64_t> address) const;
  /// With no run, and so with no values.
  GpuState state_at(const Function& kernel, uint64_t address) const;

 private:
  const cubin::FunctionSymbol& symbol_of(const Function& function) const;
  GpuState::Address address_in_code(const Function& function, uint64_t place) const;
  void add_frame(const interpreter::CallFrame& frame, const Function& function, uint64_t place,
                 GpuState& state) const;

  const Artifact& cubin_;
  MappedFile file_;
  cubin::ElfImage image_;
  cubin::StorageIndex storage_;
};

}  // namespace plumbline::step
