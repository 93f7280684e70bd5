#include "model/chain.h"

#include <filesystem>
#include <functional>
#include <tuple>
#include <utility>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline {

namespace {

constexpr size_t kSpelledLimit = 1024 * kMebibyte;

std::string without_escapes(std::string_view text) {
  constexpr std::string_view kLetters = "\\\"bfnrt";
  constexpr std::string_view kMeanings = "\\\"\b\f\n\r\t";
  if (text.find('\\') == std::string_view::npos) return std::string(text);
  std::string plain;
  while (!text.empty()) {
    const std::string_view after = text.front() == '\\' ? text.substr(1, 3) : "";
    if (after.size() == 3 && after.find_first_not_of("01234567") == std::string_view::npos) {
      plain += static_cast<char>(std::stoi(std::string(after), nullptr, 8));
      text.remove_prefix(4);
    } else if (!after.empty() && kLetters.find(after.front()) != std::string_view::npos) {
      plain += kMeanings[kLetters.find(after.front())];
      text.remove_prefix(2);
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace

size_t depth(const Chain* chain) {
  size_t count = 0;
  for (; chain != nullptr; chain = chain->caller) ++count;
  return count;
}

const Frame& outermost(const Chain& chain) {
  const Chain* last = &chain;
  while (last->caller != nullptr) last = last->caller;
  return last->frame;
}

size_t hash_of_lines(const Chain* chain) {
  size_t hash = 0;
  for (; chain != nullptr; chain = chain->caller) hash = hash_with_line(hash, chain->frame.line);
  return hash;
}

std::vector<const Frame*> frames_of(const Chain* chain) {
  std::vector<const Frame*> frames;
  for (; chain != nullptr; chain = chain->caller) frames.push_back(&chain->frame);
  return frames;
}

size_t LocationPool::ChainHash::operator()(const Chain& chain) const {
  const std::hash<const void*> address;
  const auto mix = [](size_t hash, size_t part) { return hash * 1000003 + part; };
  const size_t position = (size_t{chain.frame.line} << 16) + chain.frame.column.value_or(0);
  return mix(mix(mix(position, address(chain.caller)), address(chain.frame.subprogram)),
             address(chain.frame.file));
}

bool LocationPool::SubprogramOrder::operator()(const Subprogram& left,
                                               const Subprogram& right) const {
  return std::tie(left.line, left.file, left.linkage_name, left.name) <
         std::tie(right.line, right.file, right.linkage_name, right.name);
}

std::string_view NameTally::count(std::string_view name) {
  constexpr size_t kAllNamesLimit = 256 * kMebibyte;
  if (name.size() > kNameLimit)
    fail("a name or a path is longer than the limit of {} KiB", kNameLimit / 1024);
  bytes_ += name.size();
  if (bytes_ > kAllNamesLimit)
    fail("the names and paths are longer than the limit of {} MiB", kAllNamesLimit / kMebibyte);
  return name;
}

const SourcePath* LocationPool::path(std::string_view text) {
  auto found = paths_.find(text);
  if (found == paths_.end()) {
    names_.count(text);
    found = paths_.emplace(text, SourcePath{std::string(text), normal_path(text)}).first;
  }
  return &found->second;
}

const SourcePath* LocationPool::path(std::string_view directory, std::string_view name) {
  return path(path_under(directory, name));
}

const SourcePath* LocationPool::escaped_path(std::string_view directory, std::string_view name) {
  std::string text = path_under(directory, name);
  // ptxas takes the last backslash for the end of the directory, even in the middle of a character.
  if (const std::string rejoined = std::string(directory).append("\\").append(name);
      !is_utf8(without_escapes(std::string(directory))) && is_utf8(without_escapes(rejoined)))
    text = rejoined;
  names_.count(text);
  auto found = paths_.find(text);
  if (found == paths_.end()) {
    const std::string meant = without_escapes(text);
    found = paths_.emplace(text, SourcePath{text, normal_path(meant), meant != text}).first;
  }
  return &found->second;
}

const Subprogram* LocationPool::subprogram(Subprogram subprogram) {
  const auto [found, is_new] = subprograms_.insert(std::move(subprogram));
  if (is_new) {
    names_.count(found->name);
    names_.count(found->linkage_name);
  }
  return &*found;
}

const std::string* LocationPool::word(std::string_view text) {
  const auto found = words_.find(text);
  if (found != words_.end()) return &*found;
  names_.count(text);
  return &*words_.emplace(text).first;
}

const Chain* LocationPool::chain(const Frame& frame, const Chain* caller) {
  const auto [index, is_new] = chains_.insert({frame, caller});
  if (!is_new) return &chains_.keys()[index];
  newest_depth_ = 1 + (caller == newest_ ? newest_depth_ : depth(caller));
  newest_ = &chains_.keys().back();
  if (newest_depth_ > kChainDepthLimit) {
    fail("an inline chain is deeper than the limit of {} frames", kChainDepthLimit);
  }
  if (index >= kChainLimit) fail("there are more than the limit of {} chains", kChainLimit);
  if (frame.file != nullptr) spelled_bytes_ += frame.file->text.size();
  if (frame.subprogram != nullptr) spelled_bytes_ += frame.subprogram->name.size();
  if (spelled_bytes_ > kSpelledLimit) {
    fail("the chains, with their names and paths, are longer than the limit of {} MiB",
         kSpelledLimit / kMebibyte);
  }
  return newest_;
}

std::string normal_path(std::string_view path) {
  return std::filesystem::path(path).lexically_normal();
}

std::vector<std::string> LocationPool::normal_paths() const {
  std::vector<std::string> paths;
  paths.reserve(paths_.size());
  for (const auto& [text, path] : paths_) paths.push_back(path.normal);
  return paths;
}

std::string_view base_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool share_trailing_components(std::string_view left, std::string_view right) {
  for (std::string_view* path : {&left, &right}) {
    while (path->starts_with("../")) path->remove_prefix(3);
  }
  if (left.size() < right.size()) std::swap(left, right);
  if (right.empty() || !left.ends_with(right)) return false;
  return left.size() == right.size() || left[left.size() - right.size() - 1] == '/';
}

std::string_view plain_function_name(std::string_view name) {
  if (name.starts_with("operator")) return name;
  std::string_view last;
  size_t start = 0;
  int angles = 0;
  for (size_t at = 0; at <= name.size(); ++at) {
    const char byte = at < name.size() ? name[at] : ':';
    if (byte == '>' && at > 0 && name[at - 1] == '-') continue;  // As in Rust's `fn() -> T`.
    if (angles == 0 && at > start && (byte == ':' || byte == '.' || byte == '<')) {
      last = name.substr(start, at - start);
    }
    angles += static_cast<int>(byte == '<') - static_cast<int>(byte == '>');
    if (angles != 0 || byte == ':' || byte == '.' || byte == '>') start = at + 1;
  }
  if (name.ends_with("<lambda>")) return "<lambda>";
  return last.empty() ? name : last;
}

std::string describe(const Subprogram& subprogram) {
  if (subprogram.file == nullptr) return subprogram.name;
  return fmt::format("{} ({}:{})", subprogram.name, base_name(subprogram.file->text),
                     subprogram.line);
}

}  // namespace plumbline
