/* The network's arithmetic. `restrict` lets the compiler use vectors, and no sum's order depends on their width. */

static inline void add_to(float* restrict sums, const float* restrict terms, int count) {
    for (int i = 0; i < count; i++) sums[i] += terms[i];
}

static inline void add_scaled(float* restrict sums, const float* restrict terms, float factor, int count) {
    for (int i = 0; i < count; i++) sums[i] += factor * terms[i];
}

static inline void rectify(float* values, int count) {
    for (int i = 0; i < count; i++) values[i] = values[i] > 0 ? values[i] : 0;
}
