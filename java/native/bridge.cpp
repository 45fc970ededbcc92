#include "bridge.hpp"

#include <cloom/error.hpp>

#include <mutex>
#include <unordered_map>

namespace cloom::java {
namespace {

struct Table {
    std::mutex mutex;
    std::unordered_map<jlong, std::any> objects;
    jlong last_id = 0;
};

Table& table() {
    static auto* const made = new Table();
    return *made;
}

[[noreturn]] void raise(JNIEnv* env, const char* type, const char* message) {
    env->ThrowNew(env->FindClass(type), message);
    throw Thrown();
}

template <class T>
T made(T object) {
    if (object == nullptr) throw Thrown();
    return object;
}

}  // namespace

jlong keep(std::any object) {
    const std::scoped_lock lock(table().mutex);
    table().objects.emplace(++table().last_id, std::move(object));
    return table().last_id;
}

void drop(jlong id) {
    std::unique_lock lock(table().mutex);
    const auto dropped = table().objects.extract(id);
    lock.unlock();
}

std::any look_up(JNIEnv* env, jobject handle) {
    if (handle == nullptr) raise(env, "java/lang/NullPointerException", "an argument is null");
    static auto* const id = env->GetFieldID(env->FindClass("cloom/Handle"), "id", "J");
    const std::scoped_lock lock(table().mutex);
    const auto found = table().objects.find(env->GetLongField(handle, id));
    if (found == table().objects.end()) raise(env, "java/lang/IllegalStateException", "the object is closed");
    return found->second;
}

std::string text_from(JNIEnv* env, jbyteArray bytes) {
    std::string text(static_cast<std::size_t>(env->GetArrayLength(bytes)), '\0');
    env->GetByteArrayRegion(bytes, 0, static_cast<jsize>(text.size()), reinterpret_cast<jbyte*>(text.data()));
    return text;
}

jbyteArray to_java(JNIEnv* env, std::string_view text) {
    const auto size = static_cast<jsize>(text.size());
    jbyteArray bytes = made(env->NewByteArray(size));
    env->SetByteArrayRegion(bytes, 0, size, reinterpret_cast<const jbyte*>(text.data()));
    return bytes;
}

jlongArray to_java(JNIEnv* env, std::span<const jlong> numbers) {
    const auto size = static_cast<jsize>(numbers.size());
    jlongArray array = made(env->NewLongArray(size));
    env->SetLongArrayRegion(array, 0, size, numbers.data());
    return array;
}

Bytes::Bytes(JNIEnv* env, jobject holder, jint offset, bool is_written)
    : env_(env), offset_(offset), is_written_(is_written) {
    if (env->IsInstanceOf(holder, env->FindClass("[B")) != 0) array_ = static_cast<jbyteArray>(holder);
    start_ = array_ != nullptr ? made(env->GetByteArrayElements(array_, nullptr))
                               : static_cast<jbyte*>(env->GetDirectBufferAddress(holder));
}

Bytes::~Bytes() {
    if (array_ != nullptr) env_->ReleaseByteArrayElements(array_, start_, is_written_ ? 0 : JNI_ABORT);
}

void pass_on(JNIEnv* env) noexcept try {
    try {
        throw;
    } catch (const std::bad_alloc&) {
        raise(env, "java/lang/OutOfMemoryError", "cloom is out of memory");
    } catch (const std::exception& error) {
        jclass type = made(env->FindClass("cloom/Native"));
        env->CallStaticVoidMethod(type, made(env->GetStaticMethodID(type, "fail", "([BZ)V")),
                                  to_java(env, error.what()),
                                  static_cast<jboolean>(dynamic_cast<const UsageError*>(&error) != nullptr));
    }
} catch (...) {  // NOLINT(bugprone-empty-catch): Java's exception is pending
}

}  // namespace cloom::java
