// The numbers of the fields are those in ONNX's onnx.proto.
#include "base/fail.hpp"
#include "onnx/model.hpp"

#ifndef CLOOM_HAS_PROTOZERO

cloom::nn::Model cloom::nn::read_model(const std::filesystem::path&, bool) {
    fail("this cloom was built without protozero; install libprotozero-dev, and build it again");
}

#else

#include "base/files.hpp"
#include "onnx/external.hpp"

#include <protozero/pbf_reader.hpp>

#include <cstring>

namespace cloom::nn {
namespace {

using Message = protozero::pbf_reader;
using Wire = protozero::pbf_wire_type;

constexpr std::size_t longest_model = (std::size_t{1} << 31U) - 1;

/// protozero leaves it to its caller to test how a field is encoded.
Message& expect(Message& message, Wire wire) {
    if (message.wire_type() != wire) throw protozero::unknown_pbf_wire_type_exception();
    return message;
}

std::string text_in(Message& message) {
    return expect(message, Wire::length_delimited).get_string();
}

Message message_in(Message& message) {
    return expect(message, Wire::length_delimited).get_message();
}

std::int64_t integer_in(Message& message) {
    return expect(message, Wire::varint).get_int64();
}

// A repeated field may be packed or not.
void add_integers(Message& message, std::vector<std::int64_t>& integers) {
    if (message.wire_type() != Wire::length_delimited) return integers.push_back(integer_in(message));
    for (const std::int64_t integer : message.get_packed_int64()) integers.push_back(integer);
}

void add_floats(Message& message, std::vector<double>& reals) {
    if (message.wire_type() != Wire::length_delimited)
        return reals.push_back(expect(message, Wire::fixed32).get_float());
    for (const float real : message.get_packed_float()) reals.push_back(real);
}

void add_doubles(Message& message, std::vector<double>& reals) {
    if (message.wire_type() != Wire::length_delimited)
        return reals.push_back(expect(message, Wire::fixed64).get_double());
    for (const double real : message.get_packed_double()) reals.push_back(real);
}

/// The fields 1 and 2 of a message, as `read_second` gives the latter.
template <class Read>
auto pair_in(Message message, const Read& read_second) {
    std::pair<std::string, decltype(read_second(message))> pair;
    while (message.next()) {
        switch (message.tag()) {
            case 1: pair.first = text_in(message); break;
            case 2: pair.second = read_second(message); break;
            default: message.skip();
        }
    }
    return pair;
}

struct TensorFields {
    std::string name;
    Dims dims;
    std::int64_t type = 0;
    std::vector<double> reals;
    /// These also hold the bits of f16.
    std::vector<std::int64_t> integers;
    protozero::data_view raw;
    std::map<std::string, std::string> external;

    explicit TensorFields(Message message) {
        while (message.next()) {
            switch (message.tag()) {
                case 1: add_integers(message, dims); break;
                case 2: type = integer_in(message); break;
                case 4: add_floats(message, reals); break;
                case 5:
                case 7:
                case 11: add_integers(message, integers); break;
                case 8: name = text_in(message); break;
                case 9: raw = expect(message, Wire::length_delimited).get_view(); break;
                case 10: add_doubles(message, reals); break;
                case 13: external.insert(pair_in(message_in(message), text_in)); break;
                default: message.skip();
            }
        }
    }
};

void read_shape(Message shape, ValueInfo& value) {
    value.dims.emplace();
    while (shape.next(1)) {
        std::int64_t& length = value.dims->emplace_back(-1);
        std::string& name = value.dim_names.emplace_back();
        for (Message axis = message_in(shape); axis.next();) {
            switch (axis.tag()) {
                case 1: length = std::max<std::int64_t>(integer_in(axis), -1); break;
                case 2: name = text_in(axis); break;
                default: axis.skip();
            }
        }
    }
}

ValueInfo value_in(Message message) {
    auto [name, type] = pair_in(message, message_in);
    ValueInfo value{name, "no tensor", {}, {}};
    for (Message tensor = type.next(1) ? message_in(type) : Message(); tensor.next();) {
        switch (tensor.tag()) {
            case 1: value.type = name_of_type(integer_in(tensor)); break;
            case 2: read_shape(message_in(tensor), value); break;
            default: tensor.skip();
        }
    }
    return value;
}

bool is_onnx_domain(std::string_view domain) {
    return domain.empty() || domain == "ai.onnx";
}

class ModelReader {
public:
    ModelReader(const std::filesystem::path& path, bool with_weights)
        : path_(path), with_weights_(with_weights) {}

