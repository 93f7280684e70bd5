#include "expand/builtins/access_options.h"

#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using tileir::AttributeKind;
using tileir::Role;

constexpr int64_t kLongestLatency = 10;

void apply_ordering(const Call& call, Draft& access) {
  const Role role = access.operation.spec->role;
  const bool is_atomic = role == Role::kAtomic;
  const std::string_view order =
      call.choice("memory_order", "MemoryOrder", is_atomic ? "acq_rel" : "weak");
  const std::string_view scope =
      call.choice("memory_scope", "MemoryScope", is_atomic ? "device" : "none");
  const std::string_view strongest = role == Role::kLoad ? "acquire" : "release";
  if (is_atomic ? order == "weak" : order != "weak" && order != "relaxed" && order != strongest) {
    reject("{}() cannot have the memory order {}", call.name(), order);
  }
  if (scope == "cluster" || (order == "weak") != (scope == "none")) {
    reject("the memory order {} cannot have the scope {}", order, scope);
  }
  access.choose("memory_order", order);
  if (scope != "none") access.choose("memory_scope", scope == "block" ? "tl_blk" : scope);
}

void apply_hints(const Call& call, Draft& access) {
  Builder& builder = call.builder();
  tileir::Attribute hints{.kind = AttributeKind::kDictionary};
  const auto add = [&](std::string_view key, const Scalar& value) {
    hints.keys.push_back(builder.tables().string(key));
    hints.items.push_back(builder.number_attribute(value, natural_dtype(value)));
  };
  if (!call.flag("allow_tma", true)) add("allow_tma", false);
  if (call.has("latency")) {
    const int64_t latency = call.integer("latency");
    if (latency < 1 || latency > kLongestLatency) call.expected("latency", "from 1 to 10");
    add("latency", Integer{latency});
  }
  if (hints.items.empty()) return;
  access.set("hints", tileir::Attribute{.kind = AttributeKind::kHints,
                                        .keys = {builder.tables().string(builder.hint_key())},
                                        .items = {std::move(hints)}});
}

}  // namespace

void apply_access_options(const Call& call, Draft& access) {
  apply_ordering(call, access);
  apply_hints(call, access);
}

Tile apply_atomic_update(const Call& call, Draft& access, const DType* element,
                         const Shape& shape) {
  const std::vector<std::string_view> words = split(call.name(), '_');
  std::string mode(words[words[1] == "store" ? 2 : 1]);
  const bool is_wide = element->bits() >= 32;
  const bool takes_float = mode == "add" || (mode == "xchg" && is_wide);
  if (element->category == Category::kFloat ? !takes_float : !element->is_integer() || !is_wide) {
    reject("{}() does not take an array of {}", call.name(), element->text());
  }
  if (element == dtype("bf16")) call.builder().require(tileir::kV13_3, "an atomic on bfloat16");
  if (mode == "add" && element->is_float()) mode = "addf";
  if (mode.starts_with('m') && !element->is_signed) mode = "u" + mode;
  access.choose("mode", mode);
  return to_element(call.builder(), call["update"], element, shape, "the update");
}

}  // namespace plumbline::compiler
