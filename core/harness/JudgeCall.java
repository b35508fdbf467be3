// Calls one method of a Java submission. docs/functions.md has the contract.
// Each import is by name, as a class of the submission would hide one that is imported with `*`.
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

public class JudgeCall {
    static final int DEEPEST = 1000;
    static final int MOST_ITEMS = 10_000_000;

    /** Why the submission gives no value. */
    static class Complaint extends Exception {
        Complaint(String why) { super(why); }
    }

    public static void main(String[] words) throws Throwable {
        List<?> given = (List<?>) new Parser(new String(System.in.readAllBytes(), StandardCharsets.UTF_8)).value();
        StringBuilder text = new StringBuilder();
        try {
            write(call(words[0], given), text, 0);
        } catch (Complaint complaint) {
            text = new StringBuilder("!").append(complaint.getMessage());
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
        Files.write(Path.of("returned.json"), text.toString().getBytes(StandardCharsets.UTF_8));
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }

    static Object call(String name, List<?> given) throws Exception {
        Complaint complaint = null;
        for (Method method : methodsNamed(name)) {
            Type[] types = method.getGenericParameterTypes();
            Object[] arguments = new Object[types.length];
            try {
                if (types.length != given.size()) {
                    throw new Complaint(String.format("`%s` takes %d arguments, and is given %d", name, types.length, given.size()));
                }
                for (int place = 0; place < types.length; place++) arguments[place] = as(types[place], given.get(place));
            } catch (Complaint misfit) {
                if (complaint == null || types.length == given.size()) complaint = misfit;
                continue;
            }
            method.setAccessible(true);
            if (Modifier.isStatic(method.getModifiers())) return method.invoke(null, arguments);
            var maker = method.getDeclaringClass().getDeclaredConstructor();
            maker.setAccessible(true);
            return method.invoke(maker.newInstance(), arguments);
        }
        throw complaint != null ? complaint : new Complaint(String.format("no class has a method `%s`", name));
    }

    /** Those of Solution first, and of one class the public ones. */
    static List<Method> methodsNamed(String name) throws Exception {
        Path folder = Path.of(JudgeCall.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<Method> methods = new ArrayList<>();
        for (Iterator<Path> files = Files.walk(folder).sorted().iterator(); files.hasNext(); ) {
            String file = folder.relativize(files.next()).toString();
            if (!file.endsWith(".class") || file.contains("$") || file.equals("JudgeCall.class")) continue;
            String owner = file.substring(0, file.length() - ".class".length()).replace('/', '.');
            for (Method method : Class.forName(owner, false, JudgeCall.class.getClassLoader()).getDeclaredMethods()) {
                if (method.getName().equals(name) && !method.isBridge()) methods.add(method);
            }
        }
        List<Method> sorted = new ArrayList<>();
        for (int rank = 0; rank < 4; rank++) {
            for (Method method : methods) {
                int away = method.getDeclaringClass().getSimpleName().equals("Solution") ? 0 : 2;
                if (away + (Modifier.isPublic(method.getModifiers()) ? 0 : 1) == rank) sorted.add(method);
            }
        }
        return sorted;
    }

    static Class<?> classOf(Type type) {
        if (type instanceof ParameterizedType) return classOf(((ParameterizedType) type).getRawType());
        if (type instanceof GenericArrayType) {
            return Array.newInstance(classOf(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        return type instanceof Class ? (Class<?>) type : Object.class;
    }

    static Type partOf(Type type, int place) {
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[place];
        return classOf(type).isArray() ? classOf(type).getComponentType() : Object.class;
    }

    static Object as(Type type, Object value) throws Complaint {
        Class<?> wanted = classOf(type);
        Object made = value instanceof Number ? number(wanted, (Number) value) : value;
        if (value instanceof String && (wanted == char.class || wanted == Character.class) && ((String) value).length() == 1) {
            return ((String) value).charAt(0);
        } else if (value instanceof String && wanted == char[].class) {
            return ((String) value).toCharArray();
        } else if (value instanceof List && wanted.isArray()) {
            made = Array.newInstance(wanted.getComponentType(), ((List<?>) value).size());
            int place = 0;
            for (Object item : (List<?>) value) Array.set(made, place++, as(partOf(type, 0), item));
        } else if (value instanceof List) {
            Collection<Object> items = new ArrayList<>();
            if (!wanted.isInstance(items)) items = new java.util.LinkedList<>();
            if (!wanted.isInstance(items)) items = new java.util.LinkedHashSet<>();
            for (Object item : (List<?>) value) items.add(as(partOf(type, 0), item));
            made = items;
        } else if (value instanceof Map && wanted.isInstance(value)) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                boolean isNumber = Number.class.isAssignableFrom(classOf(partOf(type, 0)));
                Object key = isNumber ? new BigDecimal((String) entry.getKey()) : entry.getKey();
                entries.put(as(partOf(type, 0), key), as(partOf(type, 1), entry.getValue()));
            }
            made = entries;
        }
        boolean isPrimitive = made instanceof Number ? wanted != boolean.class && wanted != char.class : made instanceof Boolean && wanted == boolean.class;
        if (wanted.isPrimitive() ? isPrimitive : value == null || wanted.isInstance(made)) return made;
        StringBuilder shown = new StringBuilder();
        write(value, shown, 0);
        throw new Complaint(String.format("the argument %.40s does not fit the type %s", shown, wanted.getSimpleName()));
    }

    /** Null if it does not fit. */
    static Object number(Class<?> wanted, Number value) {
        if (wanted == double.class || wanted == Double.class) return value.doubleValue();
        if (wanted == float.class || wanted == Float.class) return value.floatValue();
        BigDecimal exact = value instanceof BigDecimal ? (BigDecimal) value : BigDecimal.valueOf(value.longValue());
        try {
            if (wanted == int.class || wanted == Integer.class) return exact.intValueExact();
            if (wanted == long.class || wanted == Long.class) return exact.longValueExact();
            if (wanted == short.class || wanted == Short.class) return exact.shortValueExact();
            if (wanted == byte.class || wanted == Byte.class) return exact.byteValueExact();
            if (wanted == BigInteger.class) return exact.toBigIntegerExact();
        } catch (ArithmeticException tooLarge) {
            return null;
        }
        if (wanted == BigDecimal.class) return exact;
        if (exact.scale() != 0) return exact.doubleValue();
        int bits = exact.toBigInteger().bitLength();
        return bits < 32 ? (Object) exact.intValue() : bits < 64 ? (Object) exact.longValue() : exact.toBigInteger();
    }

    static void write(Object value, StringBuilder text, int depth) throws Complaint {
        if (depth > DEEPEST) throw new Complaint("it returned a value that is circular, or nested too deep");
        if (value instanceof java.util.Optional) value = ((java.util.Optional<?>) value).orElse(null);
        if (value instanceof java.util.stream.BaseStream) value = ((java.util.stream.BaseStream<?, ?>) value).iterator();
        if (value instanceof Iterable) value = ((Iterable<?>) value).iterator();
        if (value == null || value instanceof Boolean || value instanceof Number) {
            if (String.valueOf(value).equals("NaN")) throw new Complaint("it returned NaN, which JSON cannot hold");
            text.append(String.valueOf(value).replace("Infinity", "1e999"));
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof Enum) {
            text.append('"');
            for (char sign : value.toString().toCharArray()) {
                if (sign == '"' || sign == '\\') text.append('\\');
                if (sign < ' ' || sign > '~') text.append("\\u").append(Integer.toHexString(0x10000 | sign), 1, 5);
                else text.append(sign);
            }
            text.append('"');
        } else if (value instanceof Map) {
            String gap = "";
            text.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                write(String.valueOf(entry.getKey()), text.append(gap), depth + 1);
                write(entry.getValue(), text.append(": "), depth + 1);
                gap = ", ";
            }
            text.append('}');
        } else if (value instanceof Iterator || value.getClass().isArray()) {
            Iterator<?> items = value instanceof Iterator ? (Iterator<?>) value : null;
            text.append('[');
            for (int place = 0; items != null ? items.hasNext() : place < Array.getLength(value); place++) {
                if (place == MOST_ITEMS) throw new Complaint("it returned over " + MOST_ITEMS + " items");
                write(items != null ? items.next() : Array.get(value, place), text.append(place > 0 ? ", " : ""), depth + 1);
            }
            text.append(']');
        } else {
            throw new Complaint(String.format("it returned a %s, which is not plain data", value.getClass().getSimpleName()));
        }
    }

    /** The judge has seen that the text is JSON. */
    static class Parser {
        final String text;
        int at;

        Parser(String text) { this.text = text; }

        char peek() {
            while (" \t\r\n,:".indexOf(text.charAt(at)) >= 0) at++;
            return text.charAt(at);
        }

        Object value() {
            char first = peek();
            int start = at++;
            if (first == '"') return string();
            if (first == '[' || first == '{') {
                List<Object> items = new ArrayList<>();
                while (peek() != first + 2) items.add(value());
                at++;
                if (first == '[') return items;
                Map<Object, Object> entries = new LinkedHashMap<>();
                for (int place = 0; place < items.size(); place += 2) entries.put(items.get(place), items.get(place + 1));
                return entries;
            }
            while (" \t\r\n,]}".indexOf(text.charAt(at)) < 0) at++;
            return first == 'n' ? null : first == 't' || first == 'f' ? (Object) (first == 't') : new BigDecimal(text.substring(start, at));
        }

        String string() {
            StringBuilder made = new StringBuilder();
            for (char sign; (sign = text.charAt(at++)) != '"'; made.append(sign)) {
                if (sign != '\\') continue;
                sign = text.charAt(at++);
                if (sign == 'u') sign = (char) Integer.parseInt(text, at, at += 4, 16);
                else if ("bfnrt".indexOf(sign) >= 0) sign = "\b\f\n\r\t".charAt("bfnrt".indexOf(sign));
            }
            return made.toString();
        }
    }
}
