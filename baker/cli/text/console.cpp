#include "console.hpp"

#include <chrono>
#include <cstdio>

#include <fmt/format.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace navgraph::cli {
namespace {

constexpr std::size_t bar_width = 40;
bool bar_shown = false;

void erase_bar() {
    if (bar_shown) std::fputs(fmt::format("\r{:{}}\r", "", bar_width + 8).c_str(), stderr);
    bar_shown = false;
}

void write_line(std::FILE* stream, std::string line) {
    erase_bar();
    for (char& character : line)
        if ((static_cast<unsigned char>(character) < ' ' && character != '\n') || character == '\x7f') character = '?';
    line += '\n';
    // Keeps the two streams in order when they go to one log.
    if (stream == stderr) std::fflush(stdout);
    std::fputs(line.c_str(), stream);
}

}  // namespace

void print(std::string_view line) { write_line(stdout, std::string(line)); }
void print_warning(std::string_view message) { write_line(stderr, fmt::format("warning: {}", message)); }
void print_error(std::string_view message) { write_line(stderr, fmt::format("error: {}", message)); }

std::function<void(std::size_t, std::size_t)> make_progress_bar() {
    if (isatty(fileno(stderr)) == 0) return {};
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds redraw_interval(50);
    return [next_redraw = Clock::now() + redraw_interval, redraw_interval](std::size_t completed_count,
                                                                           std::size_t total_count) mutable {
        if (completed_count >= total_count) return erase_bar();
        if (Clock::now() < next_redraw) return;
        next_redraw = Clock::now() + redraw_interval;
        const std::string filled(bar_width * completed_count / total_count, '#');
        std::fputs(fmt::format("\r[{:{}}] {:3}%", filled, bar_width, 100 * completed_count / total_count).c_str(),
                   stderr);
        bar_shown = true;
    };
}

std::string format_number(float value) { return fmt::format("{}", std::round(double{value} * 100) / 100 + 0.0); }

std::string format_point(Vec3 point) {
    return fmt::format("({}, {}, {})", format_number(point.x), format_number(point.y), format_number(point.z));
}

std::string format_count(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace navgraph::cli
