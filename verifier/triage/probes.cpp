#include "triage/probes.h"

#include <array>
#include <string>
#include <utility>

#include "tileir/reader.h"
#include "tileir/writer.h"

namespace plumbline::triage {
namespace {

using tileir::DebugAttribute;
using tileir::DebugId;
using tileir::DiCallSite;
using tileir::DiCompileUnit;
using tileir::DiFile;
using tileir::DiLexicalBlock;
using tileir::DiLocation;
using tileir::DiSubprogram;
using tileir::kUnknownLocation;
using tileir::Module;
using tileir::Operation;
using tileir::Role;
using tileir::StringId;

constexpr uint64_t kKernelLine = 10;
constexpr uint64_t kKernelCallLine = 20;
constexpr uint64_t kMiddleLine = 30;
constexpr uint64_t kMiddleCallLine = 40;
constexpr uint64_t kHelperLine = 50;
constexpr uint64_t kFirstOperationLine = 100;
/// Wider than any operation is spread.
constexpr uint64_t kLinesApart = 100;

/// The scopes that the shapes choose from, for one function.
class Scene {
 public:
  Scene(Module& module, DebugId unit, StringId symbol)
      : module_(module), unit_(unit), symbol_(module.strings[symbol]) {
    kernel_ = subprogram(symbol_, symbol_, file_of(unit), kKernelLine, unit);
  }

  /// In a folder that no machine has, so that no source is held against it.
  static DebugId new_file(Module& module, const char* name) {
    return module.debug_attributes.add(
        DiFile{module.strings.add(name), module.strings.add("/plumbline-probe")});
  }

  DebugId definition() { return at(kernel_, kKernelLine); }

  DebugId own_line(const Operation& /*operation*/, uint64_t line) { return at(kernel_, line); }

  DebugId nested_in_caller(const Operation& /*operation*/, uint64_t line) {
    return call(at(helper(), line), call(at(middle(), kMiddleCallLine), kernel_call()));
  }

  DebugId nested_in_callee(const Operation& /*operation*/, uint64_t line) {
    return call(call(at(helper(), line), at(middle(), kMiddleCallLine)), kernel_call());
  }

  DebugId second_unit(const Operation& /*operation*/, uint64_t line) {
    return call(at(helper_in_second_file(true), line), kernel_call());
  }

  /// As cuTile Rust writes it: the kernel is inlined into an entry of the same name and line.
  DebugId wrapped(const Operation& /*operation*/, uint64_t line) {
    if (helper_ == kUnknownLocation)
      helper_ = subprogram(symbol_, symbol_ + "@body", file_of(unit_), kKernelLine, unit_);
    return call(at(helper_, line), definition());
  }

  DebugId in_blocks(const Operation& /*operation*/, uint64_t line) {
    const auto block = [&](DebugId scope, uint64_t first) {
      return add(DiLexicalBlock{scope, file_of(unit_), first, 1});
    };
    if (middle_ == kUnknownLocation) middle_ = block(helper(), kHelperLine + 1);
    return call(at(block(middle_, line), line), kernel_call());
  }

  /// Writes are in the kernel's file, and all else is on the same line of another.
  DebugId equal_lines(const Operation& operation, uint64_t /*line*/) {
    const Role role = operation.spec->role;
    if (role == Role::kStore || role == Role::kAtomic) return at(kernel_, kFirstOperationLine);
    return call(at(helper_in_second_file(false), kFirstOperationLine), kernel_call());
  }

 private:
  DebugId add(const DebugAttribute& attribute) { return module_.debug_attributes.add(attribute); }
  DebugId call(DebugId callee, DebugId caller) { return add(DiCallSite{callee, caller}); }
  DebugId kernel_call() { return at(kernel_, kKernelCallLine); }

  DebugId file_of(DebugId scope) const {
    const DebugAttribute& node = module_.debug_attributes[scope];
    if (const auto* unit = std::get_if<DiCompileUnit>(&node)) return unit->file;
    const auto* block = std::get_if<DiLexicalBlock>(&node);
    return block != nullptr ? block->file : std::get<DiSubprogram>(node).file;
  }

