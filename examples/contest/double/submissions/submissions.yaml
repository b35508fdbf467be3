rejected/times.c:
  score: 80
