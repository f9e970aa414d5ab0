#include <stb_image.h>
#include <stb_image_write.h>
#include <boost/property_tree/xml_parser.hpp>

#include <navgraph/baker/export.hpp>
#include <navgraph/baker/import.hpp>
#include <navgraph/node_graph.hpp>

#include "integration/cli/cli_test.hpp"

namespace navgraph::support {
namespace {

constexpr float gallery_height = 3.06F;

class Export : public CliTest {
protected:
    Graph bake_hall() {
        run_navgraph({"bake", "hall.glb"});
        return baker::load_graph(project / "hall.navgraph");
    }

    /// Edits a plan as a designer would: loads it, paints a red box from `min` to `max` in metres, and saves it.
    void paint_red_box(const std::string& name, const baker::PlanFrame& frame, Vec2 min, Vec2 max) {
        int width = 0, height = 0, channels = 0;
        stbi_uc* pixels = stbi_load((project / name).c_str(), &width, &height, &channels, 3);
        ASSERT_EQ(width, static_cast<int>(frame.width));
        const float scale = static_cast<float>(width) / (frame.max.x - frame.min.x);
        const Vec2 from = (min - frame.min) * scale, to = (max - frame.min) * scale;
        for (long y = std::lround(from.z); y < std::lround(to.z); ++y)
            for (long x = std::lround(from.x); x < std::lround(to.x); ++x)
                std::ranges::copy(std::array<stbi_uc, 3>{255, 0, 0}, pixels + 3 * (y * width + x));
        stbi_write_png((project / name).c_str(), width, height, 3, pixels, 0);
        stbi_image_free(pixels);
    }
};

bool is_on_navmesh(const Graph& graph, Vec3 point) {
    float height = 0;
    return Query(graph).height_at(point, height) == Status::found && std::abs(height - point.y) < 0.1F;
}

TEST_F(Export, ModelLiesOnTheNavMeshAndCoversIt) {
    const Graph graph = bake_hall();
    run_navgraph({"export", "hall.navgraph", "-o", "nav.glb"});
    EXPECT_TRUE(baker::is_own_export(project / "nav.glb"));
    float area = 0;
    for (const baker::Triangle& triangle : baker::import_file(project / "nav.glb").scene.triangles) {
        const Vec3 normal = cross(triangle.b - triangle.a, triangle.c - triangle.a);
        area += normal.y / 2;
        const Vec3 centre = (triangle.a + triangle.b + triangle.c) * (1.0F / 3);
        EXPECT_TRUE(normal.y < 0.01F || is_on_navmesh(graph, centre)) << centre.x << " " << centre.y << " " << centre.z;
    }
    EXPECT_NEAR(area, graph.floors()[0].area + graph.floors()[1].area, 0.01F * area);
}

TEST_F(Export, NeverReplacesTheLevel) {
    bake_hall();
    const std::string level = project.read("hall.glb");
    EXPECT_THAT(run_expecting_error({"export", "hall.navgraph", "-o", "hall.glb"}), HasSubstr("--force"));
    EXPECT_EQ(project.read("hall.glb"), level);
    run_navgraph({"export", "hall.navgraph", "-o", "nav.glb"});
    run_navgraph({"export", "hall.navgraph", "-o", "nav.glb"});
}

TEST_F(Export, UnpaintedPlansChangeNothing) {
    const Graph before = bake_hall();
    project.write("hall.nav.yaml", run_navgraph({"export", "hall.navgraph", "-o", "plans/hall.png"}).out);
    EXPECT_THAT(project.list_files(), testing::IsSupersetOf({"plans/hall.png", "plans/hall.floor0.png"}));
    const Graph after = bake_hall();
    EXPECT_EQ(after.node_count(), before.node_count());
    EXPECT_EQ(after.link_count(), before.link_count());
}

TEST_F(Export, PaintOnAPlanLandsWhereItWasPutAndOnThatFloorOnly) {
    project.write("hall.nav.yaml", "grid_origin: [0.3, -1.1]\n");
    const baker::PlanFrame frame = baker::plan_frame(bake_hall());
    const std::string masks = run_navgraph({"export", "hall.navgraph", "-o", "a: #plan.png", "--floor", "1"}).out;
    project.write("hall.nav.yaml", project.read("hall.nav.yaml") + masks);
    paint_red_box("a: #plan.png", frame, {18, 3}, {24, 7});
    const Graph graph = bake_hall();
    for (const Vec2 inside : {Vec2{18.1F, 3.1F}, Vec2{23.9F, 6.9F}}) {
        EXPECT_FALSE(is_on_navmesh(graph, at_height(inside, gallery_height)));
        EXPECT_TRUE(is_on_navmesh(graph, at_height(inside, 0)));
    }
    for (const Vec2 outside : {Vec2{17.5F, 5}, Vec2{24.5F, 5}, Vec2{21, 2.5F}, Vec2{21, 7.5F}})
        EXPECT_TRUE(is_on_navmesh(graph, at_height(outside, gallery_height)));
}

TEST_F(Export, PlanShowsTheFloorAndItsStairsWhereTheyAre) {
    const Graph graph = bake_hall();
    const baker::PlanFrame frame = baker::plan_frame(graph);
    const std::vector<std::byte> png = baker::export_plan(graph, 1, frame).png;
    int width = 0, height = 0, channels = 0;
    stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()),
                                            &width, &height, &channels, 1);
    const auto get_brightness = [&](Vec2 point) {
        const Vec2 pixel = (point - frame.min) * 20;
        return int{pixels[static_cast<int>(pixel.z) * width + static_cast<int>(pixel.x)]};
    };
    const int floor = get_brightness({20, 6}), background = get_brightness({2, 10}), stairs = get_brightness({4, 2});
    EXPECT_EQ(floor, 255);
    EXPECT_EQ(get_brightness({30, 6}), background) << "the crate";
    EXPECT_TRUE(background < stairs && stairs < floor);
    stbi_image_free(pixels);
}

