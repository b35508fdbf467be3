// Forgets that the range may shrink to one number.
#include <assert.h>
#include <stdio.h>

int main(void) {
    char reply[8] = "";
    for (int low = 1, high = 1000; reply[0] != 'r';) {
        assert(low < high);
        int guess = (low + high) / 2;
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf("%7s", reply) != 1) return 1;
        if (reply[0] == 'l') high = guess - 1;
        if (reply[0] == 'h') low = guess + 1;
    }
}
