#include "tileir/printer.h"

#include "support/text.h"

namespace plumbline::tileir {
namespace {

template <typename Items, typename Print>
std::string list_of(const Items& items, const Print& print) {
  return join(items, ", ", print);
}

std::string extent(int64_t number) {
  return number == kDynamicExtent ? "?" : std::to_string(number);
}

std::string value_name(ValueId value) {
  return fmt::format("%{}", static_cast<uint32_t>(value));
}

std::string reference(DebugId id) {
  return id == kUnknownLocation ? "unknown" : fmt::format("#{}", static_cast<uint32_t>(id));
}

class Printer {
 public:
  explicit Printer(const Module& module) : module_(module) {}

  std::string print() && {
    text_ = fmt::format("module version {}", module_.version.text());
    if (module_.producer) text_ += " producer " + quoted(*module_.producer);
    text_ += '\n';
    for (const Global& global : module_.globals) print_global(global);
    for (const Function& function : module_.functions) print_function(function);
    size_t id = 0;
    for (const DebugAttribute& attribute : module_.debug_attributes.items()) {
      text_ += fmt::format("#{} = {}\n", ++id,
                           std::visit([&](const auto& node) { return debug(node); }, attribute));
    }
    return std::move(text_);
  }

 private:
  std::string name(StringId id) const { return printable(module_.strings[id]); }

  std::string quoted(StringId id) const {
    std::string escaped;
    for (const char character : module_.strings[id]) {
      if (character == '"' || character == '\\') escaped += '\\';
      escaped += character;
    }
    return '"' + printable(escaped) + '"';
  }

  std::string types(const std::vector<TypeId>& ids) const {
    return list_of(ids, [&](TypeId id) { return type(id); });
  }

  std::string type(TypeId id) const {
    const Type& whole = module_.types[id];
    const TypeInfo& info = type_info(whole.kind);
    if (info.level == 0) return std::string(info.name);
    if (whole.kind == TypeKind::kFunction) {
      return fmt::format("({}) -> ({})", types(whole.parameters), types(whole.results));
    }
    std::string inside = join(whole.shape, "x", extent);
    if (!inside.empty()) inside += info.level == 2 ? "x" : " of ";
    inside += type(whole.element);
    if (!whole.strides.empty()) inside += ", strides=[" + list_of(whole.strides, extent) + "]";
    if (!whole.dimension_map.empty()) {
      inside += ", dim_map=[" + list_of(whole.dimension_map, extent) + "]";
    }
    if (whole.kind == TypeKind::kGatherScatterView) {
      inside += fmt::format(", sparse_dim={}", whole.sparse_dimension);
    }
    for (const auto& [enum_name, value] :
         {std::pair{"pointer_kind", whole.pointer_kind}, std::pair{"padding", whole.padding}}) {
      if (value) inside += fmt::format(", {}={}", enum_name, enumeration(enum_name).values[*value]);
    }
    return fmt::format("{}<{}>", info.name, inside);
  }

  std::string attribute(const Attribute& whole) const {
    const auto bound = [](std::optional<int64_t> number) {
      return number ? std::to_string(*number) : "?";
    };
    size_t index = 0;
    const auto item = [&](const Attribute& part) {
      return (whole.keys.empty() ? "" : name(whole.keys[index++]) + " = ") + attribute(part);
    };
    switch (whole.kind) {
      case AttributeKind::kInteger:
      case AttributeKind::kFloat: {
        const Constant number =
            decode_scalar(type_info(module_.types[whole.type].kind), whole.value);
        return to_string(number.shortest_literal()) + " : " + type(whole.type);
      }
      case AttributeKind::kBool:
        return whole.value != 0 ? "true" : "false";
      case AttributeKind::kType:
        return type(whole.type);
      case AttributeKind::kString:
        return quoted(whole.string);
      case AttributeKind::kArray:
        return "[" + list_of(whole.items, item) + "]";
      case AttributeKind::kDivBy:
        return fmt::format("div_by<{}, every {}, along {}>", whole.value, bound(whole.first),
                           bound(whole.second));
      case AttributeKind::kBounded:
        return fmt::format("bounded<{}, {}>", bound(whole.first), bound(whole.second));
      case AttributeKind::kSameElements:
        return "same_elements<" + list_of(whole.numbers, extent) + ">";
      case AttributeKind::kDictionary:
      case AttributeKind::kHints:
        break;
    }
    return "{" + list_of(whole.items, item) + "}";
  }

  std::string bytes(ConstantId id) const {
    return "0x" + join(module_.constants[id], "",
                       [](char byte) { return fmt::format("{:02x}", static_cast<uint8_t>(byte)); });
  }

