# Runs a leaper answer that is a bare function of (a, b, X), and shows the picture it prints or returns.
# Everything is inside a module, so that the answer's top level starts empty.
module LeaperDriver
  ANSWER = {{answer_string}}

  # The last lambda or method of the answer that takes three arguments; failing that, its last one.
  def self.load(source)
    scope = TOPLEVEL_BINDING.dup
    last = scope.eval(source, "answer")
    methods = Object.private_instance_methods(false) + Object.public_instance_methods(false)
    values = methods.map { |name| scope.receiver.method(name) }
    values += scope.local_variables.map { |name| scope.local_variable_get(name) }
    values << (last.is_a?(Symbol) ? scope.receiver.method(last) : last)
    functions = values.select { |value| (value in Proc | Method) && value.source_location&.first == "answer" }
    functions = functions.sort_by.with_index { |function, index| [function.source_location[1], index] }
    abort "the answer has no function that takes (a, b, X)" if functions.empty?
    functions.reverse.find { |function| [3, -4].include?(function.arity) } || functions.last
  end

  # A string as it is, lines joined by the separator, and the characters of a line by nothing.
  def self.joined(value, separator)
    value.is_a?(Enumerable) ? value.map { |part| joined(part, "") }.to_a.join(separator) : value.to_s
  end

  def self.run
    a, b, piece = $stdin.read.strip.split(",")
    unused = [a.to_i, b.to_i, piece]
    result = load(ANSWER)
    printed = false
    $stdout.define_singleton_method(:write) do |*text|
      printed = true
      super(*text)
    end
    # A curried answer takes its arguments a few at a time.
    while (result in Proc | Method) && unused.any?
      result = result.call(*unused.shift(result.arity.positive? ? result.arity : 3))
    end
    # After printing, the result is a leftover.
    $stdout.puts joined(result, "\n") unless printed
  end
end

LeaperDriver.run
