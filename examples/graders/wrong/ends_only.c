#include "gap.h"

int widest_gap(int count, const int *numbers) { return numbers[count - 1] - numbers[0]; }
