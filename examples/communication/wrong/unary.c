#include <string.h>
#include "telegram.h"

void encode(int number, char *message) { memset(message, '1', number); }

int decode(const char *message) { return strlen(message); }
