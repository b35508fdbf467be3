// generate SEED MOST_A MOST_LENGTH: each number is drawn from the upper half of its range.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// Not rand(), whose numbers differ between C libraries.
static long draw(uint64_t *state, long most) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return most - (long)(*state >> 32) % (most / 2 + 1);
}

int main(int argc, char **argv) {
    if (argc != 4) return 1;
    uint64_t state = atol(argv[1]);
    long a = draw(&state, atol(argv[2]));
    printf("%ld %ld\n", a, a + draw(&state, atol(argv[3])));
}
