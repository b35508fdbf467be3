/* The largest of the `count` numbers, less the smallest. */
int widest_gap(int count, const int *numbers);
