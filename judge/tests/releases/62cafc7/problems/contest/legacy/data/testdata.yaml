on_reject: continue
range: 0 100
grader_flags: accept_if_any_accepted
