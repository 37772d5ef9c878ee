extern "C" {
#include "base/random.h"
#include "report/study/gauge.h"
}

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

namespace {

using Series = std::vector<double>;
using Runs = std::vector<size_t>;

gb_gauge judged(Series &values, double limit = 20) {
    Series scratch(values.size());
    gb_gauge gauge{values.data(), values.size(), limit};
    gb_gauge_judge(&gauge, scratch.data());
    return gauge;
}

Runs steps_of(Series values) {
    gb_gauge gauge = judged(values);
    Runs runs;
    for (gb_level_step step{}; gb_gauge_next_step(&gauge, &step);)
        runs.push_back(step.run);
    return runs;
}

/* Normal noise, by Box and Muller's method. The runs from `slow_from` on take `factor` as long. */
Series simulate(gb_random &random, size_t runs, double noise, size_t slow_from, double factor) {
    auto uniform = [&] { return (double(gb_random_next(&random) >> 11) + 1) * 0x1p-53; };
    Series values;
    while (values.size() < runs) {
        double radius = std::sqrt(-2 * std::log(uniform()));
        double normal = radius * std::cos(2 * M_PI * uniform());
        values.push_back((1 + noise * normal) * (values.size() >= slow_from ? factor : 1));
    }
    return values;
}

TEST(Gauge, JudgesTheLastRunByTheBestThreeInARow) {
    struct Row {
        Series values;
        Runs baseline;
        double level;
        gb_judgement judgement;
    };
    for (Row row : std::vector<Row>{
             {{10}, {}, 0, GB_NO_BASELINE},
             {{0, 0, 10}, {}, 0, GB_NO_BASELINE},
             {{10, 0}, {0}, 10, GB_NO_BASELINE},
             {{10, 10.4}, {0}, 10, GB_STEADY},
             {{10, 12}, {0}, 10, GB_WORSE},
             {{10, 12.1}, {0}, 10, GB_OVER_LIMIT},
             {{10, 8}, {0}, 10, GB_BETTER},
             {{10, 30, 30}, {0, 1}, 10, GB_OVER_LIMIT},
             {{9, 10, 11, 14}, {0, 1, 2}, 10, GB_OVER_LIMIT},
             {{9, 10, 14, 13}, {0, 1, 2}, 10, GB_EXCUSED},
             {{10, 10, 14, 13}, {0, 1, 2}, 10, GB_EXCUSED},
             {{10, 10, 14, 13, 0, 13}, {0, 1, 2}, 10, GB_OVER_LIMIT},
             {{10, 10, 30, 30, 30, 30}, {0, 1, 2}, 10, GB_OVER_LIMIT},
             {{30, 30, 30, 10, 0, 10, 10, 30}, {3, 5, 6}, 10, GB_OVER_LIMIT},
             {{9, 90, 9, 10, 10, 13}, {2, 3, 4}, 10, GB_OVER_LIMIT},
             {{10, 10, 1, 10, 10, 10}, {2, 3, 4}, 10, GB_STEADY},
         }) {
        SCOPED_TRACE(testing::PrintToString(row.values));
        gb_gauge gauge = judged(row.values);
        EXPECT_EQ(Runs(gauge.baseline, gauge.baseline + gauge.baseline_count), row.baseline);
        EXPECT_EQ(gauge.level, row.level);
        EXPECT_EQ(gauge.judgement, row.judgement);
    }
}

/* Prints the table of docs/measuring.md. */
TEST(Gauge, RatesOfFalseAlarmsAndMisses) {
    struct Row {
        size_t runs;
        double noise, limit, factor, most_alarms, most_misses;
    };
    for (Row row : std::vector<Row>{{30, 0.02, 10, 1.15, 0.3, 0.5},
                                    {30, 0.05, 20, 1.3, 1.3, 1.3},
                                    {365, 0.05, 20, 1.3, 5, 0.5},
                                    {30, 0.1, 20, 1.3, 27, 7},
                                    {30, 0.1, 50, 1.75, 0.5, 2}}) {
        const int trials = row.runs > 100 ? 2000 : 10000;
        gb_random random{1};
        int alarms = 0, misses = 0;
        for (int trial = 0; trial < trials; trial++) {
            Series values = simulate(random, row.runs, row.noise, row.runs, 1);
            alarms += judged(values, row.limit).judgement == GB_OVER_LIMIT;
            values.back() *= row.factor;
            misses += judged(values, row.limit).judgement != GB_OVER_LIMIT;
        }
        std::printf("%zu runs, noise %g, limit %g%%: %.1f%% false alarms, %.1f%% misses at %gx\n",
                    row.runs, row.noise, row.limit, 100.0 * alarms / trials,
                    100.0 * misses / trials, row.factor);
        EXPECT_LE(100.0 * alarms / trials, row.most_alarms);
        EXPECT_LE(100.0 * misses / trials, row.most_misses);
    }
}

TEST(Gauge, AStepIsAJumpThatLasts) {
    EXPECT_EQ(steps_of({10, 10, 10, 20, 0, 20, 20, 10, 10, 10}), (Runs{3, 7}));
    EXPECT_EQ(steps_of({10, 10, 10, 10, 20}), Runs{4});
    EXPECT_EQ(steps_of({10, 10, 10, 20, 20, 10, 10, 10}), Runs{});
    Series creep{10};
    while (creep.size() < 30)
        creep.push_back(creep.back() * 1.04);
    EXPECT_EQ(steps_of(creep), Runs{});
}

TEST(Gauge, StepsAreFoundInNoiseAndSeldomMadeOfIt) {
    gb_random random{2};
    int found = 0, made_up = 0;
    for (int trial = 0; trial < 1000; trial++) {
        found += steps_of(simulate(random, 30, 0.05, 17, 1.4)) == Runs{17};
        made_up += !steps_of(simulate(random, 30, 0.05, 30, 1)).empty();
    }
    EXPECT_GT(found, 850);
    EXPECT_LT(made_up, 100);
}

} // namespace
