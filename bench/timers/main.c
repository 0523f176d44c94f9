#include "knn.h"
#include "timer.h"

static long classify(const double u[])
{
    int32_t cls = 0, votes = 0;
    knn_predict(u, &cls, &votes);
    return 8L * cls + votes;
}

int main(void)
{
    TIME_SAMPLES(KNN_N_FEATURES, classify);
}
