#include "expand/expand.h"

#include "expand/expressions.h"
#include "expand/flow/calls.h"
#include "expand/flow/variables.h"
#include "expand/kernel_hints.h"
#include "expand/names/lookup.h"
#include "expand/operations/arrays.h"
#include "expand/rejection.h"
#include "support/text.h"
#include "syntax/parse.h"

namespace plumbline::compiler {
namespace {

/// The functions with a decorator that ends in "kernel", for a message.
std::vector<std::string_view> likely_kernels(const SourceModule& module) {
  std::vector<std::string_view> names;
  for (const Node* statement : module.tree.root->get<ast::Block>().statements) {
    if (statement->kind != NodeKind::kFunctionDef) continue;
    const auto& function = statement->get<ast::Function>();
    for (const Node* decorator : function.decorators) {
      if (last_name(*decorator) == "kernel") add_once(names, std::string_view(function.name));
    }
  }
  return names;
}

class KernelExpansion {
 public:
  explicit KernelExpansion(const KernelRequest& request)
      : request_(request), importer_(request.path, request.import_roots) {}

  Program run() && {
    program_.variable_use = request_.variable_use;
    frames_.enter_host(importer_.main().file, {});
    try {
      expand_kernel(find_kernel());
    } catch (const Rejection& rejection) {
      throw frames_.diagnostic(rejection.what());
    }
    settle_variables(state_, program_);
    program_.sources = importer_.files_read();
    return std::move(program_);
  }

 private:
  Group find_kernel() {
    const std::optional<Value> found = find_global(state_, importer_.main(), request_.name);
    const Group* kernel = found ? found->as(GroupKind::kKernel) : nullptr;
    if (kernel != nullptr && (*kernel)[0].is<const Closure*>() &&
        (*kernel)[0].get<const Closure*>()->definition->kind == NodeKind::kFunctionDef) {
      return *kernel;
    }
    const std::vector<std::string_view> others = likely_kernels(importer_.main());
    fail("{}: '{}' is {}; {}", request_.path, request_.name,
         found ? "not a function with @ct.kernel" : "not defined",
         others.empty() ? "the file has no kernel" : "the kernels are " + join(others, ", "));
  }

  void expand_kernel(const Group& kernel) {
    const Closure& closure = *kernel[0].get<const Closure*>();
    const Node& definition = *closure.definition;
    const std::vector<Parameter> parameters = parameters_of(definition);
    const Nodes& written = definition.get<ast::Function>().parameters;
    frames_.enter_kernel(closure.scope->module->file, definition);
    apply_kernel_hints(program_, builder_, kernel[1].get<Group>(), request_.target.arch);
    builder_.insert(Draft("make_token"), {builder_.new_value(builder_.token_type())});

    Arguments arguments;
    for (const ArgumentType& type : request_.arguments) {
      const size_t index = arguments.positional.size();
      const Annotation annotation =
          index < written.size() ? annotation_of(closure, *written[index]) : Annotation();
      if (annotation.is_constant && type.kind != ArgumentType::Kind::kConstant) {
        frames_.at(written[index]->span, [&]() -> bool {
          reject("'{}' is a compile-time constant, so --args needs its value, not {}",
                 parameters[index].name, type.text);
        });
      }
      const std::string name = index < parameters.size() ? std::string(parameters[index].name) : "";
      const size_t first = program_.parameters.size();
      arguments.positional.push_back(
          argument(type, annotation, name.empty() ? fmt::format("arg{}", index) : name));
      for (KernelParameter& part : std::span(program_.parameters).subspan(first))
        part.is_artificial = part.name != name;
    }
    expand_kernel_body(state_, closure, bind_arguments(parameters, std::move(arguments)));

    tileir::Function& function = program_.kernel();
    tileir::Type signature{.kind = tileir::TypeKind::kFunction};
    for (const tileir::ValueId value : function.body.arguments)
      signature.parameters.push_back(function.value_types[value]);
    function.signature = builder_.tables().type(signature);
    function.symbol = builder_.tables().string(request_.name);
    function.location = frames_.location();
  }

  std::vector<std::optional<Value>> bind_arguments(std::span<const Parameter> parameters,
                                                   Arguments arguments) const {
    try {
      return match_arguments(request_.name, parameters, std::move(arguments));
    } catch (const Rejection& mismatch) {
      fail("{}: --args: {}; the parameters are {}", request_.path, mismatch.what(),
           join(parameters, ", ", &Parameter::name));
    }
  }

