#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gate/stages.h"
#include "interpreter/thread.h"

namespace plumbline::step {

/// Where a breakpoint on a line stops.
struct Breakpoint {
  const SourcePath* file = nullptr;
  uint32_t line = 0;
  /// It is on the function's heading, and stops after the prologue with that of another line.
  bool is_on_heading = false;
  /// In the cubin's section. Nothing if that has no code for it, or there is no cubin.
  std::optional<uint64_t> address;
  /// The line of the PTX that the machine code there was made for.
  uint64_t origin = 0;
  /// As in Discrepancy.
  bool only_jumps = false;
};

/// A function of the PTX, with its counterpart in the cubin.
struct DebuggedFunction {
  const Function* ptx = nullptr;
  /// Null if there is none.
  const Function* cubin = nullptr;
  /// By the index of the instruction that they stop before.
  std::multimap<uint32_t, Breakpoint> breakpoints;
  std::vector<bool> has_breakpoint;
  /// By file and line: the inlined calls that have a breakpoint there.
  std::map<std::pair<const SourcePath*, uint32_t>, std::vector<uint32_t>> calls_on_line;
  /// The machine code of each instruction; empty where it has none.
  std::vector<Range> addresses;

  /// Where a thread of the cubin is while this instruction is in hand. For a call or a trap, that
  /// is the very instruction that does it.
  uint64_t address_of(uint32_t instruction) const;
};

/// A frame of a backtrace: a function, or a call that is inlined in it.
struct SourceFrame {
  /// The function of the stage whose debug information is read, with a place in that.
  const Function* function = nullptr;
  uint64_t place = 0;
  /// An index into its scopes.
  std::optional<uint32_t> call;
  /// The file is null where there is no location.
  Frame position;
  const interpreter::CallFrame* machine = nullptr;
};

/// The build that is run, as a debugger knows it.
class Debuggee {
 public:
  /// Throws Error unless just one PTX has the kernel, in full mode.
  Debuggee(const Stages& stages, const std::string& kernel);

  const Function& kernel() const { return *kernel_; }
  const Artifact& ptx() const { return stages_.owner(*kernel_); }
  const Artifact& owner_of(const SourceFrame& frame) const {
    return stages_.owner(*frame.function);
  }
  /// Null if none was given.
  const Artifact* cubin() const { return cubin_; }
  std::span<const ptx::Module* const> modules() const { return modules_; }

  /// Throws Error if the cubin was not assembled from it.
  const DebuggedFunction& function(const interpreter::Routine& routine);

  /// Innermost first. `address` is that of a breakpoint, if the thread is at one.
  std::vector<SourceFrame> backtrace(const interpreter::Thread& thread, Stage stage,
                                     std::optional<uint64_t> address = std::nullopt);

  /// The opcodes and registers of each function that the thread has been in.
  std::string outline_of_run() const;

  /// Whether a breakpoint on the line lies inside inline assembly that starts on an earlier one.
  bool stops_in_assembly(std::string_view path, uint32_t line) const;

  /// Null unless a function of the PTX has code in such a file.
  const SourcePath* find_source(std::string_view path) const;

  /// As few of its last components as tell it from the other files of the PTX.
  std::string short_path_of(const SourcePath& file);

 private:
  void find_cubin();
  void link(DebuggedFunction& function) const;

  const Stages& stages_;
  const Function* kernel_ = nullptr;
  const Artifact* cubin_ = nullptr;
  std::vector<const ptx::Module*> modules_;
  std::map<const ptx::Function*, DebuggedFunction> functions_;
  std::map<const SourcePath*, std::string> short_paths_;
  std::multimap<uint32_t, const SourcePath*> lines_in_assembly_;
};

/// The only kernel of this name at a stage; or the only one at all, if the name is empty. Throws
/// Error.
const Function& find_kernel(const Stages& stages, Stage stage, const std::string& name);

/// The function at a place, and the calls that are inlined there, innermost first.
std::vector<SourceFrame> frames_at(const Function& function, uint64_t place);

}  // namespace plumbline::step
