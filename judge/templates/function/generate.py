# Prints the arguments of one call. The same seed gives the same ones.
import json
import random
import sys

random.seed(sys.argv[1])
print(json.dumps([random.randint(-99, 99) for _ in range(random.randint(0, 8))]))
