#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <navgraph/baker/files.hpp>
#include <navgraph/formats/vec.hpp>

// Locale-independent handling of names, patterns and numbers.
namespace navgraph::baker {

constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] bool equals_ignore_case(std::string_view a, std::string_view b);
[[nodiscard]] std::string_view trim_whitespace(std::string_view text);

/// Case-insensitive glob matching: `*` matches any sequence of characters and `?` matches one.
[[nodiscard]] bool matches_pattern(std::string_view pattern, std::string_view text);

/// Returns nullopt unless all of `text` is one finite decimal number.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
/// Accepts true, yes, on and 1, and false, no, off and 0.
[[nodiscard]] std::optional<bool> parse_bool(std::string_view text);

/// Returns a hint such as "; did you mean 'radius'?" if `word` is a likely misspelling of one of `choices`, otherwise
/// "".
[[nodiscard]] std::string format_suggestion(std::string_view word, std::span<const std::string_view> choices);

/// Converts a UTF-8 path with forward slashes or backslashes.
[[nodiscard]] std::filesystem::path parse_path(std::string_view text);

}  // namespace navgraph::baker
