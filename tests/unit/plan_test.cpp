// Plans for devices that are not here.
#include "codegen/expressions.hpp"
#include "graph/bind.hpp"
#include "lower/kernel.hpp"
#include "plan/launches.hpp"

#include <gtest/gtest.h>

#include <climits>
#include <deque>

namespace cloom::test {
namespace {

constexpr DeviceLimits phone{.compute_units = 2,
                             .work_group_size = 32,
                             .argument_bytes = 256,
                             .local_memory_bytes = 4096,
                             .has_i64 = false};

/// A graph of operators that take images alone, and return one.
class Sketch {
public:
    int input(const Shape& shape = {640, 480}) {
        graph.values.push_back({{Type::u8, shape}});
        return static_cast<int>(graph.values.size()) - 1;
    }

    int apply(std::string_view source, const std::vector<int>& inputs) {
        const auto op = std::make_shared<const opdef::Definition>(opdef::parse_definition("test.cl", source));
        std::vector<graph::Given> given(op->argument_count);
        for (std::size_t i = 0; i < inputs.size(); ++i) given[i] = graph.values[inputs[i]].format;
        const graph::Call& call = calls_.emplace_back(graph::bind(op, given, false));
        graph.values.push_back({call.operands[op->returned].format, graph.stage_count()});
        graph.stages.push_back({&call, static_cast<int>(graph.links.size())});
        graph.links.insert(graph.links.end(), inputs.begin(), inputs.end());
        graph.links.resize(graph.links.size() + op->slots.size() - inputs.size(), -1);
        return graph.links.back() = static_cast<int>(graph.values.size()) - 1;
    }

    std::vector<plan::Group> plan_for(int result, const DeviceLimits& limits) {
        graph.values[result].wanted = true;
        return plan::make_plan(graph, limits, {.serial = limits.is_cpu});
    }

    graph::Graph graph;

private:
    std::deque<graph::Call> calls_;
};

constexpr std::string_view plus = "OP T plus(T a, T b) { return a + b; }";
constexpr std::string_view shift =
    "/// @window src radius=[1, 2]\nOP T shift(Window src) { return at(src, 1, 2); }";

TEST(Plan, KernelsKeepToTheDevicesArgumentLimit) {
    Sketch sketch;
    int total = sketch.input();
    for (int i = 0; i < 40; ++i) total = sketch.apply(plus, {total, sketch.input()});
    const auto groups = sketch.plan_for(total, phone);
    EXPECT_GT(groups.size(), 1);
    for (const plan::Group& group : groups) {
        EXPECT_LE(8 * lower::lower_group(group, sketch.graph, phone).bindings.size(), phone.argument_bytes);
        EXPECT_EQ(plan::plan_launches(group, sketch.graph, phone).list[0].group_size, 32);
    }
}

TEST(Plan, AValueIsKeptForItsFarthestReader) {
    Sketch sketch;
    const int source = sketch.input();
    const auto groups = sketch.plan_for(
        sketch.apply(plus, {source, sketch.apply(shift, {sketch.apply(shift, {source})})}), {});
    ASSERT_EQ(groups.size(), 1);
    EXPECT_EQ(groups[0].regions.at(source).reach, (graph::Reach{2, 4}));
    EXPECT_EQ(groups[0].regions.at(source).depth, 5);
}

TEST(Plan, ALongChainOfWindowsSplitsSoonerOnAGpu) {
    Sketch sketch;
    int image = sketch.input();
    for (int i = 0; i < 10; ++i) image = sketch.apply(shift, {image});
    EXPECT_EQ(sketch.plan_for(image, {.is_cpu = true}).size(), 1);
    EXPECT_EQ(sketch.plan_for(image, phone).size(), 3);
}

TEST(Plan, AnIntegerSumNeedsNo64BitArithmetic) {
    Sketch sketch;
    const auto groups = sketch.plan_for(
        sketch.apply("/// @reduce return by=sum\nOP T total(T v) { return narrow(widen(v)); }",
                     {sketch.input()}),
        phone);
    const std::string source = lower::lower_group(groups.at(0), sketch.graph, phone).source;
    EXPECT_EQ(source.find("long "), std::string::npos);
    EXPECT_EQ(source.find("double "), std::string::npos);
}

TEST(Plan, AScanKeepsToTheDevicesLocalMemory) {
    for (const std::string axis : {"x", "y"}) {
        Sketch sketch;
        const auto groups = sketch.plan_for(
            sketch.apply("/// @scan return by=sum along=" + axis + "\nOP int f(T v) { return v; }",
                         {sketch.input({640, 480, 4})}),
            phone);
        const plan::Launch launch = plan::plan_launches(groups.at(0), sketch.graph, phone).list[0];
        EXPECT_EQ(name_of(groups[0].schedule), "scan");
        EXPECT_LE(groups[0].tile_width * launch.rows * 4 * sizeof(int), phone.local_memory_bytes / 2);
        EXPECT_EQ(launch.group_size, phone.work_group_size);
    }
}

TEST(Plan, AKernelHoldsOnlyTheHelpersThatItCalls) {
    Sketch sketch;
    const auto groups = sketch.plan_for(sketch.apply(shift, {sketch.input()}), phone);
    const std::string source = lower::lower_group(groups.at(0), sketch.graph, phone).source;
    EXPECT_NE(source.find("int border_reflect101("), std::string::npos);
    for (const char* unused : {"border_wrap", "half_bits", "pair_min", "Position"})
        EXPECT_EQ(source.find(unused), std::string::npos) << unused;
}

TEST(Plan, SizesAreNoPartOfTheKey) {
    const auto op = std::make_shared<const opdef::Definition>(opdef::parse_definition("test.cl", plus));
    const auto key_for = [&](const Shape& shape) {
        const graph::Format format{Type::u8, shape};
        const graph::Call call = graph::bind(op, std::vector<graph::Given>{format, format}, false);
        std::string key;
        plan::append_plan_key(key, {{{format}, {format, 0, true}}, {{&call, 0}}, {0, 0, 1}}, phone, {});
        return key;
    };
    EXPECT_EQ(key_for({640, 480}), key_for({7, 9000}));
    EXPECT_NE(key_for({640, 480}), key_for({640, 480, 3}));
}

TEST(Ir, TheSimplifierLeavesWhatOneWouldWriteByHand) {
    const ir::Expr x = ir::int_variable("x"), y = ir::int_variable("y"),
                   real = ir::variable(Type::f32, "real");
    EXPECT_EQ(codegen::spelling(x * 1 + 0), "x");
    EXPECT_EQ(codegen::spelling(x + (y - 5) + 2), "x + y - 3");
    EXPECT_EQ(codegen::spelling(select(ir::truth(false) && x < y, x, y / 1)), "y");
    EXPECT_EQ(codegen::spelling(real * 1 + 0), "real * 1 + 0");
    EXPECT_EQ(codegen::spelling(ir::Expr(INT_MAX) + 1), "2147483647 + 1");
}

TEST(Ir, ThePrinterKeepsTheOrderOfOperations) {
    const ir::Expr a = ir::variable(Type::f32, "a"), b = ir::variable(Type::f32, "b"),
                   i = ir::int_variable("i");
    EXPECT_EQ(codegen::spelling(a + (b + a) * -(-b)), "a + (b + a) * -(-b)");
    EXPECT_EQ(codegen::spelling(a + (b + a)), "a + (b + a)");
    EXPECT_EQ(codegen::spelling(cast(Type::u8, i >> (i + 1) & 3)), "(uchar)((i >> (i + 1)) & 3)");
}

}  // namespace
}  // namespace cloom::test
