#include "base/fail.hpp"
#include "commands.hpp"
#include "doctor/child.hpp"
#include "io/video/frames.hpp"
#include "manual.hpp"
#include "process/self.hpp"

#include <cloom/cloom.hpp>
#include <cloom/nn.hpp>
#include <cloom/vision.hpp>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <cstdio>

namespace {

using cloom::cli::Options;

constexpr int failure = 1;
constexpr int wrong_usage = 2;

CLI::App* add_command(CLI::App& app, const char* name, const char* summary, cloom::cli::Action action,
                      const Options& options) {
    return app.add_subcommand(name, summary)->callback([action, &options] {
        (options.watch ? cloom::cli::watch : cloom::cli::traced)(action, options);
    });
}

void add_device(CLI::App* command, Options& options) {
    command
        ->add_option("--device", options.device,
                     "Such as gpu, cpu, amd, gpu:1, part of a name, or all; or set CLOOM_DEVICE")
        ->type_name("SELECTOR");
}

void add_json(CLI::App* command, Options& options) {
    command->add_flag("--json", options.json, "Print JSON");
}

void add_repeats(CLI::App* command, Options& options) {
    command->add_option("--repeats", options.repeats, "Runs to take the median of")
        ->check(CLI::Range(1, 1000000))
        ->capture_default_str();
}

void add_operators(CLI::App* command, Options& options) {
    command->add_option("--op", options.operator_files, "An operator file of your own")
        ->type_name("FILE")
        ->allow_extra_args(false);
}

void add_reading(CLI::App* command, Options& options) {
    command
        ->add_option("--shrink-to", options.loading.shrink_to,
                     "Decode a JPEG smaller, and faster, while its longer side keeps so many pixels")
        ->check(CLI::PositiveNumber);
    command->add_flag("--as-stored", options.loading.as_stored,
                      "Give a picture's own numbers: not scaled to white, and not divided by alpha");
    command->add_flag("--native", options.native, "Keep a video's alpha, and give more than 8 bits as u16");
    CLI::Option* raw = command->add_option("--raw", options.raw, "The input is frames with no header")
                           ->check(CLI::IsMember(cloom::io::frame_format_names()));
    command->add_option("--size", options.size, "Of raw frames")->type_name("WxH")->needs(raw);
    command
        ->add_option("--rate", options.rate,
                     "Of raw frames, such as 30000/1001; if it is given, a video's frames are dropped or "
                     "repeated to reach it")
        ->default_str("25");
    command->add_option("--matrix", options.matrix, "Of the frames, in place of what the video says")
        ->check(CLI::IsMember({"bt601", "bt709", "bt2020"}));
    command->add_option("--range", options.range, "The range of the frames, in place of what the video says")
        ->check(CLI::IsMember({"limited", "full"}));
}

void add_job(CLI::App* command, Options& options) {
    command
        ->add_option(
            "pipeline-and-input", options.operands,
            "The pipeline's text, unless -f gives it, then pictures, folders, a video, or - for a pipe")
        ->type_name("PIPELINE INPUT");
    command->add_option("-f,--file", options.pipeline_file, "Read the pipeline from a file")
        ->type_name("FILE");
    command->add_option("--with", options.named_inputs, "A further input, for the pipeline to use by name")
        ->type_name("NAME=FILE")
        ->allow_extra_args(false);
    command->add_flag("--no-fuse", options.no_fuse, "Run step by step; the result is the same");
    add_operators(command, options);
    command->add_flag("--check", options.check, "Find reads past a radius or outside a table; slow");
    command->add_flag("--watch", options.watch, "Run again whenever a file of --op or -f is saved");
    command->add_option("--trace", options.trace_file, "Write builds, transfers and kernels for Perfetto")
        ->type_name("FILE");
    add_device(command, options);
    command->add_option("--max-pixels", options.loading.max_pixels, "Refuse a larger picture or frame")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    add_reading(command, options);
}

void add_writing(CLI::App* run, Options& options) {
    run->add_option("--format", options.format,
                    "Of the files in a folder, such as png; or of frames: y4m, or as for --raw")
        ->type_name("FORMAT");
    run->add_option(
           "--quality", options.quality,
           "Of a picture or a video; without it, JPEG and HEIC take 95, and other pictures are lossless")
        ->check(CLI::Range(1, 100));
    run->add_option("--codec", options.codec, "Of a video, by FFmpeg's name, such as hevc or ffv1")
        ->type_name("NAME");
    run->add_flag("--no-audio", options.no_audio, "Leave a video's sound out");
    run->add_flag("--keep-metadata", options.keep_metadata,
                  "Carry EXIF, XMP and resolution over, or a video's tags; they can hold a location");
    run->add_flag("-r,--recursive", options.recursive, "Look in the folders within a folder too");
    run->add_flag("--skip-existing", options.skip_existing, "Leave out what is done already")
        ->excludes(run->add_flag("--overwrite", options.overwrite, "Replace files in a folder, and inputs"));
}

void describe(CLI::App& app, Options& options) {
    app.set_version_flag("--version", fmt::format("cloom {}", cloom::version()));
    app.require_subcommand(0, 1);
    app.footer(
        "Example:\n  cloom run 'gray | gaussian_blur(5) | sobel_magnitude | threshold(40)' photo.jpg -o "
        "edges.png");

    CLI::App* run = add_command(app, "run", "Run a pipeline", cloom::cli::run, options);
    add_job(run, options);
    run->add_option("-o,--output", options.outputs,
                    "A file, a folder or -; with NAME=, for a named result. A .csv file gathers the rows of "
                    "all inputs. A statistic is printed without it")
        ->type_name("[NAME=]FILE")
        ->allow_extra_args(false);

    add_writing(run, options);
    run->add_flag("--json", options.json, "Print the results, such as lists of points, as a line of JSON")
        ->excludes("--output");
    run->add_flag("--jsonl", options.jsonl,
                  "Print a JSON object with the file and its result, a line for each")
        ->excludes("--output", "--json");
    run->add_option("--labels", options.labels_file,
                    "Print the names on its lines in place of a network's class indices")
        ->type_name("FILE");

    CLI::App* info =
        add_command(app, "info", "Describe pictures and videos, and what cloom does when it reads them",
                    cloom::cli::describe_files, options);
    info->add_option("files", options.operands, "Pictures, arrays, videos or ONNX models")
        ->type_name("FILE")
        ->required();
    add_reading(info, options);
    add_json(info, options);

    add_job(
        add_command(app, "warm", "Build a pipeline's kernels into the cache, so that its first run is fast",
                    cloom::cli::warm, options),
        options);

    CLI::App* explain = add_command(app, "explain", "Show what fuses, and why the rest does not",
                                    cloom::cli::explain, options);
    add_job(explain, options);
    explain->add_flag("--source", options.source, "Print the kernels");
    add_json(explain, options);

    CLI::App* bench =
        add_command(app, "bench", "Time a pipeline, kernel by kernel", cloom::cli::bench, options);
    add_job(bench, options);
    add_repeats(bench, options);
    add_json(bench, options);

    CLI::App* tune = add_command(app, "tune", "Measure the device, and store the settings that suit it",
                                 cloom::cli::tune, options);
    add_device(tune, options);
    add_repeats(tune, options);
    tune->add_option("--side", options.side, "Of the square picture to measure with")
        ->check(CLI::Range(16, 16384))
        ->capture_default_str();
    tune->add_flag("--reset", options.reset, "Go back to the defaults");

    CLI::App* ops =
        add_command(app, "ops", "List the operators, or describe one", cloom::cli::list_operators, options);
    ops->add_option("name", options.operator_name, "The operator to describe");
    add_operators(ops, options);
    add_json(ops, options);

    CLI::App* devices = add_command(app, "devices", "List the devices, and mark the default",
                                    cloom::cli::list_devices, options);
    add_device(devices, options);
    devices->add_flag("-v,--verbose", options.verbose, "Give limits, versions and extensions too");
    add_json(devices, options);

    CLI::App* doctor = add_command(app, "doctor", "Find what is wrong with the OpenCL installation",
                                   cloom::cli::doctor, options);
    doctor->add_option("--timeout", options.timeout_seconds, "How long a driver may take to answer")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.1, 3600.0))
        ->capture_default_str();
    add_json(doctor, options);

    app.add_subcommand("completion", "Print the script that completes cloom's words in a shell")
        ->add_option_function<std::string>(
            "shell", [&](const std::string& shell) { fmt::print("{}", cloom::cli::completion(app, shell)); },
            "The shell")
        ->check(CLI::IsMember({"bash", "zsh", "fish"}))
        ->required();
    // For the build, which installs the page.
    app.add_subcommand("man")->group("")->callback([&] { fmt::print("{}", cloom::cli::manual_page(app)); });
}