    Model read(Message message) {
        while (message.next()) {
            switch (message.tag()) {
                case 7: read_graph(message_in(message)); break;
                case 8:
                    if (const auto [domain, version] = pair_in(message_in(message), integer_in);
                        is_onnx_domain(domain))
                        model_.opset = static_cast<int>(std::clamp<std::int64_t>(version, 0, INT32_MAX));
                    break;
                default: message.skip();
            }
        }
        if (model_.outputs.empty() || model_.opset == 0)
            fail("it is no ONNX model, or is cut short: it lacks its outputs or its opset");
        std::erase_if(model_.inputs,
                      [&](const ValueInfo& input) { return model_.initializers.contains(input.name); });
        return std::move(model_);
    }

private:
    Tensor tensor_from(const TensorFields& fields) const {
        if (!with_weights_) return {};
        const Type type = type_with_number(fields.type);
        check_dims(fields.dims);
        const std::size_t count = static_cast<std::size_t>(count_of(fields.dims)), size = size_of(type);
        if (count > longest_model / size) fail("the tensor '{}' has more than 2^31 bytes", fields.name);
        if (!fields.external.empty())
            return constant(type, fields.dims, read_external(path_, fields.external, count * size));
        if (fields.raw.size() + size * (fields.reals.size() + fields.integers.size()) != count * size)
            fail("the tensor '{}' has the shape {}, but holds another number of samples", fields.name,
                 describe_dims(fields.dims));
        if (fields.reals.size() == count) return constant(type, fields.dims, fields.reals);
        const auto raw = std::as_bytes(std::span(fields.raw.data(), fields.raw.size()));
        std::vector<std::byte> bytes(raw.begin(), raw.end());
        bytes.resize(count * size);
        for (std::size_t i = 0; i < fields.integers.size(); ++i)
            std::memcpy(&bytes[i * size], &fields.integers[i], size);
        return constant(type, fields.dims, std::move(bytes));
    }

    std::pair<std::string, Attribute> attribute_in(Message message) const {
        std::pair<std::string, Attribute> named;
        while (message.next()) {
            switch (message.tag()) {
                case 1: named.first = text_in(message); break;
                case 2:
                case 7: add_floats(message, named.second.reals); break;
                case 3:
                case 8: add_integers(message, named.second.integers); break;
                case 4: named.second.text = text_in(message); break;
                case 5: named.second.tensor = tensor_from(TensorFields(message_in(message))); break;
                default: message.skip();
            }
        }
        return named;
    }

    Node node_in(Message message) const {
        Node node;
        std::string domain;
        while (message.next()) {
            switch (message.tag()) {
                case 1: node.inputs.push_back(text_in(message)); break;
                case 2: node.outputs.push_back(text_in(message)); break;
                case 3: node.name = text_in(message); break;
                case 4: node.op_type = text_in(message); break;
                case 5: node.attributes.insert(attribute_in(message_in(message))); break;
                case 7: domain = text_in(message); break;
                default: message.skip();
            }
        }
        if (node.outputs.empty()) fail("a layer of the type '{}' has no output", node.op_type);
        if (!is_onnx_domain(domain)) node.op_type = domain + '.' + node.op_type;
        if (node.name.empty()) node.name = node.outputs.front();
        return node;
    }

    void read_graph(Message message) {
        while (message.next()) {
            switch (message.tag()) {
                case 1: model_.nodes.push_back(node_in(message_in(message))); break;
                case 5: {
                    const TensorFields fields(message_in(message));
                    model_.initializers.emplace(fields.name, tensor_from(fields));
                    break;
                }
                case 11: model_.inputs.push_back(value_in(message_in(message))); break;
                case 12: model_.outputs.push_back(value_in(message_in(message))); break;
                default: message.skip();
            }
        }
    }

    const std::filesystem::path& path_;
    bool with_weights_;
    Model model_;
};

}  // namespace

Model read_model(const std::filesystem::path& path, bool with_weights) {
    const std::string bytes = read_file(path, longest_model);
    try {
        Model model = ModelReader(path, with_weights).read(Message(bytes));
        sort_nodes(model);
        return model;
    } catch (const protozero::end_of_buffer_exception&) {
        fail("cannot read '{}': it is cut short, or is no ONNX model", path.string());
    } catch (const protozero::exception&) {
        fail("cannot read '{}': it is damaged, or is no ONNX model", path.string());
    } catch (const std::runtime_error& error) {
        fail("cannot read '{}': {}", path.string(), error.what());
    }
}

}  // namespace cloom::nn

#endif
