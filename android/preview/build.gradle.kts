plugins { id("com.android.application") }

android {
    namespace = "cloom.preview"
    compileSdk = 35
    defaultConfig {
        minSdk = 24
        targetSdk = 35
    }
}

dependencies {
    implementation(project(":cloom"))
    // These libraries ask for several versions of Kotlin's, whose classes would then be there twice.
    implementation(platform("org.jetbrains.kotlin:kotlin-bom:1.9.25"))
    implementation("androidx.activity:activity:1.9.3")
    implementation("androidx.camera:camera-camera2:1.4.1")
    implementation("androidx.camera:camera-view:1.4.1")
}