TEST_F(Export, KeepsAPaintedPlan) {
    const baker::PlanFrame frame = baker::plan_frame(bake_hall());
    run_navgraph({"export", "hall.navgraph", "-o", "plan.png"});
    run_navgraph({"export", "hall.navgraph", "-o", "plan.png"});
    paint_red_box("plan.floor1.png", frame, {18, 3}, {24, 7});
    const std::string painted = project.read("plan.floor1.png");
    EXPECT_THAT(run_expecting_error({"export", "hall.navgraph", "-o", "plan.png"}), HasSubstr("plan.floor1.png"));
    EXPECT_EQ(project.read("plan.floor1.png"), painted);
    run_navgraph({"export", "hall.navgraph", "-o", "plan.png", "--force"});
    EXPECT_NE(project.read("plan.floor1.png"), painted);
}

TEST_F(Export, GraphmlHasEveryNodeAndLinkAndKeepsNamesAsText) {
    project.write("hall.nav.yaml",
                  R"(links: [{name: "</data><b>&\"\uFFFEé", from: [20, 3.06, 6], to: [20, 0, 6], two_way: false}])");
    const Graph graph = bake_hall();
    run_navgraph({"export", "hall.navgraph", "-o", "hall.graphml"});
    boost::property_tree::ptree document;
    std::istringstream text(project.read("hall.graphml"));
    read_xml(text, document);
    std::map<std::string, std::string> key_names;
    for (const auto& [tag, key] : document.get_child("graphml"))
        if (tag == "key")
            key_names[key.get<std::string>("<xmlattr>.id")] = key.get<std::string>({"<xmlattr>/attr.name", '/'});
    std::map<std::string, std::vector<std::string>> values;
    for (const auto& [tag, item] : document.get_child("graphml.graph"))
        for (const auto& [child, data] : item)
            if (child == "data") values[key_names.at(data.get<std::string>("<xmlattr>.key"))].push_back(data.data());

    const Result<NodeGraph> nodes = NodeGraph::load(graph);
    ASSERT_EQ(values["x"].size(), graph.node_count());
    for (NodeId node = 0; node < graph.node_count(); ++node)
        ASSERT_EQ(std::stof(values["x"][node]), nodes->nodes()[node].position.x);
    EXPECT_EQ(values["cost"].size(), 2 * graph.link_count() - 1);
    EXPECT_THAT(values["name"], testing::Contains("</data><b>&\"\uFFFDé").Times(1));
}

TEST_F(Export, RejectsInvalidRequests) {
    bake_hall();
    EXPECT_THAT(run_expecting_error({"export", "hall.navgraph", "-o", "hall.obj"}),
                HasSubstr(".glb, .png or .graphml"));
    EXPECT_THAT(run_expecting_error({"export", "hall.navgraph", "-o", "a.png", "--floor", "2"}), HasSubstr("2 floors"));
    EXPECT_THAT(run_expecting_error({"export", "hall.navgraph", "-o", "a.png", "--pixels-per-node", "9999"}),
                HasSubstr("limit"));
    EXPECT_THAT(project.list_files(), ElementsAre("hall.glb", "hall.navgraph"));
}

}  // namespace
}  // namespace navgraph::support
