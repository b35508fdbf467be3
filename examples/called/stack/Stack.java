public class Stack<T> extends java.util.ArrayDeque<T> {}
