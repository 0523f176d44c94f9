#include <cstdio>
#include <limits>

#define ROWS "a user's macro"
#include "demo.hpp"
#include "plain.hpp"

namespace demo = knn_hw::demo;

int main()
{
    demo::Sample u{};
    std::printf("%zu %d %d %g\n", demo::feature_petal_width, demo::class_setosa, knn_hw::plain::k, demo::sample_time);
    for (std::int32_t cls = 1; const auto label = demo::label(cls); ++cls) {
        for (const char byte : *label) {
            std::printf("%02x", static_cast<unsigned char>(byte));
        }
        std::puts("");
    }
    const auto counts = demo::class_votes(u);
    for (const auto count : *counts) {
        std::printf("%d\n", count);
    }
    std::puts(demo::predict(u.data(), 2) ? "taken" : "refused");
    u[2] = std::numeric_limits<double>::quiet_NaN();
    std::puts(demo::predict(u) ? "taken" : "refused");
    u[2] = -std::numeric_limits<double>::infinity();
    std::puts(demo::class_votes(u) ? "taken" : "refused");
    u[2] = 0;

    demo::Sampler sampler;
    std::FILE *steps = std::fopen("steps.txt", "r");
    for (double t; std::fscanf(steps, "%lf %lf", &t, &u[demo::feature_petal_width]) == 2;) {
        if (const auto answer = sampler.step(t, u)) {
            std::printf("%d %d\n", answer->cls, answer->votes);
        } else {
            std::puts("refused");
        }
    }
    return std::fclose(steps);
}
