accept_score: 60
grader_flags: min