  DebugId at(DebugId scope, uint64_t line) {
    const DiFile file = std::get<DiFile>(module_.debug_attributes[file_of(scope)]);
    return add(DiLocation{
        scope,
        module_.strings.add(module_.strings[file.directory] + "/" + module_.strings[file.name]),
        line, 1});
  }

  DebugId subprogram(const std::string& name, const std::string& linkage_name, DebugId file,
                     uint64_t line, DebugId unit) {
    return add(DiSubprogram{file, line, module_.strings.add(name),
                            module_.strings.add(linkage_name), unit, line, 0});
  }

  DebugId once(DebugId& made, const std::string& name, DebugId file, uint64_t line, DebugId unit) {
    if (made == kUnknownLocation) made = subprogram(name, name + "@" + symbol_, file, line, unit);
    return made;
  }

  DebugId helper() { return once(helper_, "helper", file_of(unit_), kHelperLine, unit_); }
  DebugId middle() { return once(middle_, "middle", file_of(unit_), kMiddleLine, unit_); }

  DebugId helper_in_second_file(bool has_own_unit) {
    if (helper_ != kUnknownLocation) return helper_;
    const DebugId file = new_file(module_, "helpers.tile");
    return once(helper_, "helper", file, kHelperLine,
                has_own_unit ? add(DiCompileUnit{file}) : unit_);
  }

  Module& module_;
  DebugId unit_;
  std::string symbol_;
  DebugId kernel_ = kUnknownLocation;
  DebugId middle_ = kUnknownLocation;
  DebugId helper_ = kUnknownLocation;
};

struct Variation {
  std::string_view name;
  DebugId (Scene::*locate)(const Operation&, uint64_t line);
};

constexpr Variation kOwnLines = {"own-lines", &Scene::own_line};
constexpr auto kShapes = std::to_array<Variation>({
    {"nested-in-caller", &Scene::nested_in_caller},
    {"nested-in-callee", &Scene::nested_in_callee},
    {"two-units", &Scene::second_unit},
    {"wrapper", &Scene::wrapped},
    {"lexical-blocks", &Scene::in_blocks},
    {"equal-lines", &Scene::equal_lines},
});

TestCase probe(Module module, const std::string& prefix, const Variation& variation) {
  module.debug_attributes = Module().debug_attributes;
  const DebugId unit =
      module.debug_attributes.add(DiCompileUnit{Scene::new_file(module, "kernel.tile")});
  for (tileir::Function& function : module.functions) {
    Scene scene(module, unit, function.symbol);
    function.has_debug_list = true;
    function.location = scene.definition();
    uint64_t line = kFirstOperationLine;
    walk(function.body, [&](Operation& operation) {
      const bool has_code = operation.spec->role != Role::kTerminator;
      operation.location = has_code ? (scene.*variation.locate)(operation, line) : kUnknownLocation;
      line += kLinesApart;
    });
  }
  TestCase test_case =
      test_case_of(prefix + ":" + std::string(variation.name), {write_module(module)});
  test_case.is_probe = true;
  test_case.has_own_lines = variation.locate == kOwnLines.locate;
  return test_case;
}

std::vector<TestCase> probes_from(const Module& for_shapes, const Module& for_lines,
                                  const std::string& prefix) {
  std::vector<TestCase> probes;
  probes.reserve(kShapes.size() + 1);
  for (const Variation& shape : kShapes) probes.push_back(probe(for_shapes, prefix, shape));
  probes.push_back(probe(for_lines, prefix, kOwnLines));
  return probes;
}

}  // namespace

std::vector<TestCase> probes_of(const TestCase& test_case) {
  if (test_case.stage() != Stage::kBytecode) fail("{}: --probe needs bytecode", test_case.name);
  const Module module = tileir::read_module(test_case.contents.front()).module;
  return probes_from(module, module, test_case.name);
}

const std::vector<TestCase>& built_in_probes() {
  static const std::vector<TestCase> probes = probes_from(plain_kernel(), varied_kernel(), "probe");
  return probes;
}

}  // namespace plumbline::triage
