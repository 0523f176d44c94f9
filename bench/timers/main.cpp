#include "knn.hpp"
#include "timer.h"

namespace knn = knn_hw::knn;

static long classify(const double u[])
{
    const auto answer = knn::predict(u, knn::n_features);
    return 8L * answer->cls + answer->votes;
}

int main()
{
    TIME_SAMPLES(knn::n_features, classify);
}
