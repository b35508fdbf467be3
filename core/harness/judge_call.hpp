// Calls one function of a C++ submission. docs/functions.md has the contract.
// It comes before the submission, whose macros could change it.
namespace judge_call {

// Why the submission gives no value.
struct Complaint {
    std::string why;
};

template <class T> constexpr bool is_optional = false;
template <class T> constexpr bool is_optional<std::optional<T>> = true;
template <class T, class = void> constexpr bool is_range = false;
template <class T> constexpr bool is_range<T, std::void_t<decltype(std::declval<T &>().begin())>> = true;
template <class T, class = void> constexpr bool is_map = false;
template <class T> constexpr bool is_map<T, std::void_t<typename T::mapped_type>> = true;
template <class T, class = void> constexpr bool is_tuple = false;
template <class T> constexpr bool is_tuple<T, std::void_t<decltype(std::tuple_size<T>::value)>> = true;
template <class T> constexpr bool is_integer = std::is_integral_v<T> || std::is_same_v<T, __int128>;
template <class T> constexpr bool is_text = std::is_convertible_v<T, std::string_view>;

// The judge has seen that the text is JSON.
struct Parser {
    const char *at;

    char peek() { return *(at += std::strspn(at, " \t\r\n,:")); }

    unsigned code_unit() { return at += 6, std::stoul(std::string(at - 4, 4), nullptr, 16); }

    std::string string() {
        std::string made;
        for (at++; *at != '"';) {
            if (*at != '\\') {
                made += *at++;
            } else if (at[1] != 'u') {
                made += std::strchr("b\bf\fn\nr\rt\t\"\"\\\\//", at[1])[1], at += 2;
            } else {
                unsigned code = code_unit();
                if (code >> 10 == 0x36 && !std::strncmp(at, "\\u", 2)) code = 0x10000 + (code % 1024 << 10) + code_unit() % 1024;
                int more = (code > 0x7f) + (code > 0x7ff) + (code > 0xffff);
                made += char("\0\xc0\xe0\xf0"[more] | code >> 6 * more);
                while (more--) made += char(0x80 | (code >> 6 * more) % 64);
            }
        }
        return at++, made;
    }

