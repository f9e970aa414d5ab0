#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace navgraph::cli {

enum class ExitCode : std::uint8_t {
    success = 0,
    /// The command ran, but a graph is stale or missing, or no path exists.
    negative_result = 1,
    bad_input = 2,
};

struct Option {
    /// "-o,--output", or a word without dashes for a positional argument.
    std::string names;
    /// The placeholder for the value in the help text, such as "FILE".
    std::string value_name;
    std::string help;
    /// A flag, one value, or a value that may be repeated.
    std::variant<bool*, unsigned*, std::string*, std::vector<std::string>*> target;
    bool required = false;
};

inline Option make_json_option(bool& json) { return {"--json", "", "Print one JSON object a line", &json}; }

struct Usage {
    std::string name, summary;
    /// Shown under the options.
    std::string examples;
    std::vector<Option> options;
};

/// Commands describe their options as data, so that only main.cpp has to compile the parser.
class Command {
public:
    virtual ~Command() = default;
    /// The options point into the command.
    virtual Usage get_usage() = 0;
    /// Throws baker::BakeError for bad input.
    virtual ExitCode run() = 0;
};

// Each command is defined in commands/NAME.cpp and listed in main.cpp.
std::unique_ptr<Command> make_bake_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_watch_command();
std::unique_ptr<Command> make_info_command();
std::unique_ptr<Command> make_path_command();
std::unique_ptr<Command> make_range_command();
std::unique_ptr<Command> make_why_command();
std::unique_ptr<Command> make_view_command();
std::unique_ptr<Command> make_export_command();

}  // namespace navgraph::cli
