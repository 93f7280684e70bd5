#include "backends/debug_info.h"

#include <map>
#include <tuple>

#include "expand/operations/tables.h"

namespace plumbline::compiler {
namespace {

using tileir::DebugId;

class AttributeWriter {
 public:
  AttributeWriter(tileir::Module& module, const std::vector<CallSubprogram>& subprograms)
      : module_(module),
        tables_(module),
        subprograms_(subprograms),
        scopes_(subprograms.size()),
        unit_(add(tileir::DiCompileUnit{file(subprograms.front().path)})) {}

  DebugId write(const CallChain& chain) {
    DebugId caller = tileir::kUnknownLocation;
    for (size_t left = chain.size(); left > 0; --left) {
      const CallFrame& frame = chain[left - 1];
      const auto [entry, is_new] = chains_.try_emplace({caller, frame.call, frame.position});
      if (is_new) {
        entry->second =
            add(tileir::DiLocation{scope(frame.call), tables_.string(subprograms_[frame.call].path),
                                   frame.position.line, frame.position.column});
        if (caller != tileir::kUnknownLocation)
          entry->second = add(tileir::DiCallSite{entry->second, caller});
      }
      caller = entry->second;
    }
    return caller;
  }

 private:
  DebugId add(const tileir::DebugAttribute& attribute) {
    return module_.debug_attributes.add(attribute);
  }

  DebugId file(const std::string& path) {
    const auto [entry, is_new] = files_.try_emplace(path);
    if (is_new) {
      const std::filesystem::path parts(path);
      entry->second = add(tileir::DiFile{tables_.string(parts.filename().string()),
                                         tables_.string(parts.parent_path().string())});
    }
    return entry->second;
  }

  DebugId scope(uint32_t call) {
    if (scopes_[call] == tileir::kUnknownLocation) {
      const CallSubprogram& function = subprograms_[call];
      scopes_[call] =
          add(tileir::DiSubprogram{.file = file(function.path),
                                   .line = function.definition.line,
                                   .name = tables_.string(function.name),
                                   .linkage_name = tables_.string(function.linkage_name),
                                   .compile_unit = unit_,
                                   .scope_line = function.definition.line});
    }
    return scopes_[call];
  }

  tileir::Module& module_;
  Tables tables_;
  const std::vector<CallSubprogram>& subprograms_;
  std::vector<DebugId> scopes_;
  std::map<std::string, DebugId> files_;
  std::map<std::tuple<DebugId, uint32_t, Position>, DebugId> chains_;
  DebugId unit_;
};

}  // namespace

tileir::Module with_debug_info(Program program, std::vector<CallSubprogram> subprograms,
                               const Fault& fault) {
  if (fault.edit_subprograms != nullptr) fault.edit_subprograms(subprograms);
  AttributeWriter writer(program.module, subprograms);
  const auto rewrite = [&](DebugId& location, const tileir::OperationSpec* operation) {
    Located site{operation, &subprograms, chain_of(program.locations, location)};
    if (fault.edit_location != nullptr) fault.edit_location(site);
    location = writer.write(site.chain);
  };
  rewrite(program.kernel().location, nullptr);
  tileir::walk(program.kernel().body,
               [&](tileir::Operation& operation) { rewrite(operation.location, operation.spec); });
  return std::move(program.module);
}

tileir::Module without_debug_info(Program program) {
  tileir::Function& kernel = program.kernel();
  kernel.has_debug_list = false;
  kernel.location = tileir::kUnknownLocation;
  tileir::walk(kernel.body,
               [](tileir::Operation& operation) { operation.location = tileir::kUnknownLocation; });
  return std::move(program.module);
}

}  // namespace plumbline::compiler
