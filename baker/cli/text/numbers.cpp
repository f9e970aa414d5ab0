#include "numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include <fmt/format.h>

#include <navgraph/baker/diagnostics.hpp>

#include "console.hpp"

namespace navgraph::cli {
namespace {

using baker::BakeError;

constexpr std::string_view separators = ", \t;|()[]\"'";
constexpr std::string_view non_comma_separators = separators.substr(1);

std::vector<std::string_view> split(std::string_view text, std::string_view delimiters) {
    std::vector<std::string_view> fields;
    for (std::size_t start = text.find_first_not_of(delimiters); start < text.size();) {
        const std::size_t end = std::min(text.find_first_of(delimiters, start), text.size());
        fields.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(delimiters, end);
    }
    return fields;
}

std::optional<float> to_number(std::string_view field) {
    if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || end != field.data() + field.size()) return std::nullopt;
    return static_cast<float>(value);
}

std::string_view truncate_text(std::string_view text) { return text.substr(0, 60); }

/// Commas separate the coordinates of a point, as in "1,0,2 5,0,3". A pair, as in "1,5 0 2", can only be a decimal
/// comma.
void reject_decimal_commas(std::string_view text, std::string_view context) {
    for (const std::string_view group : split(text, non_comma_separators)) {
        const std::vector<std::string_view> parts = split(group, ",");
        if (parts.size() == 2 && to_number(parts[0]) && parts[1].find_first_not_of("0123456789") == std::string::npos)
            throw BakeError(fmt::format("{}: \"{}\" looks like a number with a decimal comma; write {}.{}", context,
                                        truncate_text(group), truncate_text(parts[0]), truncate_text(parts[1])));
    }
}

/// Parentheses enclose whole points. Around a single number they are a spreadsheet's notation for a negative value.
void reject_bracketed_numbers(std::string_view text, std::string_view context) {
    for (std::size_t open = text.find('('); open != std::string::npos; open = text.find('(', open + 1)) {
        const std::string_view inside = text.substr(open + 1, text.find_first_of("()", open + 1) - open - 1);
        if (to_number(inside))
            throw BakeError(fmt::format(
                "{}: \"({})\" may be a negative number; write it with a minus sign, or without the brackets", context,
                truncate_text(inside)));
    }
}

/// A header such as "x0,z0,y0,x1,z1,y1" shows that the columns would be misread.
void reject_wrong_column_order(const std::vector<std::string_view>& header, std::string_view context) {
    std::string axes;
    for (const std::string_view name : header)
        if (const std::size_t axis = name.find_last_of("xyzXYZ"); axis != std::string::npos)
            axes += static_cast<char>(name[axis] | ('a' - 'A'));
    if (header.size() == 6 && axes.size() == 6 && axes != "xyzxyz")
        throw BakeError(fmt::format("{}: the columns must be the start's x, y and z, and then the goal's", context));
}

/// A spreadsheet's "#REF!" or "#N/A" is an invalid number, not a comment.
std::string_view strip_comment(std::string_view line) {
    const std::size_t start = std::min({line.find('#'), line.find("//"), line.size()});
    const std::string_view word = line.substr(start, line.find_first_of(",;\t", start) - start);
    constexpr std::array spreadsheet_errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    return std::ranges::contains(spreadsheet_errors, word) ? line : line.substr(0, start);
}

}  // namespace

std::vector<float> parse_numbers(std::string_view text, std::size_t count, std::string_view context) {
    const std::vector<std::string_view> fields = split(text, separators);
    // Two numbers alone are more likely a point that lacks its third.
    if (fields.size() != 2 || count == 1) reject_decimal_commas(text, context);
    reject_bracketed_numbers(text, context);
    std::vector<float> numbers;
    for (const std::string_view field : fields) {
        const std::optional<float> number = to_number(field);
        if (!number || !std::isfinite(*number))
            throw BakeError(fmt::format("{}: \"{}\" is not a finite number", context, truncate_text(field)));
        numbers.push_back(*number);
    }
    if (numbers.size() == count) return numbers;
    const bool may_have_decimal_comma = numbers.size() > count && text.contains(',');
    throw BakeError(fmt::format("{}: expected {}, but \"{}\" has {}{}", context, format_count(count, "number"),
                                truncate_text(text), numbers.size(),
                                may_have_decimal_comma ? "; if it has a decimal comma, write a point instead" : ""));
}

Vec3 parse_point(std::string_view text, std::string_view context) {
    const std::vector<float> numbers = parse_numbers(text, 3, context);
    return {numbers[0], numbers[1], numbers[2]};
}

std::vector<PathRequest> parse_queries(std::string_view text, std::string_view context) {
    if (text.contains('\0'))
        throw BakeError(fmt::format("{}: this is UTF-16 or not text at all; save it as UTF-8", context));
    if (constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF"; text.starts_with(byte_order_mark))
        text.remove_prefix(byte_order_mark.size());
    std::vector<PathRequest> requests;
    std::string header_error;
    for (std::size_t line_number = 1; !text.empty(); ++line_number) {
        std::string_view line =
            text.substr(0, std::ranges::find_first_of(text, std::string_view("\r\n")) - text.begin());
        text.remove_prefix(line.size());
        text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
        line = strip_comment(line);
        const std::vector<std::string_view> fields = split(line, separators);
        if (fields.empty()) continue;
        const std::string line_context = fmt::format("{}:{}", context, line_number);
        const auto number_count =
            std::ranges::count_if(fields, [](auto field) { return to_number(field).has_value(); });
        // A first query with a typo must not be taken for a header, or every result would be off by one line.
        if (requests.empty() && number_count <= 1 && !to_number(fields[0])) {
            reject_wrong_column_order(fields, line_context);
            header_error =
                fmt::format("{}: \"{}\" is not a query; write six numbers a line", line_context, truncate_text(line));
            continue;
        }
        const std::vector<float> numbers = parse_numbers(line, 6, line_context);
        requests.push_back({{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}});
    }
    if (requests.empty() && !header_error.empty()) throw BakeError(header_error);
    return requests;
}

}  // namespace navgraph::cli
