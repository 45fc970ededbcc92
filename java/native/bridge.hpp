#pragma once

#include <jni.h>

#include <any>
#include <span>
#include <stdexcept>
#include <string>

// How values, objects and exceptions cross between Java and C++.
namespace cloom::java {

/// A Java exception is pending already.
struct Thrown {};

/// Java holds a number for each object, so that a closed one is an exception, never a wild pointer.
jlong keep(std::any object);
void drop(jlong id);
/// A copy of what a `Handle` stands for.
std::any look_up(JNIEnv* env, jobject handle);

template <class T>
T held(JNIEnv* env, jobject handle) {
    return std::any_cast<T>(look_up(env, handle));
}

/// Text crosses as bytes, since JNI's strings are not quite UTF-8.
std::string text_from(JNIEnv* env, jbyteArray bytes);
jbyteArray to_java(JNIEnv* env, std::string_view text);
jlongArray to_java(JNIEnv* env, std::span<const jlong> numbers);

/// The bytes of a direct `ByteBuffer` or of a `byte[]`, from `offset` on.
class Bytes {
public:
    Bytes(JNIEnv* env, jobject holder, jint offset, bool is_written);
    ~Bytes();
    Bytes(const Bytes&) = delete;
    Bytes& operator=(const Bytes&) = delete;

    void* data() const { return start_ + offset_; }

private:
    JNIEnv* env_;
    jbyteArray array_ = nullptr;
    jbyte* start_;
    jint offset_;
    bool is_written_;
};

/// Turns the exception that is being handled into Java's.
void pass_on(JNIEnv* env) noexcept;

template <auto function>
struct Guarded;

/// A static native method. No C++ exception leaves it.
template <class Result, class... Arguments, Result (*function)(JNIEnv*, Arguments...)>
struct Guarded<function> {
    static Result JNICALL call(JNIEnv* env, jclass, Arguments... arguments) try {
        return function(env, arguments...);
    } catch (...) {
        pass_on(env);
        return Result();
    }
};

}  // namespace cloom::java
