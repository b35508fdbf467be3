from gap import widest_gap

input()
print(widest_gap([int(word) for word in input().split()]))
