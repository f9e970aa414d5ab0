#include "integration/pipeline/pipeline_test.hpp"
#include "support/generated_levels.hpp"
#include "support/random.hpp"
#include "support/sweep.hpp"

namespace navgraph::baker {
namespace {

/// Adds, removes, moves or retags geometry near a random position.
void apply_random_edit(Scene& scene, support::Random& random) {
    const Triangle chosen = scene.triangles[random.next_index(scene.triangles.size())];
    const Vec3 centre = chosen.a;
    const auto is_near = [&, radius = random.next_float(0.5F, 4)](const Triangle& t) {
        return distance(t.a, centre) < radius;
    };
    const Vec3 shift{random.next_float(-2, 2), random.next_float(-0.3F, 0.3F), random.next_float(-2, 2)};
    switch (random.next_index(5)) {
        case 0: {
            // Some boxes enclose whole chunks, whose own triangles then do not change.
            const float size = random.next_bool(0.2) ? 30 : random.next_float(0.2F, 3);
            support::LevelBuilder box;
            box.add_box({centre.x - size, centre.x + size}, {centre.y - 1, centre.y + random.next_float(0.1F, 2.5F)},
                        {centre.z - size, centre.z + size});
            scene.triangles.append_range(box.get_scene().triangles);
            break;
        }
        case 1:
            std::erase_if(scene.triangles, is_near);
            break;
        case 2:
            for (Triangle& t : scene.triangles)
                if (is_near(t)) t = {t.a + shift, t.b + shift, t.c + shift, t.part};
            break;
        case 3:
            // Opens a closed shell, which changes the interior classification far from the edit.
            scene.triangles.erase(scene.triangles.end() - 1 - static_cast<std::ptrdiff_t>(random.next_index(12)));
            break;
        default:
            scene.parts.push_back({.material = "Mud"});
            for (Triangle& t : scene.triangles)
                if (is_near(t)) t.part = static_cast<std::uint32_t>(scene.parts.size() - 1);
    }
}

class Incremental : public PipelineTest {
protected:
    /// Passes `scene` directly to the baker, since writing and importing it would dominate the test time.
    BakeResult bake_scene(const Scene& scene, LevelOptions level_options, const std::string& level = "edited.glb") {
        fs::remove(BakeJob{project / level}.graph_file());
        level_options.importer = [&](const fs::path&, const Settings&) { return ImportedLevel{scene}; };
        return bake_level({project / level}, level_options).graphs.at(0).result;
    }

    [[nodiscard]] std::vector<fs::path> list_pack_files() const {
        return {fs::directory_iterator(options.cache.folder), {}};
    }

    const Scene town = support::make_landscape({.size = 130});
};

class SeededEdits : public Incremental, public testing::WithParamInterface<std::uint32_t> {};

TEST_P(SeededEdits, GiveTheBytesOfACleanBake) {
    support::Random random(GetParam());
    Scene scene = GetParam() % 2 == 0
                      ? town
                      : support::make_building({.storey_count = 2, .rooms_per_side = 10, .seed = GetParam()});
    const std::string rules = "areas: {mud: 3}\nrules: [{material: Mud, area: mud}]\n";
    project.write("navgraph.yaml", rules);
    bake_scene(scene, options);
    std::size_t rebuilt_count = 0, total_count = 0;
    for (int step = 0; step < support::select_sweep_count(12, 4); ++step) {
        apply_random_edit(scene, random);
        const BakeResult result = bake_scene(scene, options);
        ASSERT_TRUE(result.bytes == bake_scene(scene, {.cache = {.folder = {}}}).bytes) << "after edit " << step;
        rebuilt_count += result.chunks_rebuilt;
        total_count += result.chunks_total;
    }
    EXPECT_GT(rebuilt_count, 0);
    EXPECT_LT(rebuilt_count, total_count / 2);
}

INSTANTIATE_TEST_SUITE_P(Seeds, SeededEdits, testing::Range(1U, 7U));

TEST_F(Incremental, EverySettingInvalidatesTheChunks) {
    for (const char* settings : {"", "agent: {radius: 0.41}", "agent: {height: 3.5}", "agent: {max_step: 0.1}",
                                 "agent: {max_slope: 5}", "agent: {jump_distance: 2}", "agent: {drop_height: 4}",
                                 "tile_size: 2", "nodes_per_tile: 1", "grid_origin: [0.3, 0]", "min_island_area: 500",
                                 "volumes: [{min: [9, -9, 9], max: [30, 20, 30], area: blocked}]",
                                 "{areas: {mud: 3}, volumes: [{min: [9, -9, 9], max: [30, 20, 30], area: mud}]}"}) {
        project.write("navgraph.yaml", "");
        bake_scene(town, options);
        project.write("navgraph.yaml", settings);
        EXPECT_TRUE(bake_scene(town, options).bytes == bake_scene(town, {.cache = {.folder = {}}}).bytes) << settings;
    }
}

TEST_F(Incremental, ADamagedCacheCostsOnlyTime) {
    const BakeResult clean = bake_scene(town, options);
    const fs::path pack = list_pack_files().at(0);
    const std::vector<std::byte> valid_bytes = read_whole_file(pack);
    support::Random random(1);
    for (int i = 0; i < support::select_sweep_count(16, 8); ++i) {
        std::vector<std::byte> damaged = valid_bytes;
        const std::size_t offset = random.next_index(i < 6 ? 40 : damaged.size());
        if (i % 2 == 0)
            damaged.resize(offset);
        else
            damaged[offset] ^= std::byte{0x55};
        replace_file(pack, damaged);
        const BakeResult result = bake_scene(town, options);
        EXPECT_GT(result.chunks_rebuilt, 0);
        EXPECT_TRUE(result.bytes == clean.bytes);
    }
    EXPECT_EQ(bake_scene(town, options).chunks_rebuilt, 0);
    options.cache.folder = project / "hall.glb/not a directory";
    EXPECT_TRUE(bake_scene(town, options).bytes == clean.bytes);
}

TEST_F(Incremental, AnotherCheckoutSharesTheCacheUnlessForced) {
    const std::size_t chunk_count = bake_scene(town, options, "mine/town.glb").chunks_rebuilt;
    EXPECT_EQ(bake_scene(town, options, "yours/town.glb").chunks_rebuilt, 0);
    options.force = true;
    EXPECT_EQ(bake_scene(town, options, "yours/town.glb").chunks_rebuilt, chunk_count);
}

TEST_F(Incremental, TheCacheRespectsItsSizeLimitAndKeepsOtherFiles) {
    bake_scene(make_hall(), options, "0.glb");
    const fs::path oldest = list_pack_files().at(0);
    fs::last_write_time(oldest, fs::last_write_time(oldest) - std::chrono::hours(1));
    options.cache.max_bytes = fs::file_size(oldest) * 5 / 2;
    std::ofstream(options.cache.folder / "notes.txt") << "mine";
    for (const char* level : {"1.glb", "2.glb"}) bake_scene(make_hall(), options, level);
    EXPECT_EQ(list_pack_files().size(), 3);
    EXPECT_FALSE(fs::exists(oldest));
    EXPECT_TRUE(fs::exists(options.cache.folder / "notes.txt"));
}

}  // namespace
}  // namespace navgraph::baker
