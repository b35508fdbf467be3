rejected/small.c:
  score: 60
