#include "base/shared_library.hpp"

#include "base/fail.hpp"
#include "base/text.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <cerrno>

namespace cloom {

#ifdef _WIN32

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_(LoadLibraryW(std::filesystem::path(name).c_str())) {
    if (handle_ != nullptr) return;
    const std::string reason = std::system_category().message(static_cast<int>(GetLastError()));
    fail("{}: {}", name, trim(reason));
}

void* SharedLibrary::address_of(const char* symbol) const {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

std::string library_holding(const void* address) {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, static_cast<LPCWSTR>(address), &module);
    std::wstring path(32768, L'\0');
    path.resize(GetModuleFileNameW(module, path.data(), static_cast<DWORD>(path.size())));
    return std::filesystem::path(path).string();
}

#else

SharedLibrary::SharedLibrary(const std::string& name) : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) fail("{}", dlerror());
}

void* SharedLibrary::address_of(const char* symbol) const {
    return dlsym(handle_, symbol);
}

std::string library_holding(const void* address) {
    Dl_info library{};
    return dladdr(address, &library) != 0 ? library.dli_fname : "";
}

#endif

std::filesystem::path own_folder() {
    std::error_code ignored;
    std::filesystem::path file = library_holding(reinterpret_cast<const void*>(own_folder));
#ifdef __GLIBC__
    // For a program, that is the name that it was called by.
    if (file == program_invocation_name) file = "/proc/self/exe";
#endif
    return std::filesystem::canonical(file, ignored).parent_path();
}

}  // namespace cloom
