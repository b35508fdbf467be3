accept_score: 40
grader_flags: min
