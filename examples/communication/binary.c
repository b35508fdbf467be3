#include <stdlib.h>
#include "telegram.h"

void encode(int number, char *message) {
    for (int bit = 9; bit >= 0; bit--) *message++ = '0' + (number >> bit & 1);
}

int decode(const char *message) { return strtol(message, NULL, 2); }