  static std::string number_field(const FieldSpec& spec, uint64_t number) {
    if (spec.kind == FieldKind::kEnum) return std::string(spec.enumeration->values[number]);
    if (spec.kind != FieldKind::kFlags) return std::to_string(number);
    std::vector<std::string_view> set;
    for (size_t bit = 0; bit < spec.flag_names.size(); ++bit) {
      if (((number >> bit) & 1) != 0) set.push_back(spec.flag_names[bit]);
    }
    return join(set, "|");
  }

  /// Empty if there is nothing to show.
  std::string field(const FieldSpec& spec, const Field& value) const {
    if (const auto* number = std::get_if<uint64_t>(&value)) return number_field(spec, *number);
    if (const auto* id = std::get_if<StringId>(&value)) return quoted(*id);
    if (const auto* id = std::get_if<ConstantId>(&value)) return bytes(*id);
    if (const auto* whole = std::get_if<Attribute>(&value)) return attribute(*whole);
    if (const auto* numbers = std::get_if<std::vector<int64_t>>(&value)) {
      return "[" + list_of(*numbers, extent) + "]";
    }
    const auto* operands = std::get_if<std::vector<ValueId>>(&value);
    if (operands == nullptr || operands->empty()) return "";
    const std::string names = list_of(*operands, value_name);
    return spec.kind == FieldKind::kOperand ? names : "[" + names + "]";
  }

  std::string arguments(const Function& function, const Block& block) const {
    return list_of(block.arguments, [&](ValueId value) {
      return value_name(value) + ": " + type(function.value_types[value]);
    });
  }

  void print_operation(const Function& function, const Operation& operation,
                       const std::string& indent) {
    text_ += indent;
    if (!operation.results.empty()) text_ += list_of(operation.results, value_name) + " = ";
    text_ += operation.spec->name;
    const std::optional<Constant> uniform = uniform_value(module_, function, operation);
    for (size_t index = 0; index < operation.fields.size(); ++index) {
      const FieldSpec& spec = operation.spec->fields[index];
      const std::string shown = uniform && spec.kind == FieldKind::kConstant
                                    ? to_string(uniform->shortest_literal())
                                    : field(spec, operation.fields[index]);
      if (!shown.empty()) text_ += fmt::format(" {}={}", spec.name, shown);
    }
    if (!operation.results.empty()) {
      text_ += " : " + list_of(operation.results,
                               [&](ValueId value) { return type(function.value_types[value]); });
    }
    text_ += " at " + reference(operation.location) + '\n';
    for (const Region& region : operation.regions) {
      for (const Block& block : region) {
        text_ += fmt::format("{}({}) ", indent, arguments(function, block));
        print_block(function, block, indent);
      }
    }
  }

  void print_block(const Function& function, const Block& block, const std::string& indent) {
    text_ += "{\n";
    for (const Operation& operation : block.operations) {
      print_operation(function, operation, indent + "  ");
    }
    text_ += indent + "}\n";
  }

  void print_global(const Global& global) {
    text_ +=
        fmt::format("{}{}global @{} : {} = {} align {}\n", global.visibility != 0 ? "private " : "",
                    global.is_constant != 0 ? "constant " : "", name(global.name),
                    type(global.type), bytes(global.value), global.alignment);
  }

  void print_function(const Function& function) {
    text_ += fmt::format("{}{} @{}({})", function.is_private ? "private " : "",
                         function.is_entry ? "entry" : "function", name(function.symbol),
                         arguments(function, function.body));
    if (function.hints) text_ += " hints=" + attribute(*function.hints);
    if (!function.parameter_attributes.items.empty()) {
      text_ += " parameter_attributes=" + attribute(function.parameter_attributes);
    }
    text_ += " at " + reference(function.location) + ' ';
    print_block(function, function.body, "");
  }

  static std::string debug(const DiUnknown& /*node*/) { return "unknown"; }
  static std::string debug(const DiCompileUnit& node) {
    return "compile_unit of " + reference(node.file);
  }
  std::string debug(const DiFile& node) const {
    return fmt::format("file {} in {}", quoted(node.name), quoted(node.directory));
  }
  static std::string debug(const DiLexicalBlock& node) {
    return fmt::format("lexical_block {}:{}:{} in {}", reference(node.file), node.line, node.column,
                       reference(node.scope));
  }
  std::string debug(const DiLocation& node) const {
    return fmt::format("location {}:{}:{} in {}", quoted(node.path), node.line, node.column,
                       reference(node.scope));
  }
  std::string debug(const DiSubprogram& node) const {
    return fmt::format("subprogram {} {}:{} linkage_name={} unit={} scope_line={} flags={}",
                       quoted(node.name), reference(node.file), node.line,
                       quoted(node.linkage_name), reference(node.compile_unit), node.scope_line,
                       node.flags);
  }
  static std::string debug(const DiCallSite& node) {
    return fmt::format("call_site {} at {}", reference(node.callee), reference(node.caller));
  }

  const Module& module_;
  std::string text_;
};

}  // namespace

std::string print_module(const Module& module) {
  return Printer(module).print();
}

}  // namespace plumbline::tileir
