#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "backends/llvm/metadata.h"

namespace plumbline::compiler {

/// What the functions of a module share.
struct LlvmModule {
  const loops::Module& module;
  const LlvmOptions& options;
  Metadata metadata;
  std::set<std::string> declarations;
  /// Formats, each with its number.
  std::map<std::string, size_t> texts;

  bool is_for_host() const { return options.dialect == LlvmDialect::kHost; }
  std::string type(loops::Type type) const;
  /// `space` is empty, or as " addrspace(1)".
  std::string pointer_to(const std::string& type, std::string_view space = "") const;
  std::string_view global_space() const { return is_for_host() ? "" : " addrspace(1)"; }
  std::string symbol(const loops::Function& function) const;
};

/// A value with its type, as an instruction's operand is written.
struct Operand {
  std::string type;
  std::string name;

  std::string text() const { return type + ' ' + name; }
};

/// The instructions of one function. Every variable is in memory, and LLVM's optimiser does the
/// rest.
class Instructions {
 public:
  explicit Instructions(LlvmModule& module) : module_(module) {}

  /// For the instructions that follow. Null for none.
  void locate(const Chain* chain) { chain_ = chain; }
  void add(const std::string& instruction);
  Operand add(std::string type, const std::string& instruction);
  /// A jump, a return or `unreachable`.
  void end_block(const std::string& instruction);
  std::string new_label() { return "b" + std::to_string(names_++); }
  /// Goes on there, from the current block too unless that has ended.
  void begin_block(const std::string& label);
  bool has_ended() const { return has_ended_; }

  /// Declares the function too.
  Operand call(const std::string& type, const std::string& function,
               const std::vector<Operand>& arguments);
  /// The address of one element, if the variable has several.
  Operand address_of(const loops::Expression& variable);
  void store(const Operand& value, const Operand& address, bool is_volatile = false);
  Operand value_of(const loops::Expression& expression);
  /// Memory of the function's own, under this name.
  Operand stack(const std::string& type, const std::string& name);
  /// Makes the memory, and lets `address_of` find its parts.
  Operand allocate(const loops::Home& home, const std::string& name);

  std::string text() const { return allocas_ + text_; }

 private:
  /// A member of a home.
  struct Part {
    std::string home_type;
    Operand home;
    /// The indices of `getelementptr` after its first.
    std::string path;
    bool is_array = false;
  };

  std::string type_of(const loops::DebugType& type) const;
  void add_parts(const loops::DebugType& type, const Part& whole,
                 loops::Expressions::const_iterator& next);
  Operand constant(const loops::Node& node) const;
  Operand combine(const loops::Node& node, const Operand& left, const Operand& right);
  Operand cast(const loops::Node& node, const Operand& value);
  Operand global(const loops::Node& node);
  Operand place_in_grid(const loops::Node& node);
  Operand call_helper(const loops::Node& node, std::vector<Operand> arguments);

  LlvmModule& module_;
  const Chain* chain_ = nullptr;
  std::string allocas_;
  std::set<std::string> allocated_;
  std::map<std::string, Part> parts_;
  std::string text_;
  size_t names_ = 0;
  bool has_ended_ = false;
};

}  // namespace plumbline::compiler
