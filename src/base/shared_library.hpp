#pragma once

#include <filesystem>
#include <string>

namespace cloom {

/// A shared library of the system. It stays open until the process ends, since drivers keep threads.
class SharedLibrary {
public:
    /// Throws `Error` with the system's reason.
    explicit SharedLibrary(const std::string& name);

    /// Null if it has no such symbol.
    template <class Pointer = void*>
    Pointer find(const char* symbol) const {
        return reinterpret_cast<Pointer>(address_of(symbol));
    }

private:
    void* address_of(const char* symbol) const;

    void* handle_;
};

/// The path of the library that holds this code.
std::string library_holding(const void* address);

/// The folder of the program or library that holds cloom.
std::filesystem::path own_folder();

}  // namespace cloom
