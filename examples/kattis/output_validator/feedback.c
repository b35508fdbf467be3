#include "feedback.h"

#include <stdio.h>

int reject(const char *folder, const char *message) {
    char path[4096];
    snprintf(path, sizeof path, "%sjudgemessage.txt", folder);
    FILE *file = fopen(path, "w");
    return file && fputs(message, file) >= 0 && fclose(file) == 0 ? 43 : 1;
}
