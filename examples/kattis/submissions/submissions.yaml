accepted/smallest.c:
  model_solution: true
wrong_answer/one.c:
  message: a factor is below 2
rejected/small_divisors.c:
  score: 40
  secret/1-small:
    permitted: [AC]
