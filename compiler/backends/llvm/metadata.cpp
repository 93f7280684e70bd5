#include "backends/llvm/metadata.h"

#include <filesystem>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline::compiler {
namespace {

constexpr int kDebugInfoVersion = 3;
/// LLVM keeps a column in 16 bits.
constexpr uint32_t kLastColumn = 65535;

}  // namespace

std::string llvm_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    quoted += is_plain ? std::string(1, byte) : fmt::format("\\{:02X}", static_cast<uint8_t>(byte));
  }
  return without_log_commands(quoted, "\\5B") + '"';
}

Metadata::Metadata(const loops::Function& kernel, const LlvmOptions& options) : options_(options) {
  if (options.mode == Mode::kNone || kernel.location == nullptr) return;
  const Frame& definition = outermost(*kernel.location);
  const bool is_full = options.mode == Mode::kFull;
  // Debuggers for GPUs know only C++. On the host, C keeps gdb from looking for mangled names.
  unit_ = add(
      fmt::format("distinct !DICompileUnit(language: DW_LANG_{}, file: {}, producer: \"plumbc\", "
                  "isOptimized: {}, emissionKind: {})",
                  options.dialect == LlvmDialect::kHost ? "C99" : "C_plus_plus",
                  file(*definition.file), !is_full, is_full ? "FullDebug" : "DebugDirectivesOnly"));
  kernel_subprogram_ = subprograms_[definition.subprogram] = reserve();
  for (size_t index = 0; is_full && index < kernel.parameters.size(); ++index) {
    parameters_.push_back(add(fmt::format(
        "!DILocalVariable(name: {}, arg: {}, scope: {}, file: {}, line: {}, type: {}{})",
        llvm_string(kernel.parameters[index].source_name), index + 1, kernel_subprogram_,
        file(*definition.file), definition.line, type(kernel.parameter_types[index]),
        kernel.parameters[index].is_artificial ? ", flags: DIFlagArtificial" : "")));
  }
  const std::string types =
      is_full ? join(kernel.signature, ", ", [&](const auto& one) { return type(one); }) : "";
  define(kernel_subprogram_, subprogram_node(*definition.subprogram, types));
  if (is_full) retained_.at(definition.subprogram).variables = parameters_;
}

std::string Metadata::add(std::string node) {
  nodes_.push_back(std::move(node));
  return fmt::format("!{}", nodes_.size() - 1);
}

std::string Metadata::reserve() {
  return add("");
}

void Metadata::define(const std::string& reference, std::string node) {
  nodes_.at(std::stoul(reference.substr(1))) = std::move(node);
}

std::string Metadata::shared(const std::string& node) {
  if (!shared_.contains(node)) shared_.emplace(node, add(node));
  return shared_.at(node);
}

std::string Metadata::rolled_loop() {
  std::string loop = reserve();
  define(loop,
         fmt::format("distinct !{{{}, {}}}", loop, shared(R"(!{!"llvm.loop.unroll.disable"})")));
  return loop;
}

std::string Metadata::file(const SourcePath& path, bool with_text) {
  const auto [known, is_new] = files_.try_emplace({&path, with_text});
  if (!is_new) return known->second;
  const std::filesystem::path parts(path.text);
  const auto source = with_text ? options_.sources.find(path.text) : options_.sources.end();
  return known->second = shared(fmt::format(
             "!DIFile(filename: {}, directory: {}{})", llvm_string(parts.filename().string()),
             llvm_string(parts.parent_path().string()),
             source != options_.sources.end() ? ", source: " + llvm_string(source->second) : ""));
}

std::string Metadata::element_type(const loops::DebugType& type) {
  const std::string head = fmt::format("name: {}, size: {}", llvm_string(type.name), type.bits);
  const auto composite = [&](std::string_view tag, const std::string& elements) {
    return shared(fmt::format("!DICompositeType(tag: DW_TAG_{}, {}, elements: {})", tag, head,
                              shared("!{" + elements + "}")));
  };
  if (!type.members.empty()) {
    return composite(
        "structure_type", join(type.members, ", ", [&](const loops::DebugType::Member& member) {
          return shared(fmt::format(
              "!DIDerivedType(tag: DW_TAG_member, name: {}, baseType: {}, size: {}, offset: {})",
              llvm_string(member.name), this->type(member.type), member.type.total_bits(),
              member.bit_offset));
        }));
  }
  if (!type.enumerators.empty()) {
    const std::string base = element_type({"int32", type.bits, type.encoding});
    return composite("enumeration_type, baseType: " + base,
                     join(type.enumerators, ", ", [&](const auto& one) {
                       return shared(fmt::format("!DIEnumerator(name: {}, value: {})",
                                                 llvm_string(one.first), one.second));
                     }));
  }
  std::string basic =
      shared(fmt::format("!DIBasicType({}, encoding: DW_ATE_{})", head, type.encoding));
  if (!type.is_pointer) return basic;
  return shared(fmt::format("!DIDerivedType(tag: DW_TAG_pointer_type, baseType: {}, size: 64{})",
                            basic,
                            options_.dialect == LlvmDialect::kHost
                                ? ""
                                : fmt::format(", dwarfAddressSpace: {}", type.address_class)));
}

