#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>
#include <navgraph/baker/diagnostics.hpp>

#include "io/text.hpp"
#include "settings/setting_node.hpp"

namespace navgraph::baker {
namespace {

/// Converts YAML to SettingNode within a size budget, because aliases let a few bytes expand to an unbounded tree.
class YamlConverter {
public:
    void convert_node(const YAML::Node& yaml, SettingNode& node, int depth) {
        if (depth > max_depth) node.throw_error("is nested too deeply for any setting; does an alias refer to itself?");
        byte_count_ += sizeof node + node.path.size() + yaml.Scalar().size();
        if (byte_count_ > max_bytes)
            node.throw_error("exceeds the limit on the size of settings; check for aliases that expand repeatedly");

        if (yaml.IsScalar()) {
            node.kind = SettingNode::Kind::scalar;
            node.scalar = yaml.Scalar();
        } else if (yaml.IsSequence()) {
            node.kind = SettingNode::Kind::list;
            for (const YAML::Node& item : yaml)
                convert_node(item, add_child(node, fmt::format("{}", node.children.size()), item), depth + 1);
        } else if (yaml.IsMap()) {
            node.kind = SettingNode::Kind::map;
            if (yaml.size() > max_key_count)
                node.throw_error(fmt::format("has more keys than the limit of {}", max_key_count));
            for (const auto& entry : yaml) {
                if (is_merge_key(entry.first)) continue;
                const SettingNode* const duplicate = node.find(entry.first.Scalar());
                const int duplicate_line = duplicate == nullptr ? 0 : duplicate->line;
                SettingNode& child = add_child(node, entry.first.Scalar(), entry.first);
                // Digits after decimal commas parse as keys and may repeat. They get a more specific error later.
                if (duplicate_line != 0 && !(entry.second.IsNull() && parse_number(child.key)))
                    child.throw_error(fmt::format("is repeated; it was first given on line {}", duplicate_line));
                convert_node(entry.second, child, depth + 1);
            }
            for (const auto& entry : yaml)
                if (is_merge_key(entry.first)) merge_maps(entry.second, node, depth + 1);
        }
    }

    static SettingNode& add_child(SettingNode& parent, const std::string& key, const YAML::Node& source_node) {
        parent.children.push_back({.key = key,
                                   .path = parent.path.empty() ? key : parent.path + "." + key,
                                   .origin = parent.origin,
                                   .line = source_node.IsNull() ? parent.line : source_node.Mark().line + 1});
        return parent.children.back();
    }

    static constexpr int max_depth = 12;

private:
    /// A quoted '<<' has the tag "!" and is an ordinary key.
    static bool is_merge_key(const YAML::Node& key) { return key.Scalar() == "<<" && key.Tag() != "!"; }

    /// Adds the keys of a map, or of a list of maps, that `node` does not have yet.
    void merge_maps(const YAML::Node& yaml, SettingNode& node, int depth) {
        if (yaml.IsSequence() && depth <= max_depth) {
            for (const YAML::Node& item : yaml) merge_maps(item, node, item.IsMap() ? depth : max_depth + 1);
            return;
        }
        if (!yaml.IsMap()) node.throw_error("has a << key whose value is not a map or a list of maps, as in <<: *base");
        SettingNode merged{.path = node.path, .origin = node.origin, .line = node.line};
        convert_node(yaml, merged, depth);
        for (SettingNode& child : merged.children)
            if (node.find(child.key) == nullptr) node.children.push_back(std::move(child));
    }

