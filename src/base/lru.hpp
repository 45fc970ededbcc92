#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <list>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace cloom {

/// A map from byte strings to pointers that forgets the entry used longest ago. A hit allocates nothing.
template <class Value>
class Lru {
public:
    explicit Lru(std::size_t capacity) : capacity_(capacity) {}

    /// The value for `key`; an empty one if there is none.
    Value find(std::string_view key) {
        const auto found = index_.find(key);
        if (found == index_.end()) return {};
        entries_.splice(entries_.begin(), entries_, found->second);
        return entries_.front().second;
    }

    /// The value for `key`, which `make` gives if there is none.
    template <class Make>
    Value get(std::string_view key, Make&& make) {
        if (Value found = find(key)) return found;
        entries_.emplace_front(key, std::forward<Make>(make)());
        index_.emplace(entries_.front().first, entries_.begin());
        if (entries_.size() > capacity_) {
            index_.erase(entries_.back().first);
            entries_.pop_back();
        }
        return entries_.front().second;
    }

private:
    using Entries = std::list<std::pair<std::string, Value>>;

    std::size_t capacity_;
    Entries entries_;
    std::unordered_map<std::string_view, typename Entries::iterator> index_;
};

/// Adds the bytes of numbers to a key.
template <class... Numbers>
void append_bytes(std::string& key, const Numbers&... numbers) {
    std::array<char, (sizeof(Numbers) + ...)> bytes;
    char* next = bytes.data();
    ((std::memcpy(next, static_cast<const void*>(&numbers), sizeof numbers), next += sizeof numbers), ...);
    key.append(bytes.data(), bytes.size());
}

/// The same for a string or a vector of numbers.
template <class Items>
void append_items(std::string& key, const Items& items) {
    append_bytes(key, items.size());
    key.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof *items.data());
}

}  // namespace cloom