std::string Metadata::type(const loops::DebugType& type) {
  if (type.name.empty()) return "null";
  std::string element = element_type(type);
  if (type.counts.empty()) return element;
  const std::string ranges = join(type.counts, ", ", [&](int64_t count) {
    return shared(fmt::format("!DISubrange(count: {})", count));
  });
  return shared(
      fmt::format("!DICompositeType(tag: DW_TAG_array_type, baseType: {}, size: {}, elements: {})",
                  element, type.total_bits(), shared("!{" + ranges + "}")));
}

std::string Metadata::subprogram_node(const Subprogram& subprogram, const std::string& types) {
  const std::string where = file(*subprogram.file);
  // The text of a file that lines name goes into PTX's `.file`, which no ptxas then reads. A
  // scope's stays in the IR.
  const std::string with_text = file(*subprogram.file, true);
  const std::string linkage =
      options_.dialect == LlvmDialect::kHost
          ? ""
          : fmt::format(", linkageName: {}", llvm_string(subprogram.linkage_name));
  const std::string signature =
      shared(fmt::format("!DISubroutineType(types: {})", shared("!{" + types + "}")));
  return fmt::format(
      "distinct !DISubprogram(name: {0}{1}, scope: {7}, file: {2}, line: {3}, type: {4}, "
      "scopeLine: {3}, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: {5}, "
      "retainedNodes: {6})",
      llvm_string(subprogram.name), linkage, where, subprogram.line, signature, unit_,
      has_variables() ? retained_[&subprogram].list = reserve() : shared("!{}"), with_text);
}

std::string Metadata::subprogram(const Frame& frame) {
  if (!subprograms_.contains(frame.subprogram))
    subprograms_.emplace(frame.subprogram, add(subprogram_node(*frame.subprogram, "")));
  return subprograms_.at(frame.subprogram);
}

void Metadata::open_block(const Chain& chain, bool is_block) {
  const Frame& frame = chain.frame;
  locations_.clear();
  open_blocks_.erase(frame.subprogram);
  if (!is_block) return;
  open_blocks_[frame.subprogram] =
      add(fmt::format("distinct !DILexicalBlock(scope: {}, file: {}, line: {})", subprogram(frame),
                      file(*frame.subprogram->file), frame.line));
}

std::string Metadata::variable(const loops::DescribedVariable& variable) {
  const Frame& frame = variable.chain->frame;
  const std::string own_scope = scope(frame);
  return retained_.at(frame.subprogram)
      .variables.emplace_back(
          add(fmt::format("!DILocalVariable(name: {}{}, scope: {}, file: {}, line: {}, type: {})",
                          llvm_string(variable.name),
                          variable.argument != 0 ? fmt::format(", arg: {}", variable.argument) : "",
                          own_scope, file(*frame.file), variable.line, type(variable.type))));
}

/// A location has no file of its own, so one in another file than its function needs a scope that
/// has.
std::string Metadata::scope(const Frame& frame) {
  const auto block = open_blocks_.find(frame.subprogram);
  std::string own = block != open_blocks_.end() ? block->second : subprogram(frame);
  if (frame.file->normal == frame.subprogram->file->normal) return own;
  return shared(fmt::format("!DILexicalBlockFile(scope: {}, file: {}, discriminator: 0)", own,
                            file(*frame.file)));
}

std::string Metadata::location_node(const Chain& chain) {
  const uint32_t column = chain.frame.column.value_or(0);
  const std::string callers =
      chain.caller != nullptr ? ", inlinedAt: " + call_site(*chain.caller) : "";
  return fmt::format("!DILocation(line: {}, column: {}, scope: {}{})", chain.frame.line,
                     column <= kLastColumn ? column : 0, scope(chain.frame), callers);
}

/// Distinct, as LLVM's inliner makes it: that tells two calls at one position apart.
std::string Metadata::call_site(const Chain& chain) {
  const std::string node = location_node(chain);
  if (!call_sites_.contains(node)) call_sites_.emplace(node, add("distinct " + node));
  return call_sites_.at(node);
}

std::string Metadata::location(const Chain& chain) {
  if (!locations_.contains(&chain)) locations_.emplace(&chain, add(location_node(chain)));
  return locations_.at(&chain);
}

std::string Metadata::text() {
  for (const auto& [owner, retained] : retained_)
    define(retained.list, "!{" + join(retained.variables, ", ") + "}");
  std::string text;
  if (has_debug_info()) text += fmt::format("!llvm.dbg.cu = !{{{}}}\n", unit_);
  if (const std::optional<uint32_t> merge = options_.version_merge; merge && has_debug_info()) {
    text += fmt::format("!llvm.module.flags = !{{{}}}\n",
                        add(fmt::format(R"(!{{i32 {}, !"Debug Info Version", i32 {}}})", *merge,
                                        kDebugInfoVersion)));
  }
  text += '\n';
  for (size_t index = 0; index < nodes_.size(); ++index)
    text += fmt::format("!{} = {}\n", index, nodes_[index]);
  return text;
}

}  // namespace plumbline::compiler
