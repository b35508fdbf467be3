class Stack:
    def __init__(self) -> None:
        self.items: list[object] = []

    def __len__(self) -> int:
        return len(self.items)

    def push(self, item: object) -> None:
        self.items.append(item)

    def pop(self) -> object:
        return self.items.pop()
