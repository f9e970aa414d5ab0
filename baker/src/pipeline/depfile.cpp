#include <set>

#include <navgraph/baker/bake_level.hpp>
#include <navgraph/baker/files.hpp>

namespace navgraph::baker {
namespace {

std::string escape_depfile_path(const std::filesystem::path& file, DepfileFormat format, bool is_output) {
    const std::string text = path_text(file);
    if (text.find_first_of("\r\n") != std::string::npos)
        throw BakeError("a depfile cannot name a file with a line break in its name: " + text);
    std::string result;
    for (const char character : text) {
        // Make's parser acts on these two even after a backslash, unless they come from a function call.
        if (format == DepfileFormat::make && (character == '=' || character == ';')) {
            result += character == '=' ? "$(strip =)" : "$(strip \\;)";
            continue;
        }
        const bool is_drive_colon = result.size() == 1 && file.has_root_name();
        if (character == ' ' || character == '\t' || character == '#' || (character == ':' && !is_drive_colon) ||
            (character == '%' && is_output && format == DepfileFormat::make))
            result += '\\';
        if (character == '$') result += '$';
        result += character;
    }
    return result;
}

}  // namespace

std::string depfile_text(std::span<const LevelReport> reports, DepfileFormat format) {
    std::set<std::string> graphs, inputs;
    for (const LevelReport& report : reports) {
        for (const BakedGraph& graph : report.graphs) graphs.insert(escape_depfile_path(graph.file, format, true));
        for (const std::filesystem::path& input : report.inputs)
            inputs.insert(escape_depfile_path(input, format, false));
    }
    std::string text;
    for (const std::string& graph : graphs) text += (text.empty() ? "" : " ") + graph;
    text += ':';
    for (const std::string& input : inputs) text += " \\\n  " + input;
    text += '\n';
    // An empty rule for each input makes Make rebake, instead of failing, when that input is deleted.
    // With a % it is a pattern rule, which needs an empty recipe. Ninja would reject the escaped name.
    for (const std::string& input : inputs)
        text += input + (format == DepfileFormat::make && input.contains('%') ? ": ;\n" : ":\n");
    return text;
}

}  // namespace navgraph::baker
