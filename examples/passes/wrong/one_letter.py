step, given = input().split()
print(chr(ord("a") + int(given) % 26) if step == "encode" else ord(given) - ord("a"))
