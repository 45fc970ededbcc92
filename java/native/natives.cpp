// The methods of cloom.Native. Java has checked the bounds of its own buffers.
#include "bridge.hpp"

#include <cloom/cloom.hpp>

#include <algorithm>
#include <cstdlib>

#ifdef CLOOM_NN
#include <cloom/nn.hpp>
#endif
#ifdef CLOOM_VISION
#include <cloom/vision.hpp>
#endif

namespace cloom::java {
namespace {

template <class T>
jlongArray keep_all(JNIEnv* env, const std::vector<T>& objects) {
    std::vector<jlong> ids;
    for (const T& object : objects) ids.push_back(keep(object));
    return to_java(env, ids);
}

/// Calls `visit(element, index)`. A phone has room for few local references, so each goes at once.
template <class Visit>
void for_each(JNIEnv* env, jobjectArray array, const Visit& visit) {
    for (jsize i = 0; i < env->GetArrayLength(array); ++i) {
        if (env->PushLocalFrame(8) != 0) throw Thrown();
        visit(env->GetObjectArrayElement(array, i), static_cast<std::size_t>(i));
        env->PopLocalFrame(nullptr);
    }
}

std::vector<std::string> texts_from(JNIEnv* env, jobjectArray array) {
    std::vector<std::string> texts;
    for_each(env, array, [&](jobject text, std::size_t) {
        texts.push_back(text_from(env, static_cast<jbyteArray>(text)));
    });
    return texts;
}

/// Java sends null, an image, text, or doubles: the number of axes, their lengths, and the numbers.
Value value_from(JNIEnv* env, jobject object) {
    if (object == nullptr) return {};
    if (env->IsInstanceOf(object, env->FindClass("[B")) != 0)
        return text_from(env, static_cast<jbyteArray>(object));
    if (env->IsInstanceOf(object, env->FindClass("[D")) == 0) return held<Image>(env, object);
    auto* const array = static_cast<jdoubleArray>(object);
    std::vector<double> all(static_cast<std::size_t>(env->GetArrayLength(array)));
    env->GetDoubleArrayRegion(array, 0, static_cast<jsize>(all.size()), all.data());
    if (all[0] == 0) return all[1];
    const auto numbers = all.begin() + 1 + static_cast<int>(all[0]);
    List list{{numbers, all.end()}};
    for (auto length = all.begin() + 1; length != numbers; ++length)
        list.dims.push_back(static_cast<std::int64_t>(*length));
    return list;
}

void release(JNIEnv*, jlong id) {
    drop(id);
}

void set_temporary_folder([[maybe_unused]] JNIEnv* env, [[maybe_unused]] jbyteArray path) {
#ifdef __ANDROID__
    setenv("TMPDIR", text_from(env, path).c_str(), 1);
#endif
}

jbyteArray library_version(JNIEnv* env) {
    return to_java(env, version());
}

jlongArray read_counters(JNIEnv* env) {
    const Counters now = counters();
    const std::array counts{now.plans_made,       now.programs_built,    now.programs_loaded,
                            now.kernels_launched, now.buffers_allocated, now.buffers_in_use};
    return to_java(env, std::vector<jlong>(counts.begin(), counts.end()));
}

jint optimal_dft_size(JNIEnv*, jint size) {
    return get_optimal_dft_size(size);
}

/// A device never closes, so Java knows it by its place in the list.
jint index_of(const Device& device) {
    const std::vector<Device> all = devices();
    return static_cast<jint>(std::ranges::find(all, device) - all.begin());
}

Device device_at(jint index) {
    return devices().at(static_cast<std::size_t>(index));
}

jint count_devices(JNIEnv*) {
    return static_cast<jint>(devices().size());
}

jint select_device(JNIEnv* env, jbyteArray selector) {
    return index_of(selector == nullptr ? Device() : Device(text_from(env, selector)));
}

void set_default(JNIEnv*, jint device) {
    set_default_device(device_at(device));
}

jbyteArray describe_device(JNIEnv* env, jint device) {
    const DeviceInfo& info = device_at(device).info();
    std::string text;
    for (const std::string& fact :
         {info.name, info.platform, info.vendor, info.type, info.version, info.driver_version})
        text += fact + '\0';
    for (const std::string& extension : info.extensions) text += extension + '\0';
    return to_java(env, text);
}

jlong upload(JNIEnv* env, jobject holder, jint offset, jint type, jint width, jint height, jint channels,
             jint row_stride, jint device) {
    const Bytes bytes(env, holder, offset, false);
    return keep(Image({bytes.data(),
                       static_cast<Type>(type),
                       {width, height, channels},
                       static_cast<std::size_t>(row_stride)},
                      device_at(device)));
}

void download(JNIEnv* env, jobject handle, jobject holder, jint offset, jint row_stride) {
    const auto image = held<Image>(env, handle);
    const Bytes bytes(env, holder, offset, true);
    image.read({bytes.data(), image.type(), image.shape(), static_cast<std::size_t>(row_stride)});
}

jlongArray describe_image(JNIEnv* env, jobject handle) {
    const auto image = held<Image>(env, handle);
    const Shape& shape = image.shape();
    return to_java(env, std::array<jlong, 6>{static_cast<jlong>(image.type()), shape.width, shape.height,
                                             shape.channels, shape.batch, index_of(image.device())});
}

void evaluate_images(JNIEnv* env, jobjectArray handles) {
    std::vector<Image> images;
    for_each(env, handles, [&](jobject handle, std::size_t) { images.push_back(held<Image>(env, handle)); });
    evaluate(images);
}

jlong find_operator(JNIEnv* env, jbyteArray text, jboolean is_source) {
    return keep((is_source != 0 ? Operator::from_source : Operator::builtin)(text_from(env, text)));
}

jlongArray apply_operator(JNIEnv* env, jobject op, jobjectArray names, jobjectArray values) {
    const std::vector<std::string> keys = texts_from(env, names);
    std::vector<Argument> arguments;
    for_each(env, values, [&](jobject value, std::size_t i) {
        arguments.push_back({keys.at(i), value_from(env, value)});
    });
    return keep_all(env, held<Operator>(env, op).apply(arguments));
}

jlong parse_pipeline(JNIEnv* env, jbyteArray text, jobjectArray inputs, jobjectArray operators) {
    PipelineOptions options{texts_from(env, inputs)};
    for_each(env, operators,
             [&](jobject op, std::size_t) { options.operators.push_back(held<Operator>(env, op)); });
    return keep(Pipeline(text_from(env, text), options));
}

jlong run_pipeline(JNIEnv* env, jobject pipeline, jobject input) {
    return keep(held<Pipeline>(env, pipeline)(held<Image>(env, input)));
}

jlong apply_pipeline(JNIEnv* env, jobject pipeline, jobjectArray names, jobjectArray images, jobject before) {
    const std::vector<std::string> keys = texts_from(env, names);
    std::map<std::string, Image> inputs;
    for_each(env, images,
             [&](jobject image, std::size_t i) { inputs.emplace(keys.at(i), held<Image>(env, image)); });
    return keep(
        held<Pipeline>(env, pipeline)
            .apply(inputs, before == nullptr ? Pipeline::Results() : held<Pipeline::Results>(env, before)));
}

jlongArray results_of(JNIEnv* env, jobject handle, jbyteArray name) {
    const auto results = held<Pipeline::Results>(env, handle);
    if (name == nullptr) return keep_all(env, results.outputs);
    const auto found = results.named.find(text_from(env, name));
    if (found == results.named.end())
        throw UsageError("the pipeline names no result '" + text_from(env, name) + "'");
    return keep_all(env, std::vector{found->second});
}

template <auto function>
JNINativeMethod method(const char* name, const char* signature) {
    return {const_cast<char*>(name), const_cast<char*>(signature),
            reinterpret_cast<void*>(Guarded<function>::call)};
}

}  // namespace
}  // namespace cloom::java

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void*) {  // NOLINT(readability-identifier-naming)
#ifdef CLOOM_NN
    cloom::add_nn_operators();
#endif
#ifdef CLOOM_VISION
    cloom::add_vision_operators();
#endif
    using namespace cloom::java;
    const std::array methods{
        method<release>("release", "(J)V"),
        method<set_temporary_folder>("setTemporaryFolder", "([B)V"),
        method<library_version>("version", "()[B"),
        method<read_counters>("counters", "()[J"),
        method<optimal_dft_size>("optimalDftSize", "(I)I"),
        method<count_devices>("countDevices", "()I"),
        method<select_device>("selectDevice", "([B)I"),
        method<set_default>("setDefault", "(I)V"),
        method<describe_device>("describeDevice", "(I)[B"),
        method<upload>("upload", "(Ljava/lang/Object;IIIIIII)J"),
        method<download>("download", "(Lcloom/Image;Ljava/lang/Object;II)V"),
        method<describe_image>("describeImage", "(Lcloom/Image;)[J"),
        method<evaluate_images>("evaluate", "([Lcloom/Image;)V"),
        method<find_operator>("findOperator", "([BZ)J"),
        method<apply_operator>("applyOperator", "(Lcloom/Operator;[[B[Ljava/lang/Object;)[J"),
        method<parse_pipeline>("parsePipeline", "([B[[B[Lcloom/Operator;)J"),
        method<run_pipeline>("runPipeline", "(Lcloom/Pipeline;Lcloom/Image;)J"),
        method<apply_pipeline>("applyPipeline", "(Lcloom/Pipeline;[[B[Lcloom/Image;Lcloom/Handle;)J"),
        method<results_of>("results", "(Lcloom/Handle;[B)[J")};
    JNIEnv* env = nullptr;
    if (vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_6) != JNI_OK) return JNI_ERR;
    jclass type = env->FindClass("cloom/Native");
    return type != nullptr && env->RegisterNatives(type, methods.data(), methods.size()) == JNI_OK
               ? JNI_VERSION_1_6
               : JNI_ERR;
}
