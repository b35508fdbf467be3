/* Writes at most 1000 of the signs 0 and 1 to `message`, which starts as all zero bytes. */
void encode(int number, char *message);
int decode(const char *message);
