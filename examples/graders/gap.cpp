#include <algorithm>
#include "gap.h"

int widest_gap(int count, const int *numbers) {
    auto [least, most] = std::minmax_element(numbers, numbers + count);
    return *most - *least;
}
