class Stack(list):
    def push(self, item: object) -> None:
        self.append(item)
