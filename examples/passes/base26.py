from string import ascii_lowercase as letters

step, given = input().split()
if step == "encode":
    print("".join(letters[int(given) // 26**place % 26] for place in range(4)))
else:
    print(sum(letters.index(letter) * 26**place for place, letter in enumerate(given)))