    template <class T> T read() {
        char first = peek();
        auto require = [start = at](bool holds) {
            if (!holds) throw Complaint{"the argument at `" + std::string(start, strnlen(start, 30)) + "` does not fit its type"};
        };
        if constexpr (is_optional<T>) {
            return first == 'n' ? (at += 4, T()) : T(read<typename T::value_type>());
        } else if constexpr (std::is_same_v<T, bool>) {
            return require(first == 't' || first == 'f'), at += 4 + (first == 'f'), first == 't';
        } else if constexpr (std::is_same_v<T, char>) {
            std::string text = read<std::string>();
            return require(text.size() == 1), text[0];
        } else if constexpr (is_integer<T>) {
            T made = 0;
            require(first == '-' || std::isdigit(first));
            for (at += first == '-'; std::isdigit(*at); at++) {
                int digit = first == '-' ? '0' - *at : *at - '0';
                require(!__builtin_mul_overflow(made, 10, &made) && !__builtin_add_overflow(made, digit, &made));
            }
            if (*at == '.') at += 1 + std::strspn(at + 1, "0");
            return require(!std::isalnum(*at)), made;
        } else if constexpr (std::is_floating_point_v<T>) {
            char *end;
            require(first == '-' || std::isdigit(first));
            T made = std::is_same_v<T, long double> ? std::strtold(at, &end) : std::strtod(at, &end);
            return at = end, made;
        } else if constexpr (is_text<T>) {
            require(first == '"');
            if constexpr (std::is_same_v<T, std::string>) return string();
            else if constexpr (std::is_pointer_v<T>) return (new std::string(string()))->data();
            else return *new std::string(string());
        } else if constexpr (is_tuple<T>) {
            T made;
            require(*at++ == '[');
            std::apply([&](auto &...part) { ((part = read<std::decay_t<decltype(part)>>()), ...); }, made);
            return require(peek() == ']'), at++, made;
        } else if constexpr (is_map<T>) {
            using Key = typename T::key_type;
            T made;
            for (require(*at++ == '{'); peek() != '}';) {
                Key key = std::is_arithmetic_v<Key> && sizeof(Key) > 1 ? Parser{string().c_str()}.read<Key>() : read<Key>();
                made.emplace(key, read<typename T::mapped_type>());
            }
            return at++, made;
        } else if constexpr (is_range<T>) {
            T made;
            for (require(*at++ == '['); peek() != ']';) made.insert(made.end(), read<typename T::value_type>());
            return at++, made;
        } else {
            throw Complaint{"a parameter has a type that is not plain data"};
        }
    }
};

template <class T> void write(const T &value, std::string &text) {
    const char *gap = "";
    if constexpr (is_optional<T>) {
        value ? write(*value, text) : void(text += "null");
    } else if constexpr (std::is_same_v<T, bool>) {
        text += value ? "true" : "false";
    } else if constexpr (std::is_same_v<T, char>) {
        write(std::string(1, value), text);
    } else if constexpr (is_integer<T>) {
        size_t start = (text += value < 0 ? "-" : "").size();
        for (T rest = value; rest || text.size() == start; rest /= 10) text += char('0' + std::abs(int(rest % 10)));
        std::reverse(text.begin() + start, text.end());
    } else if constexpr (std::is_floating_point_v<T>) {
        if (value != value) throw Complaint{"it returned NaN, which JSON cannot hold"};
        char digits[64];
        auto rounded = std::conditional_t<std::is_same_v<T, float>, float, double>(value);
        if (std::isinf(rounded)) text += value < 0 ? "-1e999" : "1e999";
        else text.append(digits, std::to_chars(digits, digits + 64, rounded).ptr);
    } else if constexpr (is_text<T>) {
        text += '"';
        for (unsigned char sign : std::string_view(value)) {
            if (sign < ' ') ((text += "\\u00") += char('0' + sign / 16)) += "0123456789abcdef"[sign % 16];
            else (text += sign == '"' || sign == '\\' ? "\\" : "") += char(sign);
        }
        text += '"';
    } else if constexpr (is_map<T>) {
        text += '{';
        for (const auto &[key, item] : value) {
            std::string name;
            write(key, name);
            text += std::exchange(gap, ", ");
            name[0] == '"' ? void(text += name) : write(name, text);
            write(item, text += ": ");
        }
        text += '}';
    } else if constexpr (is_range<T>) {
        text += '[';
        for (const auto &item : value) write<typename T::value_type>(item, text += std::exchange(gap, ", "));
        text += ']';
    } else if constexpr (is_tuple<T>) {
        text += '[';
        std::apply([&](const auto &...part) { (write(part, text += std::exchange(gap, ", ")), ...); }, value);
        text += ']';
    } else {
        throw Complaint{"it returns a type that is not plain data"};
    }
}

template <class T> constexpr bool is_plain =
    std::is_arithmetic_v<T> || is_integer<T> || is_text<T> || is_range<T> || is_tuple<T> || is_optional<T>;

template <class... A, class Function> std::string run(Parser parser, Function function) {
    if constexpr ((is_plain<std::decay_t<A>> && ...)) {
        std::tuple<std::decay_t<A>...> given{parser.read<std::decay_t<A>>()...};
        auto call = [&](auto &...each) -> decltype(auto) { return function(static_cast<A &&>(each)...); };
        std::string text;
        if constexpr (std::is_void_v<decltype(std::apply(call, given))>) std::apply(call, given), text = "null";
        else write(std::apply(call, given), text);
        return text;
    } else {
        throw Complaint{"a parameter has a type that is not plain data"};
    }
}

// `of` picks, among the overloads of a name, the one with so many parameters.
template <int> struct Arity;
#define JUDGE_LIST(...) __VA_ARGS__
#define JUDGE_METHOD(declared, qualifier, ...) \
    template <class R, class C JUDGE_LIST declared> static std::string of(Parser parser, R (C::*method)(__VA_ARGS__) qualifier) { \
        return run<__VA_ARGS__>(parser, [&](auto &&...each) -> R { return (new C()->*method)(static_cast<decltype(each)>(each)...); }); \
    }
#define JUDGE_ARITY(count, declared, ...) \
    template <> struct Arity<count> { \
        template <class R JUDGE_LIST declared> static std::string of(Parser parser, R (*function)(__VA_ARGS__)) { \
            return run<__VA_ARGS__>(parser, function); \
        } \
        JUDGE_METHOD(declared, , __VA_ARGS__) JUDGE_METHOD(declared, const, __VA_ARGS__) \
    };
JUDGE_ARITY(0, (), )
JUDGE_ARITY(1, (, class A), A)
JUDGE_ARITY(2, (, class A, class B), A, B)
JUDGE_ARITY(3, (, class A, class B, class D), A, B, D)
JUDGE_ARITY(4, (, class A, class B, class D, class E), A, B, D, E)
JUDGE_ARITY(5, (, class A, class B, class D, class E, class F), A, B, D, E, F)
JUDGE_ARITY(6, (, class A, class B, class D, class E, class F, class G), A, B, D, E, F, G)
JUDGE_ARITY(7, (, class A, class B, class D, class E, class F, class G, class H), A, B, D, E, F, G, H)
JUDGE_ARITY(8, (, class A, class B, class D, class E, class F, class G, class H, class I), A, B, D, E, F, G, H, I)

// `ways` each try one place in which the function may be declared.
template <class Solution, int count = 0, class... Ways> std::string call(const char *name, int given, Parser parser, Ways... ways) {
    std::optional<std::string> text;
    auto attempt = [&](auto way) {
        if constexpr (std::is_invocable_v<decltype(way), Arity<count>, Solution *, Parser>) {
            if (given == count && !text) text = way(Arity<count>(), (Solution *)nullptr, parser);
        }
    };
    (attempt(ways), ...);
    if (text) return *text;
    if constexpr (count < 8) return call<Solution, count + 1>(name, given, parser, ways...);
    throw Complaint{std::string("there is not just one function `") + name + "` of " + std::to_string(given) +
                    " parameters, at the top level or public in a class Solution"};
}

template <class Solution, class... Ways> int serve(const char *name, int count, Ways... ways) {
    std::string input, text;
    char piece[1 << 16];
    for (size_t length; (length = std::fread(piece, 1, sizeof piece, stdin));) input.append(piece, length);
    FILE *returned = std::fopen("returned.json", "w");
    try {
        text = call<Solution>(name, count, Parser{input.c_str() + 1}, ways...);
    } catch (const Complaint &complaint) {
        text = "!" + complaint.why;
    }
    std::fwrite(text.data(), 1, text.size(), returned);
    std::cout.flush(), std::fflush(nullptr);
    std::_Exit(0);
}

}  // namespace judge_call

// It goes after the submission. With `absent`, the name means something even if the submission lacks it.
#define JUDGE_MAIN(name) \
    class Solution; \
    namespace judge_absent { void name(...); } \
    using namespace judge_absent; \
    auto main(decltype(0), char **judge_words) -> decltype(0) { \
        return judge_call::serve<Solution>(#name, std::atoi(judge_words[3]), \
            [](auto arity, auto *own, auto parser) -> decltype(arity.of(parser, &std::remove_pointer_t<decltype(own)>::name)) { \
                return arity.of(parser, &std::remove_pointer_t<decltype(own)>::name); \
            }, \
            [](auto arity, auto *, auto parser) -> decltype(arity.of(parser, &::name)) { return arity.of(parser, &::name); }); \
    }
