#include "samples.hpp"

#include "base/samples.hpp"
#include "base/text.hpp"
#include "json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cloom::cli {
namespace {

/// Calls `use` with a vector of the samples.
template <class Use>
auto with_samples(const HostImage& image, const Use& use) {
    const auto as = [&]<class T>(T) {
        std::vector<T> samples(image.bytes.size() / sizeof(T));
        std::ranges::copy(image.bytes, reinterpret_cast<std::byte*>(samples.data()));
        return use(samples);
    };
    switch (image.type) {
        case Type::boolean:
        case Type::u8: return as(std::uint8_t{0});
        case Type::i8: return as(std::int8_t{0});
        case Type::u16: return as(std::uint16_t{0});
        case Type::i16: return as(std::int16_t{0});
        case Type::u32: return as(std::uint32_t{0});
        case Type::i32: return as(std::int32_t{0});
        case Type::i64: return as(std::int64_t{0});
        case Type::f32: return as(float{0});
        case Type::f64: return as(double{0});
        case Type::f16: break;
    }
    std::vector<float> samples;
    for (std::int64_t i = 0; i < image.shape.samples(); ++i)
        samples.push_back(static_cast<float>(image.at(i)));
    return use(samples);
}

template <class T, class Word>
void append_array(std::string& text, std::span<const std::int64_t> dims, const T*& next, const Word& word) {
    if (dims.empty()) {
        text += word(next++);
        return;
    }
    text += '[';
    for (std::int64_t i = 0; i < dims.front(); ++i) {
        if (i > 0) text += ',';
        append_array(text, dims.subspan(1), next, word);
    }
    text += ']';
}

}  // namespace

HostImage::HostImage(const Image& image)
    : type(image.type()),
      shape(image.shape()),
      bytes(static_cast<std::size_t>(shape.samples()) * size_of(type)) {
    image.read(view());
}

double HostImage::at(std::int64_t index) const {
    return load_sample(type, &bytes[static_cast<std::size_t>(index) * size_of(type)]);
}

std::string to_text(const HostImage& image) {
    const auto line =
        static_cast<std::size_t>(image.shape.channels > 1 ? image.shape.channels : image.shape.width);
    return with_samples(image, [&](const auto& samples) {
        std::string text;
        for (std::size_t i = 0; i < samples.size(); ++i)
            text += fmt::format("{}{}", +samples[i], (i + 1) % line == 0 ? '\n' : ' ');
        return text;
    });
}

std::vector<std::string> to_words(const HostImage& image) {
    return with_samples(image, [&](const auto& samples) {
        std::vector<std::string> words;
        for (const auto sample : samples) words.push_back(fmt::to_string(+sample));
        return words;
    });
}

std::string to_json_text(const Image& image, const Labels* labels) {
    return with_samples(HostImage(image), [&](const auto& samples) {
        std::string text;
        const auto* next = samples.data();
        const auto word = [&](decltype(next) sample) -> std::string {
            const auto number = static_cast<double>(*sample);
            if (labels != nullptr && Labels::names(image, (sample - samples.data()) % image.shape().width))
                return std::string(trim(to_text(Json(labels->name_of(number)))));
            return std::isfinite(number) ? fmt::to_string(+*sample) : "null";
        };
        append_array(text, image.shape().dims(), next, word);
        return text;
    });
}

}  // namespace cloom::cli
