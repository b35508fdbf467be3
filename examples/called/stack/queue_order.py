# Wrong on purpose: it gives the oldest item.
class Stack(list):
    def push(self, item: object) -> None:
        self.insert(0, item)