    static constexpr std::size_t max_key_count = 1000, max_bytes = std::size_t{128} << 20;
    std::size_t byte_count_ = 0;
};

std::string format_syntax_hint(const std::string& text, const YAML::Exception& error) {
    if (error.msg.contains("anchor") || error.msg.contains("alias"))
        return "; a pattern that begins with * needs single quotes";
    if (error.msg.contains("escape") || error.msg.contains("hex"))
        return "; a path with backslashes needs single quotes";
    if (text.contains("\xC2\xA0")) return "; it has a no-break space, so retype the spaces";
    if (text.contains("```")) return "; remove the ``` lines";
    if (text.contains('\t')) return "; indent with spaces, not tabs";
    return "";
}

// In YAML a lone CR ends a line, but yaml-cpp ignores it, so a comment would hide the settings that follow.
std::string normalize_line_endings(std::string text) {
    // In UTF-16 a CR byte may be half of a code unit.
    if (text.contains('\0')) return text;
    for (std::size_t i = 0; i < text.size(); ++i)
        if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
    return text;
}

/// Records the line of the first value outside the first document.
class SecondDocumentFinder final : public YAML::EventHandler {
public:
    void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++document_count_; }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
    void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t /*anchor*/) override {}
    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                  const std::string& /*value*/) override {
        if (document_count_ > 1 && line == 0) line = mark.line + 1;
    }
    void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                         YAML::EmitterStyle::value /*style*/) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(const YAML::Mark& /*mark*/, const std::string& /*tag*/, YAML::anchor_t /*anchor*/,
                    YAML::EmitterStyle::value /*style*/) override {}
    void OnMapEnd() override {}

    int line = 0;

private:
    int document_count_ = 0;
};

// YAML::Load silently ignores a second document, and YAML::LoadAll never returns after a stray comma.
void reject_second_document(const std::string& text, SettingNode& root) {
    constexpr int max_document_count = 100;
    std::istringstream stream(text);
    SecondDocumentFinder finder;
    try {
        YAML::Parser parser(stream);
        for (int count = 0; count < max_document_count && finder.line == 0; ++count)
            if (!parser.HandleNextDocument(finder)) break;
    } catch (const YAML::Exception& error) {
        // The first document has already been parsed without an error.
        finder.line = std::max(error.mark.line, 0) + 1;
    }
    if (finder.line == 0) return;
    root.line = finder.line;
    root.throw_error("has a second YAML document; remove the --- before it");
}

void load_yaml(const std::string& text, SettingNode& node) {
    try {
        YamlConverter().convert_node(YAML::Load(text), node, 0);
    } catch (const YAML::DeepRecursion&) {
        node.throw_error("is nested too deeply for any setting");
    } catch (const YAML::Exception& error) {
        node.line = std::max(error.mark.line, 0) + 1;
        node.throw_error(fmt::format("is not valid YAML: {}{}", error.msg, format_syntax_hint(text, error)));
    }
}

}  // namespace

SettingNode parse_settings_yaml(const std::string& text, SettingsOrigin origin) {
    SettingNode root{.origin = std::make_shared<SettingsOrigin>(std::move(origin)), .line = 1};
    const std::string normalized = normalize_line_endings(text);
    load_yaml(normalized, root);
    reject_second_document(normalized, root);
    std::ignore = root.get_entries();
    return root;
}

SettingNode parse_override(const std::string& assignment) {
    const std::size_t equals_offset = assignment.find('=');
    const std::string key(trim_whitespace(std::string_view(assignment).substr(0, equals_offset)));
    if (equals_offset == std::string::npos || key.empty() || std::ranges::count(key, '.') > YamlConverter::max_depth ||
        trim_whitespace(std::string_view(assignment).substr(equals_offset + 1)).empty())
        throw BakeError(fmt::format("--set {}: write KEY=VALUE, as in agent.radius=0.4", assignment));

    SettingNode root{.origin = std::make_shared<SettingsOrigin>(SettingsOrigin{"--set " + assignment, {}, false})};
    SettingNode* node = &root;
    std::istringstream names(key);
    for (std::string name; std::getline(names, name, '.');) {
        node->kind = SettingNode::Kind::map;
        node = &YamlConverter::add_child(*node, name, YAML::Node(YAML::NodeType::Null));
    }
    load_yaml(assignment.substr(equals_offset + 1), *node);
    return root;
}

}  // namespace navgraph::baker