int complain(const char* message, int status) {
    static_cast<void>(std::fprintf(stderr, "cloom: %s\n", message));
    return status;
}

/// In reverse, as CLI11 takes them. A file such as "-out.png", which `*` may give, must not pass for an
/// option, and nor must any after "--". CLI11 would end the command's operands at that word.
std::vector<std::string> words_from(int argc, char** argv) {
    std::vector<std::string> words;
    bool options_have_ended = false;
    for (int i = 1; i < argc; ++i) {
        const std::string word = argv[i];
        if (word == "--" && !std::exchange(options_have_ended, true)) continue;
        // MinGW's GCC 12.2 reads a path as Latin-1 and prints it as UTF-8.
        if (std::filesystem::path(word).string() != word)
            cloom::fail("this build garbles '{}', which is not ASCII; build cloom with GCC 13 or later",
                        word);
        std::error_code absent;
        const bool is_file = word.starts_with('-') && word != "-" &&
                             (options_have_ended ||
                              (word.find('.') != std::string::npos && std::filesystem::exists(word, absent)));
        words.push_back(is_file ? "./" + word : word);
    }
    std::ranges::reverse(words);
    return words;
}

int run_command(int argc, char** argv) {
    cloom::cli::own_program = argv[0];
    if (argc == 4 && argv[1] == cloom::cli::child_command) cloom::cli::answer_parent(argv[2], argv[3]);
    cloom::add_vision_operators();
    cloom::add_nn_operators();
    Options options;
    CLI::App app("Fused image and array pipelines on any OpenCL device.", "cloom");
    // On Windows, CLI11 would take a path such as /photos for an option.
    app.allow_windows_style_options(false);
    describe(app, options);
    try {
        app.parse(words_from(argc, argv));
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return complain(fmt::format("{}; see 'cloom --help'", error.what()).c_str(), wrong_usage);
    }
    if (app.get_subcommands().empty())
        return complain(("a command is missing\n\n" + app.help()).c_str(), wrong_usage);
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0
               ? 0
               : complain("cannot write to standard output", failure);
}

}  // namespace

int main(int argc, char** argv) try {
    return run_command(argc, argv);
} catch (const cloom::UsageError& error) {
    return complain(error.what(), wrong_usage);
} catch (const std::bad_alloc&) {
    return complain("out of memory", failure);
} catch (const std::exception& error) {
    return complain(error.what(), failure);
}
