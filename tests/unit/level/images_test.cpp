#include <functional>
#include <set>

#include <stb_image_write.h>
#include <navgraph/baker/settings_file.hpp>

#include "support/baked_level.hpp"
#include "unit/import/fixtures.hpp"

namespace navgraph::import_tests {
namespace {

using namespace baker;
using support::BakedLevel;
using Pixel = std::vector<std::uint8_t>;
using GridCells = std::set<std::pair<int, int>>;

class Images : public testing::Test {
protected:
    TemporaryDirectory directory;

    /// Writes room.png with as many channels as `get_pixel` returns.
    void write_image(const std::function<Pixel(int, int)>& get_pixel) const {
        Pixel bytes;
        for (int y = 0; y < 480; ++y)
            for (int x = 0; x < 640; ++x) std::ranges::copy(get_pixel(x, y), std::back_inserter(bytes));
        stbi_write_png((directory / "room.png").string().c_str(), 640, 480, static_cast<int>(get_pixel(0, 0).size()),
                       bytes.data(), 0);
    }
    BakedLevel bake_file(const std::string& level, std::vector<std::string> overrides = {}) const {
        const Settings settings =
            resolve_settings(directory / level, {.overrides = std::move(overrides)}).agents[0].settings;
        return BakedLevel(import_level(directory / level, settings).scene, settings);
    }
    GridCells get_node_cells(std::vector<std::string> overrides = {}) const {
        BakedLevel level = bake_file("room.png", std::move(overrides));
        GridCells cells;
        for (const Node& node : level.get_node_graph().nodes())
            EXPECT_TRUE(cells.emplace(node.column, node.row).second);
        return cells;
    }
};

TEST_F(Images, APaintedRoomIsAGridForAnyAgent) {
    write_image([](int, int) { return Pixel{0, 0, 255}; });
    const GridCells cells = get_node_cells({"agent.radius=2"});
    ASSERT_EQ(cells.size(), 40U * 30U);
    EXPECT_EQ(*cells.begin(), std::pair(0, 0));
    EXPECT_EQ(*cells.rbegin(), std::pair(39, 29));
}

TEST_F(Images, OnePixelMakesACellInAnyPixelFormat) {
    const std::vector<std::array<Pixel, 3>> paint_fringe_and_background{
        {{{0, 0, 255}, {200, 200, 255}, {255, 255, 255}}},
        {{{40, 70, 220}, {10, 15, 50}, {0, 0, 0}}},
        {{{0, 0, 255}, {20, 140, 40}, {150, 100, 60}}},
        {{{0, 0, 255, 255}, {0, 0, 255, 60}, {0, 0, 255, 0}}},
        {{{255}, {60}, {0}}},
        {{{0, 255}, {0, 60}, {0, 0}}}};
    for (const auto& palette : paint_fringe_and_background) {
        write_image([&](int x, int y) {
            const bool is_painted = (x >= 16 && x < 50 && y >= 32 && y < 48) || (x == 639 && y == 0);
            return palette[is_painted ? 0 : y == 48 ? 1 : 2];
        });
        EXPECT_EQ(get_node_cells(), (GridCells{{1, 2}, {2, 2}, {3, 2}, {39, 0}}));
        EXPECT_EQ(get_node_cells({"image.coverage=full"}), (GridCells{{1, 2}, {2, 2}}));
    }
}

TEST_F(Images, APaletteImageWorks) {
    fs::copy(fs::path(NAVGRAPH_SOURCE_DIR) / "tests/fixtures/white_then_blue_palette.png", directory / "room.png");
    EXPECT_EQ(get_node_cells({"image.pixels_per_node=1"}), (GridCells{{1, 0}}));
}

TEST_F(Images, ColoursGiveAreasAndDiagonalCellsAreNotConnected) {
    write_image([](int x, int y) {
        return x < 32 && y < 16 ? Pixel{0, 255, 0} : x >= 32 && y >= 16 && y < 32 ? Pixel{255, 0, 0} : Pixel{0, 0, 0};
    });
    EXPECT_TRUE(throws_bake_error([&] { return get_node_cells(); }, {"room.png", "no blue"}));
    BakedLevel level = bake_file("room.png", {"image.colors={walkable: green, mud: red}", "areas.mud=3"});
    Path path;
    EXPECT_EQ(level.query.find_path({0.4F, 0, 0.4F}, {10, 0, 1.2F}, path), Status::unreachable);
    ASSERT_EQ(level.query.find_path({4, 0, 1.2F}, {10, 0, 1.2F}, path), Status::found);
    EXPECT_NEAR(path.cost(), 18, 0.1);
}

TEST_F(Images, AMaskMarksTheFloorUnderIt) {
    directory.write(
        "yard.obj",
        "v 0 0 0\nv 0 0 24\nv 32 0 24\nv 32 0 0\nf 1 2 3 4\nv 0 4 0\nv 0 4 24\nv 32 4 24\nv 32 4 0\nf 5 6 7 8\n");
    directory.write("yard.nav.yaml",
                    "areas: {mud: 3}\nmasks:\n- {file: room.png, min: [0, 0], max: [32, 24], top: 1,\n"
                    "   colors: {blocked: red, mud: '#8b4513'}}");
    write_image([](int x, int y) {
        return x >= 300 && x < 340 ? Pixel{255, 0, 0} : y < 100 ? Pixel{139, 69, 19} : Pixel{255, 255, 255};
    });
    BakedLevel level = bake_file("yard.obj");
    Path path;
    EXPECT_EQ(level.query.find_path({2, 0, 12}, {30, 0, 12}, path), Status::unreachable);
    EXPECT_EQ(level.query.find_path({2, 4, 12}, {30, 4, 12}, path), Status::found);
    ASSERT_EQ(level.query.find_path({2, 0, 1}, {4, 0, 1}, path), Status::found);
    EXPECT_NEAR(path.cost(), 6, 0.1);

    BakedLevel inverse = bake_file("yard.obj", {"masks.0.colors.walkable=green"});
    EXPECT_EQ(inverse.query.find_path({2, 0, 1}, {4, 0, 1}, path), Status::found);
    EXPECT_EQ(inverse.query.find_path({2, 0, 1}, {2, 0, 12}, path), Status::off_graph);
}

}  // namespace
}  // namespace navgraph::import_tests
