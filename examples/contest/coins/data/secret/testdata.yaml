grading: custom
grader_flags: 10
