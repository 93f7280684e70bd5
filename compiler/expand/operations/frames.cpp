#include "expand/operations/frames.h"

#include <algorithm>

#include "expand/rejection.h"

namespace plumbline::compiler {
namespace {

constexpr size_t kCallDepthLimit = 200;
constexpr size_t kNoteLimit = 12;

const std::string& function_name(const Node& definition) {
  return definition.get<ast::Function>().name;
}

}  // namespace

void Frames::enter(const SourceFile& file, const Node& definition, bool is_inlined, Origin caller) {
  Frame frame{&file, &definition, definition.span};
  if (is_inlined) {
    frame.call = static_cast<uint32_t>(locations_.calls.size());
    locations_.calls.push_back(
        {function_name(definition), file.path, definition.span.begin, caller});
  }
  stack_.push_back(frame);
}

void Frames::enter_function(const SourceFile& file, const Node& definition) {
  if (stack_.size() >= kCallDepthLimit) {
    if (std::ranges::count(stack_, &definition, &Frame::definition) == 0) {
      reject("calls are nested more than {} deep", kCallDepthLimit);
    }
    reject(
        "recursion in {}() does not end within {} calls; every call is inlined, so only a "
        "constant can end it",
        function_name(definition), kCallDepthLimit);
  }
  enter(file, definition, !is_on_host(), origin());
}

void Frames::enter_kernel(const SourceFile& file, const Node& definition) {
  enter(file, definition, true, {});
}

void Frames::enter_host(const SourceFile& file, const Span& span) {
  stack_.push_back({&file, nullptr, span});
}

Origin Frames::origin() const {
  if (revisited_.is_known()) return revisited_;
  return is_on_host() ? Origin{} : Origin{stack_.back().call, stack_.back().span.begin};
}

tileir::DebugId Frames::location() {
  const auto [entry, is_new] = numbers_.try_emplace(origin());
  if (is_new) entry->second = locations_.origins.add(entry->first);
  return entry->second;
}

Diagnostic Frames::diagnostic(std::string message) const {
  std::vector<Remark> notes;
  for (size_t index = stack_.size() - 1; index > 0; --index) {
    const Frame& inner = stack_[index];
    const Frame& outer = stack_[index - 1];
    // Recursion would repeat a few notes many times.
    const bool is_shown = std::ranges::any_of(notes, [&](const Remark& note) {
      return note.file == outer.file && note.span.begin == outer.span.begin;
    });
    // The outermost frame is the request for the kernel, which has no position.
    if (outer.span.begin.line == 0 || is_shown || (notes.size() >= kNoteLimit && index > 2))
      continue;
    notes.push_back({outer.file, outer.span,
                     inner.definition == nullptr
                         ? "the value is needed here"
                         : fmt::format("in {}, called here", function_name(*inner.definition))});
  }
  const Span span = stack_.size() > 1 ? stack_.back().span : Span{{1, 1}, {1, 1}};
  return Diagnostic({stack_.back().file, span, std::move(message)}, notes);
}

}  // namespace plumbline::compiler
