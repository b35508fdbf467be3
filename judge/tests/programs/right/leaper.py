a, b, piece = input().strip().split(",")
a, b = int(a), int(b)
for y in range(-b, b + 1):
    line = ""
    for x in range(-b, b + 1):
        if x == y == 0:
            line += piece
        elif sorted([abs(x), abs(y)]) == [a, b]:
            line += "o"
        else:
            line += "."
    print(line)
