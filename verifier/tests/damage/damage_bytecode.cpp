// Damages one location, for tests: damage_bytecode INPUT OUTPUT KIND SEED. The kinds are line,
// file, name, caller and removed. By chance the result may mean the same.

#include <cstdio>
#include <random>
#include <span>

#include "support/files.h"
#include "tileir/reader.h"
#include "tileir/writer.h"

namespace plumbline::tileir {
namespace {

class Vandal {
 public:
  Vandal(Module& module, uint32_t seed) : module_(module), random_(seed) {
    Function& kernel = module.functions.front();
    locations_.push_back(&kernel.location);
    walk(kernel.body, [&](Operation& operation) { locations_.push_back(&operation.location); });
    std::erase_if(locations_, [&](const DebugId* id) { return frames_of(*id).empty(); });
  }

  void damage(std::string_view kind) {
    DebugId& location = *any_of(locations_);
    std::vector<DebugId> frames = frames_of(location);
    if (kind == "removed") frames.clear();
    if (kind == "caller") change_callers(frames);
    if (kind == "line" || kind == "file" || kind == "name") change_frame(any_of(frames), kind);
    location = kUnknownLocation;
    for (; !frames.empty(); frames.pop_back()) {
      location = location == kUnknownLocation
                     ? frames.back()
                     : module_.debug_attributes.add(DiCallSite{frames.back(), location});
    }
  }

 private:
  bool toss() { return random_() % 2 == 0; }

  template <typename Item>
  Item& any_of(std::vector<Item>& items) {
    return items[random_() % items.size()];
  }

  std::vector<DebugId> frames_of(DebugId id) const {
    if (id == kUnknownLocation) return {};
    const DebugAttribute& attribute = module_.debug_attributes[id];
    if (std::holds_alternative<DiLocation>(attribute)) return {id};
    const auto* call = std::get_if<DiCallSite>(&attribute);
    if (call == nullptr) return {};
    std::vector<DebugId> frames = frames_of(call->callee);
    for (const DebugId caller : frames_of(call->caller)) frames.push_back(caller);
    return frames;
  }

  template <typename Node>
  Node& node(DebugId id) {
    return std::get<Node>(module_.debug_attributes[id]);
  }

  void change_callers(std::vector<DebugId>& frames) {
    if (frames.size() > 1 && toss()) {
      frames.erase(frames.begin() + 1 + static_cast<ptrdiff_t>(random_() % (frames.size() - 1)));
      return;
    }
    std::vector<DebugId> others = frames_of(*any_of(locations_));
    others.front() = frames.front();
    frames = others;
  }

  /// To a value that the module has elsewhere, which is the hardest to tell, or to a new one.
  void change_frame(DebugId& frame, std::string_view kind) {
    std::vector<DebugId> others = frames_of(*any_of(locations_));
    const DiLocation other = node<DiLocation>(any_of(others));
    DiLocation changed = node<DiLocation>(frame);
    DiSubprogram scope = node<DiSubprogram>(changed.scope);
    if (kind == "line") {
      changed.line = toss() ? other.line : changed.line + random_() % 5 - 2;
    } else if (kind == "file" && toss()) {
      changed.path = toss() ? other.path : module_.strings.add("/src/other.py");
    } else if (kind == "name" && toss()) {
      changed.scope = other.scope;
    } else {
      const DiSubprogram& model = node<DiSubprogram>(other.scope);
      if (kind == "file") scope.file = model.file;
      if (kind == "name") scope.name = toss() ? model.name : module_.strings.add("other");
      changed.scope = module_.debug_attributes.add(scope);
    }
    // For this operation alone, or for all that share the frame.
    if (toss()) frame = module_.debug_attributes.add(changed);
    module_.debug_attributes[frame] = changed;
  }

  Module& module_;
  std::mt19937 random_;
  std::vector<DebugId*> locations_;
};

}  // namespace
}  // namespace plumbline::tileir

int main(int count, char** values) {
  using namespace plumbline;
  const std::span arguments(values, count);
  if (arguments.size() != 5) return 2;
  try {
    const MappedFile input(arguments[1], kBinaryFileLimit);
    tileir::Module module = tileir::read_module(input.bytes()).module;
    tileir::Vandal(module, static_cast<uint32_t>(std::stoul(arguments[4]))).damage(arguments[3]);
    write_scratch(arguments[2], tileir::write_module(module));
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
  return 0;
}
