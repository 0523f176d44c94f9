// The peer at its best: float32, the dimension known when compiling, both of its Euclidean
// kernels and several leaf sizes. One line of output for each. Needs -DROWS, -DFEATURES and -DK.
#include <algorithm>
#include <nanoflann.hpp>

#include "timer.h"

static struct Cloud {
    float points[ROWS][FEATURES];
    int classes[ROWS];

    size_t kdtree_get_point_count() const { return ROWS; }
    float kdtree_get_pt(size_t row, size_t feature) const { return points[row][feature]; }
    template <class Box> bool kdtree_get_bbox(Box &) const { return false; }
} cloud;

template <class Kernel> int time_kernel(size_t leaf_size)
{
    const nanoflann::KDTreeSingleIndexAdaptor<Kernel, Cloud, FEATURES> tree(FEATURES, cloud, {leaf_size});
    const auto classify = [&](const double u[]) {
        float sample[FEATURES], distances[K];
        uint32_t rows[K];
        std::copy(u, u + FEATURES, sample);
        tree.knnSearch(sample, K, rows, distances);
        long best = 0;
        for (const uint32_t row : rows) {
            long votes = 0;
            for (const uint32_t other : rows) {
                votes += cloud.classes[other] == cloud.classes[row];
            }
            best = std::max(best, (votes << 16) - cloud.classes[row]);
        }
        return best;
    };
    TIME_SAMPLES(FEATURES, classify);
    return 0;
}

int main()
{
    FILE *file = fopen("cloud.bin", "rb");
    int status = fread(&cloud, sizeof cloud, 1, file) != 1;
    for (const size_t leaf_size : {8, 16, 32, 64}) {
        status |= time_kernel<nanoflann::L2_Simple_Adaptor<float, Cloud>>(leaf_size);
        status |= time_kernel<nanoflann::L2_Adaptor<float, Cloud>>(leaf_size);
    }
    return status;
}
