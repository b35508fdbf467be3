name: sum
time_limit: 2
memory_limit: 128
infile: ''
outfile: ''
