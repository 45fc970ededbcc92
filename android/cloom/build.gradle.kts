plugins { id("com.android.library") }

val root = projectDir.resolve("../..")

android {
    namespace = "cloom.android"
    compileSdk = 35
    ndkVersion = "27.2.12479018"
    defaultConfig {
        minSdk = 24
        consumerProguardFiles("consumer-rules.pro")
        ndk { abiFilters += listOf("arm64-v8a", "armeabi-v7a") }
        externalNativeBuild.cmake {
            targets += "cloom_jni"
            arguments += listOf(
                "-DCMAKE_BUILD_TYPE=MinSizeRel", "-DANDROID_SUPPORT_FLEXIBLE_PAGE_SIZES=ON", "-DCLOOM_JAVA=ON",
                "-DCLOOM_IO=OFF", "-DCLOOM_VISION=OFF", "-DCLOOM_NN=OFF", "-DCLOOM_INSTALL=OFF", "-DCLOOM_HEADERS=$root/build-headers",
            )
        }
    }
    externalNativeBuild.cmake {
        path = root.resolve("CMakeLists.txt")
        version = "3.25.0+"
    }
    sourceSets["main"].java.srcDir(root.resolve("java/src"))
    sourceSets["main"].resources.srcDir(root.resolve("java/src"))
}
