// `hash GRAPH` prints a hash of the exact query results, which must be the same on one thread and on several. `record
// GRAPH` prints the results that later releases guarantee for GRAPH. `check GRAPH FILE` compares those results with the
// golden file FILE.
#include <algorithm>
#include <array>
#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <future>
#include <iterator>
#include <sstream>

#include <navgraph/formats/bytes.hpp>
#include <navgraph/formats/hash.hpp>

#include "golden/queries.hpp"

namespace navgraph::support {
namespace {

std::uint64_t hash_query_results(const Graph& graph) {
    formats::ByteWriter writer;
    for (const QueryResult& result : run_all_queries(graph, 30))
        for (const double value : result.values) writer.write_u64(std::bit_cast<std::uint64_t>(value));
    return formats::hash_bytes(writer.get_bytes());
}

bool print_hash(const Graph& graph) {
    const std::uint64_t single_threaded_hash = hash_query_results(graph);
    std::printf("%016" PRIx64 "\n", single_threaded_hash);
    std::array<std::future<std::uint64_t>, 3> threads;
    for (auto& thread : threads) thread = std::async(std::launch::async, hash_query_results, std::cref(graph));
    for (auto& thread : threads)
        if (thread.get() != single_threaded_hash)
            return std::fputs("query results differ between threads\n", stderr), false;
    return true;
}

std::vector<QueryResult> get_guaranteed_results(const Graph& graph) {
    std::vector<QueryResult> results = run_all_queries(graph, 16);
    std::erase_if(results, [](const QueryResult& result) { return result.compatibility == CompatibilityLevel::none; });
    return results;
}

std::string format_result(const QueryResult& result) {
    std::ostringstream line;
    line.precision(8);
    line << result.query_name;
    for (const double value : result.values) line << ' ' << value;
    return line.str();
}

bool is_compatible(const QueryResult& result, const std::string& recorded_line) {
    std::istringstream line(recorded_line);
    std::string query_name;
    line >> query_name;
    const std::vector<double> recorded(std::istream_iterator<double>(line), {});
    const auto is_close = [](double actual, double expected) {
        return std::abs(actual - expected) <= 0.002 + 1e-4 * std::abs(expected);
    };
    if (query_name != result.query_name || recorded.size() != result.values.size()) return false;
    if (result.compatibility == CompatibilityLevel::same) return std::ranges::equal(result.values, recorded, is_close);
    // A much cheaper path must have passed through an obstruction.
    const double cost = result.values[1];
    return result.values[0] == recorded[0] && cost <= 1.05 * recorded[1] + 0.01 && cost >= 0.85 * recorded[1];
}

bool check_golden_file(const Graph& graph, const char* recorded_file) {
    std::ifstream file(recorded_file);
    bool all_compatible = true;
    std::string line;
    for (const QueryResult& result : get_guaranteed_results(graph)) {
        if (std::getline(file, line) && is_compatible(result, line)) continue;
        std::printf("recorded: %s\n     now: %s\n", line.c_str(), format_result(result).c_str());
        all_compatible = false;
    }
    return all_compatible && !std::getline(file, line);
}

bool run_command(std::span<char*> arguments) {
    if (arguments.size() < 3) return false;
    std::ifstream file(arguments[2], std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    const auto graph = Graph::load(std::as_bytes(std::span(bytes)));
    if (!graph) return std::puts(graph.error().message()), false;
    const std::string_view command = arguments[1];
    if (command == "hash") return print_hash(*graph);
    if (command == "check") return arguments.size() == 4 && check_golden_file(*graph, arguments[3]);
    if (command != "record") return false;
    for (const QueryResult& result : get_guaranteed_results(*graph)) std::puts(format_result(result).c_str());
    return true;
}

}  // namespace
}  // namespace navgraph::support

int main(int argc, char** argv) { return navgraph::support::run_command(std::span(argv, argc)) ? 0 : 1; }
