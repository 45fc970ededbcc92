// The names and limits of real devices. Where no report of one gave a figure, it is a likely one.
#include "devices.hpp"

#include <array>
#include <cstdlib>
#include <sstream>

namespace mock {
namespace {

constexpr const char* defaults =
    "type=4,available=1,unified=0,version=OpenCL 1.2 "
    ",driver=1.0,units=8,group=256,side=256,local=32768,reserved=0,memory=2147483648,"
    "allocation=536870912,extensions=cl_khr_fp64,board=,devices=1,late=0,crash=,hang=,build_ms=0,"
    "page=4096,refuses=,kernel_group=1024,arguments=1024,local_type=1,floats=0xbf,profile=FULL_PROFILE";

const std::map<std::string, std::string>& known() {
    static const std::map<std::string, std::string> devices{
        {"radeon",
         "platform=AMD Accelerated Parallel Processing,name=Capeverde,board=AMD Radeon (TM) R9 "
         "M375,vendor=Advanced Micro Devices,id=0x1002,"
         "version=OpenCL 1.2 AMD-APP "
         "(2482.3),driver=2482.3,units=5,allocation=1596981248,extensions=cl_khr_fp64 "
         "cl_amd_device_attribute_query "},
        {"intel_gpu",
         "platform=Intel(R) OpenCL,name=Intel(R) HD Graphics 520,vendor=Intel(R) "
         "Corporation,id=0x8086,units=24,unified=1,local=65536"},
        {"intel_cpu",
         "platform=Intel(R) OpenCL,name=Intel(R) Core(TM) i7-6500U CPU,vendor=Intel(R) "
         "Corporation,id=0x8086,type=2,units=4,unified=1"},
        {"tesla",
         "platform=NVIDIA CUDA,name=Tesla K80,vendor=NVIDIA Corporation,id=0x10de,version=OpenCL 1.2 "
         "CUDA,driver=375.26,units=13,group=1024,side=1024,local=49152,late=1"},
        {"h100",
         "tesla,name=NVIDIA H100 80GB HBM3,units=132,generation=9,extensions=cl_khr_fp64 "
         "cl_nv_device_attribute_query cl_khr_device_uuid cl_khr_external_memory_opaque_fd"},
        {"mali",
         "platform=ARM Platform,name=Mali-G71,vendor=ARM,id=0x60a00002,version=OpenCL 2.0 v1.r9p0-01rel0,"
         "group=384,kernel_group=192,unified=1,local_type=2,floats=0x3f,extensions=cl_khr_fp16"},
        {"mali_t628",
         "mali,name=Mali-T628,id=0x6200010,version=OpenCL 1.2 v1.r12p0-04rel0,units=2,group=256,"
         "kernel_group=64,extensions=cl_khr_fp16 cl_khr_fp64"},
        {"adreno",
         "platform=QUALCOMM Snapdragon(TM),name=QUALCOMM Adreno(TM),vendor=QUALCOMM,id=0x5143,"
         "version=OpenCL 2.0 Adreno(TM) 650,units=3,group=1024,side=1024,kernel_group=96,unified=1,"
         "memory=3992293376,allocation=998073344,floats=0x16,extensions=cl_khr_fp16"},
        {"apple_m1",
         "platform=Apple,name=Apple M1,vendor=Apple,id=0x1027f00,driver=1.2 1.0,unified=1,"
         "memory=11453251584,allocation=2147483648,arguments=4096,floats=0xbe,extensions="},
        {"powervr",
         "platform=PowerVR,name=PowerVR B-Series BXE-4-32,vendor=Imagination Technologies,id=0x1010,"
         "driver=23.2@6491706,units=1,group=512,side=512,kernel_group=32,local=4096,unified=1,floats=0x16,"
         "profile=EMBEDDED_PROFILE,extensions=cl_khr_fp16"},
        {"clover", "platform=Clover,name=AMD CAPE VERDE,vendor=AMD,id=0x1002,version=OpenCL 1.1 Mesa"},
    };
    return devices;
}

void read_facts(const std::string& text, Device& device) {
    std::istringstream stream(text);
    for (std::string fact; std::getline(stream, fact, ',');) {
        const std::size_t sign = fact.find('=');
        if (sign == std::string::npos) {
            read_facts(known().at(fact), device);
        } else {
            device.facts[fact.substr(0, sign)] = fact.substr(sign + 1);
        }
    }
}

template <class T>
std::string bytes_of(T value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

std::vector<Device> requested_devices() {
    const char* request = std::getenv("CLOOM_MOCK");
    std::istringstream stream(request != nullptr ? request : "radeon");
    std::vector<Device> devices;
    for (std::string text; std::getline(stream, text, ';');)
        read_facts(defaults + ("," + text), devices.emplace_back());
    return devices;
}

std::string device_answer(const Device& device, cl_device_info query) {
    static const std::map<cl_device_info, std::string> texts{
        {CL_DEVICE_NAME, "name"},           {CL_DEVICE_VENDOR, "vendor"},
        {CL_DEVICE_VERSION, "version"},     {CL_DRIVER_VERSION, "driver"},
        {CL_DEVICE_PROFILE, "profile"},     {CL_DEVICE_EXTENSIONS, "extensions"},
        {CL_DEVICE_BOARD_NAME_AMD, "board"}};
    static const std::map<cl_device_info, std::string> ints{
        {CL_DEVICE_VENDOR_ID, "id"},
        {CL_DEVICE_AVAILABLE, "available"},
        {CL_DEVICE_LOCAL_MEM_TYPE, "local_type"},
        {CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, "generation"},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, "unified"},
        {CL_DEVICE_MAX_COMPUTE_UNITS, "units"}};
    static const std::map<cl_device_info, std::string> longs{{CL_DEVICE_TYPE, "type"},
                                                             {CL_DEVICE_LOCAL_MEM_SIZE, "local"},
                                                             {CL_DEVICE_SINGLE_FP_CONFIG, "floats"},
                                                             {CL_DEVICE_MAX_PARAMETER_SIZE, "arguments"},
                                                             {CL_DEVICE_GLOBAL_MEM_SIZE, "memory"},
                                                             {CL_DEVICE_MAX_MEM_ALLOC_SIZE, "allocation"}};
    if (texts.contains(query)) return device.text(texts.at(query)) + '\0';
    if (ints.contains(query)) return bytes_of(static_cast<cl_uint>(device.number(ints.at(query))));
    if (longs.contains(query)) return bytes_of(device.number(longs.at(query)));
    if (query == CL_DEVICE_SVM_CAPABILITIES) return bytes_of(cl_bitfield{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER});
    if (query == CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM) return bytes_of(qualcomm_padding);
    if (query == CL_DEVICE_PAGE_SIZE_QCOM) return bytes_of(static_cast<std::size_t>(device.number("page")));
    if (query == CL_DEVICE_UUID_KHR) return bytes_of(std::array<const Device*, 2>{&device});
    const auto side = static_cast<std::size_t>(device.number("side"));
    if (query == CL_DEVICE_MAX_WORK_ITEM_SIZES) return bytes_of(std::array{side, side, side});
    if (query == CL_DEVICE_PLATFORM) return bytes_of(static_cast<const void*>(&device));
    return query == CL_DEVICE_MAX_WORK_GROUP_SIZE ? bytes_of(static_cast<std::size_t>(device.number("group")))
                                                  : "";
}

std::string platform_answer(const Device& device, cl_platform_info query) {
    const std::map<cl_platform_info, std::string> texts{
        {CL_PLATFORM_NAME, device.text("platform")},   {CL_PLATFORM_VENDOR, device.text("vendor")},
        {CL_PLATFORM_VERSION, device.text("version")}, {CL_PLATFORM_EXTENSIONS, "cl_khr_icd"},
        {CL_PLATFORM_ICD_SUFFIX_KHR, "MOCK"},          {CL_PLATFORM_PROFILE, "FULL_PROFILE"}};
    return texts.contains(query) ? texts.at(query) + '\0' : "";
}

}  // namespace mock
