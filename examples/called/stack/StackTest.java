import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;

class StackTest {
    final Stack<Integer> stack = new Stack<>();

    @Test
    void popsTheNewest() {
        stack.push(1);
        stack.push(2);
        assertEquals(2, stack.pop());
    }

    @Test
    void popOfNothingThrows() {
        assertThrows(NoSuchElementException.class, stack::pop);
    }
}
