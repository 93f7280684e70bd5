#include "toolchain/nvvm.h"

#include <dlfcn.h>

#include <filesystem>
#include <memory>
#include <mutex>
#include <vector>

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline {
namespace {

class Library {
 public:
  /// Never unloaded: it leaves handlers for the end of the process.
  explicit Library(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) fail("cannot load libnvvm: {}", dlerror());
  }

  /// Whether it succeeded.
  template <typename... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    void* const function = dlsym(handle_, name);
    if (function == nullptr) fail("libnvvm has no {}", name);
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

  std::string text(const char* size_function, const char* function, void* program) const {
    size_t size = 0;
    call(size_function, program, &size);
    std::string buffer(size, '\0');
    call(function, program, buffer.data());
    // Text ends in its only NUL, and LTO IR has many.
    if (size > 0 && buffer.find('\0') == size - 1) buffer.pop_back();
    return buffer;
  }

 private:
  void* handle_;
};

}  // namespace

std::string compile_with_nvvm(const std::string& library, std::span<const std::string> modules,
                              std::span<const std::string> options, std::string_view libdevice) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const Library nvvm(library);
  void* program = nullptr;
  if (!nvvm.call("nvvmCreateProgram", &program)) fail("libnvvm cannot start");
  const auto destroy = [&](void** made) { nvvm.call("nvvmDestroyProgram", made); };
  const std::unique_ptr<void*, decltype(destroy)> owner(&program, destroy);

  bool is_well = true;
  for (const std::string& module : modules) {
    is_well = is_well &&
              nvvm.call("nvvmAddModuleToProgram", program, module.data(), module.size(), "module");
  }
  if (is_well && !libdevice.empty())
    is_well = nvvm.call("nvvmLazyAddModuleToProgram", program, libdevice.data(), libdevice.size(),
                        "libdevice");
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  if (!is_well ||
      !nvvm.call("nvvmCompileProgram", program, static_cast<int>(words.size()), words.data())) {
    fail("libnvvm: {}",
         abbreviate(trim(nvvm.text("nvvmGetProgramLogSize", "nvvmGetProgramLog", program)), 300));
  }
  return nvvm.text("nvvmGetCompiledResultSize", "nvvmGetCompiledResult", program);
}

std::string nvvm_arch_option(const std::string& arch) {
  return "-arch=compute" + arch.substr(arch.find('_'));
}

std::string libdevice_of(const std::string& library) {
  // A toolkit has it in nvvm/lib64, and NVIDIA's Python package in lib.
  const std::filesystem::path parent = std::filesystem::path(library).parent_path().parent_path();
  const std::filesystem::path nvvm = parent.filename() == "nvvm" ? parent : parent / "nvvm";
  return std::string(MappedFile(nvvm / "libdevice/libdevice.10.bc", kBinaryFileLimit).bytes());
}

}  // namespace plumbline
