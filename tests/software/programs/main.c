#include <math.h>
#include <stdio.h>

#include "demo.h"
#include "plain.h"

static void step(demo_sampler *sampler, double t, double x)
{
    double u[DEMO_N_FEATURES] = {0};
    int32_t cls, votes;
    u[DEMO_FEATURE_PETAL_WIDTH] = x;
    if (demo_step(sampler, t, u, &cls, &votes) != 0) {
        puts("refused");
    } else {
        printf("%d %d\n", (int)cls, (int)votes);
    }
}

int main(void)
{
    double u[DEMO_N_FEATURES] = {0}, t, x;
    int32_t cls, votes, counts[DEMO_N_CLASSES];
    demo_sampler sampler = {0};
    FILE *steps = fopen("steps.txt", "r");

    printf("%d %d %d %g\n", DEMO_FEATURE_PETAL_WIDTH, DEMO_CLASS_SETOSA, PLAIN_K, DEMO_SAMPLE_TIME);
    for (cls = 1; demo_label(cls) != NULL; ++cls) {
        for (const char *byte = demo_label(cls); *byte != 0; ++byte) {
            printf("%02x", (unsigned char)*byte);
        }
        puts("");
    }
    demo_class_votes(u, counts);
    for (int i = 0; i < DEMO_N_CLASSES; ++i) {
        printf("%d\n", (int)counts[i]);
    }
    u[2] = (double)NAN;
    puts(demo_predict(u, &cls, &votes) != 0 ? "refused" : "taken");
    u[2] = -(double)INFINITY;
    puts(demo_class_votes(u, counts) != 0 ? "refused" : "taken");
    while (fscanf(steps, "%lf %lf", &t, &x) == 2) {
        step(&sampler, t, x);
    }
    return fclose(steps);
}
