#include "run/host_program.h"

#include <array>

#include <fmt/core.h>

#include "backends/llvm/llvm_ir.h"
#include "loops/numbers.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

constexpr auto kRuntime = std::to_array<char>({
#include "runtime.c.inc"
});

std::string c_type(loops::Type type) {
  if (type.is_pointer) return "void*";
  if (type.is_float()) return type == loops::kF32 ? "float" : "double";
  return type == loops::kBool ? "_Bool" : fmt::format("uint{}_t", type.bits());
}

std::string c_value(const Word& word) {
  if (word.kind == Word::Kind::kArray) return fmt::format("array{}", word.value);
  if (word.kind == Word::Kind::kList) return fmt::format("list{}", word.value);
  if (word.kind == Word::Kind::kExtent || !word.dtype->is_float())
    return fmt::format("{}ull", word.value);
  const loops::Expression stored =
      loops::stored_number(tileir::type_info(word.dtype->kind), word.value);
  const std::string bits = fmt::format("{:#x}ull", stored->number);
  return stored->type.is_float() ? fmt::format("as_{}({})", c_type(stored->type), bits) : bits;
}

}  // namespace

std::string array_file_name(size_t index) {
  return fmt::format("array-{}.bin", index);
}

std::string host_program(const Launch& launch, const loops::Function& kernel) {
  std::string loading;
  std::string saving;
  for (size_t index = 0; index < launch.arrays.size(); ++index) {
    const size_t size = launch.arrays[index].data.size();
    loading += fmt::format("  void* array{} = load_array(\"{}\", {});\n", index,
                           array_file_name(index), size);
    saving += fmt::format("  save_array(values[1], \"{}\", array{}, {});\n", array_file_name(index),
                          index, size);
  }
  for (size_t index = 0; index < launch.lists.size(); ++index) {
    loading += fmt::format("  uint64_t list{}[] = {{{}}};\n", index,
                           join(launch.lists[index], ", ",
                                [](const Word& word) { return "(uint64_t)" + c_value(word); }));
  }
  return fmt::format(
      R"({0}
void {1}({2});

int main(int count, char** values) {{
  start({3});
  if (count > 2) start_records(values[2]);
{4}  do {1}({5});
  while (next_block());
  require(fflush(stdout) == 0 && !ferror(stdout), "standard output");
  if (count > 2) end_records(values[2]);
  if (count < 2) return 0;
{6}}}
)",
      std::string_view(kRuntime.data(), kRuntime.size()), kHostSymbol,
      join(kernel.parameters, ", ",
           [](const loops::Parameter& one) { return c_type(one.variable->type); }),
      join(launch.grid, ", ", [](uint32_t extent) { return std::to_string(extent); }), loading,
      join(launch.words, ", ", c_value), saving);
}

}  // namespace plumbline::compiler
