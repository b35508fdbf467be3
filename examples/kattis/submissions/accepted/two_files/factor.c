long long least_factor(long long n) {
    long long d = 2;
    while (n % d != 0) d++;
    return d;
}
