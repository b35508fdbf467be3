// Writes the message for the judges, and gives the exit code of a wrong answer.
int reject(const char *folder, const char *message);
