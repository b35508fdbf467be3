#error on purpose
