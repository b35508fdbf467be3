rejected/zero.c:
  secret/small:
    score: 0
  secret/small/1:
    required: [WA]
    message: '3'