  Annotation annotation_of(const Closure& kernel, const Node& parameter) {
    const Node* written = parameter.get<ast::Parameter>().annotation;
    if (written == nullptr) return {};
    const std::string_view root = root_name(*written);
    // Any other is for a type checker, and may name what only that imports.
    if (root.empty() || !find_global(state_, *kernel.scope->module, root)) return {};
    const Value value =
        evaluate_on_host(state_, kernel.scope->module->file, *kernel.scope, *written);
    return value.is<Annotation>() ? value.get<Annotation>() : Annotation();
  }

  Tile parameter(const DType* type, std::string name) {
    program_.parameters.push_back({std::move(name), type});
    Tile value = builder_.new_tile(type);
    program_.kernel().body.arguments.push_back(value.id);
    return value;
  }

  Value argument(const ArgumentType& type, const Annotation& annotation, const std::string& name) {
    ArrayLayout layout = type.layout;
    if (annotation.is_64_bit) layout.index = dtype("i64");
    if (type.kind == ArgumentType::Kind::kConstant) return constant(type.text);
    if (type.kind == ArgumentType::Kind::kScalar) {
      return parameter(
          annotation.is_64_bit && layout.element == dtype("i32") ? dtype("i64") : layout.element,
          name);
    }
    if (type.kind == ArgumentType::Kind::kArrayList) {
      return Group(GroupKind::kArrayList, {parameter(pointer_to(dtype("i64")), name),
                                           parameter(dtype("i32"), name + "_length"), layout});
    }
    if (type.kind == ArgumentType::Kind::kTuple || type.kind == ArgumentType::Kind::kInstance) {
      Values items;
      for (const ArgumentType& item : type.items)
        items.push_back(argument(item, annotation, fmt::format("{}_{}", name, items.size())));
      return type.kind == ArgumentType::Kind::kTuple ? tuple(std::move(items))
                                                     : instance(type.text, std::move(items));
    }
    std::vector<Tile> parts = {parameter(pointer_to(layout.element), name)};
    for (const char* part : {"shape", "stride"}) {
      for (size_t axis = 0; axis < layout.shape.size(); ++axis)
        parts.push_back(parameter(layout.index, fmt::format("{}_{}_{}", name, part, axis)));
    }
    return on_definition(assume_layout(builder_, layout, parts).value());
  }

  /// The host has made it, so its `__post_init__` does not run in the kernel.
  Value instance(const std::string& class_name, Values fields) {
    const Value named = constant(class_name);
    const Class* type = named.is<Class*>() ? named.get<Class*>() : nullptr;
    if (type == nullptr || !type->obstacle.empty())
      fail("{}: --args: {} is no frozen dataclass", request_.path, class_name);
    if (fields.size() != type->fields.size())
      fail("{}: --args: {} has {}, not {}", request_.path, class_name,
           counted(type->fields.size(), "field"), fields.size());
    fields.insert(fields.begin(), named);
    return Group(GroupKind::kInstance, std::move(fields));
  }

  /// It may use the names of the kernel's file, as in `ct.float16`.
  Value constant(const std::string& text) {
    const auto refuse = [&](std::string_view cause) -> Value {
      fail("{}: --args: '{}' is no array, dtype or constant: {}", request_.path, text, cause);
    };
    try {
      const SourceFile& file = constant_files_.emplace_back(SourceFile{"--args", text + "\n"});
      const Tree& tree = constant_trees_.emplace_back(parse_expression(file));
      return on_definition(evaluate_on_host(state_, file, file_scope_, *tree.root));
    } catch (const Diagnostic& diagnostic) {
      return refuse(diagnostic.message());
    } catch (const Rejection& rejection) {
      return refuse(rejection.what());
    }
  }

  /// Nobody wrote an argument's numbers in the source, so they are on the kernel's definition.
  Value on_definition(Value value) const {
    if (auto* number = std::get_if<Number>(&value)) number->origin = frames_.origin();
    const auto* group = value.as<Group>();
    if (group == nullptr) return value;
    Values items;
    for (const Value& item : group->items()) items.push_back(on_definition(item));
    return Group(group->kind(), std::move(items));
  }

  const KernelRequest& request_;
  Importer importer_;
  Scope file_scope_{&importer_.main()};
  std::deque<SourceFile> constant_files_;
  std::deque<Tree> constant_trees_;
  Program program_;
  Frames frames_{program_.locations};
  Builder builder_{program_, frames_, request_.target};
  Expansion state_{builder_, importer_};
};

}  // namespace

Program expand(const KernelRequest& request) {
  return KernelExpansion(request).run();
}

}  // namespace plumbline::compiler
