#include "manual.hpp"

#include <fmt/ranges.h>
#include <cloom/cloom.hpp>

namespace cloom::cli {

namespace {

std::vector<const CLI::App*> commands_of(const CLI::App& app) {
    return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::vector<std::string> flags_of(const CLI::Option& option) {
    std::vector<std::string> flags;
    for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
    for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
    return flags;
}

std::string operator_names() {
    std::string names;
    for (const Operator& op : operators()) names += (names.empty() ? "" : " ") + op.info().name;
    return names;
}

/// The text with a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text)
        result += special.find(c) == std::string_view::npos ? std::string{c} : std::string{'\\', c};
    return result;
}

std::string for_bash(const CLI::App& app) {
    std::string names;
    std::string cases;
    for (const CLI::App* command : commands_of(app)) {
        names += command->get_name() + " ";
        std::string flags;
        for (const CLI::Option* option : command->get_options())
            flags += fmt::format("{} ", fmt::join(flags_of(*option), " "));
        cases += fmt::format("    {}:-*) words='{}' ;;\n", command->get_name(), flags);
    }
    return fmt::format(R"(_cloom() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    case ${{COMP_WORDS[1]}}:$word in
{}    ops:*) words='{}' ;;
    esac
    ((COMP_CWORD > 1)) || words='{}--help --version'
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _cloom cloom
)",
                       cases, operator_names(), names);
}

std::string for_fish(const CLI::App& app) {
    std::string script =
        fmt::format("complete -c cloom -n '__fish_seen_subcommand_from ops' -f -a '{}'\n", operator_names());
    for (const CLI::App* command : commands_of(app)) {
        script += fmt::format("complete -c cloom -n __fish_use_subcommand -f -a {} -d '{}'\n",
                              command->get_name(), escaped(command->get_description(), "'"));
        for (const CLI::Option* option : command->get_options()) {
            for (const std::string& name : option->get_lnames())
                script +=
                    fmt::format("complete -c cloom -n '__fish_seen_subcommand_from {}' -l {}{} -d '{}'\n",
                                command->get_name(), name, option->get_expected_min() > 0 ? " -r" : "",
                                escaped(option->get_description(), "'"));
        }
    }
    return script;
}

}  // namespace

std::string manual_page(const CLI::App& app) {
    std::string page = fmt::format(R"(.TH CLOOM 1 "" "cloom {}"
.SH NAME
cloom \- {}
.SH SYNOPSIS
.B cloom
\fICOMMAND\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
A pipeline is operators with | between them. \fBcloom ops\fR lists the operators.
.PP
cloom run \(aqgray | gaussian_blur(5) | sobel_magnitude\(aq photo.jpg \-o edges.png
.SH COMMANDS
)",
                                   version(), app.get_description());
    for (const CLI::App* command : commands_of(app)) {
        page += fmt::format(".SS cloom {}\n{}.\n", command->get_name(), command->get_description());
        for (const CLI::Option* option : command->get_options()) {
            if (option == command->get_help_ptr()) continue;
            page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n\\&{}.\n",
                                escaped(fmt::to_string(fmt::join(flags_of(*option), ", ")), "-"),
                                option->get_expected_max() > 0 ? option->get_type_name() : "",
                                escaped(option->get_description(), "-"));
        }
    }
    return page + R"(.SH ENVIRONMENT
.TP
.B CLOOM_DEVICE
As \-\-device.
.TP
.B CLOOM_CACHE_DIR
Where built programs are kept. It is safe to delete.
.TP
.B CLOOM_OPENCL_LIBRARY
The OpenCL loader to open.
.SH EXIT STATUS
0, 1 for a failure, or 2 for wrong usage or a mistake in the pipeline.
)";
}

std::string completion(const CLI::App& app, const std::string& shell) {
    if (shell == "fish") return for_fish(app);
    return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + for_bash(app);
}

}  // namespace cloom::cli
