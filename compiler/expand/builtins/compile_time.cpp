#include "expand/builtins/compile_time.h"

#include "expand/builtins/library.h"
#include "expand/rejection.h"
#include "expand/values/objects.h"
#include "expand/values/operators.h"
#include "expand/values/strings.h"
#include "model/artifact.h"

namespace plumbline::compiler::builtin {

Value identity(Call& call) {
  return call["value"];
}

Value static_iter(Call& call) {
  return Group(GroupKind::kUnrolled, items_of(call["iterable"]));
}

Value static_assertion(Call& call) {
  if (!call.has("condition")) call.expected("condition", "a constant True or False");
  if (call.flag("condition")) return {};
  reject("the static assertion fails{}",
         call.has("message") ? ": " + message_text(call["message"]) : "");
}

Value ensure_constant(Call& call) {
  if (!call["value"].is_constant()) call.expected("value", "a compile-time constant");
  return call["value"];
}

Value kernel(Call& call) {
  const Value options = Group(GroupKind::kKernelOptions, call["hints"].get<Group>().items());
  return call.has("function") ? call.invoke(options, {call["function"]}) : options;
}

Value replace_hints(Call& call) {
  const Group& before = call.group("kernel", GroupKind::kKernel, "a kernel");
  // The first entry with a key counts.
  Values hints = call["hints"].get<Group>().items();
  for (const Value& older : before[1].get<Group>().items()) hints.push_back(older);
  return Group(GroupKind::kKernel, {before[0], Group(GroupKind::kKernelOptions, std::move(hints))});
}

/// For `@name` and `@name(...)`, where neither changes the function.
Value decorator_or_identity(Call& call) {
  const bool is_applied = is_function(call["value"]) && call.name() != "wraps";
  return is_applied ? call["value"] : Value(find_builtin("functools", "cache"));
}

Value by_target(Call& call) {
  for (const Value& key : items_of(call["values"])) {
    if (key.get<std::string>() != "default" && !is_arch_name(key.get<std::string>())) {
      reject("a key of ByTarget is 'default' or like 'sm_120', not {}", describe(key));
    }
  }
  return Group(GroupKind::kByTarget, call["values"].get<Group>().items());
}

Value annotation(Call& call) {
  if (call.has("element")) return call["element"];
  return Annotation{.is_constant = call.name() == "ConstantAnnotation",
                    .is_64_bit = call["index_dtype"] == Value(dtype("i64"))};
}

}  // namespace plumbline::compiler::builtin
