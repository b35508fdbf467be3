#include "gap.h"

int widest_gap(int count, const int *numbers) {
    int least = numbers[0], most = numbers[0];
    for (int i = 1; i < count; i++) {
        if (numbers[i] < least) least = numbers[i];
        if (numbers[i] > most) most = numbers[i];
    }
    return most - least;
}
