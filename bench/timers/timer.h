/* Runs `classify` over knn.bin for a while. Prints the best pass in CPU nanoseconds a sample,
 * then the sum of the answers. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TIME_SAMPLES(length, classify)                                          \
    do {                                                                        \
        FILE *file = fopen("knn.bin", "rb");                                    \
        fseek(file, 0, SEEK_END);                                               \
        const size_t count = (size_t)ftell(file) / sizeof(double) / (length);   \
        double *samples = (double *)malloc(count * (length) * sizeof(double));  \
        rewind(file);                                                           \
        if (fread(samples, (length) * sizeof(double), count, file) != count) {  \
            return 1;                                                           \
        }                                                                       \
        double best = 1e30;                                                     \
        long sum = 0;                                                           \
        for (const clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;) { \
            const clock_t start = clock();                                      \
            sum = 0;                                                            \
            for (size_t i = 0; i < count; ++i) {                                \
                sum += classify(samples + i * (length));                        \
            }                                                                   \
            const double took = (double)(clock() - start) / CLOCKS_PER_SEC;     \
            best = took < best ? took : best;                                   \
        }                                                                       \
        printf("%f %ld\n", best * 1e9 / (double)count, sum);                    \
        free(samples);                                                          \
        fclose(file);                                                           \
    } while (0)
