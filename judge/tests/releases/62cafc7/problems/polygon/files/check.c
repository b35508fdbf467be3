#include <stdio.h>
int main(int count, char **files) {
    int output = 0, answer = 1;
    fscanf(fopen(files[2], "r"), "%d", &output);
    fscanf(fopen(files[3], "r"), "%d", &answer);
    return output != answer;
}
